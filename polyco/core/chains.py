"""One pass that gathers nodes into entities. Named people come from the cast, so no pronoun can join two of them."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from polyco.core.binding import own_subjects
from polyco.core.cast import HABITUAL
from polyco.core.columns import Columns
from polyco.core.nodes import DESCRIBED, NAMED, QUOTATION, SPOKEN_TURN, Nodes
from polyco.core.ranker import Ranked
from polyco.core.vocabulary import HE, ME, SHE, YOU
from polyco.text.english import FEMALE, MALE

MAN, WOMAN, SEVERAL, UNSURE = range(4)
# The ranker sees two mentions at a time. These multiply an entity's probability by what is known of it as a whole.
# All were chosen on the development splits.
WEIGHTS = {
    # Added to both counts in "mentions that agree, over mentions of the commonest kind".
    "agreement": 0.15,
    "another is the speaker": 0.1,
    "named in the speech": 0.1,
    "spoke last": 0.4,
    "its own subject": 0.05,
    "nobody": 1.3,
    "nobody, for a description": 2.5,
    # How sure the network must be of a mention's gender or number for it to count.
    "sure": 0.85,
    # The summed probability with which names must take up an unnamed entity, or another name.
    "taken up": 0.6,
    "he or she taken up": 0.3,
    "share taken up": 0.5,
    "alias": 0.6,
    # The say of a bearer's share of mentions in who is meant by a surname.
    "usual bearer": 0.15,
}
# A title or a hint counts as this many mentions.
_STATED = 5


@dataclass
class Chains:
    """Entities below `len(nodes.characters)` are the cast's. The other lists have an item for each node."""

    entity: list[int] = field(default_factory=list)
    rule: list[str] = field(default_factory=list)
    confidence: list[float] = field(default_factory=list)
    # The probability of the whole way back to a name.
    anchoring: list[float] = field(default_factory=list)
    # The weight of each entity that was considered, with -1 for nobody. Kept only on request.
    options: dict[int, dict[int, float]] = field(default_factory=dict)
    # For each entity, its counts of male, female and plural mentions; and the entity that it later proved to be.
    evidence: list[list[float]] = field(default_factory=list)
    merged: dict[int, int] = field(default_factory=dict)


def gather(
    columns: Columns, nodes: Nodes, ranked: Ranked, agreement: np.ndarray, roles: np.ndarray, explain: bool
) -> Chains:
    """`agreement` has each node's probabilities of being male, female and plural."""
    return _Gatherer(columns, nodes, ranked, agreement, explain).run(own_subjects(columns, nodes, roles))


