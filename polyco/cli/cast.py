"""polyco cast"""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from polyco.atomic import atomic_file
from polyco.cli.options import settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.corrections.report import Report
from polyco.document import Document
from polyco.errors import InputError
from polyco.formats.documents.kinds import KINDS
from polyco.formats.readers import read_source, with_plain_text
from polyco.formats.sources import Source, find_sources, is_folder
from polyco.formats.tabular.json_lines import stored_entities, stored_quotes
from polyco.formats.tabular.records import Fields, Remainder
from polyco.formats.tabular.table_writers import Table
from polyco.limits import BATCH_CHARACTERS, MAX_DOCUMENT_CHARACTERS
from polyco.settings import Settings
from polyco.tagger import Tagger
from polyco.views.cast import cast_tables
from polyco.views.cast import characters as casts
from polyco.views.terminal import printable

_FILE = click.Path(dir_okay=False, path_type=Path)
_LIST_FORMATS = {".json": "json", ".csv": "csv", ".txt": "table"}


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("-o", "--out", type=_FILE, help="A .json or .csv file. Default: standard output.")
@click.option("--format", "style", type=click.Choice(["table", "json", "csv"]), help="Default: by OUT's suffix.")
@click.option("--network", type=_FILE, help="Also write who appears with and speaks to whom, as .graphml or .csv.")
@click.option("--unnamed", is_flag=True, help='Also list people such as "the nurse".')
@click.option("--min-mentions", type=click.IntRange(min=1), default=casts.LEAST_MENTIONS, show_default=True)
@click.option("--tagged", is_flag=True, help="INPUT is already tagged, as polyco's JSON output is.")
@click.option("--text-field", default="text", metavar="NAME", help="The field or column with the text. Default: text.")
@click.option("--id-field", metavar="NAME", help="Default: id, where there is one.")
@system_options
def cast(
    inputs: tuple[str, ...],
    out: Path | None,
    style: str | None,
    network: Path | None,
    unnamed: bool,
    min_mentions: int,
    tagged: bool,
    text_field: str,
    id_field: str | None,
    encoding: str,
    **options: Any,
) -> None:
    """List the people in every INPUT, the most mentioned first.

    A terminal gets a table, and a pipe gets JSON. The JSON can be corrected and given back as --hints.
    """
    out = None if str(out) == "-" else out
    style = style or (_LIST_FORMATS.get(out.suffix.lower()) if out else "table" if sys.stdout.isatty() else "json")
    if style is None:
        raise click.UsageError("OUT must end in .json, .csv or .txt, unless --format is given")
    if network and network.suffix.lower() not in (".graphml", ".csv"):
        raise click.UsageError("--network takes a file that ends in .graphml or .csv")
    if tagged and options["hints"]:
        raise click.UsageError("--hints change how a text is tagged, so they cannot go with --tagged")
    failures = []

    def fail(failure: str) -> None:
        failures.append(failure)
        click.echo(f"error: {printable(failure)}", err=True)

    with user_errors():
        sources = _sources(inputs, [path for path in (out, network) if path], options["hints"])
        documents = _read(sources, encoding, Fields(text_field, id_field), tagged, fail)
        documents = documents if tagged else _tag(documents, settings_from(encoding, **options))
        found = casts.cast(documents, unnamed=unnamed, min_mentions=min_mentions)
        if failures and not found.characters:
            sys.exit(1)
        if network:
            is_table = network.suffix.lower() == ".csv"
            _write(network, _csv(cast_tables.tie_rows(found)) if is_table else cast_tables.graphml(found))
        _write(out, _listing(found, style))
    if found.left_out:
        click.echo(f"{found.left_out:,} more not listed; see --unnamed and --min-mentions", err=True)
    sys.exit(1 if failures else 0)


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


def _listing(found: casts.Cast, style: str) -> str:
    if style == "json":
        # A line a person is easy to correct by hand.
        lines = (json.dumps(person, ensure_ascii=False) for person in found.to_list())
        return "[\n" + ",\n".join(lines) + "\n]\n" if found.characters else "[]\n"
    return cast_tables.table(found) if style == "table" else _csv(cast_tables.character_rows(found))


def _csv(rows: Sequence[cast_tables.Row]) -> str:
    columns, stream = list(map(str, rows[0])), io.BytesIO()
    table = Table(columns, io.BytesIO())
    table.add((dict(zip(columns, row)) for row in rows[1:]), Remainder({}, {}))
    table.write(stream, "csv")
    return stream.getvalue().decode()


def _write(path: Path | None, content: str) -> None:
    data = content.encode("utf-8", "backslashreplace")
    if path is None:
        click.echo(data, nl=False)
        return
    with atomic_file(path) as stream:
        stream.write(data)
