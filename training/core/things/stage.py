"""Stage `things`: each system's layers for organisations, places and things. The people's layers stay as they are."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from polyco.core.columns import Columns
from polyco.core.parts import Trained
from polyco.model.bundle import Part
from polyco.settings import Settings
from training.core import unlabelled
from training.core.contexts import CachedEncoder, CachingModels
from training.core.export import from_part, to_part
from training.core.fit import Encode, Schedule, new_model, train
from training.core.labelled import Labelled
from training.core.model import Shape
from training.core.sources import Source
from training.core.store import Examples
from training.core.things import corpora, teaching
from training.core.things.calibration import UNCALIBRATED, calibrate
from training.core.things.model import ThingModel
from training.workspace import SEED, Workspace, progress

SHAPES = {
    "accurate": Shape(inputs=224, hidden=96, head=128, node=256, pair=128, shortlist=16, dropout=0.3, layers=1),
    "fast": Shape(inputs=62, hidden=46, head=48, node=96, pair=64, shortlist=6, dropout=0.05, layers=1),
}
SCHEDULES = {"accurate": Schedule(steps=3000, rate=1.5e-3), "fast": Schedule(steps=24_000, rate=3e-3)}
# For layers that the bundle already has.
FURTHER = {"accurate": Schedule(steps=1400, rate=7e-4), "fast": Schedule(steps=28_000, rate=2.2e-3)}
SHARES = {
    "accurate": {"gum": 3, "written": 4.5, "news": 3.5, "litbank": 0.6},
    "fast": {"gum": 2, "written": 4, "news": 1.5, "litbank": 0.3, "news taught": 3, "wikipedia": 5, "novels": 1},
}
# As many as a core without 8-bit instructions can label in 45 minutes.
_WIKIPEDIA_PASSAGES, _NOVEL_PASSAGES = 2600, 200


def run(workspace: Workspace) -> None:
    known = annotated(workspace)
    if workspace.encoder:
        workspace.save("accurate-things", trained(workspace, "accurate", known))
        calibrate(workspace, "accurate")
        known |= taught(workspace, known["news"])
    workspace.save("fast-things", trained(workspace, "fast", known))
    calibrate(workspace, "fast")


def annotated(workspace: Workspace) -> Examples:
    return {
        "gum": corpora.gum(workspace),
        "written": corpora.written(workspace),
        "news": corpora.news(workspace, "tne-train"),
        "litbank": corpora.partial(workspace, "litbank-train"),
    }


def taught(workspace: Workspace, news: Sequence[Labelled]) -> Examples:
    teacher = CachingModels(workspace.out, workspace.work).core(
        Settings(entities="all", device=workspace.device), "accurate"
    )
    texts = {
        "news taught": news,
        "wikipedia": teaching.wikipedia_passages(workspace)[:_WIKIPEDIA_PASSAGES],
        "novels": unlabelled.novel_passages(workspace)[:_NOVEL_PASSAGES],
    }
    return {name: [teaching.label(teacher, x) for x in progress(items, name)] for name, items in texts.items()}


def trained(workspace: Workspace, system: str, known: Examples) -> Part:
    models = CachingModels(workspace.out, workspace.work)
    width, encode = _below(workspace, models, models.bundle.load(system, Trained.of))
    if models.bundle.has(name := f"{system}-things"):
        # A model draws its dropout masks when it is made.
        torch.manual_seed(SEED)
        model, schedule = from_part(workspace.part(name), ThingModel, workspace.device), FURTHER[system]
    else:
        model, schedule = new_model(workspace, replace(SHAPES[system], contexts=width), ThingModel), SCHEDULES[system]
    sources = [Source(known.get(name, ()), share) for name, share in SHARES[system].items()]
    train(workspace, model, sources, schedule, encode)
    return to_part(model, None) | {"calibration": UNCALIBRATED}


def _below(workspace: Workspace, models: CachingModels, people: Trained) -> tuple[int, Encode]:
    """The vectors that the layers read, and their width: the transformer's if there is one, or the encoder's."""
    if spec := people.transformer:
        vectors = CachedEncoder(spec, workspace.work, workspace.device, people.adapters).of_batch
        return spec["width"] * len(spec["layers"]), lambda columns: torch.from_numpy(vectors(columns)).to(
            workspace.device
        )

    def states(columns: Columns) -> torch.Tensor:
        words = people.network.words(*models.shared.vocabulary(columns.spellings)[:2])
        inputs = people.network.inputs(words, columns, slice(None), None)
        return torch.from_numpy(people.recurrent(inputs, columns.window_bounds)).to(workspace.device)

    return len(people.network.weights["head"]), states
