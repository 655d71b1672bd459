"""The nodes as a forest. Each node points at one other of the same person, and each tree is a cluster."""

from copy import copy
from enum import IntEnum

import numpy as np

from polyco.core.nodes import CLASSES, Determiner, NodeClass, Nodes
from polyco.text.english import FEMALE, MALE


class Rule(IntEnum):
    """What made a node point at its parent."""

    NONE = 0
    FORM = 1
    RANKER = 2
    MERGER = 3
    DESCRIPTION = 4
    SPEAKER = 5
    ADDRESSEE = 6
    NARRATOR = 7
    LABEL = 8
    CONVERSATION = 9


class Count(IntEnum):
    """The columns of `Clusters.counts` that follow one for each class of node."""

    NODES = CLASSES
    MALE = CLASSES + 1
    FEMALE = CLASSES + 2
    PLURAL = CLASSES + 3
    VOCATIVE = CLASSES + 4
    SPOKEN = CLASSES + 5
    DEICTIC = CLASSES + 6
    SUBJECT = CLASSES + 7
    DEFINITE = CLASSES + 8
    CAPITAL = CLASSES + 9
    AMBIGUOUS = CLASSES + 10
    NARRATOR = CLASSES + 11


AGREEMENT = slice(Count.MALE, Count.PLURAL + 1)
# A title or a hint shows a gender as firmly as this many pronouns.
_STATED = 5


class Clusters:
    """Clusters are numbered in the order of their roots, afresh after every `attach`."""

    def __init__(self, nodes: Nodes, is_deictic: np.ndarray, is_narrator: np.ndarray) -> None:
        # (nodes,) each. A root is its own parent.
        self.parent, self.of = np.arange(len(nodes)), np.arange(len(nodes))
        self.chance, self.rule = np.ones(len(nodes), np.float32), np.zeros(len(nodes), np.int8)
        # Whether the node is a habitual description that the whole text has settled.
        self.is_epithet = np.zeros(len(nodes), bool)
        # (clusters,) and (clusters, Count).
        self.root = np.arange(len(nodes))
        self.counts = np.column_stack(
            [
                nodes.node_class[:, None] == np.arange(CLASSES),
                np.ones(len(nodes), np.float32),
                _agreement(nodes),
                nodes.is_vocative,
                nodes.speech >= 0,
                is_deictic,
                nodes.is_subject,
                nodes.determiner == Determiner.DEFINITE,
                nodes.is_capital,
                nodes.is_ambiguous,
                is_narrator,
            ]
        )
        self._own_counts = self.counts

    def __len__(self) -> int:
        return len(self.root)

    def attach(
        self, roots: np.ndarray, parents: np.ndarray, chance: np.ndarray | float, rule: np.ndarray | int
    ) -> None:
        """Hang each of these roots under a node of another cluster. The new links must form no cycle."""
        self.parent[roots], self.chance[roots], self.rule[roots] = parents, chance, rule
        top = np.arange(len(self))
        top[self.of[roots]] = self.of[parents]
        is_top = top == np.arange(len(self))
        while not is_top[top].all():
            top = top[top]
        number = (np.cumsum(is_top) - 1)[top]
        counts, width = self.counts[is_top], self.counts.shape[1]
        np.add.at(
            counts.ravel(), (number[~is_top, None] * width + np.arange(width)).ravel(), self.counts[~is_top].ravel()
        )
        self.of, self.root, self.counts = number[self.of], self.root[is_top], counts

    def with_parents(self, parent: np.ndarray) -> "Clusters":
        """A copy in which any node may hang elsewhere. A node that has become a root loses its link."""
        every, other = np.arange(len(parent)), copy(self)
        other.parent, other.of, other.root, other.counts = every.copy(), every, every, self._own_counts
        other.chance, other.rule = np.ones_like(self.chance), np.zeros_like(self.rule)
        linked = np.flatnonzero(parent != every)
        other.attach(linked, parent[linked], self.chance[linked], self.rule[linked])
        return other

    @property
    def is_named(self) -> np.ndarray:
        return self.counts[:, NodeClass.NAMED] > 0

    @property
    def is_waiting(self) -> np.ndarray:
        """Those that consist of speeches and their "I" and "you", and so are nobody until a conversation is read."""
        return self.counts[:, Count.DEICTIC] == self.counts[:, Count.NODES]

    def shares(self) -> np.ndarray:
        """(clusters, 3) How far each is shown to be male, female and plural. Little evidence gives small shares."""
        counts = self.counts[:, AGREEMENT]
        return counts / (counts[:, 0] + counts[:, 1] + counts[:, 2] + 0.25)[:, None]


def _agreement(nodes: Nodes) -> np.ndarray:
    """(nodes, 3) What each node shows of its person's gender and number."""
    node_class = nodes.node_class
    # Squaring leaves little of a guess, as at the gender of "the doctor".
    shown = np.maximum(2 * nodes.agreement - 1, 0) ** 2
    shown[(node_class == NodeClass.ME) | (node_class == NodeClass.YOU), :2] = 0
    for own, column in ((NodeClass.HE, 0), (NodeClass.SHE, 1), (NodeClass.WE, 2)):
        shown[node_class == own] = np.arange(3) == column
    names = np.flatnonzero(node_class == NodeClass.NAMED)
    # A name that the network misjudges once, it misjudges every time, so its uses count by their square root.
    shown[names] /= np.sqrt(np.bincount(nodes.character[names]))[nodes.character[names], None]
    stated = np.array([[x.gender == MALE, x.gender == FEMALE] for x in nodes.characters]).reshape(-1, 2)
    shown[names, :2] += _STATED * stated[nodes.character[names]]
    return shown