class _Gatherer:
    def __init__(self, columns: Columns, nodes: Nodes, ranked: Ranked, agreement: np.ndarray, explain: bool) -> None:
        self._nodes, self._ranked, self._explain = nodes, ranked, explain
        shown = np.where(agreement.max(axis=1) > WEIGHTS["sure"], agreement.argmax(axis=1), UNSURE)
        shown = np.select([nodes.node_class == HE, nodes.node_class == SHE], [MAN, WOMAN], shown)
        self._shown, self._classes, self._speech = shown.tolist(), nodes.node_class.tolist(), nodes.speech.tolist()
        self._character = nodes.character.tolist()
        self._numbers = {character: number for number, character in enumerate(nodes.characters)}
        self._chains = Chains(evidence=self._evidence_of_names(shown))
        self._speakers: dict[int, int] = {}
        self._votes: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._aliases: list[tuple[int, int]] = []
        self._named_in: dict[int, set[int]] = defaultdict(set)
        for node in nodes.named:
            self._named_in[self._speech[node]].add(self._character[node])
        opening, closing, _ = columns.speeches.T
        self._paragraphs = columns.paragraph[opening].tolist(), columns.paragraph[closing].tolist()
        self._spoke_in: dict[int, int] = {}

    def _evidence_of_names(self, shown: np.ndarray) -> list[list[float]]:
        nodes = self._nodes
        counts = np.zeros((len(nodes.characters), UNSURE + 1))
        names = np.flatnonzero(nodes.character >= 0)
        np.add.at(counts, (nodes.character[names], shown[names]), 1)
        # A name that the network misjudges once, it misjudges every time.
        evidence = np.sqrt(counts[:, :UNSURE]).tolist()
        for character, row in zip(nodes.characters, evidence):
            if character.gender in (MALE, FEMALE):
                row[character.gender == FEMALE] += _STATED * character.count
        return evidence

    def run(self, objects: set[int]) -> Chains:
        chains = self._chains
        for node, node_class in enumerate(self._classes):
            if node_class == NAMED:
                entity, rule, confidence, anchoring = self._name(node)
            elif node_class == SPOKEN_TURN:
                entity, rule, confidence, anchoring = self._turn(node)
            else:
                entity, rule, confidence, anchoring = self._choose(node, node_class, node in objects)
                if self._shown[node] != UNSURE:
                    chains.evidence[entity][self._shown[node]] += 1
            if node_class >= QUOTATION:
                self._speakers[self._speech[node]] = self._spoke_in[self._paragraphs[1][self._speech[node]]] = entity
            chains.entity.append(entity)
            chains.rule.append(rule)
            chains.confidence.append(confidence)
            chains.anchoring.append(anchoring)
        self._merge()
        return chains

    def _new_entity(self) -> int:
        self._chains.evidence.append([0, 0, 0])
        return len(self._chains.evidence) - 1

    def _antecedents(self, node: int) -> zip:
        bounds, earlier, chances, _ = self._ranked
        return zip(earlier[bounds[node] : bounds[node + 1]], chances[bounds[node] : bounds[node + 1]])

    def _turn(self, node: int) -> tuple[int, str, float, float]:
        is_labelled = node and self._nodes.head[node - 1] < self._nodes.first[node] and self._classes[node - 1] == NAMED
        if is_labelled and self._nodes.paragraph[node - 1] >= self._nodes.paragraph[node] - 1:
            return self._chains.entity[node - 1], "turn-label", 1.0, 1.0
        return self._new_entity(), "", 1.0, 1.0

    def _name(self, node: int) -> tuple[int, str, float, float]:
        chains, entity = self._chains, self._character[node]
        character, confidence = self._nodes.characters[entity], 1.0
        rule = character.forms[self._nodes.named[node].form]
        if character.bearers:
            total = sum(bearer.count for bearer in character.bearers)
            weights = {self._numbers[x]: WEIGHTS["usual bearer"] * x.count / total for x in character.bearers}
            for earlier, chance in self._antecedents(node):
                if chains.entity[earlier] in weights:
                    weights[chains.entity[earlier]] += chance
            entity = max(weights, key=weights.__getitem__)
            rule, confidence = "ranker:names", weights[entity] / sum(weights.values())
            if self._explain:
                chains.options[node] = weights
        for earlier, chance in self._antecedents(node):
            other = chains.entity[earlier]
            if other >= len(self._numbers):
                self._votes[other][entity] += chance
            elif other != entity and self._classes[earlier] == NAMED and chance > WEIGHTS["alias"]:
                self._aliases.append((entity, other))
        return entity, rule, confidence, confidence

    def _choose(self, node: int, node_class: int, is_object: bool) -> tuple[int, str, float, float]:
        chains = self._chains
        weights: dict[int, float] = {}
        anchored: dict[int, float] = {}
        for earlier, chance in self._antecedents(node):
            entity = chains.entity[earlier]
            weights[entity] = weights.get(entity, 0) + chance
            anchored[entity] = anchored.get(entity, 0) + chance * chains.anchoring[earlier]
        if not weights and not self._explain:
            return self._new_entity(), "", 1.0, 1.0
        raw = weights.copy()
        shown, speech = self._shown[node], self._speech[node]
        if shown != UNSURE:
            smoothing = WEIGHTS["agreement"]
            for entity in raw:
                counts = chains.evidence[entity]
                weights[entity] *= (counts[shown] + smoothing) / (max(counts) + smoothing)
        speaker = self._speakers.get(speech)
        if node_class == QUOTATION:
            self._weigh_speakers(speech, weights)
        elif speaker in weights and node_class in (YOU, HE, SHE):
            weights[speaker] *= WEIGHTS["another is the speaker"]
        if is_object and chains.entity[-1] in weights:
            weights[chains.entity[-1]] *= WEIGHTS["its own subject"]
        is_described = node_class == DESCRIBED
        weights[-1] = (
            self._ranked.nobody[node] * WEIGHTS["nobody, for a description" if is_described else "nobody"] + 1e-9
        )
        if self._explain:
            chains.options[node] = weights
        entity = max(weights, key=weights.__getitem__)
        confidence = weights[entity] / sum(weights.values())
        if entity < 0:
            return self._new_entity(), "", confidence, 1.0
        anchoring = confidence * anchored[entity] / raw[entity]
        is_speaker = node_class == ME and entity == speaker
        rule = "speaker" if is_speaker else "ranker:descriptions" if is_described else "ranker:pronouns"
        return entity, rule, confidence, anchoring

    def _weigh_speakers(self, speech: int, weights: dict[int, float]) -> None:
        """People take turns, and seldom say their own names."""
        paragraph = self._paragraphs[0][speech]
        last = self._spoke_in.get(paragraph - 1)
        if last in weights and paragraph not in self._spoke_in:
            weights[last] *= WEIGHTS["spoke last"]
        for entity in self._named_in.get(speech, set()).intersection(weights):
            weights[entity] *= WEIGHTS["named in the speech"]

    def _merge(self) -> None:
        """A name takes up what came before it: "Before she left, Ann...", and '"Is that you, Ann?"'."""
        chains, characters = self._chains, self._nodes.characters
        for entity, other in self._aliases:
            minor, major = sorted((entity, other), key=lambda x: characters[x].count)
            is_free = minor not in chains.merged and major not in chains.merged and minor not in chains.merged.values()
            is_rare = characters[minor].count < HABITUAL
            if is_free and is_rare and not characters[minor].conflicts_with(characters[major]):
                self._join(minor, major)
        if not self._votes:
            return
        places: dict[int, list[int]] = defaultdict(list)
        for node, entity in enumerate(chains.entity):
            places[entity].append(node)
        for entity, votes in self._votes.items():
            best = max(votes, key=votes.__getitem__)
            # A name that stands among the entity's mentions time after time, and seldom takes one up, is another's.
            chances = bisect(places[best], places[entity][-1]) - bisect(places[best], places[entity][0])
            least = WEIGHTS["he or she taken up" if self._classes[places[entity][0]] <= SHE else "taken up"]
            if votes[best] > max(least, sum(votes.values()) / 2, chances * WEIGHTS["share taken up"]):
                self._join(entity, chains.merged.get(best, best))

    def _join(self, entity: int, other: int) -> None:
        one, two = self._chains.evidence[entity], self._chains.evidence[other]
        if max(one) and max(two) and not any(a == max(one) and 2 * b >= max(two) for a, b in zip(one, two)):
            return
        self._chains.merged[entity] = other
        two[:] = [a + b for a, b in zip(one, two)]
