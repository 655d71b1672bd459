"""Who a book's habitual descriptions are: "the scout", "my aunt", or "her father" whenever she is Emma.

Linked one by one, a long run of them follows its first wrong link. So each is judged once, by all its uses together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.linker.clusters import Clusters, Count, Rule
from polyco.core.linker.evidence import best_of, follow
from polyco.core.nodes import Determiner, Nodes

# With fewer uses, the merger judges as well. Chosen by cross-validation over the novels.
LEAST_USES = 10


class Epithets(NamedTuple):
    """The habitual descriptions of a batch, and the named people whom each might be."""

    # (nodes,) The first use of the node's description, or -1; and (epithets,) those first uses.
    first: np.ndarray
    firsts: np.ndarray
    # (epithets, features) What shows whether it is one person.
    table: np.ndarray
    # (pairs,) An epithet, the root of a named cluster, and (pairs, features) what shows whether they are the same.
    epithet: np.ndarray
    root: np.ndarray
    pairs: np.ndarray


class EpithetWeights(NamedTuple):
    """Two logistic regressions, each with its constant last, and the probabilities that they must reach."""

    single: Sequence[float]
    named: Sequence[float]
    least_single: float
    least_named: float


def first_uses(columns: Columns, nodes: Nodes, clusters: Clusters) -> np.ndarray:
    """As `Epithets.first`."""
    owner, first = np.append(clusters.of, -1)[nodes.possessor], np.full(len(nodes), -1)
    is_known = clusters.is_named | (clusters.counts[:, Count.NARRATOR] > 0)
    is_owned, is_definite = (owner >= 0) & is_known[owner], nodes.determiner == Determiner.DEFINITE
    is_whole = (nodes.last == nodes.head) | nodes.is_capital
    uses = np.flatnonzero((is_owned | is_definite) & is_whole & ~nodes.is_address & (nodes.agreement[:, 2] < 0.5))
    uses = uses[np.bincount(nodes.document[uses])[nodes.document[uses]] >= LEAST_USES]
    # "The old man" is not "the young man", but "her dear father" is her father.
    modifier = np.where(is_definite & (nodes.head - nodes.first > 1), columns.spelling[nodes.head - 1], -1)
    keys = np.column_stack([x[uses] for x in (nodes.document, owner, modifier, nodes.word)])
    _, earliest, key, counts = np.unique(keys, axis=0, return_index=True, return_inverse=True, return_counts=True)
    first[uses] = np.where(counts >= LEAST_USES, uses[earliest], -1)[key]
    return first


def cut_loose(nodes: Nodes, clusters: Clusters, parents: np.ndarray) -> Clusters:
    """Each node with an entry in `parents` goes there with its pronouns and speeches. Names stay where they were."""
    is_moved, every = parents >= 0, np.arange(len(nodes))
    top = follow(np.where(is_moved, every, clusters.parent), np.ones(len(nodes)))[0]
    parent = np.where(is_moved, parents, clusters.parent)
    names = np.flatnonzero(nodes.is_name & is_moved[top] & ~nodes.is_name[parent])
    parent[names] = clusters.root[clusters.of[names]]
    return clusters.with_parents(parent)


def named_chances(weights: Sequence[float], epithets: Epithets) -> tuple[np.ndarray, np.ndarray]:
    """(epithets,) Each one's likeliest pair or -1, and its probability against the others and having no name."""
    odds, count = np.exp((epithets.pairs * weights[:-1]).sum(axis=1) + weights[-1]), len(epithets.firsts)
    best = best_of(epithets.epithet, odds, count)
    return best, np.append(odds, 0)[best] / (1 + np.bincount(epithets.epithet, odds, count))


def settled(nodes: Nodes, clusters: Clusters, epithets: Epithets, weights: EpithetWeights) -> Clusters:
    """Each epithet that is one person joins their name, or stands alone. The others stay as the merger has them."""
    best, named = named_chances(weights.named, epithets)
    logits = (np.column_stack([epithets.table, named]) * weights.single[:-1]).sum(axis=1) + weights.single[-1]
    single, is_named = 1 / (1 + np.exp(-logits)), named >= weights.least_named
    home = np.where(is_named, np.append(epithets.root, -1)[best], epithets.firsts)
    uses = np.flatnonzero(epithets.first >= 0)
    own = np.searchsorted(epithets.firsts, epithets.first[uses])
    # In "Ann Vale, the doctor" the text itself says who it is.
    is_stated = (clusters.rule[uses] == Rule.RANKER) & nodes.is_name[clusters.parent[uses]] & (uses != home[own])
    is_moved = (single[own] >= weights.least_single) & ~is_stated
    uses, own, parents = uses[is_moved], own[is_moved], np.full(len(nodes), -1)
    parents[uses] = home[own]
    result = cut_loose(nodes, clusters, parents)
    result.is_epithet = parents >= 0
    linked = uses != home[own]
    result.chance[uses[linked]] = (single * np.where(is_named, named, 1))[own[linked]]
    result.rule[uses[linked]] = Rule.DESCRIPTION
    return result
