"""Joins phrases into entities, in text order. A name finds its like; any other phrase, its likeliest entity."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from polyco.core.ranker import Ranked

# A phrase joins an entity if their links have this probability together. Chosen on the development splits.
_LEAST_SUPPORT = 0.4
# Two different names need more, and only links between names count, so that no "it" can make one firm of two.
_TWO_NAMES = 0.5


class Chains(NamedTuple):
    """Each column is (nodes,)."""

    # The node that opens its entity, and the one that it was linked to: itself if none.
    entity: np.ndarray
    parent: np.ndarray
    # The probability of its link, or of having none.
    chance: np.ndarray


def link(ranked: Ranked, names: Mapping[int, Hashable], hinted: Mapping[int, Hashable]) -> Chains:
    """By node, `names` has a key that is the same for the same name in one document, and `hinted` one for the hint."""
    size = len(ranked.nobody)
    entity, parent, chance = list(range(size)), list(range(size)), ranked.nobody.tolist()
    bounds = np.searchsorted(ranked.later, np.arange(size + 1)).tolist()
    earlier, chances = ranked.earlier.tolist(), ranked.chance.tolist()
    latest: dict[Hashable, int] = {}
    named, known = set[int](), set[int]()
    for node in sorted({*np.flatnonzero(1 - ranked.nobody >= _LEAST_SUPPORT).tolist(), *names}):
        name = hinted.get(node, names.get(node))
        if name in latest:
            parent[node], chance[node] = latest[name], 1.0
        elif bounds[node] < bounds[node + 1]:
            links = [(chances[x], earlier[x]) for x in range(bounds[node], bounds[node + 1])]
            if name is not None:
                # A hint's names are its own, and two hints are two things.
                links = [x for x in links if x[1] in names or entity[x[1]] not in named]
                links = [x for x in links if node not in hinted or entity[x[1]] not in known]
            support: dict[int, float] = defaultdict(float)
            for odds, other in links:
                support[entity[other]] += odds
            best = max(support, key=support.__getitem__, default=node)
            if support[best] >= (_TWO_NAMES if name is not None and best in named else _LEAST_SUPPORT):
                parent[node], chance[node] = max(x for x in links if entity[x[1]] == best)[1], support[best]
        own = entity[node] = entity[parent[node]]
        if name is not None:
            latest[name] = node
            named.add(own)
            known.update([own] * (node in hinted))
    return Chains(np.array(entity, int), np.array(parent, int), np.array(chance))
