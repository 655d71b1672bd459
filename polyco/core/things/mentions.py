"""Finds noun phrases and their types, from what the encoder has already made of each block of tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns, Gap
from polyco.core.hinted import Hinted
from polyco.core.mentions import reach
from polyco.core.network import Kind, room_around, softmax
from polyco.core.nodes import Spans
from polyco.core.parts import Trained
from polyco.core.things.names import LONGEST_TAIL, TAIL_END, tail_length
from polyco.core.things.phrases import PERSON, TYPES
from polyco.core.things.words import Phrase, wording_of
from polyco.core.vocabulary import Spellings, WordClass

# The probability at which a word heads a phrase. Chosen on the development splits.
THRESHOLD = 0.45
# These open a heading, an item or a cell, and never a phrase.
_LAYOUT_MARKS = frozenset("#*|-•>")
_PAIRED_MARKS = frozenset('"“”()')


class FoundPhrases(NamedTuple):
    """A row for each phrase. `types` has the probability of each of TYPES."""

    spans: Spans
    types: np.ndarray
    readings: np.ndarray


def is_personal(columns: Columns, spellings: Spellings) -> np.ndarray:
    """(tokens,) "He", "she", "I" and "you", which are left to the people's layers."""
    return spellings.word_class[columns.spelling] < WordClass.WE


class PhraseFinder:
    def __init__(self, trained: Trained, columns: Columns, spellings: Spellings, hinted: Hinted) -> None:
        self._trained, self._columns, self._hinted = trained, columns, hinted
        self._words = trained.network.words(spellings.vectors, spellings.features)
        self._least = np.where(is_personal(columns, spellings), 2, THRESHOLD)
        self._field_bounds = _field_bounds(columns)
        self._firms = dict(self._with_tails(spellings))
        for head, last in self._firms.items():
            self._least[head], self._least[head + 1 : last + 1] = -1, 2
        self._least[hinted.barred], self._least[[*hinted.people, *hinted.things]] = 2, -1
        self._least[columns.is_skipped] = 2
        self._found: list[tuple[np.ndarray, ...]] = []

    def read(self, bounds: np.ndarray, contexts: np.ndarray) -> None:
        """`contexts` are the encoder's vectors for the windows with these bounds."""
        network, start, tokens = self._trained.network, bounds[0], slice(bounds[0], bounds[-1])
        inputs = network.inputs(self._words, self._columns, tokens, contexts)
        states, styles = self._trained.recurrent(inputs, bounds), np.zeros(len(inputs), int)
        scores, types = network.heads(states, styles, len(TYPES))
        kinds = softmax(scores)
        heads = np.flatnonzero(1 - kinds[:, Kind.NOTHING] > self._least[tokens])
        kind = kinds[heads, 1:].argmax(axis=1) + 1
        edges = reach(network, states, heads, kind, self._room(heads + start), styles)
        readings = network.mentions(inputs, states, edges)
        self._found.append((edges + start, kind, softmax(types[heads]), readings))

    def _with_tails(self, spellings: Spellings) -> Iterator[tuple[int, int]]:
        """The head and last token of names such as "Norvale, Inc.", whose tail the network takes for another phrase."""
        columns = self._columns
        ends = np.flatnonzero(columns.is_spelled(TAIL_END.fullmatch))
        heads = np.unique(ends[:, None] - np.arange(1, LONGEST_TAIL + 1))
        heads = heads[(heads >= 0) & spellings.is_capital[columns.spelling[heads.clip(0)]]]
        # In "Every plc must file accounts" the form is a noun.
        heads = heads[wording_of([columns.words[x] for x in heads]).opens == Phrase.BARE]
        for head, room in zip(heads.tolist(), self._room(heads)["right"].tolist()):
            if length := tail_length(columns.words[head + 1 : head + 1 + room]):
                yield head, head + length

    def _room(self, heads: np.ndarray) -> dict[str, np.ndarray]:
        room, bounds = room_around(self._columns, heads), self._field_bounds
        field = np.searchsorted(bounds, heads, "right")
        own = {"left": heads - bounds[field - 1], "right": bounds[field] - 1 - heads}
        return {side: np.minimum(room[side], own[side]) for side in room}

    def found(self) -> FoundPhrases:
        edges, kind, types, readings = map(np.concatenate, zip(*self._found))
        head, first, last = edges.T
        _mend_edges(self._columns, head, first, last)
        for row in np.flatnonzero(np.isin(head, list(self._firms))).tolist():
            last[row] = max(last[row], self._firms[head[row]])
            kind[row], types[row] = Kind.NAME, np.array(TYPES) == "organisation"
        hints = self._hinted.people | self._hinted.things
        for row in np.flatnonzero(np.isin(head, list(hints))).tolist():
            first[row] = min(first[row], self._hinted.firsts[head[row]])
            kind[row], types[row] = Kind.NAME, np.array(TYPES) == hints[head[row]].type
        is_kept = ~opens_a_name(self._columns.words, Spans(head, first, last, kind), types.argmax(axis=1) != PERSON)
        is_kept |= np.isin(head, list(hints))
        return FoundPhrases(Spans(*(x[is_kept] for x in (head, first, last, kind))), types[is_kept], readings[is_kept])


def _mend_edges(columns: Columns, head: np.ndarray, first: np.ndarray, last: np.ndarray) -> None:
    """In place. The network chooses each edge alone."""
    is_layout = columns.is_spelled(_LAYOUT_MARKS.__contains__)
    while (rows := np.flatnonzero(is_layout[first] & (first < head))).size:
        first[rows] += 1
    # If both nouns of "Bank of Ghana" claim the whole, it is the first one's.
    for row in np.flatnonzero((last[:-1] >= head[1:]) & (first[1:] <= head[:-1])).tolist():
        if columns.words[head[row] + 1] == "of" and head[row] + 1 < head[row + 1]:
            first[row + 1], last[row] = head[row] + 2, max(last[row], last[row + 1])
    # A phrase that opens a quotation or a bracket takes the mark that closes it.
    is_mark = columns.is_spelled(_PAIRED_MARKS.__contains__)
    before, closes = np.append(0, np.cumsum(is_mark)), np.append(is_mark & (columns.gap == Gap.TOUCHING), False)
    last += closes[last + 1] & ((before[last + 1] - before[first]) % 2 == 1)


def _field_bounds(columns: Columns) -> np.ndarray:
    """No phrase leaves its cell, or its line of a form or signature. A narrow column breaks after any small word."""
    lines = (x for x in np.flatnonzero(columns.gap == Gap.LINE).tolist() if not columns.words[x - 1].islower())
    return np.unique([0, *lines, *columns.cells, len(columns.words)])


def opens_a_name(words: Sequence[str], spans: Spans, is_thing: np.ndarray) -> np.ndarray:
    """(phrases,) "Norvale" in "Norvale Foods" is no phrase of its own, as it is in "Norvale Chairman Lee"."""
    head, first, _, kind = spans
    is_part = np.zeros(len(head), bool)
    for row in np.flatnonzero(
        (kind[1:] == Kind.NAME) & (is_thing[1:] | ~is_thing[:-1]) & (first[1:] <= head[:-1])
    ).tolist():
        is_part[row] = all(word[0].isupper() or word in "&-" for word in words[head[row] : head[row + 1]])
    return is_part
