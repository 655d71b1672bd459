"""polyco's own JSON, a document a line."""

import base64
import json
import re
from collections.abc import Mapping
from typing import Any

import orjson

from polyco.document import Document, Entity, Mention, Quote
from polyco.errors import InputError
from polyco.formats.annotated.chains import UNTYPED
from polyco.formats.tabular.records import remainder, with_kept
from polyco.text.english import UNKNOWN

FORMAT_VERSION = 1
_QUOTE_FIELDS = ("start", "end", "speaker", "addressee", "confidence")
# JSON leaves these raw, and they would split the line for some readers.
_LINE_SEPARATORS = "\x85\u2028\u2029"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


def parse_line(line: str, place: str) -> Any:
    # orjson would read a very long integer, such as some ids, as a float.
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not one JSON object on one line: {getattr(error, 'msg', error)}") from error


def stored_entities(document: Document) -> tuple[Entity, ...]:
    """The entities of a document that was read from polyco's JSON output."""
    stored = remainder(document).stored
    if not stored:
        raise InputError('no "entities" field')
    if stored.get("format_version", 1) != FORMAT_VERSION:
        raise InputError(f"JSON format {stored['format_version']!r} is not one that this polyco reads; upgrade it")
    try:
        return tuple(
            Entity(
                entity.get("id", number),
                entity.get("name", ""),
                entity.get("gender", UNKNOWN),
                tuple(_mention(document.text, mention) for mention in entity["mentions"]),
                entity.get("type", "person") or UNTYPED,
                tuple(entity.get("members") or ()),
            )
            for number, entity in enumerate(stored["entities"])
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f'"entities" is not in polyco\'s format ({error!r})') from error


def stored_quotes(document: Document) -> tuple[Quote, ...]:
    """Likewise its quotations. Older output has none."""
    try:
        quotes = tuple(
            Quote(x["start"], x["end"], x.get("speaker"), x.get("addressee"), x.get("confidence"))
            for x in remainder(document).stored.get("quotes") or ()
        )
        if all(0 <= quote.start <= quote.end <= len(document.text) for quote in quotes):
            return quotes
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f'"quotes" is not in polyco\'s format ({error!r})') from error
    raise InputError("a quotation lies outside the text")


def _mention(text: str, row: Mapping[str, Any]) -> Mention:
    start, end = row["start"], row["end"]
    if not 0 <= start <= end <= len(text) or row.get("text", text[start:end]) != text[start:end]:
        raise InputError(f"the mention at {start}-{end} does not match the text")
    link = row.get("kind", "name"), row.get("rule", ""), row.get("confidence", 1)
    return Mention(start, end, text[start:end], *link, name_confidence=row.get("name_confidence"))


def to_record(document: Document) -> dict[str, Any]:
    """Without the input's other fields."""
    title = {"title": document.title} if document.title else {}
    return {
        "id": document.id,
        **title,
        "text": document.text,
        "entities": list(map(_entity_record, document.entities)),
        "quotes": [{key: getattr(quote, key) for key in _QUOTE_FIELDS} for quote in document.quotes],
        "format_version": FORMAT_VERSION,
    }


def _entity_record(entity: Entity) -> dict[str, Any]:
    record: dict[str, Any] = {"id": entity.id, "name": entity.name, "gender": entity.gender, "type": entity.type}
    if entity.members:
        record["members"] = list(entity.members)
    record["mentions"] = mentions = []
    for m in entity.mentions:
        row = {
            "start": m.start,
            "end": m.end,
            "text": m.text,
            "kind": m.kind,
            "rule": m.rule,
            "confidence": m.confidence,
        }
        if m.name_confidence is not None:
            row["name_confidence"] = m.name_confidence
        mentions.append(row)
    return record


def to_dict(document: Document) -> dict[str, Any]:
    return with_kept(to_record(document), remainder(document).kept)


def write(document: Document) -> str:
    return to_line(to_dict(document))


def to_line(value: Any) -> str:
    try:
        line = orjson.dumps(value, as_string, _OPTIONS).decode()
    except orjson.JSONEncodeError:  # A lone surrogate, or an integer of over 64 bits.
        line = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=as_string) + "\n"
        line = _LONE_SURROGATE.sub(lambda match: _escaped(match[0]), line)
    for separator in _LINE_SEPARATORS:
        if separator in line:
            line = line.replace(separator, _escaped(separator))
    return line


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04x}"


def as_string(value: Any) -> str:
    """A table's value that JSON has no type for: bytes, a date or a decimal."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
