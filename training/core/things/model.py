"""The layers for things in PyTorch. The ranker learns on the phrases that the network itself finds, as it will run."""

import numpy as np
import torch
from torch import Tensor

from polyco.core.network import Kind, room_around
from polyco.core.nodes import Spans
from polyco.core.parts import THINGS_LAYOUT
from polyco.core.things.mentions import THRESHOLD, is_personal
from polyco.core.things.pairs import THINGS
from polyco.core.things.phrases import NODE_FEATURES, TYPES, describe
from polyco.core.things.words import Phrase
from training.core.batches import MASKED
from training.core.choices import choices_of
from training.core.model import LOSS_WEIGHTS, Model, cross_entropy, marginal
from training.core.things.batches import ANY_KIND, ThingBatch, answers_for, make_batch

# Most phrases have no antecedent, so their links would otherwise weigh little against the rest.
_LOSS_WEIGHTS = LOSS_WEIGHTS | {"kind": 1.0, "edge": 0.3, "type": 0.6}
# The weight of these pronouns' links against the others', which are ten times as many and seldom rewritten.
_IT_OR_THEY = 2.5


class ThingModel(Model):
    layout, node_features, pairing = THINGS_LAYOUT, NODE_FEATURES, THINGS
    make_batch = staticmethod(make_batch)

    def forward(self, batch: ThingBatch, contexts: Tensor | None = None) -> dict[str, Tensor]:  # type: ignore[override]
        network, columns = self._network, batch.columns
        inputs, states = self._read(columns, batch.spellings, contexts)
        styles, is_open = np.zeros(len(batch.kinds), int), batch.kinds == ANY_KIND
        kinds, types = network.heads(states, styles, len(TYPES))
        is_mention = network.array(np.arange(kinds.shape[1]) != Kind.NOTHING)
        losses = {
            "kind": cross_entropy(kinds, np.where(is_open, MASKED, batch.kinds))
            + marginal(kinds[network.array(is_open)], is_mention).sum(),
            "type": cross_entropy(types, batch.types),
            "edge": self._edge_loss(states, columns, styles, batch.spans, np.ones(len(batch.spans.head), bool)),
        }
        spans = self._found(batch, states.detach(), kinds.detach())
        if len(spans.head):
            nodes = describe(columns, batch.spellings, batch.wording, spans, batch.styles)
            choices = choices_of(THINGS, nodes, answers_for(batch, nodes), np.ones(len(nodes), bool))
            choices.weights[:, nodes.phrase[choices.later] <= Phrase.THEY] *= _IT_OR_THEY
            readings = network.drop(network.mentions(inputs, states, np.stack(spans[:3], axis=1)))
            losses |= self._link_losses(network.nodes(readings, nodes.features), choices)
        return {name: loss * _LOSS_WEIGHTS[name] for name, loss in losses.items()}

    @torch.no_grad()
    def _found(self, batch: ThingBatch, states: Tensor, scores: Tensor) -> Spans:
        """The heads that the network finds, and the key's."""
        kinds = scores.float().softmax(1).cpu().numpy()
        is_found = (1 - kinds[:, Kind.NOTHING] > THRESHOLD) & ~is_personal(batch.columns, batch.spellings)
        head = np.flatnonzero(is_found | (batch.kinds > Kind.NOTHING))
        kind = kinds[head, 1:].argmax(axis=1) + 1
        left, right = (
            self._network.edges(states, head, room, np.zeros(len(head), int), side).argmax(1).cpu().numpy()
            * (kind != Kind.PRONOUN)
            for side, room in room_around(batch.columns, head).items()
        )
        return Spans(head, head - left, head + right, kind)
