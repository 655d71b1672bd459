"""Stage `fast`: the small core, from the annotated corpora, the teacher's labels, Wikipedia's names and the scenes."""

from dataclasses import replace

from training.core import store
from training.core.export import to_part
from training.core.fit import Schedule, new_model, train
from training.core.model import Model, Shape
from training.core.name_lists import NameLists
from training.core.sources import Source
from training.core.swaps import varied
from training.workspace import Workspace

# With the export's two extra units, the widths of the LSTM are multiples of 16, which it runs fastest.
SHAPE = Shape(inputs=94, hidden=62, head=64, node=128, pair=64, shortlist=12, dropout=0.15)
ON_CPU, ON_GPU = Schedule(steps=10_000, rate=3e-3), Schedule(steps=10_000, rate=4e-3, draws=12)
# With twenty times the taught text, there is little to overfit.
_GPU_DROPOUT = 0.07
# Where the teacher's labels are few, many rough ones come first.
_ALWAYS, _EARLY, _LATE = (0.0, 1.0), (0.0, 0.45), (0.45, 1.0)
# Each source's share of the draws on a GPU; and its share on a CPU, and when.
_SHARES = {
    "litbank": (4, 11, _ALWAYS),
    "gum": (4.5, 10, _ALWAYS),
    "grec": (1, 3.5, _ALWAYS),
    "scenes": (5, 9, _ALWAYS),
    "names": (3.5, 7, _ALWAYS),
    "gap": (0, 7, _EARLY),
    "drafts": (0, 28, _EARLY),
    "gap completed": (3, 11, _LATE),
    "novels": (39, 24, _LATE),
    "wikipedia": (29, 22, _LATE),
    "introductions": (4.5, 0, _LATE),
    "news": (6.5, 5, _LATE),
}


def sources(workspace: Workspace) -> dict[str, Source]:
    vary, taught = varied(NameLists(workspace)), store.load(workspace, "taught")
    known, found = store.load(workspace, "examples") | taught, {}
    for name, (on_gpu, on_cpu, during) in _SHARES.items():
        is_ample = bool(taught) and workspace.has_gpu
        source = Source(known.get(name, ()), on_gpu if is_ample else on_cpu)
        source = source._replace(during=during) if taught and not is_ample else source
        found[name] = source if name in ("scenes", "names") else source._replace(vary=vary)
    return found


def recipe(workspace: Workspace) -> tuple[Model, Schedule]:
    if workspace.has_gpu:
        return new_model(workspace, replace(SHAPE, dropout=_GPU_DROPOUT)), ON_GPU
    return new_model(workspace, SHAPE), ON_CPU


def run(workspace: Workspace) -> None:
    model, schedule = recipe(workspace)
    train(workspace, model, list(sources(workspace).values()), schedule)
    workspace.save("fast", to_part(model, None))
