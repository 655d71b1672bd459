"""From linked phrases to the organisations, places and things that users see, and the quotations that are theirs."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from polyco.core.confidence import Calibration, calibrated
from polyco.core.naming import LONGEST_DESCRIPTION, spelled
from polyco.core.nodes import Spans
from polyco.core.options import NOBODY
from polyco.core.things.names import ends_in_a_mark
from polyco.core.things.phrases import TYPES
from polyco.core.things.reading import ThingReading
from polyco.core.things.words import Phrase
from polyco.document import Candidate, Document, Entity, Mention, mentions_from
from polyco.text.english import UNKNOWN

# Steps of the walk back to a name. What has not arrived by then counts as lost.
_STEPS = 8
# About how often a tag with a name is read rightly, in the benchmark's novels and news.
_TAG_CONFIDENCE = 0.95
# Each has its own weights for the Signs.
FORMS = ("it or they", "name", "the company", "other")


class Signs(NamedTuple):
    """What `name_confidence` is made from. Each is (nodes,)."""

    link: np.ndarray
    walk: np.ndarray
    is_named: np.ndarray
    is_organisation: np.ndarray
    is_place: np.ndarray


class ThingResults:
    """An entity is known here by its first node."""

    def __init__(self, reading: ThingReading, spans: Spans, calibration: Calibration) -> None:
        """`spans` are those of the nodes that are shown."""
        self.reading, nodes, columns = reading, reading.nodes, reading.columns
        self.entity: list[int] = reading.chains.entity.tolist()
        self.candidates: dict[int, tuple[Candidate, ...]] = {}
        self._first, self._last = nodes.first.copy(), nodes.last.copy()
        self._first[reading.is_shown], self._last[reading.is_shown] = spans.first, spans.last
        self._starts, self._ends = columns.starts[self._first].tolist(), columns.ends[self._last].tolist()
        self._phrases, self._parents = nodes.phrase.tolist(), reading.chains.parent.tolist()
        self._members: dict[int, list[int]] = defaultdict(list)
        for node in np.flatnonzero(reading.is_shown).tolist():
            self._members[self.entity[node]].append(node)
        self._namers = {entity: self._namer(members) for entity, members in self._members.items()}
        self._naming = {x for entity in self._members for x in self._like_the_namer(entity)}
        is_named = np.isin(reading.chains.entity, [x for x, namer in self._namers.items() if namer in reading.names])
        types = (reading.type == TYPES.index(name) for name in ("organisation", "place"))
        link, walk = reading.chains.chance, self._walk()
        # A name's own link is mostly to the same name, which says nothing.
        signs = Signs(np.where(nodes.phrase == Phrase.NAME, walk, link), walk, is_named, *types)
        self._confidence = calibrated(calibration["link"], link).tolist()
        by_form = (calibrated(calibration[name], *signs) for name in FORMS)
        # One more word, as in "the other company", doubles the mistakes.
        is_short = (nodes.phrase == Phrase.DEFINITE) & (self._last - self._first == 1)
        form = np.select([nodes.phrase <= Phrase.THEY, nodes.phrase == Phrase.NAME, is_short], [0, 1, 2], 3)
        self._name_confidence = np.choose(form, list(by_form)).tolist()

    def name(self, entity: int) -> str:
        reading, node = self.reading, self._namers.get(entity, entity)
        if node in reading.hints:
            return reading.hints[node].name
        if node in reading.names:
            (first, end, _), words = reading.names[node], reading.columns.words
            uses = {x: reading.names[x] for x in self._members.get(entity, ()) if x in reading.names}
            return spelled(reading.columns, first, end + (bool(uses) and ends_in_a_mark(words, reading.nodes, uses)))
        first, last = self._first[node], self._last[node]
        return spelled(
            reading.columns, first, (last if last - first < LONGEST_DESCRIPTION else reading.nodes.head[node]) + 1
        )

    def options(self) -> dict[int, dict[int, float]]:
        """By node, the probability of each entity, and of NOBODY. The one that was chosen comes first."""
        reading, options = self.reading, {}
        for node in (x for members in self._members.values() for x in members if x not in reading.names):
            own = NOBODY if self._parents[node] == node else self.entity[node]
            options[node] = defaultdict(float, {own: 0.0} | {NOBODY: max(float(reading.ranked.nobody[node]), 1e-4)})
        for later, earlier, chance in zip(*(column.tolist() for column in reading.ranked[:3])):
            if later in options:
                options[later][self.entity[earlier]] += chance
        return {
            x: dict([own, *sorted(rest, key=lambda y: -y[1])]) for x in options for own, *rest in [options[x].items()]
        }

    def added_to(self, documents: Sequence[Document], sources: Mapping[int, range]) -> list[Document]:
        """The things follow the people. By its first token, `sources` has a quotation's tag, if no person is in it."""
        columns, nodes = self.reading.columns, self.reading.nodes
        entities: dict[int, list[int]] = defaultdict(list)
        for entity in self._members:
            entities[int(nodes.document[entity])].append(entity)
        speakers = {
            (int(columns.document[x]), int(columns.starts[x])): self._subject(tag) for x, tag in sources.items()
        }
        results, mentions = [], self._mentions(documents)
        for number, document in enumerate(documents):
            own = sorted(entities[number], key=self._starts.__getitem__)
            ids = {entity: index for index, entity in enumerate(own, len(document.entities))}
            quotes = list(document.quotes)
            for index, quote in enumerate(quotes):
                if (node := speakers.get((number, quote.start))) is not None:
                    is_linked = node not in self.reading.names and self._parents[node] != node
                    sure = round(_TAG_CONFIDENCE * (self._confidence[node] if is_linked else 1), 3)
                    quotes[index] = replace(quote, speaker=ids[self.entity[node]], confidence=sure, rule="speech-tag")
            things = (self._entity(entity, mentions, index) for entity, index in ids.items())
            results.append(replace(document, entities=(*document.entities, *things), quotes=tuple(quotes)))
        return results

    def _subject(self, tag: range) -> int | None:
        """The first phrase of the tag that is within no other."""
        inside = range(*np.searchsorted(self.reading.nodes.head, [tag.start, tag.stop]))
        node = min(inside, key=lambda x: (self._first[x], -self._last[x]), default=None)
        return node if node is not None and self.reading.is_shown[node] else None

    def _namer(self, members: list[int]) -> int:
        """The node that names an entity: a hinted one, its fullest and most used name, or its first description."""
        names, best = self.reading.names, -1
        uses = Counter(names[x].words for x in members if x in names)
        for node in (x for x in members if x in names):
            if node in self.reading.hints:
                return node
            own, chosen = names[node], names.get(best)
            is_as_full = chosen and len(own.words) == len(chosen.words)
            if not chosen or own.spells_out(chosen) or is_as_full and uses[own.words] > uses[chosen.words]:
                best = node
        return best if best >= 0 else next((x for x in members if self._phrases[x] > Phrase.NAME), members[0])

    def _like_the_namer(self, entity: int) -> list[int]:
        """The nodes that have the entity's name itself."""
        names, namer = self.reading.names, self._namers[entity]
        if namer not in names:
            return [namer]
        own = (x for x in self._members[entity] if x in names)
        return [x for x in own if x in self.reading.hints or names[x].words == names[namer].words]

    def _ends_of_walks(self) -> np.ndarray:
        """(nodes,) The chance that a name is its entity's, or 1 for a description of one that has none; else 0."""
        names, chance, ends = self.reading.names, self.reading.chains.chance, np.zeros(len(self.entity))
        for entity, members in self._members.items():
            if (namer := self._namers[entity]) not in names:
                ends[[x for x in members if self._phrases[x] > Phrase.NAME]] = 1
                continue
            # Two spellings are as sure to be one name as the link that brought in the later of them.
            firsts = {names[x].words: x for x in reversed(members) if x in names}
            for node in (x for x in members if x in names):
                later = max(firsts[names[node].words], firsts[names[namer].words])
                ends[node] = 1 if node in self._naming else chance[later]
        return ends

    def _walk(self) -> np.ndarray:
        """(nodes,) The chance that a walk back along the ranker's links stays in the entity as far as what names it."""
        reading, ends = self.reading, self._ends_of_walks()
        is_inside = reading.chains.entity[reading.ranked.later] == reading.chains.entity[reading.ranked.earlier]
        later, earlier, chance = (x[is_inside] for x in reading.ranked[:3])
        walk = ends
        for _ in range(_STEPS):
            walk = np.where(ends > 0, ends, np.bincount(later, chance * walk[earlier], len(walk)))
        return walk

    def _rule(self, node: int) -> str:
        names, parent = self.reading.names, self._parents[node]
        is_pronoun = self._phrases[node] < Phrase.NAME
        if node in self.reading.hints:
            return "hint"
        if parent == node:
            return "no-antecedent" if is_pronoun else "first-mention"
        if node not in names:
            return "ranker:pronouns" if is_pronoun else "ranker:descriptions"
        if parent in names and names[node].words == names[parent].words:
            return "same-name"
        if parent in names and names[node].is_short_for(names[parent]):
            return "short-name" if set(names[node].words) <= set(names[parent].words) else "initials"
        return "fuller-name" if parent in names and names[parent].is_short_for(names[node]) else "other-name"

    def _mentions(self, documents: Sequence[Document]) -> dict[int, Mention]:
        """By node."""
        reading, shown = self.reading, np.flatnonzero(self.reading.is_shown).tolist()
        starts, ends, parents, document = self._starts, self._ends, self._parents, reading.nodes.document.tolist()
        mentions = mentions_from(
            start=[starts[x] for x in shown],
            end=[ends[x] for x in shown],
            text=[documents[document[x]].text[starts[x] : ends[x]] for x in shown],
            kind=map(reading.nodes.kinds.__getitem__, shown),
            rule=map(self._rule, shown),
            confidence=[1.0 if x in reading.hints else self._confidence[x] for x in shown],
            role=repeat(""),
            candidates=map(self.candidates.get, shown, repeat(())),
            name_confidence=[None if x in self._naming else self._name_confidence[x] for x in shown],
            antecedent=[None if parents[x] == x else (starts[parents[x]], ends[parents[x]]) for x in shown],
        )
        return dict(zip(shown, mentions))

    def _entity(self, entity: int, mentions: Mapping[int, Mention], number: int) -> Entity:
        own = sorted(map(mentions.__getitem__, self._members[entity]), key=attrgetter("start", "end"))
        return Entity(number, self.name(entity), UNKNOWN, tuple(own), TYPES[self.reading.type[entity]])
