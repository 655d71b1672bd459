"""The linker's order of work: what is certain, the sure merges, epithets, conversations, the doubtful merges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.habits import FEATURES as HABITS
from polyco.core.layers import Layers
from polyco.core.linker.clues import Clue, current_clues, fixed_clues, is_deictic
from polyco.core.linker.clusters import Clusters, Count, Rule
from polyco.core.linker.conversation import MOVES, SEATS, Talk, decode
from polyco.core.linker.epithet_features import NAMED_FEATURES, SINGLE_FEATURES, describe
from polyco.core.linker.epithets import Epithets, EpithetWeights, first_uses, settled
from polyco.core.linker.evidence import Edges, best_of, edges, joined
from polyco.core.linker.merger import CLUSTER_FEATURES, PAIR_FEATURES, Proposals, merge_logits, propose
from polyco.core.linker.narrators import NarratorWeights, find_narrators
from polyco.core.linker.seating import SEAT_FEATURES, SPEECH_FEATURES, Sign, seat
from polyco.core.linker.voices import Voices, read_voices
from polyco.core.nodes import Determiner, NodeClass, Nodes
from polyco.core.ranker import Ranked
from polyco.core.regrouping import HabitWeights
from polyco.model.bundle import Part

# What the weights' rows mean. It is stored with them, so that a change here cannot pass unnoticed.
LAYOUT = {
    **{kind.__name__: [member.name for member in kind] for kind in (Clue, Count, Sign, Determiner)},
    "habits": list(HABITS),
    "epithets": [list(SINGLE_FEATURES), list(NAMED_FEATURES)],
    "moves": list(MOVES),
    "sizes": [PAIR_FEATURES, CLUSTER_FEATURES, SEAT_FEATURES, SPEECH_FEATURES],
}
_RULES = np.full(len(Clue), Rule.MERGER)
_RULES[[Clue.SAME_DESCRIPTION, Clue.SAME_RELATIVE, Clue.TITLE, Clue.HEAD_OF_FAMILY]] = Rule.DESCRIPTION
_RULES[Clue.ADDRESSEE] = Rule.ADDRESSEE
_RULES[Clue.SPEAKER] = Rule.CONVERSATION
# More nodes than a cluster has in the passages that the merger learns from.
_LONG_RUN = 150


@dataclass(frozen=True)
class Thresholds:
    # The ranker's probability above which a link is taken unscored.
    sure: float
    # For each round before the conversations are read, and each after: the probability that is needed to join an
    # unnamed cluster, and a named one. A wrong name does more harm, and cannot be undone by a later merge.
    early: Sequence[Sequence[float]]
    late: Sequence[Sequence[float]]
    # The least for joining two names, since that is the costliest mistake.
    two_names: float
    # The least in the last round, for a cluster of nothing but "he" or "she".
    last_pronouns: float
    narrators: Mapping[str, float]


@dataclass(frozen=True)
class Linker:
    """The trained weights, with the thresholds that were chosen for them."""

    layers: Layers
    thresholds: Thresholds
    # None leaves the cast as its words make it.
    habits: HabitWeights | None
    # None leaves habitual descriptions to the merger.
    epithets: EpithetWeights | None
    # By system, what turns its probabilities into ones that hold.
    calibration: Mapping[str, Mapping[str, Sequence[float]]]

    @classmethod
    def of(cls, part: Part) -> "Linker":
        sizes = [len(part[name]) for name in ("merge.pair", "merge.mover", "talk.seat", "talk.speech")]
        if part["layout"] != LAYOUT or sizes != LAYOUT["sizes"]:
            raise ValueError("its weights are for other features than this polyco computes")
        layers = Layers({name: part[name].astype(np.float32) for name in part["weights"]})
        habits = part["habits"] and HabitWeights(*part["habits"])
        epithets = part["epithets"] and EpithetWeights(*part["epithets"])
        return cls(layers, Thresholds(**part["thresholds"]), habits, epithets, part["calibration"])


class Step(NamedTuple):
    """One decision, as the linker saw it."""

    # (nodes,) and (clusters,), as they were then.
    cluster: np.ndarray
    root: np.ndarray
    seen: Proposals | Talk | Epithets
    # (pairs,) for merges; (2, rows, SEATS) for speakers and addressees; none for epithets.
    chances: np.ndarray


class Links(NamedTuple):
    clusters: Clusters
    voices: Voices
    # (speeches,) A node of the addressee or -1.
    addressee: np.ndarray
    # For training and for explanations.
    steps: list[Step]


def link(linker: Linker, columns: Columns, nodes: Nodes, ranked: Ranked, keep_steps: bool = False) -> Links:
    """A book's steps take much memory, so they are kept only on request."""
    voices = read_voices(columns, nodes, ranked)
    run = _Run(linker, columns, nodes, ranked, voices)
    run.steps = [] if keep_steps else None
    run.join_certain()
    for threshold in linker.thresholds.early:
        run.merge(threshold, ~run.clusters.is_waiting)
    run.settle_epithets()
    addressee = run.read_conversations()
    for number, threshold in enumerate(linker.thresholds.late, 1):
        run.merge(threshold, np.ones(len(run.clusters), bool), is_last=number == len(linker.thresholds.late))
    return Links(run.clusters, voices, addressee, run.steps or [])


