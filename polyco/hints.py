"""What the user knows: people, by their names, and corrections, by their places in a text."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from polyco.errors import InputError
from polyco.text.english import FEMALE, MALE, UNKNOWN, words

# Of an entry in a cast, and of a file with people and corrections.
FORMAT_VERSION, FILE_VERSION = 1, 2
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
_CAST_FIELDS = ("named", "mentions", "quotations", "documents", "first", "descriptions", "format_version", "checksum")
# Each action of a correction, with the field that it needs besides "at".
ACTIONS = {
    "move mention": "to",
    "move quotation": "to",
    "join": "to",
    "rename": "name",
    "no person": "",
    "narrator": "",
}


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
    # For an entry of a cast: the document and offset of their first mention, and whether it is as it was written.
    _first: tuple[str, int] | None = field(default=None, kw_only=True)
    _is_unedited: bool = field(default=False, kw_only=True)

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


@dataclass(frozen=True)
class Place:
    """`text` is what stood from `start` on, and `before` what led up to it, when the correction was made."""

    start: int
    end: int
    text: str
    before: str = ""


@dataclass(frozen=True)
class Correction:
    """`to` is whoever has the mention at a place, or the person with a name, or nobody."""

    action: str
    at: Place
    to: Place | str | None = None
    name: str | None = None
    document: str | None = None


Hint = Person | Correction


def numbered(hints: Iterable[Hint]) -> list[tuple[int, Correction]]:
    """The corrections, with the numbers that messages give them."""
    return list(enumerate((hint for hint in hints if isinstance(hint, Correction)), 1))


def checksum(name: str, aliases: Sequence[str], gender: str, kind: str = "person") -> str:
    """A cast writes this in each entry, so that the entries that were not edited can be told."""
    return f"{zlib.crc32(json.dumps([name, sorted(aliases), gender if kind == 'person' else kind]).encode()):08x}"


def by_words(people: Iterable[Person], split: Callable[[str], Sequence[str]]) -> dict[tuple[str, ...], Person]:
    """Each person under the words of each of their names."""
    found: dict[tuple[str, ...], Person] = {}
    recased: dict[tuple[str, ...], Person] = {}
    for person in people:
        for name in (person.name, *person.aliases):
            other = found.setdefault(tuple(split(name)), person)
            if other != person:
                raise InputError(f"hints: {name!r} is given for both {other.name} and {person.name}")
            recased |= dict.fromkeys(as_written(name, split), person)
    return recased | found


def as_written(name: str, split: Callable[[str], Sequence[str]]) -> list[tuple[str, ...]]:
    """A name's words. A description such as "his lady" has a capital only where it opens a sentence."""
    own = tuple(split(name))
    if len(own) < 2 or not name[0].islower():
        return [own]
    return [(letter + own[0][1:], *own[1:]) for letter in (name[0], name[0].upper())]


def to_hints(value: Iterable[Any]) -> tuple[Hint, ...]:
    """The content of a hints file: a list of people, or a mapping with "people" and "corrections"."""
    if not isinstance(value, Mapping):
        return to_people(value)
    if str(value.get("format_version", FILE_VERSION)) != str(FILE_VERSION):
        raise InputError(f"hints format {value['format_version']!r} is not one that this polyco reads; upgrade it")
    if "name" in value:
        raise InputError('expected a JSON list, such as [{"name": "Ada King", "aliases": ["Ada"]}]')
    _refuse_unknown(value, ("format_version", "people", "corrections"))
    people, corrections = value.get("people", ()), value.get("corrections", ())
    if not (isinstance(people, list | tuple) and isinstance(corrections, list | tuple)):
        raise InputError('"people" and "corrections" must be lists')
    hints = list[Hint](to_people(people))
    for number, entry in enumerate(corrections, 1):
        try:
            hints.append(_to_correction(entry))
        except InputError as error:
            raise InputError(f"correction {number}: {error}") from error
    return tuple(hints)


def to_json(hints: Sequence[Hint]) -> str:
    """A hints file from which `to_hints` reads the same hints."""
    people = [_to_entry(hint) for hint in hints if isinstance(hint, Person)]
    corrections = [
        {key: value for key, value in asdict(x).items() if value is not None or key == ACTIONS[x.action]}
        for x in hints
        if isinstance(x, Correction)
    ]
    return json.dumps({"format_version": FILE_VERSION, "people": people, "corrections": corrections})


