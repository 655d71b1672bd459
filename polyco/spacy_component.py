"""nlp.add_pipe("polyco"): fills doc.spans["coref_clusters_1"] and up, one group for each entity.

The quotations go into doc.spans["coref_quotations"], and the rewrite into doc._.resolved_text.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch, raise_error

from polyco.api import load
from polyco.document import Document
from polyco.errors import InputError
from polyco.views.rewrite.resolved import RewriteOptions, resolved_text

_PREFIX = "coref_clusters_"
_QUOTATIONS = "coref_quotations"
ErrorHandler = Callable[[str, Any, list[Doc], Exception], None]

# At import, since the worker processes of `nlp.pipe` need it too. Another component may have declared it.
if not Doc.has_extension("resolved_text"):
    Doc.set_extension("resolved_text", default=None)


class PolycoComponent:
    """All but the rewrite is kept in span groups and their attrs, which serialise with no extension."""

    def __init__(
        self, name: str, settings: dict[str, Any], rewrite: RewriteOptions, error_handler: ErrorHandler = raise_error
    ) -> None:
        self.name = name
        self._resolver = load(**settings)
        self._rewrite = rewrite
        self._error_handler = error_handler

    def __call__(self, doc: Doc) -> Doc:
        """spaCy itself gives an error here to the handler."""
        return self._annotated(doc, self._resolver.resolve(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """A Doc that fails goes to the error handler, and is left out if that returns."""
        for batch in minibatch(docs, batch_size):
            try:
                results = self._resolver.resolve_many(doc.text for doc in batch)
                done: Iterable[Doc] = list(map(self._annotated, batch, results))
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

    def _annotated(self, doc: Doc, result: Document) -> Doc:
        for key in [key for key in doc.spans if key.startswith(_PREFIX) or key == _QUOTATIONS]:
            del doc.spans[key]
        _add_entities(doc, result)
        if result.quotes:
            _add_quotations(doc, result)
        doc._.resolved_text = resolved_text(result, self._rewrite)
        return doc

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._error_handler


def _add_entities(doc: Doc, result: Document) -> None:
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


def _add_quotations(doc: Doc, result: Document) -> None:
    """A speaker or addressee is the key of their group."""
    keys: dict[int | None, str] = {x.id: f"{_PREFIX}{number}" for number, x in enumerate(result.entities, 1)}
    doc.spans[_QUOTATIONS] = SpanGroup(
        doc,
        name=_QUOTATIONS,
        spans=[doc.char_span(quote.start, quote.end, alignment_mode="expand") for quote in result.quotes],
        attrs={
            "speakers": [keys.get(quote.speaker) for quote in result.quotes],
            "addressees": [keys.get(quote.addressee) for quote in result.quotes],
            "confidences": [quote.confidence for quote in result.quotes],
        },
    )


@Language.factory(
    "polyco",
    assigns=["doc.spans", "doc._.resolved_text"],
    default_config={"system": None, "model": None, "entities": "people", "hints": [], "rewrite": {}},
)
def make_component(
    nlp: Language, name: str, system: str | None, model: str | None, entities: str, hints: Any, rewrite: dict[str, Any]
) -> PolycoComponent:
    """`hints` is a list or a file's path. `rewrite` has the options of `Document.resolved_text`."""
    known = [field.name for field in fields(RewriteOptions)]
    if unknown := rewrite.keys() - known:
        raise InputError(f"rewrite: unknown option {min(unknown)!r}; use {', '.join(known)}")
    settings = {"system": system, "model": model, "entities": entities, "hints": hints}
    return PolycoComponent(name, settings, RewriteOptions(**rewrite), nlp.default_error_handler)