def on_cycles(parent: np.ndarray) -> np.ndarray:
    """Odd texts can make one, as when two inner quotations are each other's tags."""
    ancestor = parent
    for _ in range(len(parent).bit_length()):
        ancestor = ancestor[ancestor]
    return np.bincount(ancestor, minlength=len(parent)) > 0


class _Run:
    def __init__(self, linker: Linker, columns: Columns, nodes: Nodes, ranked: Ranked, voices: Voices) -> None:
        self._linker, self._columns, self._nodes, self._ranked, self._voices = linker, columns, nodes, ranked, voices
        self._is_deictic = is_deictic(nodes, voices)
        self._is_narrator = (nodes.node_class == NodeClass.ME) & (voices.speaker < 0) & ~voices.is_apart
        self._clues = self._all_clues = fixed_clues(columns, nodes, ranked, voices)
        self.clusters = Clusters(nodes, self._is_deictic, self._is_narrator)
        self.steps: list[Step] | None = None
        # The last round's scores hold until something changes, which in a short text is seldom.
        self._scored: tuple[Proposals, np.ndarray] | None = None
        # By root: a node of the cluster that it would best have joined in the last round, and the probability.
        self._guess, self._guess_chance = np.arange(len(nodes)), np.zeros(len(nodes))

    def join_certain(self) -> None:
        """Each node gets at most one parent, so no two names are joined. Later lines overrule earlier ones."""
        nodes, voices, deictic = self._nodes, self._voices, self._is_deictic
        every, node_class = np.arange(len(nodes)), nodes.node_class
        parent, chance, rule = every.copy(), np.ones(len(nodes)), np.zeros(len(nodes), int)

        def point(children: np.ndarray, parents: np.ndarray, chances: np.ndarray | float, why: Rule) -> None:
            parent[children], chance[children], rule[children] = parents, chances, why

        later, earlier, odds = (
            column[self._ranked.chance > self._linker.thresholds.sure] for column in self._ranked[:3]
        )
        is_tag = np.isin(later, voices.tag)
        is_plain = ~deictic[later] & ~deictic[earlier] & ~is_tag & (node_class[later] != NodeClass.NAMED)
        # Whether two fathers are one depends on whose they are, which only the merger knows.
        is_plain &= (nodes.possessor[later] < 0) | (nodes.possessor[earlier] < 0)
        is_plain &= node_class[later] + node_class[earlier] != NodeClass.HE + NodeClass.SHE
        is_plain &= ~self._is_narrator[earlier] & (node_class[later] != NodeClass.YOU) | (
            node_class[later] == node_class[earlier]
        )
        # A speech belongs to its tag, or goes on from the last in its paragraph.
        is_said = (node_class[later] == NodeClass.QUOTATION) & (nodes.paragraph[later] == nodes.paragraph[earlier])
        is_said &= (nodes.speech[earlier] < 0) | (node_class[earlier] == NodeClass.QUOTATION)
        is_you = (
            (node_class[later] == NodeClass.YOU)
            & (node_class[earlier] == NodeClass.YOU)
            & (voices.speaker[later] == voices.speaker[earlier])
        )
        is_sure = is_plain | is_said | is_you
        point(later[is_sure], earlier[is_sure], odds[is_sure], Rule.RANKER)

        selves = np.flatnonzero((node_class == NodeClass.ME) & (voices.speaker >= 0))
        point(selves, voices.speaker[selves], 1.0, Rule.SPEAKER)
        hearers = np.flatnonzero((node_class == NodeClass.YOU) & (voices.addressee >= 0))
        point(hearers, voices.addressee[hearers], 1.0, Rule.ADDRESSEE)
        stated = np.flatnonzero(voices.stated >= 0)
        point(voices.node[stated], voices.stated[stated], 1.0, Rule.LABEL)
        names = np.flatnonzero((node_class == NodeClass.NAMED) & ~nodes.is_ambiguous)
        point(names, nodes.introduction[nodes.character[names]], 1.0, Rule.FORM)
        narrators = find_narrators(
            self._columns, nodes, self._clues, self._is_narrator, NarratorWeights(**self._linker.thresholds.narrators)
        )
        point(*narrators, Rule.NARRATOR)
        moved = np.flatnonzero((parent != every) & ~on_cycles(parent))
        self.clusters.attach(moved, parent[moved], chance[moved], rule[moved])

    def merge(self, threshold: Sequence[float], is_open: np.ndarray, is_last: bool = False) -> None:
        """Each open cluster joins its likeliest target, if that is likely enough."""
        clusters, thresholds = self.clusters, self._linker.thresholds
        proposals, chances = self._scored = self._scored or self._score(is_open)
        best = best_of(proposals.mover, chances, len(clusters))
        best = best[best >= 0]
        movers = proposals.mover[best]
        counts, is_named = clusters.counts[movers].T, clusters.is_named[movers]
        has_own_name = counts[NodeClass.NAMED] > counts[Count.AMBIGUOUS]
        needed = np.take(threshold, clusters.is_named[proposals.target[best]].astype(int))
        needed[has_own_name] = needed[has_own_name].clip(thresholds.two_names)
        if is_last:
            # A "he" is somebody, and so is a shared surname, however unsure.
            pronouns = counts[NodeClass.HE] + counts[NodeClass.SHE]
            needed[(pronouns > 0) & (pronouns == counts[Count.NODES] - counts[Count.DEICTIC])] = (
                thresholds.last_pronouns
            )
            needed[is_named & ~has_own_name] = 0
        # A run through a whole book is seldom someone whom it hardly mentions.
        size, its_size = counts[Count.NODES], clusters.counts[proposals.target[best], Count.NODES]
        needed[(size > np.maximum(_LONG_RUN, its_size)) & ~is_named] = thresholds.two_names
        is_merged = chances[best] >= needed
        if (joins_names := is_merged & has_own_name).any():
            is_merged[joins_names] = self._are_compatible(proposals, best[joins_names])
        roots = clusters.root[movers]
        self._guess[roots], self._guess_chance[:] = proposals.via[best], 0
        self._guess_chance[roots] = chances[best] * ~is_named
        if len(best := best[is_merged]):
            clusters.attach(roots[is_merged], proposals.via[best], chances[best], _RULES[proposals.clue[best]])
            self._scored = None

    def _score(self, is_open: np.ndarray) -> tuple[Proposals, np.ndarray]:
        nodes, clusters = self._nodes, self.clusters
        self._clues = self._clues.where(clusters.of[self._clues.source] != clusters.of[self._clues.target])
        clues = joined([self._clues, current_clues(nodes, clusters)])
        proposals = propose(nodes, self._ranked.nobody, clusters, clues, is_open)
        logits = np.concatenate([np.zeros(0, np.float32), *merge_logits(self._linker.layers, proposals)])
        chances = 1 / (1 + np.exp(-logits.clip(-30, 30)))
        self._record(proposals, chances)
        return proposals, chances

    def _record(self, seen: Proposals | Talk | Epithets, chances: np.ndarray) -> None:
        if self.steps is not None:
            self.steps.append(Step(self.clusters.of, self.clusters.root, seen, chances))

    def _are_compatible(self, proposals: Proposals, pairs: np.ndarray) -> list[bool]:
        """Mr and Mrs Reed stay two people, as do two hinted ones. A cluster takes part in one such merge a round."""
        nodes, introductions, taken = self._nodes, self._nodes.introduction, set[int]()
        homes = np.where(nodes.is_ambiguous[introductions], -1, self.clusters.of[introductions])
        answers = []
        for both in zip(proposals.mover[pairs].tolist(), proposals.target[pairs].tolist()):
            ones, twos = ([nodes.characters[x] for x in np.flatnonzero(homes == home).tolist()] for home in both)
            answers.append(taken.isdisjoint(both) and not any(x.conflicts_with(y) for x in ones for y in twos))
            taken.update(both * answers[-1])
        return answers

    def settle_epithets(self) -> None:
        first = first_uses(self._columns, self._nodes, self.clusters)
        if (first < 0).all():
            return
        epithets = describe(self._nodes, self.clusters, self._all_clues, first)
        self._record(epithets, np.zeros(0))
        if self._linker.epithets:
            self.clusters = settled(self._nodes, self.clusters, epithets, self._linker.epithets)
            self._clues, self._scored = self._all_clues, None
            self._guess_chance[self.clusters.is_epithet] = 0

    def read_conversations(self) -> np.ndarray:
        """Gives each untagged speech its speaker, returns the addressees, and leaves the rest as clues."""
        nodes, voices, clusters = self._nodes, self._voices, self.clusters
        if len(voices.node) or clusters.is_waiting.any():
            self._scored = None
        if not len(voices.node):
            return np.zeros(0, int)
        guess, guess_chance = clusters.of[self._guess[clusters.root]], self._guess_chance[clusters.root]
        talk = seat(self._columns, nodes, self._ranked, voices, clusters, guess, guess_chance)
        chances = np.stack(decode(self._linker.layers, talk))
        self._record(talk, chances)

        order = np.argsort(talk.speech)
        (speakers, hearers), seated = chances[:, order], np.append(clusters.root, -1)[talk.seated[order]]

        def clues(sources: np.ndarray, table: np.ndarray, kind: Clue) -> Edges:
            speech = nodes.speech[sources]
            found = edges(np.repeat(sources, SEATS), seated[speech].ravel(), kind, table[speech].ravel())
            return found.where((found.target >= 0) & (found.weight > 0.02))

        is_own = (nodes.speech >= 0) & ~voices.is_apart & ~nodes.is_speech & (nodes.node_class != NodeClass.ME)
        is_address = nodes.is_vocative | (nodes.node_class == NodeClass.YOU)
        is_waiting = clusters.is_waiting[clusters.of[voices.node]]
        self._clues = joined(
            [
                self._clues,
                clues(voices.node[~is_waiting], speakers, Clue.SPEAKER),
                clues(np.flatnonzero(is_own & is_address), hearers, Clue.ADDRESSEE),
                clues(np.flatnonzero(is_own & ~is_address), hearers, Clue.NOT_ADDRESSEE),
            ]
        )
        rows = np.arange(len(seated))
        speaker = speakers.argmax(axis=1)
        moved = is_waiting & (seated[rows, speaker] >= 0) & (clusters.parent[voices.node] == voices.node)
        clusters.attach(
            voices.node[moved], seated[rows, speaker][moved], speakers[rows, speaker][moved], Rule.CONVERSATION
        )
        stated = voices.addressee[voices.node]
        return np.where(stated >= 0, stated, seated[rows, hearers.argmax(axis=1)])
