"""Who is named in some texts, by which forms, and what stands in for them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from polyco.text.english import FEMALE, MALE, UNKNOWN
from polyco.views.pseudonyms.forms import NAME, PERSON, Form, fits, form_of, initials_of, is_initials, respellings
from polyco.views.vocabulary import formal_names

HIDE, KEEP, DOUBTFUL = "hide", "keep", "doubtful"
# Initials that are no name unless they are someone's.
MAYBE_INITIALS = "initials"


@dataclass(eq=False)
class Row:
    """`files` is where it was found. `own` has the cells of the columns that the user added."""

    name: str
    kind: str = PERSON
    action: str = HIDE
    stand_in: str = ""
    others: list[str] = field(default_factory=list)
    files: dict[str, None] = field(default_factory=dict)
    own: dict[str, str] = field(default_factory=dict)
    gender: str = UNKNOWN
    count: int = 0
    example: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def spellings(self) -> list[str]:
        return [self.name, *self.others]

    @property
    def forms(self) -> list[Form]:
        return [form_of(spelling, self.kind) for spelling in self.spellings]

    @property
    def person(self) -> object:
        """Rows with one stand-in are one person."""
        return self.stand_in.casefold() if self.stand_in and self.action == HIDE else self


class Roster:
    """A form that is listed belongs to the rows that list it, and to no others. That is why edits hold."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows: list[Row] = []
        self._order: dict[Row, int] = {}
        self._listed: dict[Form, dict[Row, None]] = {}
        self._named: dict[Form, Row] = {}
        self._by_word: dict[str, set[Row]] = {}
        self._by_letters: dict[str, dict[Row, None]] = {}
        self._by_initials: dict[str, dict[Row, None]] = {}
        # Under each word, the listed forms that are less than a full name.
        self._short: dict[str, dict[Form, str]] = {}
        self._spellings: set[tuple[Row, str]] = set()
        for row in sorted(rows := list(rows), key=lambda row: not row.stand_in):
            self.add(row)
        self.rows = rows

    def add(self, row: Row) -> Row:
        """A new person shares the short forms that fit them, so that a second Sarah is not taken for the first."""
        self._order[row] = len(self._order)
        self.rows.append(row)
        others, row.others = row.others, []
        form = form_of(row.name, row.kind)
        self._named.setdefault(form, row)
        self._index(row, row.name)
        if form.is_full and not row.stand_in and row.action == HIDE:
            words = (*form.words, *sorted(initials_of(form)))
            short = (pair for word in words for pair in self._short.get(word, {}).items())
            others += [spelling for other, spelling in short if is_initials(spelling) or self._is_called(row, other)]
        for spelling in others:
            self.add_form(row, spelling)
        return row

    def add_form(self, row: Row, spelling: str) -> None:
        if (row, _listed_as(spelling)) not in self._spellings:
            row.others.append(spelling)
            self._index(row, spelling)

    def _index(self, row: Row, spelling: str) -> None:
        form = form_of(spelling, row.kind)
        self._spellings.add((row, _listed_as(spelling)))
        self._listed.setdefault(form, {})[row] = None
        if form.shape != NAME:
            return
        if form.gender != UNKNOWN and (form.title or row.gender == UNKNOWN):
            row.gender = form.gender
        for word in (*form.spelt_out, *formal_names(form.words[0])):
            self._by_word.setdefault(word, set()).add(row)
        for letters in respellings(spelling).union(*map(respellings, spelling.split()[bool(form.title) :])):
            self._by_letters.setdefault(letters, {})[row] = None
        for letters in initials_of(form):
            self._by_initials.setdefault(letters, {})[row] = None
        if not form.is_full:
            self._short.setdefault(form.spelt_out[0], {}).setdefault(form, spelling)

    def listing(self, form: Form) -> Sequence[Row]:
        """The rows that have the form. "Dr Lee" is also listed by "Lee"."""
        if rows := self._listed.get(form):
            return tuple(rows)
        return [row for row in self._listed.get(form._replace(title=""), ()) if _agrees(form, row)]

    def row_named(self, form: Form) -> Row | None:
        return self._named.get(form)

    def holders(self, spelling: str, kind: str = PERSON) -> Sequence[Row]:
        """Whose name it may be. A row that is kept only keeps what it lists."""
        form = form_of(spelling, kind)
        if (listed := self.listing(form)) or form.shape != NAME:
            return listed
        rows = self.fitting(form)
        if not rows:
            bare = spelling.partition(" ")[2] if form.title else spelling
            alike = (row for letters in sorted(respellings(bare)) for row in self._by_letters.get(letters, ()))
            rows = [row for row in dict.fromkeys(alike) if _agrees(form, row)]
        if not rows and is_initials(spelling):
            rows = tuple(self._by_initials.get(form.words[0], ()))
        # A longer name that holds two people's is a third person's.
        is_third = len(rows) > 1 and all(len(form.spelt_out) > len(x.spelt_out) for row in rows for x in row.forms)
        return () if is_third or all(row.action == KEEP for row in rows) else rows

    def fitting(self, form: Form) -> Sequence[Row]:
        """By the names alone, whatever is listed."""
        first, *rest = (self._by_word.get(word, set()) for word in form.spelt_out)
        near = first
        if rest:
            firsts = [first, *(self._by_word.get(word, set()) for word in formal_names(form.words[0]))]
            near = set().union(*(one & other for one in firsts for other in rest))
        rows = [row for row in sorted(near, key=self._order.__getitem__) if self._is_called(row, form)]
        # "Mr James" is Tom James before he is James Cole.
        by_surname = [row for row in rows if form.title and row.forms[0].words[-1] == form.words[0]]
        return by_surname or rows

    def _is_called(self, row: Row, form: Form) -> bool:
        """ "Ann B. Lee" fits "Ann Lee", but not if she is also "Ann C. Lee"."""
        names = [known for known in row.forms if known.shape == NAME]
        rivals = (known for known in names if len(set(known.spelt_out) & set(form.spelt_out)) > 1)
        is_fit = any(fits(form, known) for known in names) and all(fits(form, known) for known in rivals)
        return is_fit and _agrees(form, row)

    def enrol(self, found: Sequence[Mapping[str, Any]]) -> None:
        """Gives a row to each name that fits none. `found` are people, as `find_names` has them."""
        before = [row for row in self.rows if row.stand_in]
        spelt = sorted(_spelt(found), key=lambda pair: _rank(pair[0], pair[1].get("kind", PERSON)))
        full = list(takewhile(lambda pair: form_of(pair[0]).is_full and pair[1].get("kind", PERSON) == PERSON, spelt))
        for spelling, person in full:
            self._enrol(spelling, person)
        for short, name in dict.fromkeys(pair for person in found for pair in person.get("titled", {}).items()):
            for row in (row for row in self._sole_holder(name, form_of(short)) if not row.stand_in):
                self.add_form(row, short)
        for spelling, person in spelt[len(full) :]:
            self._enrol(spelling, person)
        for row in before:
            self._join_fuller_name(row)

    def _enrol(self, spelling: str, person: Mapping[str, Any]) -> None:
        kind, form = person.get("kind", PERSON), form_of(spelling)
        if kind not in (PERSON, MAYBE_INITIALS):
            if not self.holders(spelling, kind) and not self.listing(form):
                self.add(Row(spelling, kind))
            return
        rows = self.holders(spelling)
        # What the tagger has linked to a name, such as a nickname, is that person's. So is a hint's alias.
        if not rows and spelling != person["name"] and (person["hinted"] or not form.is_full):
            rows = self._sole_holder(person["name"], form)
        if not rows and kind == PERSON:
            self.add(Row(spelling, gender=person["gender"] if form.is_full else UNKNOWN))
        for row in rows if len(rows) == 1 or is_initials(spelling) else ():
            self.add_form(row, spelling)

    def _sole_holder(self, name: str, alias: Form) -> Sequence[Row]:
        rows = self.holders(name)
        return rows if len(rows) == 1 and rows[0].action == HIDE and _agrees(alias, rows[0]) else ()

    def _join_fuller_name(self, row: Row) -> None:
        """When a later file tells who "Dr Quill" is, the stand-in stays."""
        if row.action == HIDE and row.forms[0].shape == NAME and not any(form.is_full for form in row.forms):
            others = [other for other in self.listing(row.forms[0]) if other is not row]
            if len(others) == 1 and not others[0].stand_in and others[0].action == HIDE:
                others[0].stand_in = row.stand_in


def _listed_as(spelling: str) -> str:
    """A name in lower case is a form of its own: it asks for the everyday word to be hidden too."""
    return spelling if spelling.islower() else spelling.upper()


def _agrees(form: Form, row: Row) -> bool:
    if not form.title:
        return True
    is_other = any({form.title, known.title} == {"mrs", "miss"} for known in row.forms)
    return {form.gender, row.gender} != {MALE, FEMALE} and not is_other


def _spelt(found: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    seen = set()
    for person in found:
        for spelling in person["names"]:
            if (key := (spelling, person.get("kind"), person["hinted"])) not in seen:
                seen.add(key)
                yield spelling, person


def _rank(spelling: str, kind: str) -> tuple[object, ...]:
    """People come first, and of a person's names those that say most. The first becomes the row's name."""
    form = form_of(spelling)
    size = len(spelling.split()) if form.is_full else -len(form.words)
    is_odd = "," in spelling or spelling.isupper()
    return (
        kind != PERSON,
        is_initials(spelling),
        not form.is_full,
        size,
        form.gender == UNKNOWN and not form.is_full,
        not form.title,
        is_odd,
    )
