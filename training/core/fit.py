"""The training loop, with checkpoints."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch

from polyco.atomic import atomic_file
from polyco.core.columns import Columns
from polyco.core.parts import Shared
from polyco.model.bundle import Bundle
from polyco.model.features import code
from training.core.model import HALVES, Model, Shape
from training.core.optimiser import Optimiser
from training.core.sources import Batches, Source
from training.workspace import SEED, Workspace, progress

_CHECKPOINT_STEPS = 500
_QUICK_STEPS = 60
_WARM_UP = 0.03
Encode = Callable[[Columns], torch.Tensor]


class Schedule(NamedTuple):
    """The rate warms up, then falls in a line to nothing. A step's batch has `draws` draws from the sources."""

    steps: int
    rate: float
    draws: int = 1


def new_model(workspace: Workspace, shape: Shape, kind: type[Model] = Model) -> Model:
    torch.manual_seed(SEED)
    return kind(shape, workspace.device)


def train(
    workspace: Workspace, model: Model, sources: Sequence[Source], schedule: Schedule, encode: Encode | None = None
) -> None:
    """Fits as a stage does, so that a run that was killed goes on."""
    schedule, bundle = schedule._replace(steps=workspace.size(schedule.steps, _QUICK_STEPS)), Bundle(workspace.out)
    # A checkpoint is only good for the same word vectors and the same recipe.
    recipe = (bundle.checksums.get("vectors.npz"), model.shape, schedule, [(len(x.items), x.share) for x in sources])
    checkpoint = workspace.work / f"{code(repr(recipe)):08x}.checkpoint"
    fit(model, Shared(bundle), sources, schedule, checkpoint, encode)
    checkpoint.unlink(missing_ok=True)


def fit(
    model: Model,
    shared: Shared,
    sources: Sequence[Source],
    schedule: Schedule,
    checkpoint: Path | None = None,
    encode: Encode | None = None,
) -> None:
    """Goes on from `checkpoint` if it exists."""
    (steps, rate, draws), optimiser, done = schedule, Optimiser(model), 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.restore(saved["optimiser"])
        done = saved["done"]
    torch.manual_seed(SEED + done)
    torch.set_flush_denormal(True)
    is_cpu, batches = (
        model.device == "cpu",
        Batches(sources, partial(model.make_batch, shared=shared), range(done, steps), draws),
    )
    for step, batch in zip(progress(range(done, steps), "steps"), batches if is_cpu else batches.from_every_core()):
        context = encode(batch.columns) if encode else None
        if context is not None and not step:
            model.standardise(context)
        with torch.autocast("cpu", enabled=HALVES and is_cpu):
            loss = sum(model(batch, context).values(), torch.zeros(())) / len(batch.kinds)
        optimiser.step(loss, rate * min((step + 1) / (_WARM_UP * steps), (steps - step) / steps))
        if checkpoint and (step + 1) % _CHECKPOINT_STEPS == 0:
            with atomic_file(checkpoint) as stream:
                torch.save({"model": model.state_dict(), "optimiser": optimiser.state(), "done": step + 1}, stream)
    torch.set_flush_denormal(False)
