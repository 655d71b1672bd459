"""Hands out stand-ins, none of which can be taken for anything in the texts or for another."""

import re
from collections import Counter
from collections.abc import Iterable

from polyco.text.english import UNKNOWN
from polyco.views.pseudonyms.forms import KINDS, OTHER, PERSON, WORD, plain
from polyco.views.pseudonyms.invented_names import invented_name

_LABELS = {kind: "Item" if kind == OTHER else kind.title() for kind in KINDS}
NUMBERED = re.compile(rf"(?:{'|'.join(_LABELS.values()).lower()}) ?\d+", re.IGNORECASE)


class StandInSource:
    def __init__(self, invented: bool, given: Iterable[str] = ()) -> None:
        """Numbers go on from the highest of those already `given`, so a row that was joined frees none."""
        self._invented = invented
        self._counts = Counter[str]()
        self._taken: set[str] = set()
        self._given = {word for stand_in in given for word in self._parts(stand_in)}
        for part in filter(NUMBERED.fullmatch, self._given):
            label = part.rstrip("0123456789")
            self._counts[label] = max(self._counts[label], int(part[len(label) :]))

    def avoid(self, texts: Iterable[str]) -> None:
        """In place of the texts that it was told of before."""
        self._taken = {part for text in texts for part in self._parts(text)}

    def _parts(self, text: str) -> set[str]:
        # A pattern for each label is several times quicker than one for all.
        lower = text.lower()
        numbered = {
            x.replace(" ", "") for label in _LABELS.values() for x in re.findall(rf"{label.lower()} ?\d+", lower)
        }
        return numbered.union(map(plain, set(WORD.findall(text)))) if self._invented else numbered

    def next(self, kind: str, gender: str = UNKNOWN) -> str:
        is_invented = self._invented and kind == PERSON
        series = "invented" if is_invented else _LABELS[kind].lower()
        while True:
            self._counts[series] += 1
            number = self._counts[series]
            stand_in = invented_name(number, gender) if is_invented else f"{_LABELS[kind]} {number}"
            telling = stand_in.lower().split()[-1] if is_invented else f"{series}{number}"
            if telling not in self._taken and telling not in self._given:
                return stand_in
