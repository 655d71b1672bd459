"""Decides whose each name in a file is, and what is written in its place."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from polyco.views.edits import Edit
from polyco.views.pseudonyms import contacts
from polyco.views.pseudonyms.forms import NAME, PERSON, Form, form_of, plain
from polyco.views.pseudonyms.name_index import NameIndex
from polyco.views.pseudonyms.name_search import Hit, NameSearch, apart, spelling_at
from polyco.views.pseudonyms.roster import HIDE, KEEP, Roster, Row

Found = Mapping[str, Any]
_BEFORE_AN_ADDRESS = re.compile(r"""["']?\s?[<(\[](?:mailto:)?""")
# The endings under which IANA holds the domain "example".
_RESERVED = ("org", "com", "net", "edu")
_WITHIN_A_NAME = (" ", "\u00a0", "\n", "\r\n", "-")


class Place(NamedTuple):
    """A name in a text, with its row. One that is not `hit.sure` is left in, as an everyday word."""

    hit: Hit
    row: Row


class Replacer:
    """Puts everyone in `found` on the roster. It adds the forms and contacts that it meets later, too."""

    def __init__(self, roster: Roster, found: Sequence[Found]) -> None:
        self.roster = roster
        # The user's new rows, which count for more than where the others were found last time.
        self._typed = {row for row in roster.rows if not row.files}
        roster.enrol([person for each in found for person in each["people"]])
        self.search = NameSearch(_index_of(roster.rows))
        self._holders: dict[tuple[str, str], dict[object, Row]] = {}
        self._first_holder = cache(lambda spelling: roster.holders(spelling)[:1])
        for each in found:
            self._enrol_contacts(each["text"])

    def _enrol_contacts(self, text: str) -> None:
        """An address is the person's whose name stands before it, or is in it."""
        for contact in contacts.find_contacts(text):
            start, kind, spelling = contact.start, contact.kind, contacts.spelling_of(text, contact)
            if self.roster.holders(spelling, kind) or not self.search.index.is_contact(spelling, kind):
                continue
            name = self._name_before(text, start) or self.search.index.name_within(
                spelling.lstrip("@").partition("@")[0]
            )
            owners = _people(self.roster.holders(name)) if name and kind != contacts.PHONE else {}
            if len(owners) == 1 and (row := next(iter(owners.values()))).action == HIDE:
                self.roster.add_form(row, spelling)
            else:
                row = self.roster.add(Row(spelling, kind))
            self.search.add_phrase(spelling, row.kind)

    def _name_before(self, text: str, offset: int) -> str:
        before = text[max(offset - 80, 0) : offset].rpartition("\n")[2]
        hits = self.search(before) if before.endswith(("<", "(", "[", ":")) else []
        is_next_to_it = hits and hits[-1].kind == PERSON and _BEFORE_AN_ADDRESS.fullmatch(before, hits[-1].end)
        return hits[-1].spelling if is_next_to_it else ""

    def places(self, found: Found, labels: Sequence[str] = (), file: str = "") -> list[list[Place]]:
        """Those of the text, and then those of each of its `labels`, such as its path."""
        text = found["text"]
        links = {span[0]: person["name"] for person in found["people"] for span in person["spans"]}
        tagged = sorted((start, end) for person in found["people"] for start, end in person["spans"])
        searched = self.search(text, [(start, end) for start, end in found.get("code", ())])
        hits = [_with_tagged(text, searched, tagged), *(self.search(label, is_path=True) for label in labels)]
        sure = dict.fromkeys((hit.spelling, hit.kind) for each in hits for hit in each if hit.sure)
        named = {
            person: row for key in sure if len(self._whose(*key)) == 1 for person, row in self._whose(*key).items()
        }
        chosen: dict[tuple[str, str, str], Row] = {}

        def placed(hits: list[Hit], links: Mapping[int, str]) -> Iterator[Place]:
            for hit in hits:
                if not hit.sure:
                    yield from (Place(hit, row) for row in self._first_holder(hit.spelling))
                    continue
                if (key := (hit.spelling, hit.kind, links.get(hit.start, ""))) not in chosen:
                    chosen[key] = self._choose(hit, named, key[2], file)
                yield Place(hit, chosen[key])

        return [list(placed(hits[0], links)), *(list(placed(each, {})) for each in hits[1:])]

    def _whose(self, spelling: str, kind: str) -> dict[object, Row]:
        """A row for each person whose form it is. All of them list it from now on."""
        if (spelling, kind) not in self._holders:
            rows = self.roster.holders(spelling, kind) or [self.roster.add(Row(spelling, kind))]
            for row in rows:
                if form_of(spelling, kind).shape == NAME:
                    self.roster.add_form(row, spelling)
            self._holders[spelling, kind] = _people(rows)
        return self._holders[spelling, kind]

    def _choose(self, hit: Hit, named: Mapping[object, Row], link: str, file: str) -> Row:
        """A form that several share is theirs who is named in this file. Failing that, it has a row of its own."""
        people = self._whose(hit.spelling, hit.kind)
        if len(people) == 1:
            return next(iter(people.values()))
        own = self._own_row(form_of(hit.spelling, hit.kind))
        likely = [people[person] for person in named if person in people]
        if len(likely) > 1 and link:
            likely = [people[person] for person in _people(self.roster.holders(link)) if person in people]
        elif not likely and file and own not in self._typed:
            likely = [row for row in people.values() if file in row.files and row is not own]
        if len(likely) == 1 and likely[0].action == HIDE:
            return likely[0]
        if all(row.action == KEEP for row in people.values()):
            return next(iter(people.values()))
        return own or self.roster.add(Row(hit.spelling, hit.kind))

    def _own_row(self, form: Form) -> Row | None:
        return self.roster.row_named(form) or self.roster.row_named(form._replace(title=""))


