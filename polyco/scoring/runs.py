"""Reads a key and a response, and pairs their documents."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from polyco.document import Document
from polyco.errors import InputError
from polyco.formats.json_lines import stored_entities
from polyco.formats.readers import read_source
from polyco.formats.sources import find_sources, is_folder
from polyco.scoring.comparison import Comparison


class Filed(NamedTuple):
    file: str
    stem: PurePosixPath
    document: Document


@dataclass
class Run:
    """A key text without a usable response is compared with an empty one, and named in `problems`."""

    comparisons: list[Comparison] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_annotated(location: str, encoding: str, problems: list[str]) -> list[Filed]:
    found = []
    for source in find_sources(location):
        if source.format in ("text", "mediawiki"):
            if is_folder(location):
                continue
            raise InputError(f"{source.name}: holds no annotations; expected GREC, JSON, CoNLL or CoNLL-U")
        for document in read_source(source, encoding):
            if isinstance(document, InputError):
                problems.append(str(document))
                continue
            try:
                if document.layout.format == "json":
                    document = replace(document, entities=stored_entities(document))
                found.append(Filed(source.name, source.stem, document))
            except InputError as error:
                problems.append(f"{source.name}: document {document.id}: {error}")
    return found


def pair_up(key: str, response: str, encoding: str = "utf-8", singletons: bool = True) -> Run:
    run = Run()
    keys = read_annotated(key, encoding, run.problems)
    if not keys:
        raise InputError("\n".join([f"{key}: no annotated documents to score against", *run.problems]))
    responses = read_annotated(response, encoding, run.problems)
    by_file = is_folder(key) and is_folder(response)
    alone = len(keys) == len(responses) == 1 and not by_file
    key_files, response_files = (Counter(filed.stem for filed in side) for side in (keys, responses))

    def label(filed: Filed) -> tuple[str, str]:
        """Folders pair by path, and documents within a file by id."""
        only_document = alone or by_file and key_files[filed.stem] == response_files[filed.stem] == 1
        return str(filed.stem) if by_file else "", "" if only_document else str(filed.document.id)

    waiting: dict[tuple[str, str], list[Filed]] = {}
    for filed in responses:
        waiting.setdefault(label(filed), []).append(filed)
    for filed in keys:
        group = filed.stem.parts[0] if len(filed.stem.parts) > 1 else ""
        comparison = Comparison(filed.document, replace(filed.document, entities=()), group, singletons)
        if waiting.get(label(filed)):
            answer = waiting[label(filed)].pop(0)
            try:
                replace(comparison, response=answer.document).verify()
                comparison = replace(comparison, response=answer.document)
            except InputError as error:
                run.problems.append(f"{answer.file}: document {answer.document.id}: {error}")
        else:
            run.problems.append(f"{filed.file}: document {filed.document.id} is missing from {response}")
        run.comparisons.append(comparison)
    extras = (filed for left in waiting.values() for filed in left)
    run.problems += [f"{filed.file}: document {filed.document.id} is not in the key" for filed in extras]
    return run
