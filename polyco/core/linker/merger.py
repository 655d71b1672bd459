"""Scores each cluster against the others that a clue ties it to, with all that is known of both."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyco.core.habits import LEAST_USES
from polyco.core.layers import Array, Layers
from polyco.core.linker.clues import Clue
from polyco.core.linker.clusters import Clusters, Count
from polyco.core.linker.evidence import Edges, best_of, edges, follow, summed
from polyco.core.nodes import CLASSES, Determiner, NodeClass, Nodes

# The clues that can propose a pair. The others only speak against one.
_PROPOSING = ~np.isin(
    list(Clue),
    [Clue.SAME_CLAUSE, Clue.SAME_PHRASE, Clue.OTHER_SIDE, Clue.SPOKEN_OF, Clue.NOT_ADDRESSEE, Clue.OTHERS_RELATIVE],
)
# A clue about the mover's root, about another of its nodes, and about a node of the target.
_VIEWS = 3
# With less evidence than this, fewer than one pair in a hundred is one person.
_LEAST_EVIDENCE = 0.02
# A name that the narration uses less often than this may be what people call someone whom it names otherwise.
_LEAST_NARRATED = 0.1
# Tokens between two clusters at which their nearness counts half.
_HANDOVER = 40
# Pairs scored at a time, so that they stay in the processor's cache.
_BLOCK = 512
PAIR_FEATURES = (_VIEWS + 1) * len(Clue) + 20
CLUSTER_FEATURES = 2 * CLASSES + len(Count) + len(Determiner) + 6


class Proposals(NamedTuple):
    """Pairs of clusters, of which the mover would join the target. Columns are (pairs,)."""

    mover: np.ndarray
    target: np.ndarray
    # The target's node at the end of the strongest clue, and that clue.
    via: np.ndarray
    clue: np.ndarray
    # (pairs, PAIR_FEATURES) and (clusters, CLUSTER_FEATURES).
    pairs: np.ndarray
    clusters: np.ndarray


def merge_logits(layers: Layers, proposals: Proposals) -> Iterator[Array]:
    """The log-odds that mover and target are one person, for each block of pairs."""
    clusters = layers.array(proposals.clusters)
    as_mover, as_target = layers.dense("merge.mover", clusters), layers.dense("merge.target", clusters)
    for rows in (slice(start, start + _BLOCK) for start in range(0, len(proposals.pairs), _BLOCK)):
        hidden = layers.layer("merge.pair", layers.array(proposals.pairs[rows]))
        hidden += layers.take(as_mover, proposals.mover[rows])
        hidden += layers.take(as_target, proposals.target[rows])
        hidden = layers.activate(layers.layer("merge.hidden", layers.activate(hidden)))
        yield layers.dots(hidden, layers.weights["merge.out"]) + layers.weights["merge.out.bias"]


def propose(nodes: Nodes, nobody: np.ndarray, clusters: Clusters, clues: Edges, is_open: np.ndarray) -> Proposals:
    """`clues` join different clusters. `is_open` is (clusters,), and the others are left as they are."""
    names = clusters.counts[:, NodeClass.NAMED]
    is_ambiguous = clusters.counts[:, Count.AMBIGUOUS] >= np.maximum(names, 1)
    narrated = np.bincount(clusters.of[nodes.is_name & (nodes.speech < 0)], minlength=len(clusters))
    can_move = is_open & ((names < LEAST_USES) | (narrated < _LEAST_NARRATED * names))
    # The narrator's name was chosen with the whole text in view.
    can_move &= (clusters.counts[:, Count.NARRATOR] == 0) | (names > 0)
    # An epithet has been judged by all its uses. With a capital it can still join its like: "the White Rabbit".
    can_move[clusters.of[clusters.is_epithet & ~nodes.is_capital]] = False
    # The lower of two clusters is the mover: the unnamed before the named, the rarer name, or else the later one.
    rank = (clusters.is_named + names * ~is_ambiguous).astype(np.int64) * len(clusters) - np.arange(len(clusters))
    is_inward = rank[clusters.of[clues.source]] > rank[clusters.of[clues.target]]
    own, other = np.where(is_inward, clues.target, clues.source), np.where(is_inward, clues.source, clues.target)
    rows = np.flatnonzero(can_move[clusters.of[own]] & is_open[clusters.of[other]])
    own, other, kind, weight, is_inward = (column[rows] for column in (own, other, *clues[2:], is_inward))

    sums = summed(Edges(clusters.of[own], clusters.of[other], kind, weight), len(Clue))
    by_clue = sums.table
    totals = np.bincount(clusters.of[own] * len(Clue) + kind, weight, len(clusters) * len(Clue)).reshape(-1, len(Clue))
    strength = weight * _PROPOSING[kind]
    is_wanted = np.bincount(sums.pair, strength, len(sums.source)) >= _LEAST_EVIDENCE
    # A shared surname goes to one of its bearers, or nowhere.
    is_wanted &= ~is_ambiguous[sums.source] | (by_clue[:, Clue.BEARER] > 0)
    # A habitual "the Gryphon" is as good as a name, and joins only its like.
    is_alike = by_clue[:, Clue.TITLE] + by_clue[:, Clue.SAME_DESCRIPTION] > 0
    is_wanted &= is_alike | (clusters.counts[sums.source, Count.CAPITAL] < LEAST_USES)
    kept = np.flatnonzero(is_wanted)

    mover, target, by_clue = sums.source[kept], sums.target[kept], by_clue[kept]
    strongest = best_of(sums.pair, strength, len(sums.source))[kept]
    # Few pairs have many clues, so only their cells are touched. Unwanted pairs share a spare last row.
    table, row = np.zeros((len(kept) + 1, PAIR_FEATURES), np.float32), np.full(len(is_wanted), len(kept))
    row[kept] = np.arange(len(kept))
    view = np.where(is_inward, 2, own != clusters.root[clusters.of[own]])
    cells, flat = row[sums.pair] * PAIR_FEATURES + view * len(Clue) + kind, table.ravel()
    np.add.at(flat, cells, weight)
    flat[cells] = np.log1p(4 * flat[cells])
    shares, others = np.hsplit(table[:-1, _VIEWS * len(Clue) :], [len(Clue)])
    shares[:] = by_clue / (totals[mover] + 0.05)
    others.T[:] = np.array(_pair_features(nodes, nobody, clusters, mover, target, by_clue), np.float32)
    return Proposals(
        mover=mover,
        target=target,
        via=other[strongest],
        clue=kind[strongest],
        pairs=table[:-1],
        clusters=_cluster_features(nodes, nobody, clusters, narrated),
    )


def _pair_features(
    nodes: Nodes, nobody: np.ndarray, clusters: Clusters, mover: np.ndarray, target: np.ndarray, by_clue: np.ndarray
) -> list[np.ndarray]:
    shares, is_named = clusters.shares(), clusters.is_named[target]
    (male, female, plural), (its_male, its_female, its_plural) = shares[mover].T, shares[target].T
    same = male * its_male + female * its_female + plural * its_plural
    other_gender = male * its_female + female * its_male
    other_number = plural * (its_male + its_female) + (male + female) * its_plural
    # The ranker's support, among the rivals that agree in gender and number: all of them, and the named ones.
    support = (by_clue[:, : Clue.DEICTIC_LINK + 1].sum(axis=1) + 0.002) * (1.01 - other_gender - other_number)
    rivals, named_rivals = (np.bincount(mover, x, len(clusters))[mover] for x in (support, support * is_named))
    one, two, last = clusters.root[mover], clusters.root[target], np.zeros(len(clusters), nodes.head.dtype)
    np.maximum.at(last, clusters.of, nodes.head)
    return [
        same,
        other_gender,
        other_number,
        np.log(support) / 4,
        support / rivals,
        support * is_named / (named_rivals + 0.01),
        np.log1p(4 * (rivals - support).clip(0)),
        np.log1p(4 * (named_rivals - support * is_named).clip(0)),
        one < two,
        # A description often hands over to a name: one's mentions end where the other's begin.
        _HANDOVER / (_HANDOVER + np.abs(nodes.head[two] - last[mover])),
        _HANDOVER / (_HANDOVER + np.abs(nodes.head[one] - last[target])),
        (nodes.head[two] > nodes.head[one]) & (nodes.head[two] < last[mover]),
        np.log1p((last[mover] - nodes.head[one]).clip(0, 3000)) / 5,
        nodes.word[one] == nodes.word[two],
        *_foresight(clusters, mover, target, support, nobody[clusters.root]),
    ]


def _foresight(
    clusters: Clusters, mover: np.ndarray, target: np.ndarray, support: np.ndarray, nobody: np.ndarray
) -> list[np.ndarray]:
    """Where each target would end up if every cluster followed its best support.

    Two rival fragments may be one person, whose support adds up, or two, who make the choice a close one.
    """
    total = np.bincount(mover, support, len(clusters))
    best = best_of(mover, support, len(clusters))
    moves = np.flatnonzero((best >= 0) & ~clusters.is_named & (total > nobody))
    parent, chance = np.arange(len(clusters)), np.ones(len(clusters))
    parent[moves], chance[moves] = target[best[moves]], support[best[moves]] / (total + nobody)[moves]
    end, reach = follow(parent, chance)
    together = summed(edges(mover, end[target], 0, support), 1)
    own, whole = together.table[together.pair, 0], total[mover] + nobody[mover]
    is_named, shares = clusters.is_named[end[target]], clusters.shares()
    to_names = np.bincount(mover, support * is_named, len(clusters))[mover]
    other_gender = shares[mover, 0] * shares[end[target], 1] + shares[mover, 1] * shares[end[target], 0]
    return [
        own / whole,
        (to_names - own * is_named) / whole,
        end[target] == end[mover],
        is_named,
        reach[target],
        other_gender,
    ]


def _cluster_features(nodes: Nodes, nobody: np.ndarray, clusters: Clusters, narrated: np.ndarray) -> np.ndarray:
    counts, root = clusters.counts, clusters.root
    size = counts[:, Count.NODES]
    in_document = np.bincount(nodes.document)[nodes.document[root]]
    features = [
        nodes.node_class[root, None] == np.arange(CLASSES),
        np.sqrt(np.minimum(counts / size[:, None], 1)),
        nodes.determiner[root, None] == np.arange(len(Determiner)),
        # Capped, so that a whole book looks like the stretches that the weights were trained on.
        np.log(np.minimum(size, 200)) / 3,
        np.log1p(np.minimum(counts[:, NodeClass.NAMED], 50)) / 2,
        np.log1p(np.minimum(narrated, 50)) / 2,
        np.sqrt(size / (in_document + 20)),
        nobody[root],
        nodes.is_capital[root],
    ]
    return np.concatenate([x if x.ndim > 1 else x[:, None] for x in features], axis=1, dtype=np.float32)
