"""Conversions between entities and the bare chains of spans that most formats store."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain

from polyco.document import Document, Entity, Mention, Span
from polyco.errors import InputError
from polyco.text.english import PRONOUNS, UNKNOWN

# The `type` of a chain whose file gives none. It may be a person or anything else.
UNTYPED = "untyped"
_TYPES = {"": UNTYPED, "person": "person", "group": "group", "organization": "organisation", "place": "place"}
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "/.": ".", "/?": "?"}
_SENTENCE_ENDS = frozenset((".", "!", "?", "?!", "!?"))
_CLOSERS = frozenset((")", "]", "”", "’", "''")) | _SENTENCE_ENDS


def entity_from_spans(number: int, text: str, spans: Iterable[Span], kind: str = "person") -> Entity:
    mentions = tuple(Mention(a, b, text[a:b], guess_kind(text[a:b])) for a, b in sorted(set(spans)))
    return Entity(number, name_of(mentions), UNKNOWN, mentions, kind)


def guess_kind(words: str) -> str:
    if words.lower() in PRONOUNS:
        return "pronoun"
    return "name" if words.rpartition(" ")[2][:1].isupper() else "common"


def name_of(mentions: Sequence[Mention]) -> str:
    return " ".join(next((m for m in mentions if m.kind == "name"), mentions[0]).text.split())


def join_words(sentences: Iterable[Iterable[tuple[str, bool]]]) -> tuple[str, tuple[tuple[Span, ...], ...]]:
    """A text and its token spans, from words that each say whether a space follows."""
    pieces, spans, position = [], [], 0
    for sentence in sentences:
        row = []
        for word, spaced in sentence:
            row.append((position, position + len(word)))
            pieces.append(word + " " * spaced)
            position += len(pieces[-1])
        spans.append(tuple(row))
    return "".join(pieces).removesuffix(" "), tuple(spans)


def spaced_words(sentences: Iterable[Iterable[str]]) -> tuple[str, tuple[tuple[Span, ...], ...]]:
    """`join_words` for formats that keep no spacing, and may have the Penn Treebank's escapes."""
    return join_words([(_ESCAPES.get(word, word), True) for word in words] for words in sentences)


def split_sentences(words: Iterable[str]) -> list[list[str]]:
    """For formats that give a document as one run of words."""
    sentences: list[list[str]] = [[]]
    has_ended = in_quotation = False
    for word in words:
        closes = _ESCAPES.get(word, word) in _CLOSERS or word == '"' and in_quotation
        # The lower-case word in `"Go!" she said` carries the sentence on.
        if has_ended and not closes and (sentences[-1][-1] == "." or not word[:1].islower()):
            sentences.append([])
        sentences[-1].append(word)
        in_quotation ^= word == '"'
        has_ended = word in _SENTENCE_ENDS or has_ended and closes
    return [words for words in sentences if words]


def token_spans(document: Document) -> list[Span]:
    return list(chain.from_iterable(document.layout.sentences or ()))


def token_chains(document: Document) -> list[tuple[Entity, list[Span]]]:
    """Each entity's mentions as (first token, last token). Empty mentions have no token, and are left out."""
    tokens = token_spans(document)
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    chains = [
        (entity, [(bisect_right(ends, m.start), bisect_left(starts, m.end) - 1) for m in spoken])
        for entity in document.entities
        if (spoken := [mention for mention in entity.mentions if mention.kind != "empty"])
    ]
    return [(entity, sorted(set(spans))) for entity, spans in chains]


class Brackets:
    """Collects chains from opening and closing marks on tokens, as both CoNLL formats have them."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._open: dict[str, list[tuple[int, int]]] = {}
        self._chains: dict[str, list[Span]] = {}
        self._types: dict[str, str] = {}

    def open(self, label: str, token: int, line: int, kind: str) -> None:
        """`kind` is the type in the file's words, or empty."""
        self._chains.setdefault(label, [])
        if self._types.get(label, UNTYPED) == UNTYPED:
            self._types[label] = _TYPES.get(kind.lower(), "thing")
        self._open.setdefault(label, []).append((token, line))

    def close(self, label: str, token: int, line: int) -> None:
        if not self._open.get(label):
            raise InputError(f"{self._name}:{line}: mention {label} is closed but was not opened")
        first = self._open[label].pop()[0]
        # A mention of empty nodes alone has no token.
        if first <= token:
            self._chains[label].append((first, token))

    def entities(self, text: str, sentences: Iterable[Iterable[Span]]) -> tuple[Entity, ...]:
        for label, pending in self._open.items():
            if pending:
                raise InputError(f"{self._name}:{pending[0][1]}: mention {label} is never closed")
        tokens = list(chain.from_iterable(sentences))
        chains = [(label, spans) for label, spans in self._chains.items() if spans]
        return tuple(
            entity_from_spans(number, text, ((tokens[a][0], tokens[b][1]) for a, b in spans), self._types[label])
            for number, (label, spans) in enumerate(chains)
        )


def bracket_marks(mentions: Iterable[tuple[Span, str, str]]) -> dict[int, list[str]]:
    """The marks on each token, from ((first, last), opening label, closing label). They nest properly."""
    marks: dict[int, list[str]] = {}
    closing: dict[int, list[str]] = {}
    for (first, last), opening, label in sorted(mentions, key=lambda m: (m[0][0], -m[0][1])):
        marks.setdefault(first, []).append(f"({opening})" if first == last else f"({opening}")
        if first < last:
            closing.setdefault(last, []).insert(0, f"{label})")
    for token, ends in closing.items():
        starts = marks.get(token, [])
        # One-token mentions lie inside those that end here; a longer one can only start after those close.
        marks[token] = starts + ends if all(mark.endswith(")") for mark in starts) else ends + starts
    return marks
