"""polyco's own JSON, and the field's "jsonlines" (doc_key, sentences, clusters). Both hold a document a line."""

import json
import re
from collections.abc import Mapping
from typing import Any

from polyco.document import Document, Entity, Layout, Mention
from polyco.errors import InputError
from polyco.formats.chains import entity_from_spans, join_words, token_chains
from polyco.text.english import UNKNOWN

FORMAT_VERSION = 1
# Line separators that json leaves raw would split the line for some readers; UTF-8 cannot hold a lone surrogate.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def read_line(line: str, place: str, default_id: str) -> Document:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not one JSON object on one line: {getattr(error, 'msg', error)}") from error
    return from_row(row, place, default_id)


def from_row(row: Any, place: str, default_id: str) -> Document:
    if not isinstance(row, Mapping):
        raise InputError(f'{place}: expected an object with a "text" field')
    is_tokenised = "sentences" in row and ("doc_key" in row or "text" not in row)
    try:
        return _from_tokens(row, default_id) if is_tokenised else _from_text(row, default_id)
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def _from_text(row: Mapping[str, Any], default_id: str) -> Document:
    text, title, name = row.get("text"), row.get("title") or "", row.get("id")
    if not isinstance(text, str):
        raise InputError('"text" is not a string' if "text" in row else f'no "text" field, only {list(row)}')
    if not isinstance(title, str):
        raise InputError('"title" is not a string')
    if not isinstance(name, str | int):
        name = default_id if name is None else str(name)
    # Entities are only read on request: an input's own "entities" field may mean anything.
    stored = (
        {"entities": row["entities"], "format_version": row.get("format_version", 1)} if "entities" in row else None
    )
    return Document(name, text, title, layout=Layout(format="json", extra=stored))


def stored_entities(document: Document) -> tuple[Entity, ...]:
    """The entities of a document that was read from polyco's JSON output."""
    stored = document.layout.extra
    if stored is None:
        raise InputError('no "entities" field')
    if stored["format_version"] != FORMAT_VERSION:
        raise InputError(f"JSON format {stored['format_version']!r} is not one that this polyco reads; upgrade it")
    try:
        return tuple(
            Entity(
                entity.get("id", number),
                entity.get("name", ""),
                entity.get("gender", UNKNOWN),
                tuple(_mention(document.text, mention) for mention in entity["mentions"]),
                entity.get("type", "person"),
                tuple(entity.get("members", ())),
            )
            for number, entity in enumerate(stored["entities"])
        )
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f'"entities" is not in polyco\'s format ({error!r})') from error


def _mention(text: str, row: Mapping[str, Any]) -> Mention:
    start, end = row["start"], row["end"]
    if not 0 <= start <= end <= len(text) or row.get("text", text[start:end]) != text[start:end]:
        raise InputError(f"the mention at {start}-{end} does not match the text")
    return Mention(start, end, text[start:end], row.get("kind", "name"), row.get("rule", ""), row.get("confidence", 1))


def _from_tokens(row: Mapping[str, Any], default_id: str) -> Document:
    sentences = row["sentences"]
    if not _is_list_of(sentences, list) or not all(_is_list_of(words, str) and all(words) for words in sentences):
        raise InputError('"sentences" is not a list of lists of words')
    text, spans = join_words([(word, True) for word in words] for words in sentences)
    tokens = [span for sentence in spans for span in sentence]
    clusters = row.get("clusters") or []
    if not _is_list_of(clusters, list):
        raise InputError('"clusters" is not a list of lists')
    for pair in (pair for cluster in clusters for pair in cluster):
        if not (_is_list_of(pair, int) and len(pair) == 2 and 0 <= pair[0] <= pair[1] < len(tokens)):
            raise InputError(f"{pair} is not a [first, last] pair within the {len(tokens)} tokens")
    entities = tuple(
        entity_from_spans(number, text, ((tokens[first][0], tokens[last][1]) for first, last in cluster))
        for number, cluster in enumerate(filter(None, clusters))
    )
    layout = Layout(sentences=spans, format="jsonlines", extra=dict(row))
    return Document(str(row.get("doc_key", default_id)), text, "", entities, layout)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def to_dict(document: Document) -> dict[str, Any]:
    entities = [
        {
            "id": entity.id,
            "name": entity.name,
            "gender": entity.gender,
            "type": entity.type,
            **({"members": list(entity.members)} if entity.members else {}),
            "mentions": [
                {
                    "start": m.start,
                    "end": m.end,
                    "text": m.text,
                    "kind": m.kind,
                    "rule": m.rule,
                    "confidence": m.confidence,
                    **({} if m.name_confidence is None else {"name_confidence": m.name_confidence}),
                }
                for m in entity.mentions
            ],
        }
        for entity in document.entities
    ]
    title = {"title": document.title} if document.title else {}
    quotes = [{"start": quote.start, "end": quote.end, "speaker": quote.speaker} for quote in document.quotes]
    found = {"entities": entities, "quotes": quotes}
    return {"id": document.id, **title, "text": document.text, **found, "format_version": FORMAT_VERSION}


def write(document: Document) -> str:
    return _line(to_dict(document))


def write_jsonlines(document: Document) -> str:
    given = document.layout.extra if document.layout.format == "jsonlines" else {}
    sentences = [[document.text[start:end] for start, end in spans] for spans in document.layout.sentences or ()]
    clusters = [spans for _, spans in token_chains(document)]
    return _line(given | {"doc_key": str(document.id), "sentences": sentences, "clusters": clusters})


def _line(row: Mapping[str, Any]) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(row, ensure_ascii=False)) + "\n"
