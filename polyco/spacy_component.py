"""nlp.add_pipe("polyco"): fills doc.spans["coref_clusters_1"] and up, one group for each entity."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch, raise_error

from polyco.api import load
from polyco.document import Document

_PREFIX = "coref_clusters_"
ErrorHandler = Callable[[str, Any, list[Doc], Exception], None]


class PolycoComponent:
    """Everything is kept in span groups and their attrs, so a Doc serialises with no extension."""

    def __init__(self, name: str, settings: dict[str, Any], error_handler: ErrorHandler = raise_error) -> None:
        self.name = name
        self._resolver = load(**settings)
        self._error_handler = error_handler

    def __call__(self, doc: Doc) -> Doc:
        """spaCy itself gives an error here to the handler."""
        return _annotated(doc, self._resolver.resolve(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """A Doc that fails goes to the error handler, and is left out if that returns."""
        for batch in minibatch(docs, batch_size):
            try:
                done: Iterable[Doc] = list(map(_annotated, batch, self._resolver.resolve_many(x.text for x in batch)))
            except Exception:  # Tagging them singly shows which failed, and raises its error again.
                done = self._singly(batch)
            yield from done

    def _singly(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        for doc in docs:
            try:
                self(doc)
            except Exception as error:
                self._error_handler(self.name, self, [doc], error)
            else:
                yield doc

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler


def _annotated(doc: Doc, result: Document) -> Doc:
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
    return doc


@Language.factory("polyco", assigns=["doc.spans"], default_config={"system": None, "model": None, "entities": "people"})
def make_component(nlp: Language, name: str, system: str | None, model: str | None, entities: str) -> PolycoComponent:
    return PolycoComponent(name, {"system": system, "model": model, "entities": entities}, nlp.default_error_handler)