def _index_of(rows: Iterable[Row]) -> NameIndex:
    """Rows that were joined are one person to it, so that "Mags Quill" is one name."""
    people: dict[object, list[tuple[str, str]]] = {}
    for row in rows:
        people.setdefault(row.person, []).extend((spelling, row.kind) for spelling in row.spellings)
    return NameIndex(list(people.values()))


def _people(rows: Iterable[Row]) -> dict[object, Row]:
    people: dict[object, Row] = {}
    for row in rows:
        people.setdefault(row.person, row)
    return people


def _with_tagged(text: str, hits: list[Hit], tagged: Iterable[tuple[int, int]]) -> list[Hit]:
    """The tagger knows where a name ends, and that "young" is one here. The search knows the rest of the name."""
    added = []
    for start, end in tagged:
        index = bisect_right(hits, start, key=lambda hit: hit.end)
        hit = hits[index] if index < len(hits) and hits[index].start < end else None
        if hit and hit.sure and hit.start <= start and end <= hit.end:
            continue
        if hit and hit.kind == PERSON and not hit.in_code:
            start, end = min(start, hit.start), max(end, hit.end)
        added.append(Hit(start, end, spelling_at(text, start, end)))
    return apart(text, [*added, *hits]) if added else hits


def edits_at(text: str, places: Iterable[Place], stand_in: Callable[[Row], str]) -> list[Edit]:
    """`stand_in` is asked in text order, so it may hand them out as it goes."""
    edits: list[Edit] = []
    for hit, row in places:
        if not hit.sure or row.action != HIDE:
            continue
        replacement = _shaped(text, hit, stand_in(row))
        if edits and edits[-1].replacement == replacement and _goes_on(text, edits[-1], hit):
            edits[-1] = edits[-1]._replace(end=hit.end)
        else:
            edits.append(Edit(hit.start, hit.end, replacement))
    return edits


def _goes_on(text: str, edit: Edit, hit: Hit) -> bool:
    is_repeat = plain(text[hit.start : hit.end]) in plain(text[edit.start : edit.end])
    return text[edit.end : hit.start] in _WITHIN_A_NAME and not is_repeat


def _shaped(text: str, hit: Hit, stand_in: str) -> str:
    """An address stays one, at a domain that is nobody's. In "Fischer2" the digit must not join the stand-in's."""
    written, compact = text[hit.start : hit.end], re.sub(r"\W", "", plain(stand_in))
    if form_of(hit.spelling, hit.kind).shape == contacts.ADDRESS and ("@" in written or "%40" in written):
        ending = written.rpartition(".")[2].lower()
        return f"{compact}@example.{ending if ending in _RESERVED else _RESERVED[0]}"
    if written.startswith("@"):
        return f"@{compact}"
    is_compact = hit.in_code or form_of(hit.spelling, hit.kind).shape in (contacts.ADDRESS, contacts.HANDLE)
    return (compact if is_compact else stand_in) + "_" * text[hit.end : hit.end + 1].isdigit()