def _to_entry(person: Person) -> dict[str, Any]:
    entry = {key: getattr(person, key) for key in _FIELDS}
    if person._first:
        entry["first"] = dict(zip(("document", "offset"), person._first))
    if person._is_unedited:
        entry["checksum"] = checksum(person.name, person.aliases, person.gender)
    return entry


def to_people(values: Iterable[Any]) -> tuple[Person, ...]:
    """A name under "different_from" gets an entry of its own, which is what keeps it apart."""
    people, others = [], list[str]()
    for value in values:
        person, apart = _to_person(value), value.get("different_from") or () if isinstance(value, Mapping) else ()
        if not isinstance(apart, list | tuple) or not all(isinstance(name, str) for name in apart):
            raise InputError(f"{person.name}: different_from must be a list of names")
        if both := [name for name in apart if name in (person.name, *person.aliases)]:
            raise InputError(f"{person.name}: {both[0]!r} is both one of their names and under different_from")
        if person.aliases or not person._is_unedited:
            people.append(person)
        others += apart
    if len(narrators := [person.name for person in dict.fromkeys(people) if person.narrator]) > 1:
        raise InputError(f"{narrators[0]} and {narrators[1]} are both the narrator; give each text's as a correction")
    listed = {name for person in people if not person._is_unedited for name in (person.name, *person.aliases)}
    return (*people, *(Person(name) for name in dict.fromkeys(others) if name not in listed))


def _to_person(value: Any) -> Person:
    if isinstance(value, Person | str):
        return value if isinstance(value, Person) else Person(value)
    if not isinstance(value, Mapping) or "name" not in value:
        raise InputError(f'{value!r}: expected a name, or "name" with optional "aliases", "gender" and "type"')
    if value.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"cast format {value['format_version']!r} is not one that this polyco reads; upgrade it")
    _refuse_unknown(value, (*_FIELDS, "different_from"), _CAST_FIELDS, f"{value['name']}: ")
    person = Person(**{key: value[key] for key in _FIELDS if value.get(key) is not None or key == "name"})
    first = value.get("first")
    if isinstance(first, Mapping) and isinstance(first.get("offset"), int):
        person = replace(person, _first=(str(first.get("document")), first["offset"]))
    return replace(person, _is_unedited=_is_unedited(value, person))


def _is_unedited(entry: Mapping[str, Any], person: Person) -> bool:
    """Whether a cast's entry is as it was written. Without a checksum, that is assumed only of "the nurse"."""
    if person.narrator or entry.get("different_from"):
        return False
    if "checksum" in entry:
        return bool(entry["checksum"] == checksum(person.name, person.aliases, person.gender, person.type))
    return entry.get("named") is False and not person.aliases and person.type == "person"


def _to_correction(value: Any) -> Correction:
    if not isinstance(value, Mapping) or not isinstance(value.get("action"), str) or value["action"] not in ACTIONS:
        raise InputError(f'expected an "action", which is one of: {", ".join(ACTIONS)}')
    action, to, name, document = (value.get(key) for key in ("action", "to", "name", "document"))
    needed = ["at", *filter(None, [ACTIONS[value["action"]]])]
    _refuse_unknown(value, ("action", "document", *needed))
    if missing := [key for key in needed if key not in value or action == "join" and value[key] is None]:
        raise InputError(f'{action} needs "{missing[0]}"')
    if action == "rename" and not (isinstance(name, str) and name.strip()) or isinstance(to, str) and not to.strip():
        raise InputError("the name is empty, or is not a string")
    if not isinstance(document, str | int | None):
        raise InputError('"document" must be a document\'s id')
    to = to if isinstance(to, str | None) else _to_place(to)
    return Correction(value["action"], _to_place(value["at"]), to, name, None if document is None else str(document))


def _to_place(value: Any) -> Place:
    if isinstance(value, Mapping):
        _refuse_unknown(value, ("start", "end", "text", "before"))
        start, end, text, before = value.get("start"), value.get("end"), value.get("text"), value.get("before", "")
        if type(start) is int and type(end) is int and isinstance(text, str) and isinstance(before, str):
            if not 0 <= start <= start + len(text) <= end or start < end and not text:
                raise InputError(f"{text!r} cannot be the text from {start} to {end}")
            return Place(start, end, text, before)
    raise InputError('expected a place, such as {"start": 12, "end": 15, "text": "she"}, with whole numbers')


def _refuse_unknown(value: Mapping[str, Any], known: Sequence[str], ignored: Sequence[str] = (), of: str = "") -> None:
    if unknown := [key for key in value if key not in known and key not in ignored]:
        raise InputError(f"{of}unknown field {unknown[0]!r}; use {', '.join(known)}")
