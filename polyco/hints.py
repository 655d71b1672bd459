"""Names that the user already knows. Each entry's names are always found, and are one entity apart from the rest."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from polyco.errors import InputError
from polyco.text.english import FEMALE, MALE, UNKNOWN, words

FORMAT_VERSION = 1
TYPES = ("person", "place", "organisation", "thing")
# Capitalised before a name without being part of it, as in "Dear Edith" and "Good Morning Edith".
GREETINGS = words(
    "dear dearest darling beloved my hi hello hullo hallo hey heya hiya howdy yo ahoy aloha greetings salutations "
    "welcome morning afternoon evening night goodnight goodbye bye farewell thanks you cheers congratulations "
    "congrats birthday christmas sorry please attn attention o oh ah ciao hola bonjour salut namaste shalom g'day "
    "sweet poor love regards wishes sincerely truly faithfully yours"
)
_FIELDS = ("name", "aliases", "gender", "type", "narrator")
# What a cast list adds for its reader.
_CAST_FIELDS = ("named", "mentions", "quotations", "documents", "first", "descriptions", "format_version")


@dataclass(frozen=True)
class Person:
    """A known person. `gender` is "male", "female" or "unknown". Names are matched with their letter case.

    A `type` of "place", "organisation" or "thing" says that the name is no person's. The `narrator` is the "I" of
    the narration.
    """

    name: str
    aliases: Sequence[str] = ()
    gender: str = UNKNOWN
    type: str = "person"
    narrator: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.aliases, list | tuple):
            raise InputError(f"{self.name}: aliases must be a list of names")
        if not all(isinstance(name, str) and name.strip() for name in (self.name, *self.aliases)):
            raise InputError(f"{self.name!r}: a name or alias is empty, or is not a string")
        if self.gender not in (MALE, FEMALE, UNKNOWN):
            raise InputError(f"{self.name}: gender must be male, female or unknown, not {self.gender!r}")
        if self.type not in TYPES:
            raise InputError(f"{self.name}: type must be one of {', '.join(TYPES)}, not {self.type!r}")
        if not isinstance(self.narrator, bool):
            raise InputError(f"{self.name}: narrator must be true or false, not {self.narrator!r}")
        object.__setattr__(self, "aliases", tuple(self.aliases))


def by_words(people: Iterable[Person], split: Callable[[str], Sequence[str]]) -> dict[tuple[str, ...], Person]:
    """Each person under the words of each of their names."""
    found: dict[tuple[str, ...], Person] = {}
    for person in people:
        for name in (person.name, *person.aliases):
            other = found.setdefault(tuple(split(name)), person)
            if other != person:
                raise InputError(f"hints: {name!r} is given for both {other.name} and {person.name}")
    return found


def to_person(value: Any) -> Person:
    if isinstance(value, Person | str):
        return value if isinstance(value, Person) else Person(value)
    if not isinstance(value, Mapping) or "name" not in value:
        raise InputError(f'{value!r}: expected a name, or "name" with optional "aliases", "gender" and "type"')
    if value.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"cast format {value['format_version']!r} is not one that this polyco reads; upgrade it")
    if unknown := [key for key in value if key not in _FIELDS + _CAST_FIELDS]:
        raise InputError(f"{value['name']}: unknown field {unknown[0]!r}; use {', '.join(_FIELDS)} or different_from")
    return Person(**{key: value[key] for key in _FIELDS if value.get(key) is not None or key == "name"})


def to_people(values: Iterable[Any]) -> tuple[Person, ...]:
    """A list of hints. A name under "different_from" gets an entry of its own, which is what keeps it apart."""
    people, others = [], list[str]()
    for value in values:
        apart: Any = ()
        if isinstance(value, Mapping):
            if value.get("named") is False:  # A cast's "the nurse" is no name to look for.
                continue
            apart = value.get("different_from") or ()
            value = {key: item for key, item in value.items() if key != "different_from"}
        person = to_person(value)
        if not isinstance(apart, list | tuple) or not all(isinstance(name, str) for name in apart):
            raise InputError(f"{person.name}: different_from must be a list of names")
        if both := [name for name in apart if name in (person.name, *person.aliases)]:
            raise InputError(f"{person.name}: {both[0]!r} is both one of their names and under different_from")
        people.append(person)
        others += apart
    listed = {name for person in people for name in (person.name, *person.aliases)}
    return (*people, *(Person(name) for name in dict.fromkeys(others) if name not in listed))
