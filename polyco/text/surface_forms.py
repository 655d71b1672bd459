"""The parts of a personal name, and when two names can be one person's."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from polyco.model.bundle import Part
from polyco.text.english import GENERATIONS, HONOURS, NUMERALS, PARTICLES, TITLES
from polyco.text.lexicon import fold

_PARTS = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
_PREFIX = re.compile(r"^(?:d'|l'|al-|el-)")


class PersonName(NamedTuple):
    """`words` have no accents, case, titles or particles. An initial is one letter."""

    words: tuple[str, ...]
    generation: str
    numeral: str

    @property
    def is_short(self) -> bool:
        return len(self.words) == 1 and not self.numeral


@lru_cache(maxsize=20_000)
def parse_name(name: str) -> PersonName:
    parts = _PARTS.findall(fold(name))
    generation = numeral = ""
    while len(parts) > 1 and (parts[-1] in GENERATIONS or parts[-1] in NUMERALS or parts[-1] in HONOURS):
        suffix = parts.pop()
        generation, numeral = GENERATIONS.get(suffix, generation), suffix if suffix in NUMERALS else numeral
    while len(parts) > 1 and parts[0] in TITLES:
        del parts[0]
    words = [_PREFIX.sub("", part) for part in parts if part not in PARTICLES and part != "the"]
    return PersonName(tuple(words or parts or [name]), generation, numeral)


def name_in_title(title: str) -> PersonName:
    """Without its qualifier: "Art Smith (chef)"."""
    return parse_name(title.partition("(")[0])


class Aliases:
    """Nicknames of first names, and whole other names mined from Wikipedia's links and redirects."""

    def __init__(self, part: Part) -> None:
        self._nicknames: dict[str, str] = dict(part["nicknames"])
        self._people: dict[str, int] = dict(part["people"])

    def person(self, name: PersonName) -> int | None:
        """A number that a person's known names share."""
        return self._people.get(" ".join(name.words))

    def formal_names(self, nickname: str) -> list[str]:
        return self._nicknames.get(nickname, "").split()

    def match(self, one: PersonName, other: PersonName) -> str | None:
        """The rule by which two full names are one person's, if any."""
        if one.numeral != other.numeral or one.generation and other.generation and one.generation != other.generation:
            return None
        if one.words == other.words:
            return "same-name"
        short, long = sorted((one.words, other.words), key=len)
        if short[-1] == long[-1] and len(short) > 1:
            rules = self._align(short[:-1], long[:-1])
            return None if rules is None else max(rules, key=("fuller-name", "initials", "spelling", "nickname").index)
        if len(short) < len(long) and self._align(short, long) == {"fuller-name"}:
            return "fuller-name"
        return "spelling" if short[0] == long[0] and _is_respelt(short[-1], long[-1]) else None

    def _align(self, short: Sequence[str], long: Sequence[str]) -> set[str] | None:
        """How the given names of the shorter form appear, in order, among those of the longer."""
        rest, rules = iter(long), set()
        for word in short:
            rule = next(filter(None, (self._same_given_name(word, other) for other in rest)), None)
            if rule is None:
                # 'Anthony "Tony" R. Smith' has its nickname anywhere.
                return {"fuller-name"} if set(short) <= set(long) else None
            rules.add(rule)
        # "John Adams" is not "George J. Adams": an initial only stands for a first name in first place.
        return None if rules == {"initials"} and short[0][0] != long[0][0] else rules

    def _same_given_name(self, one: str, other: str) -> str | None:
        if one == other or one in other.split("-") or other in one.split("-"):
            return "fuller-name"
        if min(len(one), len(other)) == 1:
            return "initials" if one[0] == other[0] else None
        if one in self.formal_names(other) or other in self.formal_names(one):
            return "nickname"
        return "spelling" if _is_respelt(one, other) else None


def _is_respelt(one: str, other: str) -> bool:
    """A slip or another transliteration. Francesco and Francesca differ at the end, and are two people."""
    if min(len(one), len(other)) < 6 or one[0] != other[0] or one[-1] != other[-1]:
        return False
    return SequenceMatcher(None, one, other).ratio() >= 0.87
