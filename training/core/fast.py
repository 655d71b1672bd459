"""Stage `fast`: the small core, from the annotated corpora, the teacher's labels, Wikipedia's names and the scenes."""

import random

from training.core import examples, wikipedia_names
from training.core.fit import Source, train
from training.core.labelled import Labelled
from training.core.model import Shape
from training.core.name_lists import NameLists
from training.core.swaps import lowered, swapped
from training.workspace import Workspace

SHAPE = Shape(inputs=128, hidden=112, head=96, node=160, pair=64, shortlist=14, dropout=0.2)
STEPS, RATE = 10_000, 3e-3
# The many rough labels come first, and the teacher's fewer and better ones take their place.
_ALWAYS, _EARLY, _LATE = (0.0, 1.0), (0.0, 0.45), (0.45, 1.0)
# Each source's share of the steps, and when.
_SHARES = {
    "litbank": (1.1, _ALWAYS),
    "gum": (1.0, _ALWAYS),
    "grec": (0.35, _ALWAYS),
    "scenes": (0.9, _ALWAYS),
    "names": (0.7, _ALWAYS),
    "gap": (0.7, _EARLY),
    "drafts": (2.8, _EARLY),
    "gap completed": (1.1, _LATE),
    "novels": (2.4, _LATE),
    "wikipedia": (2.2, _LATE),
    "news": (0.5, _LATE),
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
    known["names"] = wikipedia_names.read(workspace)
    found = {}
    for name, (share, during) in _SHARES.items():
        source = Source(known.get(name, ()), share, during=during if "novels" in known else _ALWAYS)
        found[name] = source if name in ("scenes", "names") else source._replace(vary=vary)
    return found


def run(workspace: Workspace) -> None:
    train(workspace, "fast", SHAPE, list(sources(workspace).values()), STEPS, RATE)
