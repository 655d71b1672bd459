"""Each node's likeliest antecedents: a cheap score for all candidates, then the full one for a shortlist."""

from collections.abc import Sized
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.network import softmax
from polyco.core.nodes import Nodes
from polyco.core.pairs import Pairing, Pairs, shortlist
from polyco.core.parts import Trained

# Nodes scored at a time, so that their pairs stay in the processor's cache.
_BLOCK = 512
# A less likely antecedent changes no decision.
_NEGLIGIBLE = 0.004


class Ranked(NamedTuple):
    """The links that matter, in order of the later node."""

    # (links,) A node, an antecedent, and the probability.
    later: np.ndarray
    earlier: np.ndarray
    chance: np.ndarray
    # (nodes,) The probability of having no antecedent.
    nobody: np.ndarray


class Reading(NamedTuple):
    """What the network makes of a batch, before the linker."""

    columns: Columns
    nodes: Nodes
    ranked: Ranked
    # Each node's vectors for the ranker, kept only for explanations.
    vectors: dict[str, np.ndarray]


def rank(
    trained: Trained, pairing: Pairing, nodes: Sized, vectors: dict[str, np.ndarray], least: np.ndarray | None = None
) -> Ranked:
    """`least` has, for each node, the cheap score below which a candidate is dropped at once."""
    network, far = trained.network, pairing.far_candidates(nodes)
    parts = []
    for start in range(0, len(nodes), _BLOCK):
        end = min(start + _BLOCK, len(nodes))
        pairs = pairing.candidates(nodes, far, start, end)
        rough = network.rough(vectors, pairs.later, pairs.earlier, pairing.rough_features(nodes, pairs))
        if least is not None:
            hopeful = np.flatnonzero(rough > least[pairs.later])
            pairs, rough = Pairs(*(column[hopeful] for column in pairs)), rough[hopeful]
        pairs = shortlist(pairs, rough, start, end, trained.shortlist, pairing.width)
        scores = np.full((end - start, trained.shortlist + 1), -np.inf, np.float32)
        scores[:, -1] = 0
        places = pairs.later - start, pairs.slot
        scores[places] = network.fine(vectors, pairs.later, pairs.earlier, pairing.pair_features(nodes, pairs))
        table = softmax(scores)
        chances = table[places]
        matters = chances > _NEGLIGIBLE
        parts.append((pairs.later[matters], pairs.earlier[matters], chances[matters], table[:, -1]))
    return Ranked(*map(np.concatenate, zip(*parts)))
