"""Streams the documents of a source. A failure is yielded in a document's place, so that the rest go on."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import IO, Any

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats import conll, conllu, grec, json_lines
from polyco.formats.mediawiki import read_pages
from polyco.formats.sources import HUB_PREFIX, READ_ERRORS, Source
from polyco.formats.text import UNDECODED, decode, decoded_lines, wrong_encoding
from polyco.limits import MAX_DOCUMENT_CHARACTERS

Read = Document | InputError
_MAX_BYTES = 4 * MAX_DOCUMENT_CHARACTERS


class EndedEarly(InputError):
    """A failure after which no more of a source can be read."""


def read_source(source: Source, encoding: str = "utf-8") -> Iterator[Read]:
    try:
        if source.format == "dataset":
            yield from _rows(_dataset_rows(source.name), source)
        else:
            with source.open() as stream:
                yield from _read_stream(stream, source, encoding)
    except InputError as error:
        yield EndedEarly(str(error))
    except READ_ERRORS as error:
        yield EndedEarly(f"{source.name}: cannot be read: {getattr(error, 'strerror', None) or error}")


def with_plain_text(document: Document) -> Document:
    """Wiki pages are read raw, so that workers share the cost of extracting their prose."""
    if document.layout.format != "mediawiki":
        return document
    from polyco.formats.wikitext import extract_prose

    return replace(document, text=extract_prose(document.text).text, layout=Layout())


def _read_stream(stream: IO[bytes], source: Source, encoding: str) -> Iterator[Read]:
    name, stem = source.name, str(source.stem)
    match source.format:
        case "text":
            yield Document(stem, decode(_whole(stream, name), name, encoding))
        case "grec":
            yield grec.read(_whole(stream, name), name)
        case "json":
            for number, line in enumerate(decoded_lines(stream, name, encoding), 1):
                if failure := _undecoded([(number, line)], name, encoding):
                    yield failure
                elif number == 1 and line.strip() in ("[", "{", "[{"):
                    raise InputError(f"{name}:1: expected JSON Lines, one object a line; `jq -c` can convert this file")
                elif line.strip():
                    yield _attempt(json_lines.read_line, line, f"{name}:{number}", f"{stem}-{number}")
        case "conll":
            for block in conll.split_documents(decoded_lines(stream, name, encoding)):
                yield _undecoded(block, name, encoding) or _attempt(conll.read, block, name)
        case "conllu":
            for number, block in enumerate(conllu.split_documents(decoded_lines(stream, name, encoding))):
                default_id = f"{stem}-{number + 1}" if number else stem
                yield _undecoded(block, name, encoding) or _attempt(conllu.read, block, name, default_id)
        case "mediawiki":
            for page in read_pages(stream, name):
                if page.redirect is None:
                    yield Document(page.title, page.wikitext, page.title, layout=Layout(format="mediawiki"))
        case "parquet":
            yield from _rows(_parquet_rows(stream, name), source)


def _attempt(read: Callable[..., Document], *arguments: Any) -> Read:
    try:
        return read(*arguments)
    except InputError as error:
        return error


def _undecoded(lines: conll.Lines, name: str, encoding: str) -> InputError | None:
    return next((wrong_encoding(name, number, encoding) for number, line in lines if UNDECODED.search(line)), None)


def _whole(stream: IO[bytes], name: str) -> bytes:
    data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InputError(f"{name}: over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters a document; split it")
    return data


def _rows(rows: Iterable[Any], source: Source) -> Iterator[Read]:
    for number, row in enumerate(rows, 1):
        yield _attempt(json_lines.from_row, row, f"{source.name}: row {number}", f"{source.stem}-{number}")


def _missing_extra(name: str) -> InputError:
    return InputError(f'{name}: reading this needs the "datasets" extra; in a clone: pip install ".[datasets]"')


def _parquet_rows(stream: IO[bytes], name: str) -> Iterator[Any]:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise _missing_extra(name) from error
    try:
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=io.DEFAULT_BUFFER_SIZE * 128, pre_buffer=False)
        if "text" not in file.schema_arrow.names:
            raise InputError(f'{name}: no "text" column; the columns are {file.schema_arrow.names}')
        columns = [column for column in ("id", "title", "text") if column in file.schema_arrow.names]
        for batch in file.iter_batches(batch_size=256, columns=columns):
            yield from batch.to_pylist()
    except pyarrow.ArrowException as error:
        raise InputError(f"{name}: not a readable Parquet file: {error}") from error


def _dataset_rows(name: str) -> Iterator[Any]:
    """`name` is a folder from save_to_disk, or hf:NAME[:CONFIG][@SPLIT]."""
    # Otherwise `datasets` reports even a local load over the network.
    os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
    try:
        import datasets
    except ImportError as error:
        raise _missing_extra(name) from error
    try:
        if hub := re.fullmatch(rf"{HUB_PREFIX}([^:@]+)(?::([^@]+))?(?:@(.+))?", name):
            data = datasets.load_dataset(hub[1], hub[2], split=hub[3], streaming=True)
        else:
            data = datasets.load_from_disk(name)
        for split in data.values() if isinstance(data, dict) else [data]:
            yield from split
    except Exception as error:  # `datasets` has no common base for its own errors and its network library's.
        raise InputError(f"{name}: cannot load the dataset: {error}") from error
