"""The pretrained encoders side by side: a short run of the `accurate` stage on each, frozen. Needs build/work."""

from dataclasses import replace

from polyco.core.parts import Trained
from polyco.settings import Settings
from polyco.tagger import Tagger
from training import gold
from training.benchmark.gap import score_gap
from training.benchmark.systems import on_people
from training.benchmark.tables import table
from training.core import accurate, store
from training.core.contexts import ENCODERS, CachingModels
from training.core.corpora import rows
from training.core.export import to_part
from training.core.fit import Schedule, fit, new_model
from training.core.sources import Source
from training.workspace import Workspace

_STEPS, _PASSAGES, _SNIPPETS = 400, 30, 800


def measure(workspace: Workspace) -> str:
    known, gap = store.load(workspace, "examples"), gold.gap(workspace, "validation")
    sources = [Source(known["litbank"][:_PASSAGES], 1), Source(known["gap"][:_SNIPPETS], 1)]
    lines = []
    for name, spec in ENCODERS.items():
        model, models = (
            new_model(replace(workspace, device="cpu"), accurate.shape_for(spec)),
            CachingModels(workspace.out, workspace.work),
        )
        schedule = Schedule(_STEPS, 2 * accurate.FROZEN.rate)
        fit(model, models.shared, sources, schedule, encode=accurate.frozen_encoder(workspace, spec))
        models.trained["accurate"] = Trained.of(to_part(model, spec))
        tagger = Tagger(Settings("accurate"), models)
        conll, on_gap = on_people(tagger, rows(workspace, "litbank-dev")).conll, score_gap(gap, tagger.run(gap))
        lines.append([name, max(map(max, spec["layers"])), conll, on_gap.f1])
    return table([f"{_STEPS} steps on part of LitBank and GAP", "Layers run", "litbank-dev", "GAP"], lines)
