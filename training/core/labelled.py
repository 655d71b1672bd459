"""The one layout that every source of training data is read into. Positions are offsets into the text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from polyco.document import Document

UNKNOWN = -1
NOBODY = -2
# Which of male, female and plural a mention may be, as bits.
MAN, WOMAN, SEVERAL = 1, 2, 4
ONE, ANY = MAN | WOMAN, MAN | WOMAN | SEVERAL


class Mark(NamedTuple):
    """A mention. `head` is the offset of its head word, and `entity` may be UNKNOWN."""

    start: int
    end: int
    head: int
    kind: str
    entity: int
    agreement: int = ANY
    # A teacher's second choice of entity, or NOBODY, and its share of the two probabilities.
    rival: int = UNKNOWN
    doubt: float = 0.0
    # One of the TYPES, where things are marked and the key has types.
    type: str = ""


class Speech(NamedTuple):
    start: int
    end: int
    speaker: int


@dataclass(frozen=True)
class Labelled:
    text: str
    marks: Sequence[Mark] = ()
    title: str = ""
    style: int = 0
    # Whether a word that heads no mark is known to be no mention, and an unlisted quotation to have no speaker.
    has_all_marks: bool = True
    has_all_speeches: bool = False
    # Whether a phrase that has no mark is known to be mentioned only once.
    has_all_chains: bool = False
    # Where not all are marked: the offsets of the only words that may head an unmarked phrase.
    nouns: Sequence[int] = ()
    speeches: Sequence[Speech] = ()
    # Side tasks. Rows that start with a word's offset, tag and dependency label; and of a name's start, end and type.
    syntax: np.ndarray | None = None
    names: np.ndarray | None = None

    @property
    def document(self) -> Document:
        return Document("", self.text, self.title)


def edited(item: Labelled, edits: Sequence[tuple[int, int, str]]) -> Labelled:
    """The item with whole words replaced. `edits` are (start, end, new text), in order."""
    pieces, position = [], 0
    for start, end, new in edits:
        pieces += [item.text[position:start], new]
        position = end
    ends = np.array([end for _, end, _ in edits], np.int64)
    shifts = np.cumsum([0, *(len(new) - (end - start) for start, end, new in edits)])

    def move(offsets: np.ndarray | Sequence[int]) -> np.ndarray:
        return offsets + shifts[np.searchsorted(ends, offsets, "right")]

    def moved(rows: np.ndarray | None, width: int) -> np.ndarray | None:
        return None if rows is None else np.hstack([move(rows[:, :width]), rows[:, width:]])

    places = move(np.array([mark[:3] for mark in item.marks], np.int64)).tolist()
    return replace(
        item,
        text="".join(pieces) + item.text[position:],
        marks=[Mark._make((*place, *mark[3:])) for place, mark in zip(places, item.marks)],
        speeches=[Speech(*move(x[:2]).tolist(), x.speaker) for x in item.speeches],  # type: ignore[call-arg]
        syntax=moved(item.syntax, 1),
        names=moved(item.names, 2),
    )
