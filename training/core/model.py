"""The network in PyTorch: its weights, its recurrent layers and its losses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from polyco.core import vocabulary
from polyco.core.arranging import NODE_FEATURES
from polyco.core.columns import Columns
from polyco.core.network import LEFT_REACH, RIGHT_REACH, TOKEN_FEATURES, Kind, Network, room_around
from polyco.core.nodes import Spans
from polyco.core.pairs import PEOPLE
from polyco.core.parts import LAYOUT
from polyco.core.vocabulary import Spellings
from training.core.batches import MASKED, NAME_TYPES, Batch, make_batch
from training.core.choices import Choices
from training.core.labelled import ANY, MAN, SEVERAL, WOMAN
from training.core.syntax import DEPENDENCIES, TAGS
from training.core.vectors import WIDTH

STYLES = 2
# Whether this processor has half-width numbers, which then double the speed.
HALVES = torch.cpu._is_avx512_bf16_supported()
_NUMBERS = torch.bfloat16 if HALVES else torch.float32
_EDGE = _ROUGH = 32
_EXCLUDED = -1e4
_OUTPUTS = ("head.out", "roles", "side.")
# Each task's part in the loss, per token.
LOSS_WEIGHTS = {"kind": 1.5, "edge": 0.5, "agreement": 0.7, "side": 0.25, "rough": 0.4, "fine": 1.5}
# The share of capitalised spellings that lose their vectors, as a rare name has none.
_UNKNOWN_NAMES = 0.2


@dataclass(frozen=True)
class Shape:
    inputs: int
    hidden: int
    head: int
    node: int
    pair: int
    shortlist: int
    dropout: float
    contexts: int = 0
    layers: int = 2


class _Trainable(Network):
    def __init__(self, weights: dict[str, Tensor], dropout: float, device: str) -> None:
        super().__init__(weights)
        self._dropout, self._device = dropout, device
        # Dropout draws from a pool of ready masks, since fresh ones cost a quarter of a step on a CPU.
        self._masks = ((torch.rand(1 << 24 if device == "cpu" else 0) >= dropout) / (1 - dropout)).to(_NUMBERS)

    def drop(self, values: Tensor) -> Tensor:
        if values.numel() >= len(self._masks):
            return functional.dropout(values, self._dropout)
        start = int(torch.randint(len(self._masks) - values.numel(), ()))
        return values * self._masks[start : start + values.numel()].view(values.shape)

    def array(self, values: np.ndarray | Tensor) -> Tensor:
        return torch.as_tensor(values).to(self._device, non_blocking=True)

    def take(self, table: Tensor, rows: np.ndarray | Tensor) -> Tensor:
        return table.index_select(0, self.array(rows).long().flatten()).view(*rows.shape, table.shape[1])

    def bag(self, name: str, rows: np.ndarray | Tensor) -> Tensor:
        table = self.weights[name]
        if len(table) > 256:
            return self.take(table, rows.T).sum(0)
        chosen = torch.zeros(len(rows), len(table), dtype=_NUMBERS, device=self._device)
        return _product(chosen.scatter_(1, self.array(rows).long(), 1), table)

    def dense(self, name: str, inputs: Tensor) -> Tensor:
        return _product(inputs, self.weights[name])

    def activate(self, values: Tensor) -> Tensor:
        return values.relu()

    def dots(self, rows: Tensor, others: Tensor) -> Tensor:
        return (rows * others).sum(-1)


def _product(inputs: Tensor, weights: Tensor) -> Tensor:
    """oneDNN compiles a kernel for every new shape, which takes longer than the product, so rows are padded."""
    if not torch.is_autocast_enabled("cpu"):
        return inputs.float().matmul(weights)
    padded = functional.pad(inputs, (0, 0, 0, -len(inputs) % (64 if len(inputs) < 1024 else 256)))
    return padded.matmul(weights)[: len(inputs)]


def _sizes(model: "Model") -> tuple[dict[str, tuple[int, int]], dict[str, tuple[int, ...]]]:
    """Matrices, then tables and biases."""
    shape, state = model.shape, 2 * model.shape.hidden
    matrices = {
        "vectors": (WIDTH, shape.inputs),
        "head": (state, shape.head),
        "head.out": (shape.head, 16),
        "roles": (state, len(DEPENDENCIES)),
        "side.tags": (state, len(TAGS)),
        "side.names": (state, NAME_TYPES),
        "mention": (3 * state, shape.node),
        "mention.word": (shape.inputs, shape.node),
        "pair.match": (shape.pair, shape.pair),
        "pair": (shape.pair, shape.pair),
    }
    tables: dict[str, tuple[int, ...]] = {
        "spelling": (sum(vocabulary.FEATURES.values()), shape.inputs),
        "setting": (TOKEN_FEATURES, shape.inputs),
        "style": (STYLES, shape.head),
        "head.out.bias": (16,),
        "node.features": (sum(model.node_features.values()), shape.node),
        "rough.features": (model.pairing.rough_size, 1),
        "pair.features": (sum(map(len, model.pairing.features.values())), shape.pair),
        "pair.bias": (shape.pair,),
        "pair.out": (shape.pair,),
    }
    for side, reach, end, node in (("left", LEFT_REACH, "first", "later"), ("right", RIGHT_REACH, "last", "earlier")):
        matrices |= dict.fromkeys((f"{side}.edge", f"{side}.head"), (state, _EDGE))
        matrices |= {f"speech.{end}": (state, shape.node), node: (shape.node, 2 * shape.pair)}
        matrices[f"rough.{node}"] = (shape.node, _ROUGH)
        tables |= {f"{side}.style": (STYLES, _EDGE), f"{side}.step": (reach, _EDGE), f"{side}.out": (_EDGE,)}
    if shape.contexts:
        matrices["context"], tables["context.bias"] = (shape.contexts, shape.inputs), (shape.inputs,)
    return matrices, tables


class Model(nn.Module):
    """For people. The layers for things are a subclass, with other nodes and losses."""

    layout, node_features, pairing = LAYOUT, NODE_FEATURES, PEOPLE
    make_batch: Callable[..., Any] = staticmethod(make_batch)
    centre: Tensor
    spread: Tensor

    def __init__(self, shape: Shape, device: str = "cpu") -> None:
        super().__init__()
        self.shape, self.device = shape, device
        matrices, tables = _sizes(self)
        with torch.device(device):
            self.weights = {name: nn.Parameter(torch.randn(x) * 0.6 / x[0] ** 0.5) for name, x in matrices.items()}
            self.weights |= {name: nn.Parameter(torch.randn(size) * 0.1) for name, size in tables.items()}
            # Forward and backward for each layer. PyTorch's own bidirectional layer is slow on padded rows.
            widths = (shape.inputs, shape.inputs, 2 * shape.hidden, 2 * shape.hidden)[: 2 * shape.layers]
            self.recurrent = nn.ModuleList(nn.LSTM(width, shape.hidden) for width in widths)
            self.register_buffer("centre", torch.zeros(shape.contexts))
            self.register_buffer("spread", torch.ones(shape.contexts))
        # Whether the layer that reads the contexts was trained with their standardising, and saved with it folded in.
        self.is_folded = False
        # The two matrices of each of a transformer's adapters, which learn with the rest.
        self.adapters: dict[str, tuple[Tensor, Tensor]] = {}
        self.registered = nn.ParameterList(self.weights.values())
        self._network = _Trainable(dict(self.weights), shape.dropout, device)

    @torch.no_grad()
    def standardise(self, contexts: Tensor) -> None:
        """By this sample. A saved model's outputs stay as they were."""
        self.spread[:], self.centre[:] = torch.std_mean(contexts.float(), dim=0)
        if self.is_folded:
            self.weights["context.bias"].add_(self.centre @ self.weights["context"])
            self.weights["context"].mul_(self.spread[:, None])

    def hidden_matrices(self) -> list[nn.Parameter]:
        names = (name for name in _sizes(self)[0] if not name.startswith(_OUTPUTS))
        return [*(self.weights[name] for name in names), *(x for x in self.recurrent.parameters() if x.ndim == 2)]

    def encode(self, inputs: Tensor, bounds: np.ndarray) -> Tensor:
        network, lengths = self._network, np.diff(bounds)
        window, step = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
        steps = np.minimum(np.arange(lengths.max() + -lengths.max() % 8)[:, None], lengths - 1)
        ways = [(bounds[:-1] + steps, step), (bounds[1:] - 1 - steps, lengths[window] - 1 - step)]
        outputs = []
        for layers in (self.recurrent[:2], self.recurrent[2:])[: self.shape.layers]:
            halves = [
                network.take(layer(network.take(inputs, tokens))[0].flatten(0, 1), places * len(lengths) + window)
                for layer, (tokens, places) in zip(layers, ways)
            ]
            outputs.append(torch.cat(halves, dim=1))
            inputs = network.drop(outputs[-1])
        return network.drop(sum(outputs[1:], outputs[0]))

    def _read(self, columns: Columns, spellings: Spellings, contexts: Tensor | None) -> tuple[Tensor, Tensor]:
        """The encoder's inputs and states."""
        network = self._network
        is_known = ~spellings.is_capital | (torch.rand(len(spellings.vectors)).numpy() > _UNKNOWN_NAMES)
        words = network.words(spellings.vectors * is_known[:, None], spellings.features)
        context = None if contexts is None else network.drop((contexts - self.centre) / self.spread)
        inputs = network.drop(network.inputs(words, columns, slice(None), context))
        return inputs, self.encode(inputs, columns.window_bounds)

    def forward(self, batch: Batch, contexts: Tensor | None = None) -> dict[str, Tensor]:
        """The weighted losses, summed over the batch."""
        network, columns, spans = self._network, batch.columns, batch.spans
        inputs, states = self._read(columns, batch.spellings, contexts)
        kinds, agreement = network.heads(states, batch.styles)
        sides = (network.dense(name, states) for name in ("side.tags", "roles", "side.names"))
        losses = {
            "kind": cross_entropy(kinds, batch.kinds),
            "side": sum(cross_entropy(x, y) for x, y in zip(sides, batch.sides.T) if (y != MASKED).any()),
        }
        if batch.nodes and batch.choices:
            told = batch.agreement != ANY
            allowed = batch.agreement[told, None] & [MAN, WOMAN, SEVERAL] > 0
            losses["agreement"] = marginal(network.take(agreement, spans.head[told]), network.array(allowed)).sum()
            losses["edge"] = self._edge_loss(states, columns, batch.styles, spans, batch.has_edges)
            opening, closing, _ = columns.speeches.T
            speeches = network.speech_edge(states, opening, "first") + network.speech_edge(states, closing, "last")
            readings = torch.cat([network.mentions(inputs, states, np.stack(spans[:3], axis=1)), speeches])
            readings = network.drop(network.take(readings, batch.nodes.source))
            losses |= self._link_losses(network.nodes(readings, batch.nodes.features), batch.choices)
        return {name: loss * LOSS_WEIGHTS[name] for name, loss in losses.items()}  # type: ignore[misc]

    def _edge_loss(
        self, states: Tensor, columns: Columns, styles: np.ndarray, spans: Spans, is_known: np.ndarray
    ) -> Tensor:
        head, first, last, _ = (x[is_known & (spans.kind != Kind.PRONOUN)] for x in spans)
        room, loss = room_around(columns, head), torch.zeros(())
        for side, reach in (("left", head - first), ("right", last - head)):
            scores = self._network.edges(states, head, room[side], styles[head], side)
            loss = loss + cross_entropy(
                scores, np.where(reach <= np.minimum(room[side], scores.shape[1] - 1), reach, MASKED)
            )
        return loss

    def _link_losses(self, vectors: dict[str, Tensor], choices: Choices) -> dict[str, Tensor]:
        """Minus the log of the summed probability of all right choices (Lee and others 2017)."""
        network: Any = self._network
        later, earlier, is_used, rough_features, features, is_right, weights = map(network.array, choices)

        def scored(score: Callable[..., Tensor], earlier: Tensor, features: Tensor, is_used: Tensor) -> Tensor:
            flat = score(vectors, later.repeat_interleave(earlier.shape[1]), earlier.flatten(), features.flatten(0, 1))
            return flat.float().view(earlier.shape).masked_fill(~is_used, _EXCLUDED)

        def loss(scores: Tensor, is_right: Tensor) -> Tensor:
            # A node whose every right choice missed the shortlist teaches only the cheap score.
            return (marginal(functional.pad(scores, (0, 1)), is_right) * weights * is_right.any(dim=2)).sum()

        rough = scored(network.rough, earlier, rough_features, is_used)
        best = torch.arange(len(later), device=self.device)[:, None], rough.topk(self.shape.shortlist).indices
        fine = scored(network.fine, earlier[best], features[best], is_used[best])
        right_of_best = torch.cat([is_right[:, *best], is_right[..., -1:]], dim=2)
        return {"rough": loss(rough, is_right), "fine": loss(fine, right_of_best)}


def cross_entropy(scores: Tensor, answers: np.ndarray) -> Tensor:
    wanted = torch.from_numpy(answers.astype(np.int64)).to(scores.device, non_blocking=True)
    return functional.cross_entropy(scores.float(), wanted, reduction="sum")


def marginal(scores: Tensor, is_right: Tensor) -> Tensor:
    return scores.float().logsumexp(-1) - torch.where(is_right, scores.float(), _EXCLUDED).logsumexp(-1)
