"""People whom the user already knows: their names are always found, and always one entity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from polyco.errors import InputError
from polyco.text.english import FEMALE, MALE, UNKNOWN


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
