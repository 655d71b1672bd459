"""Finds the files behind a command-line input, and tells the format of each."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from polyco.errors import InputError
from polyco.formats.documents.kinds import FORMAT_BY_SUFFIX, KINDS

DELIMITED_FORMATS = ("csv", "tsv")
INPUT_FORMATS = (*KINDS, "grec", "json", "conll", "conllu", "mediawiki", "parquet", "dataset", *DELIMITED_FORMATS)
RECORD_FORMATS = ("json", "parquet", "dataset", *DELIMITED_FORMATS)
HUB_PREFIX = "hf:"
RUN_MANIFEST = "manifest.json"
COMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_BY_SUFFIX = (
    FORMAT_BY_SUFFIX
    | dict.fromkeys((".jsonl", ".json", ".ndjson", ".jsonlines"), "json")
    | {".xml": "xml", ".conllu": "conllu", ".parquet": "parquet", ".csv": "csv", ".tsv": "tsv"}
)
_OPENINGS = {
    "mediawiki": re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<mediawiki"),
    "grec": re.compile(rb"\s*<(?:\?xml|!DOCTYPE (?:GREC|TEXT)|GREC-ITEM|TEXT\b)"),
    "json": re.compile(rb'\s*\{\s*"'),
    "conll": re.compile(rb"\s*#\s*begin document"),
    "conllu": re.compile(rb"\s*#\s*(?:newdoc|sent_id|global\.)"),
    "pdf": re.compile(rb"%PDF-\d"),
    "epub": re.compile(rb"PK\x03\x04.{26}mimetypeapplication/epub", re.DOTALL),
    "vtt": re.compile(rb"WEBVTT\s"),
    # Lines of offset:id:title, where a hundred pages share each offset.
    "dump index": re.compile(rb"([1-9]\d{2,}):\d+:.+\n\1:\d+:"),
}
_DUMP_INDEX_NAME = re.compile(r"multistream-index\d*\.txt[^/]*$")
# Word keeps a "~$" file beside each document that is open.
_HIDDEN_PREFIXES = (".", "/", "__MACOSX", "~$")
_SPREADSHEETS = (".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Source:
    """`name` is for messages. `relative` is the place below the input folder, which outputs mirror."""

    name: str
    relative: PurePosixPath
    format: str
    open: Callable[[], IO[bytes]]
    # Whether another file differs only in its suffix, as an interview's .docx and .vtt do.
    has_namesake: bool = False

    @property
    def suffix(self) -> str:
        return _uncompressed(self.relative).suffix

    @property
    def stem(self) -> PurePosixPath:
        """`relative` without its format and compression suffixes."""
        path = _uncompressed(self.relative)
        return path.with_suffix("") if _format_by_name(path) and not self.has_namesake else path


def is_folder(location: str) -> bool:
    path = Path(location)
    return path.is_dir() and not _is_dataset(path) or path.suffix == ".zip"


def find_sources(
    location: str, given_format: str | None = None, skipped: Callable[[str], None] = lambda name: None
) -> list[Source]:
    """In a folder or zip file, hidden files are passed over, and those of unknown type go to `skipped`."""
    path = Path(location)
    if location == "-":
        return [_lone_source("standard input", "stdin", given_format, lambda: sys.stdin.buffer)]
    if location.startswith(HUB_PREFIX) or _is_dataset(path):
        return [Source(location, PurePosixPath(path.name.replace(":", "-")), "dataset", io.BytesIO)]
    if not path.exists():
        raise InputError(f"{location}: no such file or folder")
    if not is_folder(location):
        return [_lone_source(location, path.name, given_format, partial(_open_file, path))]
    sources = []
    for relative, opener in sorted(_members(path), key=lambda member: member[0]):
        parts = PurePosixPath(relative).parts
        if relative == RUN_MANIFEST or any(part.startswith(_HIDDEN_PREFIXES) for part in parts):
            continue
        if given_format or _format_by_name(PurePosixPath(relative)) and not _DUMP_INDEX_NAME.search(relative):
            sources.append(_source(str(path / relative), relative, given_format, opener))
        else:
            skipped(str(path / relative))
    return sources


def without_run(sources: list[Source], folder: str, run: str) -> list[Source]:
    """A run that was written inside its input folder is no input."""
    inner = Path(run).resolve()
    if Path(folder).resolve() not in inner.parents:
        return sources
    return [source for source in sources if not Path(source.name).resolve().is_relative_to(inner)]


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _members(path: Path) -> Iterator[tuple[str, Callable[[], IO[bytes]]]]:
    if path.is_dir():
        for file in path.rglob("*"):
            if not file.is_dir():
                yield file.relative_to(path).as_posix(), partial(_open_file, file)
        return
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise InputError(f"{path}: not a zip file, or a damaged one") from error
    yield from ((x.filename, partial(_open_member, archive, x)) for x in archive.infolist() if not x.is_dir())


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError as error:  # A password, or a compression method that Python lacks.
        raise OSError("it is encrypted, or compressed in a way that Python cannot read; unpack it first") from error


def _is_dataset(path: Path) -> bool:
    return (path / "dataset_dict.json").is_file() or all(
        (path / name).is_file() for name in ("state.json", "dataset_info.json")
    )


def _lone_source(name: str, relative: str, given_format: str | None, opener: Callable[[], IO[bytes]]) -> Source:
    """A file that was named is refused if it only looks like a text."""
    source = _source(name, relative, given_format, opener)
    if given_format:
        return source
    if source.relative.suffix.lower() in _SPREADSHEETS:
        raise InputError(f"{name}: spreadsheets are not read; save it as CSV")
    kind = source.format
    if source.suffix.lower() == ".rtf":
        raise InputError(f"{name}: rich text is not read; save it as .docx")
    if kind == "text" and Path(name).is_file():
        kind, _ = _format_by_opening(source.open, kind, keep_open=False)
    if kind == "dump index" or _DUMP_INDEX_NAME.search(relative):
        raise InputError(f"{name}: this is the index of a MediaWiki dump; give the .xml.bz2 file beside it")
    return source


def _source(name: str, relative: str, given_format: str | None, opener: Callable[[], IO[bytes]]) -> Source:
    path = PurePosixPath(relative)
    compressor = COMPRESSORS.get(path.suffix.lower())
    if compressor:
        opener = partial(lambda raw: compressor.open(raw()), opener)
    kind = given_format or _format_by_name(path)
    if kind in (None, "xml"):
        kind, opener = _format_by_opening(
            opener, "grec" if kind else "text", name == "standard input" or not Path(name).is_file()
        )
    return Source(name, path, kind or "text", opener)


def _uncompressed(path: PurePosixPath) -> PurePosixPath:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path


def _format_by_name(path: PurePosixPath) -> str | None:
    suffix = _uncompressed(path).suffix.lower()
    # OntoNotes has x.v4_gold_conll, and Wikimedia has x.xml-p1p41242.bz2.
    return "conll" if suffix.endswith("conll") else _BY_SUFFIX.get(suffix.partition("-")[0])


def _format_by_opening(
    opener: Callable[[], IO[bytes]], default: str, keep_open: bool
) -> tuple[str, Callable[[], IO[bytes]]]:
    """A pipe can only be opened once, so it is kept open for the reader."""
    try:
        stream: Any = opener()
        stream = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        opening = stream.peek(512).removeprefix(b"\xef\xbb\xbf")
    except READ_ERRORS:
        # The reader meets the same error, and reports it with the other failures.
        return default, opener
    kind = next((kind for kind, pattern in _OPENINGS.items() if pattern.match(opening)), default)
    if keep_open:
        return kind, lambda: stream
    stream.close()
    return kind, opener
