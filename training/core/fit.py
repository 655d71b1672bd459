"""The training loop: batches drawn from weighted sources, with checkpoints."""

import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from polyco.atomic import atomic_file
from polyco.core.columns import Columns
from polyco.core.parts import Shared
from polyco.model.bundle import Bundle
from polyco.model.features import code
from training.core.batches import make_batch
from training.core.contexts import Contexts
from training.core.export import to_part
from training.core.labelled import Labelled
from training.core.model import HALVES, Model, Shape
from training.core.optimiser import Optimiser
from training.workspace import SEED, Workspace, progress

# About 1,500 tokens.
BATCH_CHARACTERS = 7000
_CHECKPOINT_STEPS = 500
_QUICK_STEPS = 60
_WARM_UP = 0.03


class Source(NamedTuple):
    """`share` is its weight in the draw of each step's source, while the share of steps done is within `during`.

    `vary` makes a fresh variant of a text.
    """

    items: Sequence[Labelled]
    share: float
    vary: Callable[[Labelled, random.Random], Labelled] = lambda item, chance: item
    during: tuple[float, float] = (0, 1)


def _batches(source: Source, chance: random.Random) -> Iterator[list[Labelled]]:
    batch: list[Labelled] = []
    while True:
        for item in chance.sample(source.items, len(source.items)):
            batch.append(source.vary(item, chance))
            if sum(len(x.text) + 1 for x in batch) >= BATCH_CHARACTERS:
                yield batch
                batch = []


def train(
    workspace: Workspace,
    system: str,
    shape: Shape,
    sources: Sequence[Source],
    steps: int,
    rate: float,
    contexts: Contexts | None = None,
) -> None:
    """Trains a new model, and saves it in the bundle."""
    torch.manual_seed(SEED)
    model, steps = Model(shape), workspace.size(steps, _QUICK_STEPS)
    bundle = Bundle(workspace.out)
    # A checkpoint is only good for the same word vectors and the same recipe.
    recipe = (bundle.checksums.get("vectors.npz"), shape, steps, rate, [(len(x.items), x.share) for x in sources])
    checkpoint = workspace.work / f"{system}-{code(repr(recipe)):08x}.checkpoint"
    fit(model, Shared(bundle), sources, steps, rate, checkpoint, contexts.of_batch if contexts else None)
    workspace.save(system, to_part(model, contexts.spec if contexts else None))
    checkpoint.unlink(missing_ok=True)


def fit(
    model: Model,
    shared: Shared,
    sources: Sequence[Source],
    steps: int,
    rate: float,
    checkpoint: Path | None = None,
    contexts: Callable[[Columns], np.ndarray] | None = None,
) -> None:
    """Goes on from `checkpoint` if it exists. The rate warms up, then falls in a line to nothing."""
    sources = [source for source in sources if source.items]
    optimiser = Optimiser(model)
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.restore(saved["optimiser"])
        done = saved["done"]
    chance = random.Random(SEED + done)
    torch.manual_seed(SEED + done)
    torch.set_flush_denormal(True)
    streams = [_batches(source, chance) for source in sources]
    for step in progress(range(done, steps), "steps"):
        shares = [x.share * (x.during[0] <= step / steps < x.during[1]) for x in sources]
        batch = make_batch(next(chance.choices(streams, shares)[0]), shared)
        context = contexts(batch.columns) if contexts else None
        if context is not None and not step:
            model.centre[:], model.spread[:] = torch.std_mean(torch.from_numpy(context).float(), dim=0)[::-1]
        with torch.autocast("cpu", enabled=HALVES):
            loss = sum(model(batch, context).values(), torch.zeros(())) / len(batch.columns.words)
        optimiser.step(loss, rate * min((step + 1) / (_WARM_UP * steps), (steps - step) / steps))
        if checkpoint and (step + 1) % _CHECKPOINT_STEPS == 0:
            with atomic_file(checkpoint) as stream:
                torch.save({"model": model.state_dict(), "optimiser": optimiser.state(), "done": step + 1}, stream)
    torch.set_flush_denormal(False)
