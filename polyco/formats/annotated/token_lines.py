"""The field's "jsonlines": a document a line, as words with clusters of [first, last] word numbers."""

from collections.abc import Mapping, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

from polyco.document import Document, Entity, Layout, Span
from polyco.errors import InputError
from polyco.formats.annotated.chains import (
    UNTYPED,
    entity_from_spans,
    spaced_words,
    split_sentences,
    token_chains,
    token_spans,
)

# Systems write their answer under one of these names, and leave the key's `clusters` beside it.
_ANSWER_FIELDS = ("predicted_clusters", "predict_clusters", "pred_clusters")
_SEGMENT_MARKS = frozenset(("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>"))


class _Given(NamedTuple):
    """`pieces` has each word's first and last word piece, if the row's numbers count those."""

    row: dict[str, Any]
    pieces: list[Span] | None
    kept: dict[str, Any]


def is_tokenised(row: Mapping[str, Any], text_field: str) -> bool:
    if text_field != "text":
        return False
    if "text" in row:
        return "doc_key" in row and ("sentences" in row or "tokens" in row and "clusters" in row)
    # "tokens" is also a common name for a count.
    return "sentences" in row or not isinstance(row.get("tokens", 0), int)


def read(row: Mapping[str, Any], label: str | int, title: str, kept: dict[str, Any]) -> Document:
    field = "sentences" if "sentences" in row else "tokens"
    sentences, pieces = row[field], None
    if field == "tokens" and _is_list_of(sentences, str):
        sentences = split_sentences(sentences)
    if not _is_list_of(sentences, list) or not all(_is_list_of(words, str) and all(words) for words in sentences):
        raise InputError(f'"{field}" is not a list of {"lists of " * (field == "sentences")}words')
    if any(words and words[0] in _SEGMENT_MARKS for words in sentences) or _has_pieces(row):
        sentences, pieces = _join_pieces(list(chain.from_iterable(sentences)), row)
    text, spans = spaced_words(sentences)
    layout = Layout(sentences=spans, format="jsonlines", extra=_Given(dict(row), pieces, kept))
    entities = _entities(text, list(chain.from_iterable(spans)), layout.extra, "clusters")
    return Document(str(label), text, title, entities, layout)


def _has_pieces(row: Mapping[str, Any]) -> bool:
    owners = row.get("subtoken_map")
    return owners is not None and _is_list_of(owners, int) and len(set(owners)) < len(owners)


def _join_pieces(pieces: list[str], row: Mapping[str, Any]) -> tuple[list[list[str]], list[Span]]:
    owners, sentence_numbers, whole = row.get("subtoken_map", ()), row.get("sentence_map", ()), row.get("tokens", ())
    if not _is_list_of(owners, int) or len(owners) != len(pieces):
        raise InputError('these are word pieces, so "subtoken_map" must give the word of each; or give whole words')
    places = (place for place, piece in enumerate(pieces) if piece not in _SEGMENT_MARKS)
    groups = [list(group) for _, group in groupby(places, key=owners.__getitem__)]
    if _is_list_of(whole, str) and len(whole) == len(groups) and all(whole):
        words = whole
    elif any(piece.startswith("Ġ") for piece in pieces):
        raise InputError('byte-level word pieces cannot be joined; give the whole words as "tokens"')
    else:
        words = ["".join(pieces[at].removeprefix("##").lstrip("▁") for at in group) or "_" for group in groups]
    spans = [(group[0], group[-1]) for group in groups]
    if not _is_list_of(sentence_numbers, int) or len(sentence_numbers) != len(pieces):
        return split_sentences(words), spans
    by_sentence = groupby(zip(words, spans), key=lambda pair: sentence_numbers[pair[1][0]])
    return [[word for word, _ in pairs] for _, pairs in by_sentence], spans


def answer_field(document: Document) -> str | None:
    """The field in which a system left its answer, if the row has one."""
    return next((field for field in _ANSWER_FIELDS if field in document.layout.extra.row), None)


def stored_entities(document: Document, is_response: bool) -> tuple[Entity, ...]:
    given, answer = document.layout.extra, answer_field(document)
    field = answer if answer and (is_response or "clusters" not in given.row) else "clusters"
    if given.row.get(field) is None:
        raise InputError(f'no "{field}" to score')
    return _entities(document.text, token_spans(document), given, field)


def _entities(text: str, tokens: Sequence[Span], given: _Given, field: str) -> tuple[Entity, ...]:
    clusters = given.row.get(field) or []
    if not _is_list_of(clusters, list):
        raise InputError(f'"{field}" is not a list of lists')
    units = dict(enumerate(tokens))
    if given.pieces is not None:
        units = {at: token for (first, last), token in zip(given.pieces, tokens) for at in range(first, last + 1)}
    for pair in chain.from_iterable(clusters):
        if not (_is_list_of(pair, int) and len(pair) == 2 and pair[0] <= pair[1] and units.keys() >= set(pair)):
            raise InputError(f"{pair} is not a [first, last] pair within the {len(units)} tokens")
    return tuple(
        entity_from_spans(number, text, ((units[first][0], units[last][1]) for first, last in cluster), UNTYPED)
        for number, cluster in enumerate(filter(None, clusters))
    )


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def to_dict(document: Document) -> dict[str, Any]:
    """A row that was read keeps its fields and its numbering. An older answer in it is replaced."""
    clusters = [spans for _, spans in token_chains(document)]
    if document.layout.format != "jsonlines":
        sentences = [[document.text[start:end] for start, end in spans] for spans in document.layout.sentences or ()]
        return {"doc_key": str(document.id), "sentences": sentences, "clusters": clusters}
    row, pieces, _ = document.layout.extra
    if pieces is not None:
        clusters = [[(pieces[first][0], pieces[last][1]) for first, last in spans] for spans in clusters]
    answers = {field: clusters for field in _ANSWER_FIELDS if field in row}
    return {"doc_key": str(document.id)} | row | {"clusters": clusters} | answers
