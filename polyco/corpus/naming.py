"""What an output's file name says about its format. A name never promises one format and holds another."""

from importlib.util import find_spec
from pathlib import Path

from polyco.errors import InputError
from polyco.formats.documents.kinds import DOCUMENT_FORMATS, FORMAT_BY_SUFFIX, KINDS, written_suffix
from polyco.formats.sources import COMPRESSORS, Source
from polyco.formats.tabular.tables import missing_extra
from polyco.formats.writers import CONTAINERS, WRITERS

_CONTAINERS = {f".{name}": name for name in CONTAINERS} | dict.fromkeys((".json", ".ndjson"), "jsonl")
_FORMATS = dict.fromkeys(_CONTAINERS, "json") | {f".{x}": x for x in ("html", "conll", "conllu", "jsonlines")}
_FORMATS |= {".htm": "html"}
_WITH_MARKUP = frozenset(DOCUMENT_FORMATS) - {"markdown"}
_NEVER_WRITTEN = frozenset(
    ".xlsx .xls .ods .doc .pdf .arrow .feather .orc .avro .pq .pkl .pickle .sqlite .db .h5 .spacy "
    ".yaml .yml .tar .tgz .7z .zst .lz4".split()
)


def suffix_of(out: Path) -> str:
    return (out.with_suffix("") if out.suffix.lower() in COMPRESSORS else out).suffix.lower()


def format_by_suffix(out: str, suffix: str) -> str | None:
    if suffix == ".zip":
        raise InputError(f"{out}: `polyco tag` writes no zip files; `polyco submit` does")
    if suffix in _NEVER_WRITTEN:
        raise InputError(f"{out}: polyco writes no {suffix} files; end the name in .jsonl, .csv, .parquet or .txt")
    return _FORMATS.get(suffix)


def container_for(format_name: str, asked: str | None, out: str | None, suffix: str) -> str:
    """What the format's records go into, or "" for its own text."""
    writer, named = WRITERS[format_name], _CONTAINERS.get(suffix)
    if not writer.records:
        if asked:
            raise InputError(f"--format {format_name} has no records, so it takes no --records")
        if named and (format_name, named) != ("jsonlines", "jsonl"):
            raise InputError(f"{out}: --format {format_name} is not {named}; end the name in {writer.suffix}")
        return ""
    container = asked or named or writer.container
    is_promised_otherwise = suffix == ".xml" or _FORMATS.get(suffix) in ("html", "conll", "conllu")
    if named and named != container or container and is_promised_otherwise:
        raise InputError(
            f"{out}: these records are {container}, not {suffix}; end the name in .{container}, or change --format"
        )
    if container == "parquet" and not find_spec("pyarrow"):
        raise missing_extra(out or "Parquet")
    return container


def asks_for_own_kind(source: Source, suffix: str) -> bool:
    """An output with no suffix, such as a terminal, takes any kind that is made of text."""
    kind = KINDS.get(source.format)
    return kind is not None and (suffix in kind.suffixes or not (suffix or kind.is_binary))


def refuse_other_kind(source: Source, out: str | None, suffix: str, is_edited: bool) -> None:
    """For an output that will not be of the source's own kind. Edited plain text may go by any name that text can."""
    promised = FORMAT_BY_SUFFIX.get(suffix, "text")
    if KINDS[promised].is_binary or is_edited and {promised, source.format} <= _WITH_MARKUP:
        raise InputError(
            f"{out}: a {suffix} file is only written from one {suffix} file, by --format pseudonymised or resolved; "
            "give -o another name, or a folder"
        )


def own_name(source: Source) -> str:
    ending = written_suffix(source.format, source.suffix)
    return str(source.stem).removesuffix(ending if source.has_namesake else "") + ending


def ending_of(format_name: str, container: str) -> str:
    return f".{container}" if container else WRITERS[format_name].suffix


def names_a_file(suffix: str, format_name: str, container: str) -> bool:
    """Whether many inputs go into this one file, and not into a folder of that name."""
    endings = (ending_of(format_name, container), f".{format_name}")
    return format_name != "grec" and (suffix in endings or suffix in _FORMATS)
