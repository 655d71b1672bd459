"""From clusters of nodes to the entities and quotes that users see. Objects are made only here."""

from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np

from polyco.core.confidence import Calibration, calibrated, chances_of
from polyco.core.linker.clusters import AGREEMENT
from polyco.core.linker.linking import Links
from polyco.core.naming import LONGEST_DESCRIPTION, shown_name
from polyco.core.network import ROLES
from polyco.core.nodes import NodeClass
from polyco.core.ranker import Reading
from polyco.core.rules import rules_of
from polyco.core.tags import impersonal_tags
from polyco.core.vocabulary import WordClass
from polyco.document import Candidate, Document, Entity, Mention, Quote, mentions_from
from polyco.text.english import FEMALE, MALE, UNKNOWN

PLURAL = "plural"
# A gender or number is reported once its evidence is worth about half a pronoun.
_LEAST_EVIDENCE = 0.45
_KINDS = np.array(
    [{NodeClass.NAMED: "name", NodeClass.DESCRIBED: "common"}.get(x, "pronoun") for x in NodeClass], object
)


class Results:
    """An entity is known here by the number of its cluster."""

    def __init__(self, reading: Reading, links: Links, calibration: Calibration) -> None:
        columns, nodes, ranked, _ = reading
        self._columns, self._nodes, self._links = columns, nodes, links
        clusters = links.clusters
        chances = chances_of(nodes, ranked, clusters)
        # Lists, since single items of arrays are slow to reach.
        self._classes, self._is_speech = nodes.node_class.tolist(), nodes.is_speech.tolist()
        self._starts, self._ends = columns.starts[nodes.first].tolist(), columns.ends[nodes.last].tolist()
        self._is_named = clusters.is_named.tolist()
        self._rules, self._confidence = rules_of(nodes, links, chances, calibration)
        is_judged = clusters.is_named[clusters.of] & ~nodes.is_name
        self._name_confidence = calibrated(calibration["name"], *chances).astype(object)
        self._name_confidence[~is_judged] = None
        self._hints = {
            int(clusters.of[node]): x.hint for x, node in zip(nodes.characters, nodes.introduction) if x.hint
        }
        counts = clusters.counts[:, AGREEMENT]
        shown = np.where(counts.max(axis=1) >= _LEAST_EVIDENCE, counts.argmax(axis=1), -1)
        self.agreement: list[str] = np.array([MALE, FEMALE, PLURAL, UNKNOWN], object)[shown].tolist()
        self.entity: list[int] = clusters.of.tolist()
        self.candidates: dict[int, tuple[Candidate, ...]] = {}
        self.impersonal_tags = impersonal_tags(columns, nodes)
        self._members: dict[int, list[int]] = {}
        self._names: dict[int, str] = {}
        for node in np.lexsort((nodes.last, nodes.first)).tolist():
            if not self._is_speech[node]:
                self._members.setdefault(self.entity[node], []).append(node)

    def documents(self, documents: Sequence[Document]) -> list[Document]:
        results, mention = [], self._mentions(documents).__getitem__
        bounds = np.searchsorted(self._nodes.document, np.arange(len(documents) + 1)).tolist()
        for document, (start, end) in zip(documents, pairwise(bounds)):
            entities = [x for x in dict.fromkeys(self.entity[start:end]) if x in self._members]
            subject = self._subject(entities) if document.title else None
            entities.sort(key=lambda x: (x != subject, self.agreement[x] == PLURAL, self._starts[self._members[x][0]]))
            ids = {entity: number for number, entity in enumerate(entities)}
            speeches = (self._quote(node, ids) for node in range(start, end) if self._is_speech[node])
            quotes = tuple(sorted(filter(None, speeches), key=lambda quote: quote.start))
            found = tuple([self._entity(x, tuple(map(mention, self._members[x])), ids) for x in entities])
            results.append(Document(document.id, document.text, document.title, found, document.layout, quotes))
        return results

    def name(self, entity: int) -> str:
        if entity not in self._names:
            members = self._members.get(entity)
            self._names[entity] = shown_name(self._columns, self._nodes, members) if members else "an unknown speaker"
        return self._names[entity]

    def _mentions(self, documents: Sequence[Document]) -> list[Mention]:
        """One for each node. Those of speeches go unused."""
        nodes, parent, every = self._nodes, self._links.clusters.parent, range(len(self._nodes))
        spans, texts = [*zip(self._starts, self._ends), None], [document.text for document in documents]
        antecedents = np.where((parent == np.arange(len(nodes))) | nodes.is_speech[parent], -1, parent)
        return mentions_from(
            start=self._starts,
            end=self._ends,
            text=[texts[x][start:end] for x, start, end in zip(nodes.document.tolist(), self._starts, self._ends)],
            kind=_KINDS[nodes.node_class].tolist(),
            rule=self._rules,
            confidence=self._confidence,
            role=np.array(ROLES, object)[nodes.role].tolist(),
            candidates=map(self.candidates.get, every, repeat(())),
            name_confidence=self._name_confidence.tolist(),
            antecedent=map(spans.__getitem__, antecedents.tolist()),
        )

    def _quote(self, node: int, ids: dict[int, int]) -> Quote | None:
        nodes, links = self._nodes, self._links
        speaker, speech = ids.get(self.entity[node]), nodes.speech[node]
        if nodes.first[node] in self.impersonal_tags:
            return Quote(self._starts[node], self._ends[node], None, rule=self._rules[node])
        # Without a speaker, words in quotation marks are a quote only if they end as speech does.
        if speaker is None and (self._classes[node] == NodeClass.SPOKEN_TURN or not nodes.ends_with_pause[node]):
            return None
        hearer = links.addressee[speech]
        addressee = ids.get(self.entity[hearer]) if hearer >= 0 and self.entity[hearer] != self.entity[node] else None
        confidence = None if speaker is None else self._confidence[node]
        return Quote(self._starts[node], self._ends[node], speaker, addressee, confidence, self._rules[node])

    def _subject(self, entities: list[int]) -> int | None:
        """The person whose names have most of the title's words."""
        named, in_title = self._nodes.named, self._columns.in_title

        def fit(entity: int) -> tuple[int, int]:
            names = (named[node] for node in self._members[entity] if node in named)
            return max((int(in_title[x.first : x.end].sum()) for x in names), default=0), len(self._members[entity])

        return max((entity for entity in entities if fit(entity)[0]), key=fit, default=None)

    def _entity(self, entity: int, mentions: tuple[Mention, ...], ids: dict[int, int]) -> Entity:
        hint = self._hints.get(entity)
        gender = hint.gender if hint and hint.gender != UNKNOWN else self.agreement[entity]
        if gender != PLURAL or hint:
            return Entity(ids[entity], self.name(entity), UNKNOWN if gender == PLURAL else gender, mentions)
        parts = sorted(self._parts(entity, ids), key=ids.__getitem__)
        is_bare = parts and all(mention.kind == "pronoun" for mention in mentions)
        name = " and ".join(map(self.name, parts)) if is_bare else self.name(entity)
        return Entity(ids[entity], name, UNKNOWN, mentions, "group", tuple(ids[part] for part in parts))

    def _parts(self, entity: int, ids: dict[int, int]) -> set[int]:
        """The members of "Ann and Tom" are the mentions on either side of the "and", and those listed before them."""
        nodes = self._nodes
        pair = next((node for node in self._members[entity] if nodes.is_pair[node]), None)
        if pair is None:
            return self._couple(self._members[entity][0])
        near = range(max(pair - LONGEST_DESCRIPTION, 0), min(pair + LONGEST_DESCRIPTION, len(nodes)))
        inside = (x for x in near if nodes.first[pair] <= nodes.first[x] and nodes.last[x] <= nodes.last[pair])
        listed = (
            x
            for x in inside
            if nodes.last[x] == nodes.last[pair] or nodes.next_class[x] in (WordClass.AND, WordClass.COMMA)
        )
        return {self.entity[x] for x in listed if self.entity[x] in ids} - {entity}

    def _couple(self, node: int) -> set[int]:
        """A "they" with no antecedent stands for the last sentence's people, if those are two named ones."""
        nodes = self._nodes
        if self._classes[node] != NodeClass.THEY:
            return set()
        near = range(max(node - LONGEST_DESCRIPTION, 0), node)
        same = (x for x in near if nodes.document[x] == nodes.document[node] and not self._is_speech[x])
        people = {self.entity[x] for x in same if nodes.sentence[node] - nodes.sentence[x] <= 1}
        are_named = all(self._is_named[x] and self.agreement[x] != PLURAL for x in people)
        return people if len(people) == 2 and are_named else set()
