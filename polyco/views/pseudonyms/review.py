"""Fills in the roster for whoever reviews it: counts, files, examples, what to check, and the doubtful words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from polyco.document import Span
from polyco.views.pseudonyms import doubtful
from polyco.views.pseudonyms.forms import KINDS, NAME, Form, form_of
from polyco.views.pseudonyms.replacing import Place
from polyco.views.pseudonyms.roster import DOUBTFUL, HIDE, Roster, Row
from polyco.views.pseudonyms.spans import merged

_CONTEXT = 45
_MOST_LISTED = 3


class Review:
    def __init__(self, roster: Roster, earlier: Sequence[Row]) -> None:
        """`earlier` are the rows that the roster's file had, with its doubtful ones."""
        self._roster, self._earlier = roster, earlier
        self._files: dict[Row, dict[str, None]] = {}
        self._used: set[tuple[Row, Form]] = set()
        self._sharing: dict[Form, list[Row]] = {}
        self._left_in = Counter[Row]()
        self._left_in_examples: dict[Row, dict[bool, str]] = {}
        self._guessed: dict[Row, dict[str, None]] = {}
        self._doubts = doubtful.Doubts()
        self._doubtful: dict[str, Row] = {}

    def count(self, file: str, texts: Iterable[tuple[str, Sequence[Place]]]) -> None:
        forms: dict[Row, set[str]] = {}
        for text, places in texts:
            for hit, row in places:
                if not hit.sure:
                    self._leave(row, text, hit.start, hit.end)
                    continue
                row.count += 1
                row.example = row.example or _example(text, hit.start, hit.end)
                forms.setdefault(row, set()).add(hit.spelling)
        for row, spellings in forms.items():
            self._files.setdefault(row, {})[file] = None
            used = [form_of(spelling, row.kind) for spelling in spellings]
            self._used.update((row, form) for form in used)
            if row.forms[0].is_full and all(form.shape == NAME and len(form.words) == 1 for form in used):
                self._guessed.setdefault(row, {})[file] = None

    def _leave(self, row: Row, text: str, start: int, end: int) -> None:
        """It keeps one example with a capital, which is the likelier to be a name, and one without."""
        self._left_in[row] += 1
        examples = self._left_in_examples.setdefault(row, {})
        if text[start].isupper() not in examples:
            examples[text[start].isupper()] = _example(text, start, end)

    def doubt(self, file: str, text: str, names: Sequence[Span], code: Sequence[Span] = ()) -> None:
        for (start, end), reason in self._doubts(text, names, merged(code)):
            word = text[start:end]
            if word.casefold() not in self._doubtful:
                self._doubtful[word.casefold()] = Row(word, doubtful.kind_of(word), DOUBTFUL)
            row = self._doubtful[word.casefold()]
            row.count += 1
            row.files[file] = None
            if not row.notes or doubtful.REASONS.index(reason) < doubtful.REASONS.index(row.notes[0]):
                row.notes, row.example = [reason], _example(text, start, end)

    def rows(self) -> list[Row]:
        """People, other kinds, and then the doubtful words. Old rows keep their order, and new ones follow."""
        old = dict.fromkeys(row for row in self._earlier if row.action != DOUBTFUL)
        rows = sorted(old | dict.fromkeys(self._files), key=lambda row: KINDS.index(row.kind))
        people = Counter(row.person for row in rows)
        for row in rows:
            row.files = self._files.get(row, {})
            row.notes = ["new"] * (bool(self._earlier) and row not in old) + ["not found"] * (not row.count)
            row.notes += ["shares its stand-in"] * (people[row.person] > 1)
        for row in rows:
            row.notes += self._to_check(row) if row.action == HIDE else ()
        return rows + self._doubtful_rows()

    def _to_check(self, row: Row) -> Iterable[str]:
        for spelling, form in {form: (x, form) for x, form in zip(row.spellings, row.forms)}.values():
            if (row, form) in self._used:
                others = (x.name for x in self._sharers(form) if x.person != row.person)
                if names := list(islice(others, _MOST_LISTED + 1)):
                    yield f"“{spelling}” also fits {_some(names)}"
        if files := self._guessed.get(row):
            yield f"never named in full in {_some(list(files))}"
        if examples := self._left_in_examples.get(row):
            yield f"left in as an everyday word ({self._left_in[row]}): {examples[max(examples)]}"

    def _sharers(self, form: Form) -> list[Row]:
        """Those with a fuller name who have the form."""
        if form not in self._sharing:
            rows = (row for row in self._roster.listing(form) if row.count and row.forms[0] != form)
            self._sharing[form] = sorted(rows, key=lambda row: (-row.count, row.name))
        return self._sharing[form]

    def _doubtful_rows(self) -> list[Row]:
        """Each keeps what the user wrote beside it."""
        rows = [row for row in self._doubtful.values() if not self._roster.listing(form_of(row.name, row.kind))]
        rows.sort(key=lambda row: (doubtful.REASONS.index(row.notes[0]), -row.count, row.name))
        for old in (row for row in self._earlier if row.action == DOUBTFUL):
            if row := self._doubtful.get(old.name.casefold()):
                row.own, row.kind = old.own, old.kind
            elif any(old.own.values()):
                old.notes = ["not found"]
                rows.append(old)
        return rows


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + " and others" * (len(names) > _MOST_LISTED)


def _example(text: str, start: int, end: int) -> str:
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    before = before.partition(" ")[2] if start > _CONTEXT else before
    after = after.rpartition(" ")[0] if end + _CONTEXT < len(text) else after
    return " ".join(f"{before}[{text[start:end]}]{after}".split())
