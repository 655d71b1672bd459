"""What the page's script knows of a document. script/book.js reads the rows in this order."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from polyco.document import Chapter, Document, Entity, Mention, in_text_order
from polyco.text.english import PRONOUN_CLASSES
from polyco.views.names import full_name, is_hinted, is_named
from polyco.views.page.wording import mention_reason, quotation_reason

_UNLINKED = ("first-mention", "no-antecedent")
# Nothing was estimated for these.
_TOLD = ("hint", "correction")
# Less than this would be shown as 0%.
_LEAST_CHANCE = 0.005


def facts(document: Document, chapters: Sequence[Chapter] = (), errors: Mapping[Mention, str] | None = None) -> str:
    pairs = in_text_order(document.entities)
    numbers = {(mention.start, mention.end): number for number, (mention, _) in enumerate(pairs)}
    rules = {rule: number for number, rule in enumerate(sorted({mention.rule for mention, _ in pairs}))}
    mentions = [
        _trimmed(
            m.start,
            m.end,
            entity.id,
            _kind(m),
            rules[m.rule],
            *_sureness(m),
            m.antecedent and numbers.get(m.antecedent),
            _runner_up(m, entity),
            (errors or {}).get(m),
        )
        for m, entity in pairs
    ]
    quotes = [
        [x.start, x.end, x.speaker, x.addressee, x.rule, None if x.rule in _TOLD else x.confidence]
        for x in sorted(document.quotes, key=lambda quote: quote.start)
    ]
    return _as_script(
        {
            "id": str(document.id),
            "hints": document.heeded.file,
            "title": document.title or str(document.id),
            # Exactly as it was, since a correction quotes it, and the page shows it unwrapped.
            "text": document.text,
            "chapters": [[chapter.start, chapter.title] for chapter in chapters],
            "entities": [[x.id, _name(x), x.gender, x.type, _is_known_elsewhere(x)] for x in document.entities],
            "mentions": mentions,
            "quotes": quotes,
            "rules": [[rule, mention_reason(rule)] for rule in rules],
            "quoteRules": {x.rule: quotation_reason(x.rule) for x in document.quotes},
        },
    )


def _as_script(value: Any) -> str:
    """With no "<" in it, no text can end the element."""
    escaped = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" class="facts">{escaped}</script>'


def _trimmed(*row: Any) -> list[Any]:
    cells = list(row)
    while cells[-1] is None:
        cells.pop()
    return cells


def _name(entity: Entity) -> str:
    """An annotated corpus may give none."""
    return entity.name or next((mention.text for mention in entity.mentions if mention.text), "?")


def _sureness(mention: Mention) -> tuple[float | None, float | None]:
    """Of the link and of the name. A first mention has no link to doubt."""
    is_first = mention.rule in _UNLINKED and mention.kind != "pronoun"
    link = None if is_first or mention.rule in (*_TOLD, "given", "") else round(mention.confidence, 2)
    return link, None if mention.name_confidence is None or mention.rule in _TOLD else round(mention.name_confidence, 2)


def _kind(mention: Mention) -> str:
    """Corrections treat the first and second person apart from other pronouns."""
    word_class = PRONOUN_CLASSES.get(mention.text.lower())
    return word_class if word_class in ("I", "you") and mention.kind == "pronoun" else mention.kind


def _runner_up(mention: Mention, entity: Entity) -> tuple[str | None, float] | None:
    """None as a name is someone who has not been mentioned."""
    chosen = (entity.name, None) if mention.rule in _UNLINKED else (entity.name,)
    other = next((x for x in mention.candidates if x.name not in chosen), None)
    return (other.name, round(other.probability, 2)) if other and other.probability >= _LEAST_CHANCE else None


def _is_known_elsewhere(entity: Entity) -> bool:
    """As in a cast, only a hint or a full name is the same person's in every document."""
    return is_hinted(entity) or entity.type == "person" and is_named(entity) and full_name(entity.name) is not None
