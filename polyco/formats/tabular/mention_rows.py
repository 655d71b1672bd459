"""The flat table of mentions."""

from typing import Any

from polyco.document import Document, in_text_order

FORMAT_VERSION = 1
COLUMNS = tuple(
    "id title entity name gender type start end text kind rule confidence name_confidence format_version".split()
)


def to_rows(document: Document) -> list[dict[str, Any]]:
    """A row for each mention, in text order."""
    return [
        dict(
            zip(COLUMNS, (document.id, document.title, entity.id, entity.name, entity.gender, entity.type)),
            start=mention.start,
            end=mention.end,
            text=mention.text,
            kind=mention.kind,
            rule=mention.rule,
            confidence=mention.confidence,
            name_confidence=mention.name_confidence,
            format_version=FORMAT_VERSION,
        )
        for mention, entity in in_text_order(document.entities)
    ]
