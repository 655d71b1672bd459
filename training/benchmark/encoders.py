"""The pretrained encoders side by side: a short run of the `accurate` stage on each. Needs build/work."""

import torch

from polyco.core.parts import Trained
from polyco.settings import Settings
from polyco.tagger import Tagger
from training import gold
from training.benchmark.gap import score_gap
from training.benchmark.systems import on_people
from training.benchmark.tables import table
from training.core import accurate, examples
from training.core.contexts import ENCODERS, CachingModels, Contexts
from training.core.corpora import rows
from training.core.export import to_part
from training.core.fit import Source, fit
from training.core.model import Model
from training.workspace import SEED, Workspace

_STEPS, _PASSAGES, _SNIPPETS = 400, 30, 800


def measure(workspace: Workspace) -> str:
    known, gap = examples.load(workspace, "examples"), gold.gap(workspace, "validation")
    sources = [Source(known["litbank"][:_PASSAGES], 1), Source(known["gap"][:_SNIPPETS], 1)]
    lines = []
    for name in ENCODERS:
        contexts, models = Contexts(name, workspace.work), CachingModels(workspace.out, workspace.work)
        torch.manual_seed(SEED)
        model = Model(accurate.shape_for(contexts))
        fit(model, models.shared, sources, _STEPS, 2 * accurate.RATE, contexts=contexts.of_batch)
        models.trained["accurate"] = Trained.of(to_part(model, contexts.spec))
        tagger = Tagger(Settings("accurate"), models)
        conll, on_gap = on_people(tagger, rows(workspace, "litbank-dev")).conll, score_gap(gap, tagger.run(gap))
        lines.append([name, max(map(max, contexts.spec["layers"])), conll, on_gap.f1])
    return table([f"{_STEPS} steps on part of LitBank and GAP", "Layers run", "litbank-dev", "GAP"], lines)
