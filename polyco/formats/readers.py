"""Streams the documents of a source. A failure is yielded in a document's place, so that the rest go on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from typing import IO, Any

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.annotated import conll, conllu, grec
from polyco.formats.documents.files import document_from
from polyco.formats.documents.kinds import DOCUMENT_FORMATS
from polyco.formats.sources import DELIMITED_FORMATS, READ_ERRORS, Source
from polyco.formats.tabular import delimited, json_lines, tables
from polyco.formats.tabular.records import DEFAULT_FIELDS, Fields, NamedFields, from_row
from polyco.formats.text import decode, decoded_lines, is_undecoded, wrong_encoding
from polyco.limits import MAX_DOCUMENT_CHARACTERS, MAX_FILE_BYTES

Read = Document | InputError
_MAX_BYTES = 4 * MAX_DOCUMENT_CHARACTERS


class EndedEarly(InputError):
    """A failure after which no more of a source can be read."""


def read_source(
    source: Source, encoding: str = "utf-8", fields: Fields = DEFAULT_FIELDS, everything: bool = False
) -> Iterator[Read]:
    """`everything` adds the text that nobody sees to a Word file and the like, as `read_document` does."""
    try:
        if source.format == "dataset":
            yield from _table_rows(tables.dataset_batches(source.name, fields), source)
        elif source.format in DOCUMENT_FORMATS:
            with source.open() as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
            yield document_from(data, source.name, str(source.stem), source.format, encoding, everything)
        else:
            with source.open() as stream:
                yield from _read_stream(stream, source, encoding, fields)
    except InputError as error:
        yield EndedEarly(str(error))
    except READ_ERRORS as error:
        yield EndedEarly(f"{source.name}: cannot be read: {getattr(error, 'strerror', None) or error}")


def with_plain_text(document: Document) -> Document:
    """Wiki pages are read raw, so that workers share the cost of extracting their prose."""
    if document.layout.format != "mediawiki":
        return document
    from polyco.formats.wiki.wikitext import extract_prose

    return replace(document, text=extract_prose(document.text).text, layout=Layout())


def _read_stream(stream: IO[bytes], source: Source, encoding: str, fields: Fields) -> Iterator[Read]:
    name, stem = source.name, str(source.stem)
    match source.format:
        case "text":
            yield Document(stem, decode(_whole(stream, name), name, encoding))
        case "grec":
            yield grec.read(_whole(stream, name), name)
        case "json":
            yield from _json_rows(decoded_lines(stream, name, encoding), source, encoding, fields)
        case "csv" | "tsv":
            yield from _delimited_rows(decoded_lines(stream, name, encoding, newline=""), source, encoding, fields)
        case "conll" | "conllu":
            dialect: Any = conll if source.format == "conll" else conllu
            for number, block in enumerate(dialect.split_documents(decoded_lines(stream, name, encoding))):
                default_id = f"{stem}-{number + 1}" if number else stem
                yield _undecoded(block, name, encoding) or _attempt(dialect.read, block, name, default_id)
        case "mediawiki":
            from polyco.formats.wiki.mediawiki import read_pages

            for page in read_pages(stream, name):
                if page.redirect is None:
                    yield Document(page.title, page.wikitext, page.title, layout=Layout(format="mediawiki"))
        case "parquet":
            yield from _table_rows(tables.parquet_batches(stream, name, fields), source)


def _json_rows(lines: Iterable[str], source: Source, encoding: str, fields: Fields) -> Iterator[Read]:
    name, stem, named = source.name, str(source.stem), NamedFields(fields)
    for number, line in enumerate(lines, 1):
        if is_undecoded(line):
            yield wrong_encoding(name, number, encoding, line)
        elif number == 1 and ("".join(line[:20].split()).startswith("[{") or line.strip() in ("[", "{")):
            raise InputError(f"{name}:1: expected JSON Lines, one object a line; `jq -c` can convert this file")
        elif not line.isspace():
            try:
                # Joined files have a byte-order mark in the middle.
                row = json_lines.parse_line(line.removeprefix("\ufeff"), f"{name}:{number}")
                named.see(row)
                yield from_row(row, f"{name}:{number}", f"{stem}-{number}", fields)
            except InputError as error:
                yield error
    named.verify(name)


def _delimited_rows(lines: Iterator[str], source: Source, encoding: str, fields: Fields) -> Iterator[Read]:
    name, stem = source.name, str(source.stem)
    fields, rows = delimited.read_table(lines, name, source.format, fields)
    for number, (line, row) in enumerate(rows, 1):
        if isinstance(row, InputError):
            yield row
        elif cell := next(filter(is_undecoded, chain(row, row.values())), ""):
            yield wrong_encoding(name, line, encoding, cell)
        else:
            yield _attempt(from_row, row, f"{name}:{line}", f"{stem}-{number}", fields)


def _table_rows(batches: Iterable[tables.Batch], source: Source) -> Iterator[Read]:
    stem, numbers = str(source.stem), count(1)
    for rows, fields, schema in batches:
        for row, number in zip(rows, numbers):
            yield _attempt(from_row, row, f"{source.name}: row {number}", f"{stem}-{number}", fields, schema)


def lacks_text_column(source: Source, encoding: str, fields: Fields) -> bool:
    """Whether this is a CSV or TSV file of something else, such as the index of a folder's texts."""
    if source.format not in DELIMITED_FORMATS:
        return False
    try:
        with source.open() as stream:
            opening = delimited.opening_lines(decoded_lines(stream, source.name, encoding, newline=""))
    except (InputError, *READ_ERRORS):
        # The reader meets the same error, and reports it with the other failures.
        return False
    return delimited.find_header(opening, source.format, fields.text) is None


def _attempt(read: Callable[..., Document], *arguments: Any) -> Read:
    try:
        return read(*arguments)
    except InputError as error:
        return error


def _undecoded(lines: conll.Lines, name: str, encoding: str) -> InputError | None:
    return next((wrong_encoding(name, number, encoding, x) for number, x in lines if is_undecoded(x)), None)


def _whole(stream: IO[bytes], name: str) -> bytes:
    data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InputError(f"{name}: over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters a document; split it")
    return data
