"""The Python interface."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from polyco import document
from polyco.corrections.report import misfits
from polyco.errors import InputError
from polyco.formats.documents.files import read_document
from polyco.formats.documents.kinds import KINDS
from polyco.formats.hints import read_hints
from polyco.formats.sources import find_sources, is_folder
from polyco.formats.tabular.records import Fields, NamedFields, from_row
from polyco.formats.tabular.tables import python_batches
from polyco.hints import Person, to_hints
from polyco.limits import BATCH_CHARACTERS
from polyco.result import Document
from polyco.settings import Settings
from polyco.tagger import Models, Tagger

HintSource = Iterable[Person | str | Mapping[str, Any]] | str | os.PathLike[str]


class Resolver:
    """A loaded model with its settings. Made by `load`."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def resolve(self, text: str | os.PathLike[str], *, title: str = "", encoding: str = "utf-8") -> Document:
        """Find and link the people in one text, or in the file at a `Path`. `title` is the article's, if it has one."""
        if isinstance(text, os.PathLike):
            return Document.of(self._tagger.run([replace(_read(text, encoding), title=title)])[0])
        if not isinstance(text, str):
            raise InputError("the text is not a string or a Path")
        return next(self.resolve_many([{"id": "", "text": text, "title": title}]))

    __call__ = resolve

    def resolve_many(
        self,
        texts: Iterable[Any],
        *,
        text_field: str = "text",
        id_field: str | None = None,
        title_field: str | None = None,
        keep_fields: bool = False,
        encoding: str = "utf-8",
    ) -> Iterator[Document]:
        """Results in order, computed in batches.

        `texts` holds strings, paths or records, or is a table: a data frame, a dataset or a dictionary of columns.
        With `keep_fields`, each result's `to_dict()` also has the record's other fields.
        """
        wanted = Fields(text_field, id_field, title_field, keep_fields)
        batch: list[document.Document] = []
        size, numbers, named = 0, count(), NamedFields(wanted)
        for rows, fields, _ in python_batches(texts, wanted):
            for row, number in zip(rows, numbers):
                # A table's columns were checked against its header.
                named.see(row if rows is texts else None)
                row = {fields.text: row} if isinstance(row, str) else row
                if isinstance(row, os.PathLike):
                    batch.append(_read(row, encoding))
                else:
                    batch.append(from_row(row, f"text {number}", str(number), fields))
                size += len(batch[-1].text) + 1
                if size >= BATCH_CHARACTERS:
                    yield from self._results(batch)
                    batch, size = [], 0
        named.verify("texts")
        yield from self._results(batch)

    def _results(self, batch: list[document.Document]) -> Iterator[Document]:
        """A correction that does not fit the text is worth a warning."""
        for result in self._tagger.run(batch):
            for note in misfits(self._tagger.settings.hints, result):
                warnings.warn(note, stacklevel=2)
            yield Document.of(result)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads the model afresh, from the settings."""
        return _from_settings, (self._tagger.settings,)


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    system: str | None = None,
    entities: str = "people",
    algorithm: str | None = None,
    empty_subjects: bool = False,
    hints: HintSource = (),
    explain: bool = False,
    encoder: str | os.PathLike[str] | None = None,
    device: str = "cpu",
) -> Resolver:
    """Load the bundled model, or the bundle in the folder `model`. `hints` are people, or the path of a hints file."""
    people = read_hints(Path(hints)) if isinstance(hints, str | os.PathLike) else to_hints(hints)
    folder, pretrained = (None if path is None else os.fspath(path) for path in (model, encoder))
    settings = Settings(system, folder, entities, algorithm, empty_subjects, False, people, explain, pretrained, device)
    return _from_settings(settings)


def resolve(text: str | os.PathLike[str], *, title: str = "", encoding: str = "utf-8", **options: Any) -> Document:
    """Find and link the people in `text`. `options` are those of `load`; the bundled model is only read once."""
    return load(**options).resolve(text, title=title, encoding=encoding)


def _read(location: os.PathLike[str], encoding: str) -> document.Document:
    path = Path(location)
    formats = {source.format for source in find_sources(str(path))} if not is_folder(str(path)) else set()
    if not formats & KINDS.keys():
        raise InputError(f"{path}: is not one document; give its texts or records to resolve_many, or use `polyco tag`")
    return read_document(path, encoding=encoding, format=formats.pop())


def _from_settings(settings: Settings) -> Resolver:
    return Resolver(Tagger(settings, _bundled_models() if settings.model is None else None))


@cache
def _bundled_models() -> Models:
    return Models()
