"""Decides the format and the output file of every input document."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from polyco.corpus.shards import Item
from polyco.errors import InputError
from polyco.formats.readers import EndedEarly, read_source
from polyco.formats.sources import COMPRESSORS, Source, find_sources, is_folder, without_run
from polyco.formats.writers import WRITERS

_LONGEST_FILE_STEM = 200
_FORMATS_BY_SUFFIX = {".jsonl": "json"} | {
    f".{name}": name for name in ("json", "html", "conll", "conllu", "jsonlines")
}


@dataclass(frozen=True)
class Route:
    """With `per_document`, `target` is a folder that gets a file for each document."""

    source: Source
    format: str
    target: Path | None
    per_document: bool = False


def plan(
    inputs: Sequence[str],
    out: str | None,
    output_format: str | None,
    input_format: str | None = None,
    default_format: str = "json",
    skipped: Callable[[str], None] = lambda name: None,
) -> list[Route]:
    """Nothing is read or written yet, so clashes are refused before any work is done."""
    found = [pair for location in inputs for pair in _sources(location, len(inputs) > 1, out, input_format, skipped)]
    is_one_file = len(inputs) == 1 and not is_folder(inputs[0])
    suffix = _suffix(Path(out)) if out and not Path(out).is_dir() else ""
    if suffix == ".zip":
        raise InputError(f"{out}: `polyco tag` writes no zip files; `polyco submit` does")
    output_format = output_format or _FORMATS_BY_SUFFIX.get(suffix)
    routes = []
    for source, stem in found:
        name = output_format or ("grec" if source.format == "grec" else default_format)
        per_document = name == "grec" and source.format not in ("grec", "text")
        if out is None:
            routes.append(Route(source, name, None))
        elif Path(out).is_dir() or out.endswith("/") or not (is_one_file or _names_a_file(Path(out), name)):
            ending = "" if per_document else WRITERS[name].suffix
            routes.append(Route(source, name, Path(out, f"{stem}{ending}"), per_document))
        else:
            routes.append(Route(source, name, Path(out), per_document and Path(out).suffix != ".xml"))
    _refuse_clashes(routes, out)
    return routes


def _sources(
    location: str, is_one_of_many: bool, out: str | None, input_format: str | None, skipped: Callable[[str], None]
) -> list[tuple[Source, PurePosixPath]]:
    sources = find_sources(location, input_format, skipped)
    if not is_folder(location):
        return [(sources[0], sources[0].stem)]
    if out:
        sources = without_run(sources, location, out)
    if not sources:
        raise InputError(f"{location}: no files of a known type; --input-format reads files whatever their names")
    prefix = PurePosixPath(Path(location).resolve().name.removesuffix(".zip") if is_one_of_many else "")
    return [(source, prefix / source.stem) for source in sources]


def _suffix(out: Path) -> str:
    return (out.with_suffix("") if out.suffix in COMPRESSORS else out).suffix


def _names_a_file(out: Path, format_name: str) -> bool:
    return format_name != "grec" and _suffix(out) in (WRITERS[format_name].suffix, f".{format_name}")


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
        for count, document in enumerate(read_source(route.source, encoding), 1):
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
            yield Item(name, target, route.format, document)
        if not count and route.format != "grec":
            yield Item(name, target, route.format)
