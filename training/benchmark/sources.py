"""What each source of data adds: short runs of the `fast` stage, each with one source more. Needs build/work."""

import torch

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
from training.core.fit import Source, fit
from training.core.model import Model
from training.workspace import SEED, Workspace

_STEPS = 250
_ADDED = {
    "LitBank, GUM, GREC and GAP": ("litbank", "gum", "grec", "gap"),
    "+ swapped names and genders": (),
    "+ scenes and Wikipedia's names": ("scenes", "names"),
    "+ Wikipedia drafted by `tuned`": ("drafts",),
    "+ taught novels": ("novels",),
    "+ taught Wikipedia, news and GAP": ("wikipedia", "news", "gap completed"),
}


def measure(workspace: Workspace) -> str:
    every, gap = fast.sources(workspace), gold.gap(workspace, "validation")
    case_file = workspace.corpora.parent / "everyday-cases.txt"
    cases = read_cases(case_file) if case_file.exists() else []
    chosen: list[Source] = []
    lines: list[list[object]] = []
    for name, added in _ADDED.items():
        chosen += [every[source] for source in added]
        torch.manual_seed(SEED)
        model, models = Model(fast.SHAPE), Models(workspace.out)
        fit(model, models.shared, chosen if lines else [Source(*x[:2]) for x in chosen], _STEPS, fast.RATE)
        models.trained["fast"] = Trained.of(to_part(model, None))
        tagger = Tagger(Settings("fast"), models)
        scores = [on_people(tagger, rows(workspace, each)).conll for each in SETS]
        passed = sum(not faults(Resolver(tagger), case) for case in cases)
        lines.append([name, *scores, score_gap(gap, tagger.run(gap)).f1, passed])
    return table([f"{_STEPS:,} steps on", *SETS, "GAP", "Everyday cases"], lines)
