"""People whom the user already knows: their names are always found, and always one entity."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from polyco.analysis.names import Name
from polyco.analysis.text import Text
from polyco.analysis.tokens import Tokenizer
from polyco.english import FEMALE, MALE, UNKNOWN
from polyco.errors import InputError

# The margin of a name that a hint gave.
HINTED = 1000.0


@dataclass(frozen=True)
class Person:
    """A known person. `gender` is "male", "female" or "unknown". Names are matched with their letter case."""

    name: str
    aliases: Sequence[str] = ()
    gender: str = UNKNOWN

    def __post_init__(self) -> None:
        if not isinstance(self.aliases, list | tuple):
            raise InputError(f"{self.name}: aliases must be a list of names")
        if not all(isinstance(name, str) and name.strip() for name in (self.name, *self.aliases)):
            raise InputError(f"{self.name!r}: a name or alias is empty, or is not a string")
        if self.gender not in (MALE, FEMALE, UNKNOWN):
            raise InputError(f"{self.name}: gender must be male, female or unknown, not {self.gender!r}")
        object.__setattr__(self, "aliases", tuple(self.aliases))


def to_person(value: Any) -> Person:
    if isinstance(value, Person | str):
        return value if isinstance(value, Person) else Person(value)
    if not isinstance(value, Mapping) or "name" not in value or set(value) - {"name", "aliases", "gender"}:
        raise InputError(f'{value!r}: expected a name, or "name" with optional "aliases" and "gender"')
    return Person(**{key: item for key, item in value.items() if item is not None or key == "name"})


class Hints:
    def __init__(self, people: Iterable[Person], tokenizer: Tokenizer) -> None:
        self._people: dict[tuple[str, ...], Person] = {}
        for person in people:
            for name in (person.name, *person.aliases):
                other = self._people.setdefault(tuple(tokenizer(name).words), person)
                if other != person:
                    raise InputError(f"hints: {name!r} is given for both {other.name} and {person.name}")
        self._first_words = {words[0] for words in self._people if words}
        self._lengths = sorted({len(words) for words in self._people if words}, reverse=True)

    def mark(self, text: Text) -> tuple[Text, dict[int, Person]]:
        """The text with the hinted names as PERS names, and the person at the last token of each."""
        if not self._people:
            return text, {}
        around = {token: name for name in text.names for token in range(name.start, name.end)}
        found, people, position = [], {}, 0
        for start, word in enumerate(text.tokens.words):
            if start < position or word not in self._first_words:
                continue
            for end in (start + length for length in self._lengths if start + length <= text.bounds_at(start)[1]):
                # The alias "Ada" is not a mention within "Ada Byron" or "Ada Street".
                is_part = end - start == 1 and start in around and around[start].end - around[start].start > 1
                if tuple(text.words[start:end]) in self._people and not is_part:
                    found.append(Name(start, end, "PERS", HINTED))
                    people[end - 1] = self._people[tuple(text.words[start:end])]
                    position = end
                    break
        replaced = {around[token] for name in found for token in range(name.start, name.end) if token in around}
        return replace(text, names=sorted({*text.names, *found} - replaced)), people
