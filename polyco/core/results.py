"""From chains of nodes to the entities and quotes that users see. Objects are made only here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from polyco.core.chains import MAN, SEVERAL, WOMAN, Chains
from polyco.core.columns import Columns
from polyco.core.network import ROLES
from polyco.core.nodes import DESCRIBED, NAMED, QUOTATION, SPOKEN_TURN, Nodes
from polyco.core.vocabulary import AND, COMMA, STOP, THEY, Spellings
from polyco.document import Candidate, Document, Entity, Mention, Quote
from polyco.text.english import FEMALE, MALE, UNKNOWN

# Whoever has no name is called by their first description, cut to its head if it is longer than this.
_LONGEST_DESCRIPTION = 6
_ODDS_LIMIT = 1e-3
_GENDERS: dict[int | None, str] = {MAN: MALE, WOMAN: FEMALE}


def log_odds(chances: Sequence[float]) -> np.ndarray:
    limited = np.clip(chances, _ODDS_LIMIT, 1 - _ODDS_LIMIT)
    return np.log(limited / (1 - limited))


def _calibrated(weights: Sequence[float], *inputs: Sequence[float]) -> list[float]:
    """Platt scaling: a weight for the log-odds of each input, then a constant."""
    total = sum(weight * log_odds(values) for weight, values in zip(weights, inputs)) + weights[-1]
    return np.round(1 / (1 + np.exp(-total)), 3).tolist()


class Results:
    def __init__(
        self,
        columns: Columns,
        spellings: Spellings,
        nodes: Nodes,
        chains: Chains,
        roles: np.ndarray,
        calibration: Mapping[str, Sequence[float]],
    ) -> None:
        self._columns, self._nodes, self._chains, self._calibration = columns, nodes, chains, calibration
        self._classes, self._roles = nodes.node_class.tolist(), roles.tolist()
        self._starts, self._ends = columns.starts[nodes.first].tolist(), columns.ends[nodes.last].tolist()
        self._confidence = _calibrated(calibration["link"], chains.confidence)
        self._name_confidence = _calibrated(calibration["name"], chains.anchoring, chains.confidence)
        word_class = spellings.word_class[columns.spelling]
        self._is_pair = ((word_class[nodes.head] == AND) & (nodes.node_class == DESCRIBED)).tolist()
        # Without a speaker, words in quotation marks are a quote only if they end as speech does.
        self._is_speech = np.isin(word_class[nodes.last - 1], (COMMA, STOP)).tolist()
        self.entity = [chains.merged.get(entity, entity) for entity in chains.entity]
        self.candidates: dict[int, tuple[Candidate, ...]] = {}
        self._members: dict[int, list[int]] = {}
        for node in np.lexsort((nodes.last, nodes.first)).tolist():
            if self._classes[node] < QUOTATION:
                self._members.setdefault(self.entity[node], []).append(node)

    def documents(self, documents: Sequence[Document]) -> list[Document]:
        results = []
        bounds = np.searchsorted(self._nodes.document, np.arange(len(documents) + 1)).tolist()
        for document, (start, end) in zip(documents, pairwise(bounds)):
            entities = [x for x in dict.fromkeys(self.entity[start:end]) if x in self._members]
            agreement = {entity: self.agreement(entity) for entity in entities}
            subject = self._subject(entities) if document.title else None
            entities.sort(key=lambda x: (x != subject, agreement[x] == SEVERAL, self._starts[self._members[x][0]]))
            numbers = {entity: number for number, entity in enumerate(entities)}
            quotes = [
                Quote(self._starts[node], self._ends[node], numbers.get(self.entity[node]))
                for node in range(start, end)
                if self._classes[node] >= QUOTATION
                and (self.entity[node] in numbers or self._classes[node] != SPOKEN_TURN and self._is_speech[node])
            ]
            quotes.sort(key=lambda quote: quote.start)
            found = tuple(self._entity(document.text, x, numbers, agreement[x]) for x in entities)
            results.append(Document(document.id, document.text, document.title, found, document.layout, tuple(quotes)))
        return results

    def _subject(self, entities: list[int]) -> int | None:
        """The person whose names have most of the title's words."""
        named, in_title = self._nodes.named, self._columns.in_title

        def fit(entity: int) -> tuple[int, int]:
            names = (named[node] for node in self._members[entity] if node in named)
            return max((int(in_title[x.first : x.end].sum()) for x in names), default=0), len(self._members[entity])

        return max((entity for entity in entities if fit(entity)[0]), key=fit, default=None)

    def agreement(self, entity: int) -> int | None:
        counts = self._chains.evidence[entity]
        most = max(counts)
        return counts.index(most) if most and counts.count(most) == 1 else None

    def _entity(self, text: str, entity: int, numbers: dict[int, int], agreement: int | None) -> Entity:
        is_named = entity < len(self._nodes.characters)
        mentions = []
        for position, node in enumerate(self._members[entity]):
            start, end, node_class = self._starts[node], self._ends[node], self._classes[node]
            kind = "name" if node_class == NAMED else "common" if node_class == DESCRIBED else "pronoun"
            rule, confidence = self._link(node, position)
            name_confidence = self._name_confidence[node] if is_named and kind != "name" else None
            role, candidates = ROLES[self._roles[node]], self.candidates.get(node, ())
            mentions.append(
                Mention(start, end, text[start:end], kind, rule, confidence, role, candidates, name_confidence)
            )
        gender = _GENDERS.get(agreement, UNKNOWN)
        hint = self._nodes.characters[entity].hint if is_named else None
        if hint and hint.gender != UNKNOWN:
            gender = hint.gender
        if agreement == SEVERAL and not hint:
            parts, name = self._parts(entity, numbers), self.name(entity)
            if parts and all(mention.kind == "pronoun" for mention in mentions):
                name = " and ".join(self.name(x) for x in sorted(parts, key=numbers.__getitem__))
            return Entity(
                numbers[entity], name, gender, tuple(mentions), "group", tuple(sorted(map(numbers.__getitem__, parts)))
            )
        return Entity(numbers[entity], self.name(entity), gender, tuple(mentions))

    def _link(self, node: int, position: int) -> tuple[str, float]:
        """The rule that put the node in its entity, and its confidence."""
        chains = self._chains
        rule = chains.rule[node]
        if not rule and chains.entity[node] in chains.merged:
            return "later-name", self._calibration["later-name"][0]
        if not rule:
            return "first-mention" if self._classes[node] == DESCRIBED else "no-antecedent", self._confidence[node]
        if self._classes[node] != NAMED or rule == "ranker:names":
            return rule, self._confidence[node]
        if rule == "hint":
            return rule, 1.0
        rule = "first-mention" if not position else "other-name" if chains.entity[node] in chains.merged else rule
        return rule, self._calibration.get(rule, self._calibration["surface form"])[0]

    def _parts(self, entity: int, numbers: dict[int, int]) -> set[int]:
        """The members of "Ann and Tom" are the mentions on either side of the "and", and those listed before them."""
        nodes = self._nodes
        pair = next((node for node in self._members[entity] if self._is_pair[node]), None)
        if pair is None:
            return self._couple(self._members[entity][0])
        near = range(max(pair - _LONGEST_DESCRIPTION, 0), min(pair + _LONGEST_DESCRIPTION, len(nodes)))
        inside = (x for x in near if nodes.first[pair] <= nodes.first[x] and nodes.last[x] <= nodes.last[pair])
        listed = (x for x in inside if nodes.last[x] == nodes.last[pair] or nodes.next_class[x] in (AND, COMMA))
        return {self.entity[x] for x in listed if self.entity[x] in numbers} - {entity}

    def _couple(self, node: int) -> set[int]:
        """A "they" with no antecedent stands for the last sentence's people, if those are two named ones."""
        nodes = self._nodes
        if self._classes[node] != THEY:
            return set()
        near = range(max(node - _LONGEST_DESCRIPTION, 0), node)
        same = (x for x in near if nodes.document[x] == nodes.document[node] and self._classes[x] < QUOTATION)
        people = {self.entity[x] for x in same if nodes.sentence[node] - nodes.sentence[x] <= 1}
        are_named = all(x < len(nodes.characters) and self.agreement(x) != SEVERAL for x in people)
        return people if len(people) == 2 and are_named else set()

    def name(self, entity: int) -> str:
        """The usual one among the fullest names, or else the first description, or else the first pronoun."""
        nodes, members = self._nodes, self._members.get(entity)
        if members is None:
            return "an unknown speaker"
        names = [nodes.named[node] for node in members if node in nodes.named]
        if not names:
            node = next((x for x in members if self._classes[x] == DESCRIBED), members[0])
            is_whole = self._is_pair[node] or nodes.last[node] - nodes.first[node] < _LONGEST_DESCRIPTION
            return self._spelled(nodes.first[node], (nodes.last if is_whole else nodes.head)[node] + 1)
        if hint := nodes.characters[entity].hint:
            return hint.name
        best = names[0]
        if len(names) > 1:
            counts, words = Counter(x.form for x in names), self._columns.words
            best = max(
                names,
                key=lambda x: (not x.form.name.is_short, counts[x.form], not words[x.end - 1].isupper(), -x.first),
            )
        # A title stays where it is all that tells Mr from Mrs.
        is_needed = best.form.name.is_short or best.form.title == "mrs" and best.form.likely == MALE
        name = self._spelled(best.first + bool(best.form.title and not is_needed), best.end)
        # A signature in capitals may be the only place where the name is given in full.
        return name.title() if name.isupper() and any(self._columns.words[x.end - 1].istitle() for x in names) else name

    def _spelled(self, first: int, end: int) -> str:
        words = self._columns.words
        if end - first == 1:
            return words[first]
        gaps = self._columns.gap[first:end].tolist()
        if all(gaps[1:]):
            return " ".join(words[first:end])
        return "".join([" " + word if gap else word for gap, word in zip(gaps, words[first:end])]).lstrip()
