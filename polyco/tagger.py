"""Picks the system, and runs it. The core and the papers meet only here."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import ThreadpoolController

from polyco.core.grec_conventions import GREC_STYLE, in_grec_spans, with_empty_subjects
from polyco.core.linker.linking import Linker
from polyco.core.parts import Contexts, Shared, ThingLayers, Trained
from polyco.core.pipeline import Core
from polyco.core.transformer import Transformer
from polyco.corrections.heeding import Heeder
from polyco.document import Document
from polyco.errors import InputError, ModelError
from polyco.hints import Person
from polyco.limits import MAX_DOCUMENT_CHARACTERS
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from polyco.overlapping import Overlapping
from polyco.settings import LEARNED, Settings
from polyco.text.tokens import Tokenizer, token_spans, tokens_of

if TYPE_CHECKING:
    from polyco.papers.loaded_model import Model

Run = Callable[[Sequence[Document], bool, bool], list[Document]]
# More than a batch needs at its peak.
_KEPT_BYTES = 48 << 20


class Models:
    """A bundle's parts, each decoded when a system first needs it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.bundle = Bundle(folder or DEFAULT_BUNDLE)
        self.trained: dict[str, Trained] = {}
        self._contexts, self.things = cache(self.contexts), cache(self._things)

    @cached_property
    def shared(self) -> Shared:
        return Shared(self.bundle)

    @cached_property
    def linker(self) -> Linker:
        """It reads only probabilities, so the bundled one serves a bundle that has none of its own."""
        return (self.bundle if self.bundle.has("linker") else Bundle(DEFAULT_BUNDLE)).load("linker", Linker.of)

    @cached_property
    def papers(self) -> "Model":
        from polyco.papers.loaded_model import Model

        return Model(self.bundle)

    def core(self, settings: Settings, system: str, people: Sequence[Person] = ()) -> Core:
        if not self.bundle.has(system):
            raise ModelError(f"{self.bundle.folder}: this model has no system {system!r}; leave out --system")
        if system not in self.trained:
            self.trained[system] = self.bundle.load(system, Trained.of)
        contexts = self._contexts(system, settings.encoder, settings.device)
        things = self.things(system) if settings.entities == "all" else None
        parts = self.shared, self.trained[system], self.linker
        return Core(*parts, contexts=contexts, things=things, hints=people, explain=settings.explain)

    def _things(self, system: str) -> ThingLayers:
        if not self.bundle.has(f"{system}-things"):
            raise ModelError(f"{self.bundle.folder}: this model's {system!r} finds people only; use 'tuned'")
        return self.bundle.load(f"{system}-things", ThingLayers.of)

    def contexts(self, system: str, folder: str | None, device: str) -> Contexts | None:
        trained = self.trained[system]
        return Transformer(trained.transformer, folder, device, trained.adapters) if trained.transformer else None


class Tagger:
    def __init__(self, settings: Settings, models: Models | None = None) -> None:
        """Fails at once on a bad model or setting."""
        self.settings = settings
        self.models = models or Models(None if settings.model is None else Path(settings.model))
        # Unless one is named, `fast`; but `tuned` for the options that need a parser, and for older bundles.
        part = "fast-things" if settings.entities == "all" else "fast"
        is_served = not (settings.given_trees or settings.empty_subjects) and self.models.bundle.has(part)
        self.system = settings.system or ("fast" if is_served else "tuned")
        self._run = self._start(self.system)
        self._heeder = (
            Heeder(settings.hints, self.models.bundle.load("sentences", Tokenizer)) if settings.hints else None
        )

    def run(self, documents: Sequence[Document], tokens: bool = False, roles: bool = False) -> list[Document]:
        """The documents with their entities. Some formats also need their `tokens`, or GREC's `roles` and spans."""
        if any(len(document.text) > MAX_DOCUMENT_CHARACTERS for document in documents):
            raise InputError(f"the text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it")

        def read(some: Sequence[Document], people: tuple[Person, ...] = ()) -> list[Document]:
            return (self._start(self.system, people) if people else self._run)(some, tokens, roles) if some else []

        with NO_COLLECTOR:
            return self._heeder.run(documents, read) if self._heeder else read(documents)

    def _start(self, system: str, people: tuple[Person, ...] = ()) -> Run:
        settings, models = replace(self.settings, hints=people), self.models
        if system not in LEARNED:
            from polyco.papers.pipeline import Pipeline

            return Pipeline(replace(settings, system=system), models.papers).run
        _keep_freed_memory()
        core, tuned = (
            models.core(settings, system, people),
            self._start("tuned", people) if settings.empty_subjects else None,
        )

        def run(documents: Sequence[Document], tokens: bool, roles: bool) -> list[Document]:
            is_grec = [roles or document.layout.format == "grec" for document in documents]
            # The products are small, so further BLAS threads would only spin.
            with _ONE_BLAS_THREAD:
                results = core.run(documents, [GREC_STYLE * x for x in is_grec])
            results = [in_grec_spans(result) if wanted else result for result, wanted in zip(results, is_grec)]
            if tuned:
                results = list(map(with_empty_subjects, results, tuned(documents, False, False)))
            return list(map(self._with_tokens, results)) if tokens else results

        return run

    def _with_tokens(self, document: Document) -> Document:
        if document.layout.sentences is not None:
            return document
        sentences = token_spans(document.text, tokens_of(document, self.models.shared.tokenizer))
        return replace(document, layout=replace(document.layout, sentences=sentences))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _keep_freed_memory() -> None:
    """glibc gives each batch's memory back, and faulting it in again takes a tenth of the time.

    It keeps twice the largest block that it has seen freed (see mallopt(3)). This one is never touched.
    """
    np.empty(_KEPT_BYTES // 2, np.uint8)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many objects that all live until its end. Scanning them meanwhile frees nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


NO_COLLECTOR = Overlapping(_collector_paused)
_ONE_BLAS_THREAD = Overlapping(lambda: _thread_pools().limit(limits=1))
