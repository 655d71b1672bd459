"""The linker's two small networks in PyTorch, and their losses."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from polyco.core.layers import Layers
from polyco.core.linker.conversation import MOVES, Talk, advance, allowed_states, same_people, talk_logits
from polyco.core.linker.merger import CLUSTER_FEATURES, PAIR_FEATURES, Proposals, merge_logits
from polyco.core.linker.seating import SEAT_FEATURES, SPEECH_FEATURES

# Sizes, decay and dropout were chosen on the development splits and on passages of books that were held out.
_MERGE, _MERGE_INNER, _SEAT, _TURN = 128, 64, 48, 16
_DECAY, _DROPOUT = 0.1, {"merge.": 0.3, "talk.": 0.1}
_PAIRS_A_STEP, _SPEECHES_A_STEP = 1024, 500
_SHAPES = {
    "merge.pair": (PAIR_FEATURES, _MERGE),
    "merge.mover": (CLUSTER_FEATURES, _MERGE),
    "merge.target": (CLUSTER_FEATURES, _MERGE),
    "merge.pair.bias": (_MERGE,),
    "merge.hidden": (_MERGE, _MERGE_INNER),
    "merge.hidden.bias": (_MERGE_INNER,),
    "merge.out": (_MERGE_INNER,),
    "merge.out.bias": (1,),
    "talk.seat": (SEAT_FEATURES, _SEAT),
    "talk.speech": (SPEECH_FEATURES, _SEAT),
    "talk.seat.bias": (_SEAT,),
    "talk.roles": (_SEAT, 2),
    "talk.turn": (SPEECH_FEATURES, _TURN),
    "talk.turn.bias": (_TURN,),
    "talk.moves": (_TURN, len(MOVES)),
    "talk.moves.bias": (len(MOVES),),
}


class Merges(NamedTuple):
    """Judged pairs: their features, those of mover and target, and (pairs, 2) how far each is right with its weight."""

    pairs: np.ndarray
    movers: np.ndarray
    targets: np.ndarray
    verdicts: np.ndarray


class _Trainable(Layers):
    def __init__(self, weights: dict[str, Tensor], dropout: float) -> None:
        super().__init__(weights)
        self._dropout = dropout

    def array(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values)

    def take(self, table: Tensor, rows: np.ndarray) -> Tensor:
        return table[torch.from_numpy(rows)]

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        return inputs @ self.weights[name]

    def activate(self, values: Tensor) -> Tensor:
        return functional.dropout(values.relu(), self._dropout)

    def dots(self, rows: Tensor, others: Tensor) -> Tensor:
        return rows @ others


def fresh_weights(seed: int) -> dict[str, np.ndarray]:
    chance = np.random.default_rng(seed)
    return {name: (chance.normal(size=x) * 0.5 / x[0] ** 0.5).astype(np.float32) for name, x in _SHAPES.items()}


def fit_merges(weights: dict[str, np.ndarray], merges: Merges, passes: int, rate: float) -> None:
    def losses(layers: Layers) -> Iterator[Tensor]:
        for rows in np.array_split(torch.randperm(len(merges.pairs)).numpy(), steps):
            places, clusters = np.arange(len(rows)), np.concatenate([merges.movers[rows], merges.targets[rows]])
            proposals = Proposals(places, places + len(rows), places, places, merges.pairs[rows], clusters)
            logits = torch.cat(list(merge_logits(layers, proposals)))
            right, weight = torch.from_numpy(merges.verdicts[rows]).float().T
            yield functional.binary_cross_entropy_with_logits(logits, right, weight)

    steps = len(merges.pairs) // _PAIRS_A_STEP + 1
    _fit(weights, "merge.", losses, passes, steps, rate)


def fit_talk(weights: dict[str, np.ndarray], talk: Talk, allowed: np.ndarray, passes: int, rate: float) -> None:
    """Raises the summed probability of every reading of a conversation that the key allows."""
    conversation = np.cumsum(talk.depth == 0) - 1
    # Conversations of like length go together, since a batch takes as many steps as its longest.
    order = np.lexsort((np.arange(len(conversation)), np.bincount(conversation)[conversation]))
    firsts = np.maximum.accumulate(np.arange(len(order)) * (talk.depth[order] == 0))
    batches = np.split(order, np.flatnonzero(np.diff(firsts // _SPEECHES_A_STEP)) + 1)

    def losses(layers: Layers) -> Iterator[Tensor]:
        for number in torch.randperm(len(batches)).tolist():
            yield _talk_loss(layers, Talk(*(column[batches[number]] for column in talk)), allowed[batches[number]])

    _fit(weights, "talk.", losses, passes, len(batches), rate)


def _talk_loss(layers: Layers, talk: Talk, allowed: np.ndarray) -> Tensor:
    roles, moves = (x.double().clamp(-20, 20).exp() for x in talk_logits(layers, talk))
    free = roles[:, :, None, 0] * roles[:, None, :, 1] * torch.from_numpy(allowed_states(talk))
    # A key that contradicts itself, as when one cluster speaks to itself, must not make the loss infinite.
    keyed = free * torch.from_numpy(allowed[:, :, None, 0] * allowed[:, None, :, 1] + 1e-4)
    states, same = torch.cat([free, keyed]), torch.from_numpy(same_people(talk)).repeat(2, 1, 1)
    moves, depth = moves.repeat(2, 1), np.tile(talk.depth, 2)
    sign = torch.from_numpy(np.repeat([1.0, -1.0], len(talk.depth)))
    rows = np.flatnonzero(depth == 0)
    belief, loss = states[rows], torch.zeros(())
    while len(rows):
        total = belief.sum((1, 2))
        loss = loss + (total.log() * sign[rows]).sum()
        goes_on = np.append(depth, 0)[rows + 1] > 0
        rows, belief = rows[goes_on] + 1, (belief / total[:, None, None])[torch.from_numpy(goes_on)]
        belief = advance(belief, same[rows], moves[rows]).clamp(min=0) * states[rows]
    return loss / _SPEECHES_A_STEP


def _fit(
    weights: dict[str, np.ndarray],
    prefix: str,
    losses: Callable[[Layers], Iterator[Tensor]],
    passes: int,
    steps: int,
    rate: float,
) -> None:
    own = {name: torch.tensor(x, requires_grad=True) for name, x in weights.items() if name.startswith(prefix)}
    optimiser = torch.optim.AdamW(own.values(), rate, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, passes * steps)
    for _ in range(passes):
        for loss in losses(_Trainable(own, _DROPOUT[prefix])):
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(own.values(), 1)
            optimiser.step()
            schedule.step()
    weights.update((name, x.detach().numpy()) for name, x in own.items())
