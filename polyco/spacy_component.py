"""nlp.add_pipe("polyco"): fills doc.spans["coref_clusters_1"] and up, one group for each entity."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch

from polyco.api import load

_PREFIX = "coref_clusters_"


class PolycoComponent:
    """Everything is kept in span groups and their attrs, so a Doc serialises with no extension."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._resolver = load(**settings)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc, result in zip(batch, self._resolver.resolve_many(doc.text for doc in batch)):
                for key in [key for key in doc.spans if key.startswith(_PREFIX)]:
                    del doc.spans[key]
                for number, entity in enumerate(result.entities, 1):
                    doc.spans[f"{_PREFIX}{number}"] = SpanGroup(
                        doc,
                        name=f"{_PREFIX}{number}",
                        spans=[doc.char_span(m.start, m.end, m.kind, alignment_mode="expand") for m in entity.mentions],
                        attrs={
                            "name": entity.name,
                            "gender": entity.gender,
                            "type": entity.type,
                            "rules": [mention.rule for mention in entity.mentions],
                            "confidences": [mention.confidence for mention in entity.mentions],
                        },
                    )
                yield doc


@Language.factory("polyco", default_config={"system": "tuned", "model": None, "entities": "people"})
def make_component(nlp: Language, name: str, system: str, model: str | None, entities: str) -> PolycoComponent:
    return PolycoComponent({"system": system, "model": model, "entities": entities})
