"""For commands that make one result of all their inputs: reads and tags them in this process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from polyco.atomic import atomic_file
from polyco.cli.options import Decorator, entities_option, settings_from, system_options
from polyco.corrections.report import Report
from polyco.document import Document
from polyco.errors import InputError
from polyco.formats.documents.kinds import KINDS
from polyco.formats.readers import read_source, with_plain_text
from polyco.formats.sources import Source, find_sources, is_folder
from polyco.formats.tabular.json_lines import stored_entities, stored_quotes
from polyco.formats.tabular.records import Fields
from polyco.limits import BATCH_CHARACTERS, MAX_DOCUMENT_CHARACTERS
from polyco.settings import Settings
from polyco.tagger import Tagger
from polyco.views.terminal import printable

_OPTIONS: list[Decorator] = [
    click.option("--tagged", is_flag=True, help="INPUT is already tagged, as polyco's JSON output is."),
    click.option(
        "--text-field", default="text", metavar="NAME", help="The field or column with the text. Default: text."
    ),
    click.option("--id-field", metavar="NAME", help="Default: id, where there is one."),
    entities_option,
    system_options,
]


def gathering_options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


class Gathering:
    """Takes the values of `gathering_options`. A document that fails is reported and counted, and the rest go on."""

    def __init__(self, tagged: bool, text_field: str, id_field: str | None, encoding: str, **options: Any) -> None:
        if tagged and options["hints"]:
            raise click.UsageError("--hints change how a text is tagged, so they cannot go with --tagged")
        self._tagged, self._fields, self._encoding, self._options = (
            tagged,
            Fields(text_field, id_field),
            encoding,
            options,
        )
        self.failures = 0

    def documents(self, inputs: Sequence[str], outputs: list[Path]) -> Iterator[Document]:
        sources = _sources(inputs, outputs, self._options["hints"])
        documents = _read(sources, self._encoding, self._fields, self._tagged, self._fail)
        return documents if self._tagged else _tag(documents, settings_from(self._encoding, **self._options))

    def _fail(self, failure: str) -> None:
        self.failures += 1
        click.echo(f"error: {printable(failure)}", err=True)


def write(path: Path | None, content: str | bytes) -> None:
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    if path is None:
        click.echo(data, nl=False)
        return
    with atomic_file(path) as stream:
        stream.write(data)


def _sources(inputs: Sequence[str], outputs: list[Path], hints: Path | None) -> list[Source]:
    """The output of an earlier run into an input folder is no input."""
    written = {path.resolve() for path in outputs}
    given = {Path(path).resolve() for path in (*inputs, hints) if path}
    if len(written) < len(outputs) or written & given:
        raise InputError("an output would overwrite an input, the hints or the other output; give it another name")
    own = written | ({hints.resolve()} if hints else set())
    sources = []
    for location in inputs:
        found = find_sources(location, None, _note_skipped)
        if is_folder(location):
            if any(x.format in KINDS and Path(x.name).resolve() in written for x in found):
                raise InputError(f"an output would overwrite a text in {location}; give it another name")
            found = [source for source in found if Path(source.name).resolve() not in own]
        sources += found
    if not sources:
        raise InputError(f"{', '.join(inputs)}: no files of a known type")
    return sources


def _note_skipped(name: str) -> None:
    click.echo(f"skipped {printable(name)}: not a known type of file", err=True)


def _read(
    sources: Iterable[Source], encoding: str, fields: Fields, tagged: bool, fail: Callable[[str], None]
) -> Iterator[Document]:
    for source in sources:
        for document in read_source(source, encoding, fields):
            if isinstance(document, InputError):
                fail(str(document))
                continue
            try:
                yield _with_annotations(document) if tagged else _within_limit(with_plain_text(document))
            except InputError as error:
                fail(f"{source.name}: document {document.id}: {error}")


def _with_annotations(document: Document) -> Document:
    if document.layout.format in ("text", "mediawiki"):
        raise InputError("holds no annotations; leave out --tagged")
    if document.layout.format != "json":
        return document
    return replace(document, entities=stored_entities(document), quotes=stored_quotes(document))


def _within_limit(document: Document) -> Document:
    if len(document.text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"the text is over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters; split it")
    return document


def _tag(documents: Iterable[Document], settings: Settings) -> Iterator[Document]:
    tagger, report = Tagger(settings), Report(settings.hints)
    for batch in _batches(documents):
        for result in tagger.run(batch):
            report.see(result.heeded.outcomes)
            yield result
    for note in report.notes():
        click.echo(f"note: {printable(note)}", err=True)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
