"""The way through the core: columns, encoder, mentions, cast, links and speakers, entities."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyco.core.chains import Chains, gather
from polyco.core.columns import Columns, read_columns
from polyco.core.hinted import STAND_INS, HintFinder
from polyco.core.mentions import find_mentions
from polyco.core.nodes import Nodes, arrange
from polyco.core.parts import Contexts, Shared, Trained
from polyco.core.ranker import rank
from polyco.core.reasons import Reasons
from polyco.core.results import Results
from polyco.document import Document
from polyco.hints import Person


class Linked(NamedTuple):
    nodes: Nodes
    chains: Chains
    results: Results
    reasons: Reasons


class Core:
    def __init__(
        self,
        shared: Shared,
        trained: Trained,
        contexts: Contexts | None = None,
        hints: Iterable[Person] = (),
        explain: bool = False,
    ) -> None:
        self.shared, self.trained, self._contexts, self._explain = shared, trained, contexts, explain
        self._find_hints = HintFinder(hints, shared.tokenizer)

    def run(self, documents: Sequence[Document], styles: Sequence[int] | None = None) -> list[Document]:
        """`styles` says whose conventions of marking each document follows; 0 is polyco's own."""
        linked = self.link(read_columns(documents, self.shared.tokenizer), styles or [0] * len(documents))
        if linked is None:
            return [replace(document, entities=(), quotes=()) for document in documents]
        linked.results.candidates = {x: linked.reasons.candidates(x, linked.results) for x in linked.chains.options}
        return linked.results.documents(documents)

    def link(self, columns: Columns, styles: Sequence[int]) -> Linked | None:
        """None if there is nothing to link."""
        if not columns.words:
            return None
        trained, spellings = self.trained, self.shared.vocabulary([*columns.spellings, *STAND_INS.values()])
        hinted = self._find_hints(columns, spellings)
        found = find_mentions(trained, self._contexts, hinted.disguised(columns), spellings, np.array(styles), hinted)
        if not len(found.readings):
            return None
        nodes = arrange(columns, spellings, found.spans, self.shared.aliases, hinted.people)
        speeches = len(columns.speeches)
        agreement = np.pad(found.agreement, ((0, speeches), (0, 0)))[nodes.source]
        roles = np.pad(found.role, (0, speeches))[nodes.source]
        readings = found.readings[nodes.source]
        del found
        vectors = trained.network.nodes(readings, nodes.features)
        del readings
        ranked = rank(trained, nodes, vectors)
        chains = gather(columns, nodes, ranked, agreement, roles, self._explain)
        results = Results(columns, spellings, nodes, chains, roles, trained.calibration)
        return Linked(nodes, chains, results, Reasons(trained.network, vectors, nodes, ranked, chains))
