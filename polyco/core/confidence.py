"""How sure each link is, and how sure it is that a mention has the right name."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyco.core.linker.clusters import Clusters, Rule
from polyco.core.linker.evidence import follow
from polyco.core.nodes import Nodes
from polyco.core.ranker import Ranked

Calibration = Mapping[str, Sequence[float]]
# The ranker is no more often right above 0.98 than at it.
_ODDS_LIMIT = 0.02
# Steps of the walk along the ranker's links. After these, what is left is judged by the linker's own path.
_STEPS = 8


class Chances(NamedTuple):
    """Probabilities before calibration, each (nodes,)."""

    # Of the node's own link, and of all the links from it to its cluster's root, which is a name if there is one.
    link: np.ndarray
    path: np.ndarray
    # That a walk back along the ranker's links stays in the cluster until it meets a name. Unlike the path, it
    # counts every way there, and every way out.
    walk: np.ndarray


def chances_of(nodes: Nodes, ranked: Ranked, clusters: Clusters) -> Chances:
    later, earlier, chance = (x[clusters.of[ranked.later] == clusters.of[ranked.earlier]] for x in ranked[:3])
    # A sure link is as likely as all the node's antecedents in its cluster together.
    support = np.bincount(later, chance, len(nodes))
    rules = [clusters.rule == Rule.RANKER, clusters.rule == Rule.NONE]
    link = np.select(rules, [support, ranked.nobody], clusters.chance).astype(float)
    walk = path = follow(clusters.parent, link)[1]
    is_walked = nodes.is_third_person & ~nodes.is_name & ~nodes.is_address & (clusters.parent < np.arange(len(nodes)))
    for _ in range(_STEPS):
        walk = np.where(is_walked, np.bincount(later, chance * walk[earlier], len(nodes)), walk)
    return Chances(link, path, walk)


def log_odds(chances: Sequence[float] | np.ndarray) -> np.ndarray:
    limited = np.clip(chances, _ODDS_LIMIT, 1 - _ODDS_LIMIT)
    return np.log(limited / (1 - limited))


def calibrated(weights: Sequence[float], *inputs: np.ndarray) -> np.ndarray:
    """Platt scaling: a weight for the log-odds of each input, then a constant."""
    total = sum(weight * log_odds(values) for weight, values in zip(weights, inputs)) + weights[-1]
    return np.round(1 / (1 + np.exp(-total)), 3)
