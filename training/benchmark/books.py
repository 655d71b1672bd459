"""Whether a character's names are one entity through a whole novel."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from polyco.document import Document
from training.core.corpora import rows
from training.workspace import ROOT, Workspace

# A whole run of capitalised words, so that "Anne" is not found within "Miss Anne Elliot".
_RUN = re.compile(r"\b(?:(?:Mrs?|Dr|St|M)\.\s+)?[A-Z][a-z]+(?:\s+(?:van\s+der\s+)?[A-Z][a-z]+)*")
_NO_PERSON = -1


class BookScore(NamedTuple):
    b_cubed: float
    # The share of the uses of places' and things' names that were taken for people.
    false_people: float


def labelled_novels(workspace: Workspace) -> Iterator[tuple[Document, dict[str, int]]]:
    """Each novel, and the number of the character that each name is."""
    texts = {row["id"]: row["text"] for row in rows(workspace, "novels")}
    for section in (ROOT / "corpora" / "novel-names.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        title, *lines = section.strip().splitlines()
        names = {
            name: _NO_PERSON if line.startswith("- ") else number
            for number, line in enumerate(lines)
            for name in line.removeprefix("- ").split("; ")
        }
        yield Document(title, texts[title]), names


def name_uses(result: Document, names: dict[str, int]) -> Iterator[tuple[str, int, int | None]]:
    """Each use of a labelled name, with its character and the entity of the smallest mention over its last word."""
    mentions = [(m, x.id) for x in result.entities for m in x.mentions if m.kind == "name"]
    mentions.sort(key=lambda pair: -len(pair[0].text))
    owners = {offset: entity for mention, entity in mentions for offset in range(mention.start, mention.end)}
    for run in _RUN.finditer(result.text):
        if (name := " ".join(run[0].split())) in names:
            yield name, names[name], owners.get(run.end() - 1)


def score_book(result: Document, names: dict[str, int]) -> BookScore:
    """B³ over those uses. One that was missed is an entity of its own."""
    uses = [(character, entity) for _, character, entity in name_uses(result, names)]
    pairs = [(x, -1 - n if y is None else y) for n, (x, y) in enumerate(uses) if x != _NO_PERSON]
    sizes = [Counter(side) for side in zip(*pairs)]
    recall, precision = (sum(n * n / sizes[i][x[i]] for x, n in Counter(pairs).items()) / len(pairs) for i in (0, 1))
    things = [entity is not None for character, entity in uses if character == _NO_PERSON]
    return BookScore(200 * recall * precision / (recall + precision), 100 * sum(things) / len(things))


def score_books(workspace: Workspace, run: Callable[[Sequence[Document]], list[Document]]) -> BookScore:
    scores = [score_book(run([novel])[0], names) for novel, names in labelled_novels(workspace)]
    return BookScore(*(sum(column) / len(scores) for column in zip(*scores)))
