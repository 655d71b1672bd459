"""The model-labelled passages of the training novels, each within a long stretch of its book, and of news."""

import re
from collections.abc import Iterator

from training.core.corpora import rows
from training.core.labelled import NOBODY, UNKNOWN, Labelled, Mark, Speech
from training.core.linker.answers import Key, plain
from training.workspace import ROOT, Workspace

# Characters around a passage: enough for its people to have been named, and to be as familiar as in a whole book.
_BEFORE, _AFTER = 40_000, 10_000
_ITEM = re.compile(r"(\d+)(?:\+(\d+))?=([^>\s]+)(?:>(\S+))?")


def labelled_passages(workspace: Workspace) -> Iterator[tuple[str, Key]]:
    """With the id of each one's book."""
    books = {row["id"]: row["text"] for name in ("novels", "tne-train") for row in rows(workspace, name)}
    for section in (ROOT / "corpora" / "passages.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        heading, *people, items = section.strip().splitlines()
        book, start = heading.split()
        if book in books:
            yield book, _key(books[book], int(start), dict(line.split(":", 1) for line in people), items)


def _key(book: str, start: int, people: dict[str, str], items: str) -> Key:
    # Whole paragraphs, so that no quotation is cut.
    first = book.rfind("\n\n", 0, max(start - _BEFORE, 0)) + 1
    text = book[first : book.find("\n\n", start + _AFTER) % (len(book) + 1)]
    numbers = {letter: number for number, letter in enumerate(people)} | {"-": NOBODY, "*": NOBODY}
    names = {plain(name): numbers[letter] for letter, line in people.items() for name in line.split(";") if plain(name)}
    marks, speeches, addressees = [], [], {}
    for offset, length, who, hearer in _ITEM.findall(items):
        at = start - first + int(offset)
        if length:
            marks.append(Mark(at, at + int(length), -1, "", numbers.get(who, UNKNOWN)))
        else:
            speeches.append(Speech(at, at + 1, numbers.get(who, UNKNOWN)))
            addressees[at] = numbers.get(hearer, UNKNOWN)
    narrator = names.pop("i", UNKNOWN)
    return Key(Labelled(text, marks, has_all_marks=False, speeches=speeches), names, narrator, addressees)
