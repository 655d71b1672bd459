"""The way through the core: columns, encoder, mentions, cast, ranker, linker, entities."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from polyco.core.arranging import arrange
from polyco.core.columns import read_columns
from polyco.core.hinted import STAND_INS, HintFinder
from polyco.core.linker.linking import Linker, Links, link
from polyco.core.mentions import find_mentions
from polyco.core.options import options_of
from polyco.core.pairs import PEOPLE
from polyco.core.parts import Contexts, Shared, ThingLayers, Trained
from polyco.core.ranker import Reading, rank
from polyco.core.reasons import Reasons, Scored
from polyco.core.results import Results
from polyco.core.things.mentions import PhraseFinder
from polyco.core.things.pairs import THINGS
from polyco.core.things.reading import apart, read_things
from polyco.core.things.results import ThingResults
from polyco.document import Document
from polyco.hints import Person


class Core:
    def __init__(
        self,
        shared: Shared,
        trained: Trained,
        linker: Linker,
        *,
        contexts: Contexts | None = None,
        things: ThingLayers | None = None,
        hints: Iterable[Person] = (),
        explain: bool = False,
    ) -> None:
        self.shared, self.trained, self.linker = shared, trained, linker
        self._contexts, self._things, self._explain = contexts, things, explain
        self._find_hints = HintFinder(hints, shared.tokenizer)

    def run(self, documents: Sequence[Document], styles: Sequence[int] | None = None) -> list[Document]:
        """`styles` says whose conventions of marking each document follows; 0 is polyco's own."""
        reading, things = self.read_all(documents, styles or [0] * len(documents))
        people, tags = [replace(document, entities=(), quotes=()) for document in documents], {}
        if reading:
            _, nodes, ranked, vectors = reading
            links, results = self.link(reading, keep_steps=self._explain)
            if self._explain:
                reasons = Reasons(Scored(self.trained.network, PEOPLE, nodes, vectors, ranked), results)
                options = options_of(nodes, ranked, links).items()
                results.candidates = {x: reasons.candidates(x, own) for x, own in options if not nodes.is_speech[x]}
            people, tags = results.documents(documents), results.impersonal_tags
        if things and self._things and self._explain:
            own = things.reading
            reasons = Reasons(Scored(self._things.trained.network, THINGS, own.nodes, own.vectors, own.ranked), things)
            things.candidates = {x: reasons.candidates(x, each) for x, each in things.options().items()}
        return things.added_to(people, tags) if things else people

    def read(self, documents: Sequence[Document], styles: Sequence[int]) -> Reading | None:
        return self.read_all(documents, styles)[0]

    def read_all(
        self, documents: Sequence[Document], styles: Sequence[int]
    ) -> tuple[Reading | None, ThingResults | None]:
        """Of people and of things. Either is None if there is nothing to link."""
        columns = read_columns(documents, self.shared.tokenizer)
        if not columns.words:
            return None, None
        trained, spellings = self.trained, self.shared.vocabulary([*columns.spellings, *STAND_INS.values()])
        hinted, things = self._find_hints(columns, spellings), None
        finder = PhraseFinder(self._things.trained, columns, spellings, hinted) if self._things else None
        disguised, onlooker = hinted.disguised(columns), finder.read if finder else None
        found = find_mentions(trained, self._contexts, disguised, spellings, np.array(styles), hinted, onlooker)
        if self._things and finder and len((phrases := finder.found()).readings):
            linked = read_things(self._things.trained, columns, spellings, phrases, found, hinted)
            found, spans = apart(found, linked, hinted)
            things = ThingResults(
                linked if self._explain else linked._replace(vectors={}), spans, self._things.calibration
            )
            del linked, phrases, finder, onlooker
        if not len(found.readings):
            return None, things
        nodes = arrange(
            columns,
            spellings,
            found.spans,
            self.shared.aliases,
            hinted=hinted.people,
            grammar=found.grammar,
            habits=self.linker.habits,
        )
        # A novel's readings are the largest arrays, so each copy goes as soon as it can.
        readings = found.readings[nodes.source]
        del found
        vectors = trained.network.nodes(readings, nodes.features)
        del readings
        return Reading(columns, nodes, rank(trained, PEOPLE, nodes, vectors), vectors if self._explain else {}), things

    def link(self, reading: Reading, keep_steps: bool = False) -> tuple[Links, Results]:
        links = link(self.linker, reading.columns, reading.nodes, reading.ranked, keep_steps)
        return links, Results(
            reading, links, self.linker.calibration["accurate" if self.trained.transformer else "fast"]
        )
