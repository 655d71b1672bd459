"""Who the habitual descriptions of the development novels are taken for, against `corpora/epithets.txt`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from polyco.core.linker.epithets import first_uses
from polyco.core.linker.linking import Linker, link
from polyco.core.ranker import Reading
from polyco.document import Document
from polyco.settings import Settings
from polyco.tagger import Models
from training.benchmark.tables import table
from training.core.corpora import rows
from training.core.linker.epithets import UNNAMED, Described, epithets_key, people_in
from training.workspace import Workspace

_VERDICTS = {
    "Of named people": ("right name", "wrong name", "no name"),
    "Of people without a name": ("given one", "given none"),
}


def measure(workspace: Workspace) -> str:
    core, key = Models(workspace.out).core(Settings(), "fast"), epithets_key()
    linkers = {"judged by all their uses": core.linker, "left to the merger": replace(core.linker, epithets=None)}
    counts: dict[str, Counter[str]] = {name: Counter() for name in linkers}
    for book in rows(workspace, "novels-dev"):
        if book["id"] in key and (reading := core.read([Document("", book["text"])], [0])):
            for name, linker in linkers.items():
                counts[name].update(_verdicts(linker, reading, key[book["id"]]))

    def line(name: str, verdicts: tuple[str, ...]) -> list[object]:
        uses = [counts[name][x] for x in verdicts]
        return [name, sum(uses), *(100 * x / max(sum(uses), 1) for x in uses)]

    return "\n\n".join(
        table([heading, "Uses", *(f"{x.capitalize()} %" for x in verdicts)], [line(x, verdicts) for x in linkers])
        for heading, verdicts in _VERDICTS.items()
    )


def _verdicts(linker: Linker, reading: Reading, key: Mapping[Described, str]) -> Iterator[str]:
    """One for each use of a description that the key gives to one person."""
    clusters = link(linker, *reading[:3]).clusters
    uses = np.flatnonzero(first_uses(reading.columns, reading.nodes, clusters) >= 0)
    for own, person in zip(clusters.of[uses].tolist(), people_in(reading, clusters.of, uses, key).tolist()):
        is_named = clusters.is_named[own]
        if person == UNNAMED:
            yield "given one" if is_named else "given none"
        elif person >= 0:
            yield "right name" if own == person else "wrong name" if is_named else "no name"
