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
from polyco.core.parts import Contexts, Shared, Trained
from polyco.core.ranker import Reading, rank
from polyco.core.reasons import Reasons
from polyco.core.results import Results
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
        hints: Iterable[Person] = (),
        explain: bool = False,
    ) -> None:
        self.shared, self.trained, self.linker = shared, trained, linker
        self._contexts, self._explain = contexts, explain
        self._find_hints = HintFinder(hints, shared.tokenizer)

    def run(self, documents: Sequence[Document], styles: Sequence[int] | None = None) -> list[Document]:
        """`styles` says whose conventions of marking each document follows; 0 is polyco's own."""
        reading = self.read(documents, styles or [0] * len(documents))
        if reading is None:
            return [replace(document, entities=(), quotes=()) for document in documents]
        columns, nodes, ranked, vectors = reading
        links, results = self.link(reading, keep_steps=self._explain)
        if self._explain:
            reasons = Reasons(self.trained.network, vectors, nodes, ranked, results)
            options = options_of(nodes, ranked, links).items()
            results.candidates = {x: reasons.candidates(x, own) for x, own in options if not nodes.is_speech[x]}
        return results.documents(documents)

    def read(self, documents: Sequence[Document], styles: Sequence[int]) -> Reading | None:
        """None if there is nothing to link."""
        columns = read_columns(documents, self.shared.tokenizer)
        if not columns.words:
            return None
        trained, spellings = self.trained, self.shared.vocabulary([*columns.spellings, *STAND_INS.values()])
        hinted = self._find_hints(columns, spellings)
        found = find_mentions(trained, self._contexts, hinted.disguised(columns), spellings, np.array(styles), hinted)
        if not len(found.readings):
            return None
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
        return Reading(columns, nodes, rank(trained, nodes, vectors), vectors if self._explain else {})

    def link(self, reading: Reading, keep_steps: bool = False) -> tuple[Links, Results]:
        links = link(self.linker, reading.columns, reading.nodes, reading.ranked, keep_steps)
        return links, Results(
            reading, links, self.linker.calibration["accurate" if self.trained.transformer else "fast"]
        )
