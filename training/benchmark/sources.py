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
from training.core.sources import Source
from training.workspace import Workspace

_STEPS = 1000
_ADDED = {
    "LitBank, GUM, GREC and GAP": ("litbank", "gum", "grec", "gap"),
    "+ swapped names and genders": (),
    "+ scenes and Wikipedia's names": ("scenes", "names"),
    "+ taught novels": ("novels",),
    "+ taught Wikipedia and GAP": ("wikipedia", "introductions", "gap completed", "drafts"),
    "+ taught news": ("news",),
}


def measure(workspace: Workspace) -> str:
    every = fast.sources(workspace)
    lines = [[name, *scores(workspace, every, row)] for row, name in enumerate(_ADDED)]
    return table([f"{_STEPS:,} steps on", *SETS, "GAP", "Everyday cases"], lines)


def scores(workspace: Workspace, every: dict[str, Source], row: int) -> list[float]:
    names = [name for added in list(_ADDED.values())[: row + 1] for name in added]
    chosen = {name: every[name] for name in names}
    if "gap completed" not in chosen:
        chosen["gap"] = Source(every["gap"].items, every["litbank"].share, every["gap"].vary)
    (model, schedule), models = fast.recipe(workspace), Models(workspace.out)
    fit(model, models.shared, [x if row else Source(*x[:2]) for x in chosen.values()], schedule._replace(steps=_STEPS))
    models.trained["fast"] = Trained.of(to_part(model, None))
    tagger, gap = Tagger(Settings("fast"), models), gold.gap(workspace, "validation")
    case_file = workspace.corpora.parent / "everyday-cases.txt"
    passed = sum(not faults(Resolver(tagger), case) for case in (read_cases(case_file) if case_file.exists() else []))
    return [*(on_people(tagger, rows(workspace, x)).conll for x in SETS), score_gap(gap, tagger.run(gap)).f1, passed]
