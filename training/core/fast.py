"""Stage `fast`: the small core, from annotated corpora, the teacher's labels, Wikipedia's names and generated text."""

from itertools import chain

from training.core import store
from training.core.export import to_part
from training.core.fit import Schedule, new_model, train
from training.core.model import Model, Shape
from training.core.name_lists import NameLists
from training.core.sources import Source, unchanged
from training.core.swaps import varied
from training.workspace import Workspace

# With the export's two extra units, the widths of the LSTM are multiples of 16, which it runs fastest.
SHAPE = Shape(inputs=62, hidden=46, head=48, node=96, pair=48, shortlist=10, dropout=0.04)
ON_CPU, ON_GPU = Schedule(steps=12_000, rate=3e-3), Schedule(steps=8000, rate=4e-3, draws=10)
# The many drafts come first, and the teacher's fewer and better labels take most of their place.
_ALWAYS, _EARLY, _LATE = (0.0, 1.0), (0.0, 0.6), (0.6, 1.0)
# Each source's share of the draws: when `accurate` has labelled every text; or else early, and late.
_SHARES = {
    "litbank": (4, 7, 10),
    "gum": (4.5, 7, 9),
    "grec": (1, 2, 3),
    "scenes": (5, 7, 8),
    "workaday": (8, 10, 10),
    "names": (3.5, 7, 5),
    "gap": (0, 4, 0),
    "gap completed": (3, 0, 9),
    "novels": (39, 0, 23),
    "wikipedia": (29, 0, 23),
    "introductions": (4.5, 0, 2),
    "news": (6.5, 0, 4),
    "novels drafted": (0, 21, 1),
    "wikipedia drafted": (0, 35, 2),
    "introductions drafted": (0, 6, 1),
    "news drafted": (0, 4, 0),
}


def sources(workspace: Workspace) -> dict[str, list[Source]]:
    vary, known = varied(NameLists(workspace)), store.load(workspace, "examples") | store.load(workspace, "taught")
    is_taught, is_drafted = "novels" in known, "novels drafted" in known
    found = {}
    for name, (ample, early, late) in _SHARES.items():
        phases = {_EARLY: early, _LATE: late} if is_taught and is_drafted else {_ALWAYS: ample if is_taught else early}
        varying = unchanged if name in ("scenes", "workaday", "names") else vary
        found[name] = [Source(known.get(name, ()), share, varying, during) for during, share in phases.items()]
    return found


def recipe(workspace: Workspace) -> tuple[Model, Schedule]:
    return new_model(workspace, SHAPE), ON_GPU if workspace.has_gpu else ON_CPU


def run(workspace: Workspace) -> None:
    model, schedule = recipe(workspace)
    train(workspace, model, list(chain(*sources(workspace).values())), schedule)
    workspace.save("fast", to_part(model, None))
