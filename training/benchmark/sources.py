"""What each source of data adds: short runs of the `fast` stage, each with one source more. Needs build/work."""

from polyco.api import Resolver
from polyco.core.parts import Trained
from polyco.settings import Settings
from polyco.tagger import Models, Tagger
from training import gold
from training.benchmark.gap import score_gap
from training.benchmark.people import SETS
from training.benchmark.systems import on_people
from training.benchmark.tables import table
from training.cases import faults, read_cases
from training.core import fast
from training.core.corpora import rows
from training.core.export import to_part
from training.core.fit import fit
from training.core.sources import Source, unchanged
from training.workspace import Workspace

_STEPS = 800
# A name stands for its drafts too.
_ADDED = {
    "LitBank, GUM, GREC and GAP": ("litbank", "gum", "grec"),
    "+ swapped names and genders": (),
    "+ scenes and Wikipedia's names": ("scenes", "names"),
    "+ workaday texts": ("workaday",),
    "+ model-labelled novels": ("novels",),
    "+ model-labelled Wikipedia and GAP": ("wikipedia", "introductions", "gap"),
    "+ model-labelled news": ("news",),
}


def measure(workspace: Workspace) -> str:
    every = fast.sources(workspace)
    lines = [[name, *scores(workspace, every, row)] for row, name in enumerate(_ADDED)]
    return table([f"{_STEPS:,} steps on", *SETS, "GAP", "Everyday cases"], lines)


def scores(workspace: Workspace, every: dict[str, list[Source]], row: int) -> list[float]:
    names = tuple(name for added in list(_ADDED.values())[: row + 1] for name in added)
    chosen = [source for name, phases in every.items() if name.startswith(names) for source in phases]
    if "gap" not in names:
        chosen += [source._replace(items=every["gap"][0].items) for source in every["litbank"]]
    (model, schedule), models = fast.recipe(workspace), Models(workspace.out)
    fit(
        model,
        models.shared,
        [x if row else x._replace(vary=unchanged) for x in chosen],
        schedule._replace(steps=_STEPS),
    )
    models.trained["fast"] = Trained.of(to_part(model, None))
    tagger, gap = Tagger(Settings("fast"), models), gold.gap(workspace, "validation")
    case_file = workspace.corpora.parent / "everyday-cases.txt"
    passed = sum(not faults(Resolver(tagger), case) for case in (read_cases(case_file) if case_file.exists() else []))
    return [*(on_people(tagger, rows(workspace, x)).conll for x in SETS), score_gap(gap, tagger.run(gap)).f1, passed]
