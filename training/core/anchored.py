"""A trained network that learns to find more names, held on other text to the answers that it gave before."""

import numpy as np
import torch
from torch import Tensor

from polyco.core.network import KINDS, Kind, room_around
from polyco.model.bundle import Part
from training.core.batches import MASKED, Batch
from training.core.export import from_part
from training.core.model import Model, Shape

# What finds mentions. The ranker and the side tasks are frozen, as their teacher's labels are not at hand.
_TRAINED = ("vectors", "spelling", "setting", "style", "head", "left.", "right.")
# Each part's weight in the loss, per token. Chosen on the development splits.
_ANCHORS = {"kind": 3.0, "agreement": 1.5, "edge": 1.0, "states": 4.0}
# The ranker reads the states at a mention's head and a speech's edges. Any other token may be a mention's edge.
_OTHER_STATES = 0.15
# A missed name costs more than a false one, so in labelled text a name must win by this much (Menon and others 2021).
_NAME_MARGIN = 1.2
_LIKELY = 0.3


class Anchored(Model):
    """A batch with mentions has the usual loss. Any other is distilled from a frozen copy (Li and Hoiem 2016),
    which is overruled on the tokens whose kind the batch gives.
    """

    def __init__(self, part: Part) -> None:
        # The noise of dropout would hide the drift.
        part = part | {"shape": part["shape"] | {"dropout": 0.0}}
        super().__init__(Shape(**part["shape"]))
        before = from_part(part).requires_grad_(False)
        self.load_state_dict(before.state_dict())
        for name, weight in self.weights.items():
            weight.requires_grad_(name.startswith(_TRAINED))
        # In a tuple, so that PyTorch does not count its weights among ours.
        self._before = (before,)

    def forward(self, batch: Batch, contexts: Tensor | None = None) -> dict[str, Tensor]:
        bias = self.weights["head.out.bias"]
        margin = torch.eye(len(bias))[Kind.NAME] * _NAME_MARGIN * bool(batch.choices)
        self._network.weights = self.weights | {"head.out.bias": bias - margin}
        if batch.choices:
            return super().forward(batch, contexts)
        (before,) = self._before
        (old_inputs, old_states), (inputs, states) = _read(before, batch), _read(self, batch)
        old_kinds, old_agreement = before._network.heads(old_states, batch.styles)
        kinds, agreement = self._network.heads(states, batch.styles)
        wanted, given = old_kinds.float().softmax(1), np.flatnonzero(batch.kinds != MASKED)
        wanted[given] = torch.eye(len(KINDS))[batch.kinds[given]]
        is_mention = 1 - wanted[:, 0]
        is_read = is_mention.clone()
        is_read[batch.columns.speeches[:, :2].ravel()] = 1
        drift = (states - old_states).square().sum(1) + (inputs - old_inputs).square().mean(1)
        # Where the copy is overruled, its state is no more to be kept than its answer.
        drift = drift * (wanted.argmax(1) == old_kinds.argmax(1))
        losses = {
            "kind": _surprise(kinds, wanted).sum(),
            "agreement": _surprise(agreement, old_agreement.float().softmax(1)) @ is_mention,
            "states": drift @ (is_read + _OTHER_STATES) / states.shape[1] ** 0.5,
            "edge": torch.zeros(()),
        }
        heads = (wanted[:, Kind.NAME] + wanted[:, Kind.COMMON] > _LIKELY).nonzero()[:, 0].numpy()
        for side, room in room_around(batch.columns, heads).items():
            old = before._network.edges(old_states, heads, room, batch.styles[heads], side)
            new = self._network.edges(states, heads, room, batch.styles[heads], side)
            losses["edge"] = losses["edge"] + _surprise(new, old.float().softmax(1)).sum()
        return {name: loss * _ANCHORS[name] for name, loss in losses.items()}


def _read(model: Model, batch: Batch) -> tuple[Tensor, Tensor]:
    """The encoder's inputs and states."""
    words = model._network.words(batch.spellings.vectors, batch.spellings.features)
    inputs = model._network.inputs(words, batch.columns, slice(None))
    return inputs, model.encode(inputs, batch.columns.window_bounds)


def _surprise(scores: Tensor, wanted: Tensor) -> Tensor:
    """For each row, the cross-entropy from the `wanted` probabilities."""
    return -(wanted * scores.float().log_softmax(1)).sum(1)
