"""Stage `fast`: the small core, from the annotated corpora, the teacher's labels, Wikipedia's names and the scenes."""

import random

from training.core import examples, wikipedia_names
from training.core.fit import Source, train
from training.core.labelled import Labelled
from training.core.model import Shape
from training.core.name_lists import NameLists
from training.core.swaps import lowered, swapped
from training.workspace import Workspace

SHAPE = Shape(inputs=128, hidden=112, head=96, node=160, pair=64, shortlist=14, dropout=0.15)
_STEPS, RATE = 14_000, 4e-3
# Each source's share of the steps.
SHARES = {
    "litbank": 1.2,
    "gum": 1.2,
    "gap": 1.0,
    "grec": 0.4,
    "novels": 3.0,
    "wikipedia": 2.6,
    "news": 0.5,
    "scenes": 0.9,
    "names": 0.6,
}
# The shares of texts that get other names, other genders as well, and no capitals.
_RENAMED, _REGENDERED, _LOWERED = 0.5, 0.25, 0.04


def sources(workspace: Workspace) -> dict[str, Source]:
    names = NameLists(workspace)

    def vary(item: Labelled, chance: random.Random) -> Labelled:
        if (draw := chance.random()) < _RENAMED:
            item = swapped(item, names, chance, genders=draw < _REGENDERED)
        return lowered(item) if chance.random() < _LOWERED else item

    known = examples.load(workspace, "examples") | examples.load(workspace, "teach")
    varied = {name: Source(known.get(name, ()), share, vary) for name, share in SHARES.items()}
    fixed = {"scenes": known["scenes"], "names": wikipedia_names.read(workspace)}
    return varied | {name: Source(items, SHARES[name]) for name, items in fixed.items()}


def run(workspace: Workspace) -> None:
    train(workspace, "fast", SHAPE, list(sources(workspace).values()), _STEPS, RATE)
