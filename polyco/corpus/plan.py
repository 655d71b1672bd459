"""Decides the format and the output file of every input document."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from polyco.corpus import naming
from polyco.corpus.shards import Item
from polyco.errors import InputError
from polyco.formats.documents.kinds import DOCUMENT_FORMATS
from polyco.formats.readers import EndedEarly, lacks_text_column, read_source
from polyco.formats.sources import RECORD_FORMATS, Source, find_sources, is_folder, without_run
from polyco.formats.tabular.records import DEFAULT_FIELDS, Fields
from polyco.formats.writers import EDITING_FORMATS, OWN_FILE

_LONGEST_FILE_STEM = 200
_UNKNOWN_TYPE = "not a known type of file (see --input-format)"


@dataclass(frozen=True)
class Route:
    """With `per_document`, `target` is a folder that gets a file for each document.

    `container` is what the format's records go into, and `fields` says how to read the source's. With `own_kind`
    the edits are made in a file like the source.
    """

    source: Source
    format: str
    target: Path | None
    per_document: bool = False
    container: str = ""
    fields: Fields = DEFAULT_FIELDS
    own_kind: bool = False


def plan(
    inputs: Sequence[str],
    out: str | None,
    output_format: str | None,
    input_format: str | None = None,
    default_format: str = "json",
    skipped: Callable[[str, str], None] = lambda name, why: None,
    *,
    records: str | None = None,
    fields: Fields = DEFAULT_FIELDS,
    encoding: str = "utf-8",
) -> list[Route]:
    """Nothing is tagged or written yet, so clashes are refused before any work is done."""
    found: list[Source] = []
    prefixes: list[PurePosixPath] = []
    for location in inputs:
        sources = _sources(location, out, input_format, skipped, encoding, fields)
        has_prefix = len(inputs) > 1 and is_folder(location)
        prefix = PurePosixPath(Path(location).resolve().name.removesuffix(".zip") if has_prefix else "")
        found += sources
        prefixes += [prefix] * len(sources)
    is_one_file = len(inputs) == 1 and not is_folder(inputs[0])
    is_into_folder = out is not None and (Path(out).is_dir() or out.endswith("/"))
    suffix = naming.suffix_of(Path(out)) if out and not is_into_folder else ""
    by_suffix = naming.format_by_suffix(out or "", suffix)
    output_format = output_format or by_suffix or ("json" if records or fields.keep else None)
    routes = []
    for source, prefix in zip(_told_apart(found, prefixes), prefixes):
        name = output_format or ("grec" if source.format == "grec" else default_format)
        container = naming.container_for(name, records, out, suffix)
        per_document = name == "grec" and source.format not in ("grec", "text")
        is_edited = name in EDITING_FORMATS and not container
        is_mirrored = is_into_folder or not (is_one_file or naming.names_a_file(suffix, name, container))
        may_be_own_kind = is_edited and source.format in DOCUMENT_FORMATS
        is_asked_for = (is_one_file or out is None) and naming.asks_for_own_kind(source, suffix)
        if not (may_be_own_kind and is_asked_for):
            naming.refuse_other_kind(source, out, suffix, is_edited)
        own_kind = may_be_own_kind and (is_asked_for or bool(out) and is_mirrored)
        if out is None:
            target, per_document = None, False
        elif is_mirrored:
            ending = "" if per_document else naming.ending_of(name, container)
            target = Path(out, prefix, naming.own_name(source) if own_kind else f"{source.stem}{ending}")
        else:
            target, per_document = Path(out), per_document and Path(out).suffix != ".xml"
        routes.append(Route(source, name, target, per_document, container, fields, own_kind))
    _refuse_idle_fields(routes, fields)
    _refuse_clashes(routes, out)
    return routes


def _sources(
    location: str,
    out: str | None,
    input_format: str | None,
    skipped: Callable[[str, str], None],
    encoding: str,
    fields: Fields,
) -> list[Source]:
    sources = find_sources(location, input_format, lambda name: skipped(name, _UNKNOWN_TYPE))
    if not is_folder(location):
        return sources
    wanted = []
    for source in without_run(sources, location, out) if out else sources:
        if not input_format and lacks_text_column(source, encoding, fields):
            skipped(source.name, f'no "{fields.text}" column (see --text-field)')
        else:
            wanted.append(source)
    if not wanted:
        raise InputError(f"{location}: no files of a known type; --input-format reads files whatever their names")
    return wanted


def _told_apart(sources: list[Source], prefixes: list[PurePosixPath]) -> list[Source]:
    """Documents that would share an id and an output keep their suffixes."""
    stems = [prefix / source.stem for source, prefix in zip(sources, prefixes)]
    counts = Counter(stems)
    return [
        replace(x, has_namesake=counts[stem] > 1 and x.format in DOCUMENT_FORMATS) for x, stem in zip(sources, stems)
    ]


def _refuse_idle_fields(routes: list[Route], fields: Fields) -> None:
    if fields != DEFAULT_FIELDS and not any(route.source.format in RECORD_FORMATS for route in routes):
        source = routes[0].source
        raise InputError(f"{source.name}: is read as {source.format}, which has no fields; see --input-format")
    if fields.keep and not routes[0].container:
        raise InputError("--keep-fields needs records as output: .jsonl, .csv, .tsv or .parquet")


def _refuse_clashes(routes: list[Route], out: str | None) -> None:
    inputs = {Path(route.source.name).resolve() for route in routes}
    taken: dict[Path, str] = {}
    for route in routes:
        if route.target is None:
            continue
        if route.target.resolve() in inputs:
            raise InputError(f"{route.target}: the output would replace an input; choose another -o")
        if route.target in taken and str(route.target) != str(Path(out or "")):
            raise InputError(f"{taken[route.target]} and {route.source.name} would both be written to {route.target}")
        if out and route.target != Path(out) and Path(out).is_file():
            raise InputError(f"{out}: is a file, but these inputs need a folder")
        taken[route.target] = route.source.name


def items(routes: Sequence[Route], encoding: str) -> Iterator[Item]:
    sources_of = Counter(route.target for route in routes)
    for route in routes:
        name, target = route.source.name, str(route.target) if route.target else None
        # Half of a file's documents must not pass for its output.
        own_target = target if sources_of[route.target] == 1 and not route.per_document else None
        used: set[str] = set()
        count = 0
        everything = route.own_kind and route.format == "pseudonymised"
        for count, document in enumerate(read_source(route.source, encoding, route.fields, everything), 1):
            if isinstance(document, InputError):
                is_end = isinstance(document, EndedEarly)
                note = "; the rest was not read" if is_end and count > 1 else ""
                yield Item(name, own_target if is_end else None, route.format, failure=f"{document}{note}")
                continue
            if route.target and route.per_document:
                stem = quote(str(document.id), safe="()", errors="replace")[:_LONGEST_FILE_STEM].lstrip(".")
                while not stem or stem.lower() in used:
                    stem += f"-{count}"
                used.add(stem.lower())
                target = str(route.target / f"{stem}.xml")
            elif route.target and route.format == "grec" and count > 1:
                yield Item(name, target, route.format, failure=f"{name}: a GREC file holds one text; give -o a folder")
                break
            yield Item(name, target, route.format, document, container=OWN_FILE if route.own_kind else route.container)
        if not count and route.format != "grec":
            yield Item(name, target, route.format, container=route.container)
