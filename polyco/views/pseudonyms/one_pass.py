"""Stand-ins for documents that are seen once each, in order. Every document has a roster of its own."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from polyco.views.edits import FORMAT_VERSION, edit_record, edited
from polyco.views.names import Register
from polyco.views.pseudonyms.forms import NAME, PERSON, WORD, Form, form_of, plain
from polyco.views.pseudonyms.replacing import Found, Replacer, edits_at
from polyco.views.pseudonyms.roster import Roster, Row
from polyco.views.pseudonyms.stand_ins import StandInSource


class Assignment:
    """Who has which stand-in. One serves a document, or a whole run."""

    def __init__(self, invented: bool) -> None:
        self._source = StandInSource(invented)
        self._register = Register()
        self._stand_ins: dict[int | Form, str] = {}
        self._by_full_name: dict[tuple[str, str], Found] = {}

    def apply(self, found: Found) -> tuple[dict[str, Any], dict[str, Any]]:
        """The document's record, and its part of the key."""
        text, title = found["text"], found["title"]
        identifier = unquote(found["id"]) if isinstance(found["id"], str) else ""
        everything = f"{identifier}\n{title}\n{text}"
        people = [*found["people"], *self._met_before(everything)]
        found = {**found, "people": people}
        replacer = Replacer(Roster(), [found])
        hinted = {person["name"] for person in people if person["hinted"]}
        genders = {person["name"]: person["gender"] for person in reversed(people)}
        self._source.avoid([everything])
        given: dict[Row, str] = {}

        def stand_in(row: Row) -> str:
            if row not in given:
                hint = next((name for name in row.spellings if name in hinted), "")
                given[row] = self._stand_in(row, hint, genders.get(row.name, row.gender))
            return given[row]

        places = replacer.places(found, [title, identifier])
        edits, *others = (edits_at(x, each, stand_in) for x, each in zip((text, title, identifier), places))
        new_title, new_id = map(edited, (title, identifier), others)
        kept_id = found["id"] if new_id == identifier else new_id
        self._remember(people)
        names: dict[str, dict[str, None]] = {}
        for row, each in given.items():
            names.setdefault(each, {}).update(dict.fromkeys(row.spellings))
        listed = [{"stand_in": each, "names": list(spellings)} for each, spellings in names.items()]
        key = {"id": found["id"], "new_id": kept_id, "people": listed, "format_version": FORMAT_VERSION}
        return edit_record(kept_id, new_title, text, edits), key

    def _stand_in(self, row: Row, hint: str, gender: str) -> str:
        who: int | Form = row.forms[0]
        if row.kind == PERSON and row.forms[0].shape == NAME:
            names = [name for name, form in zip(row.spellings, row.forms) if form.shape == NAME and "," not in name]
            name = hint or " ".join((row.forms[0].title, *row.forms[0].words)).strip()
            who = self._register.number(name, names, gender, bool(hint), None)
        if who not in self._stand_ins:
            self._stand_ins[who] = self._source.next(row.kind, gender)
        return self._stand_ins[who]

    def _remember(self, people: Iterable[Found]) -> None:
        for person in people:
            for name in person["names"]:
                if (form := form_of(name)).is_full:
                    known = {**person, "name": name, "names": [name], "spans": []}
                    self._by_full_name.setdefault((form.spelt_out[0], form.spelt_out[-1]), known)

    def _met_before(self, text: str) -> list[Found]:
        """People of earlier documents whose full name is here, though it may not have been tagged.

        Lone words are not carried over: in a long run nearly every word is somebody's name somewhere.
        """
        pairs = set(pairwise(map(plain, WORD.findall(text)))) if self._by_full_name else set()
        return [self._by_full_name[pair] for pair in sorted(pairs) if pair in self._by_full_name]
