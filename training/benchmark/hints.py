"""What each of a few hints changes in Pride and Prejudice."""

import time
from collections import Counter
from typing import Any

import polyco
from polyco.document import Document
from training.benchmark.tables import table
from training.core.corpora import rows
from training.workspace import Workspace

_NOVEL = "1342_pride_and_prejudice"
_HINTS = {
    "*his lady* is Mrs. Bennet": [{"name": "Mrs. Bennet", "aliases": ["his lady"]}],
    "Charlotte Lucas is Mrs. Collins": [{"name": "Charlotte Lucas", "aliases": ["Mrs. Collins"]}],
    "*Miss Bennet* is Jane": [{"name": "Jane Bennet", "aliases": ["Miss Bennet"]}],
}


def names(document: Document) -> dict[tuple[int, int, str], str]:
    """Whose each mention and each quotation is."""
    people = {entity.id: entity.name for entity in document.entities}
    found = {(x.start, x.end, "mention"): entity.name for entity in document.entities for x in entity.mentions}
    return found | {(x.start, x.end, "quotation"): people[x.speaker] for x in document.quotes if x.speaker is not None}


def measure(workspace: Workspace) -> str:
    text = next(row["text"] for row in rows(workspace, "novels") if row["id"] == _NOVEL)

    def timed(hints: list[Any]) -> tuple[polyco.Document, float]:
        resolver, started = polyco.load(workspace.out, hints=hints), time.process_time()
        return resolver.resolve(text), time.process_time() - started

    plain, seconds = timed([])
    before, lines = names(plain), []
    for label, hints in {"an unedited cast": plain.cast().to_list(), **_HINTS}.items():
        result, taken = timed(hints)
        after = names(result)
        moves = Counter(
            (before.get(x), after.get(x)) for x in before.keys() | after.keys() if before.get(x) != after.get(x)
        )
        to_others = sum(count for (_, name), count in moves.items() if name != hints[0]["name"])
        sources = ", ".join(f"{was or 'new'} {count}" for (was, _), count in moves.most_common(3))
        lines.append([label, moves.total() - to_others, to_others, sources, taken / seconds])
    return table(["Hint", "Moved to that person", "Moved elsewhere", "Mostly from", "Time, against none"], lines)
