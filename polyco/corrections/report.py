"""What became of the hints over a whole run."""

from collections.abc import Iterable, Sequence

from polyco.document import Document
from polyco.hints import Correction, Hint, Person, numbered

# A list of all a company's staff has many names that a few documents lack.
_MOST_NAMES = 10


class Report:
    def __init__(self, hints: Sequence[Hint]) -> None:
        self._hints = hints
        self._problems: dict[str | int, str] = {}

    def see(self, outcomes: Iterable[Sequence]) -> None:
        """A document's `heeded.outcomes`. A hint that was obeyed anywhere has no problem."""
        for hint, problem in outcomes:
            self._problems[hint] = self._problems.get(hint, problem) and problem

    def notes(self) -> list[str]:
        """An entry's `name` may be only what to call someone, so it is missed only if their aliases are too."""
        notes, unfound = [], []
        for number, correction in numbered(self._hints):
            if problem := self._problems.get(number, f"there is no document {correction.document!r}"):
                notes.append(_left_out(number, correction, problem))
        for person in (hint for hint in self._hints if isinstance(hint, Person) and not hint._is_unedited):
            aliases = [name for name in person.aliases if name not in self._problems]
            is_absent = person.name not in self._problems and len(aliases) == len(person.aliases)
            unfound += [person.name] if is_absent else aliases
        more = f" and {len(unfound) - _MOST_NAMES:,} more" * (len(unfound) > _MOST_NAMES)
        names = [f"hinted, but in no text: {', '.join(map(repr, unfound[:_MOST_NAMES]))}{more}"]
        return notes + names * bool(unfound)


def misfits(hints: Sequence[Hint], document: Document) -> list[str]:
    """The corrections that were tried on one document and did not fit."""
    problems = {number: problem for number, problem in document.heeded.outcomes if problem}
    return [_left_out(x, y, problems[x]) for x, y in numbered(hints) if x in problems] if problems else []


def _left_out(number: int, correction: Correction, problem: str) -> str:
    return f"correction {number} ({correction.action}) was left out: {problem}"
