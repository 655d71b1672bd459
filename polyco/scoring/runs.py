"""Reads a key and a response, and pairs their documents."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from polyco.document import Document
from polyco.errors import InputError
from polyco.formats.annotated import token_lines
from polyco.formats.documents.kinds import KINDS
from polyco.formats.readers import read_source
from polyco.formats.sources import DELIMITED_FORMATS, find_sources, is_folder
from polyco.formats.tabular import json_lines
from polyco.formats.tabular.records import Fields
from polyco.scoring.comparison import Comparison

_PART = re.compile(r"\(?(.*?)(?:(?:_|\);? ?part )(\d{1,9}))?")
# A file's path within its folder, and a document's id. Either is empty where it plays no part.
Label = tuple[str, str]


class Filed(NamedTuple):
    file: str
    stem: PurePosixPath
    document: Document


@dataclass
class Run:
    """A key text without a usable response is compared with an empty one, and named in `problems`."""

    comparisons: list[Comparison] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_annotated(location: str, encoding: str, problems: list[str], is_response: bool = False) -> list[Filed]:
    found = []
    for source in find_sources(location):
        if source.format in (*KINDS, "mediawiki", *DELIMITED_FORMATS):
            if is_folder(location):
                continue
            raise InputError(f"{source.name}: holds no annotations; expected GREC, JSON, CoNLL or CoNLL-U")
        # A table's "entities" column is only read along with all the others.
        for document in read_source(source, encoding, Fields(keep=source.format != "json")):
            if isinstance(document, InputError):
                problems.append(str(document))
                continue
            try:
                found.append(Filed(source.name, source.stem, _with_annotations(document, is_response)))
            except InputError as error:
                problems.append(f"{source.name}: document {document.id}: {error}")
    return _without_unanswered(found, problems) if is_response else found


def _with_annotations(document: Document, is_response: bool) -> Document:
    if document.layout.format == "json":
        entities = json_lines.stored_entities(document)
        return replace(document, entities=entities, quotes=json_lines.stored_quotes(document))
    if document.layout.format == "jsonlines":
        return replace(document, entities=token_lines.stored_entities(document, is_response))
    return document


def _without_unanswered(responses: list[Filed], problems: list[str]) -> list[Filed]:
    """Where a system answers in a field of its own, the `clusters` of a row that it skipped are the key's."""
    fields = [
        token_lines.answer_field(x.document) if x.document.layout.format == "jsonlines" else "" for x in responses
    ]
    expected = next(filter(None, fields), None)
    if not expected:
        return responses
    unanswered = (filed for filed, name in zip(responses, fields) if name is None)
    problems += [f'{x.file}: document {x.document.id}: no "{expected}", which other rows have' for x in unanswered]
    return [filed for filed, name in zip(responses, fields) if name is not None]


def _name_and_part(label: str) -> tuple[str, int]:
    """CoNLL-2012's `(ferry); part 000`, whose id is ferry, is ferry_0 in jsonlines."""
    match = _PART.fullmatch(label)
    return (match[1], int(match[2] or 0)) if match else (label, 0)


def _first_part(label: str) -> tuple[str, int]:
    """The id of a first part is the bare name, which may itself end in a number, as wsj_0007 does."""
    return label, 0


def _pairs(keys: list[Label], responses: list[Label]) -> dict[int, int]:
    """The place of each key's response. Labels that are the same pair first, then those of the same part."""
    pairs: dict[int, int] = {}
    for key_form, response_form in (
        (str, str),
        (_first_part, _name_and_part),
        (_name_and_part, _first_part),
        (_name_and_part, _name_and_part),
    ):
        waiting: dict[object, list[int]] = {}
        for place in sorted(set(range(len(responses))) - set(pairs.values()), reverse=True):
            waiting.setdefault((responses[place][0], response_form(responses[place][1])), []).append(place)
        for place, (file, label) in enumerate(keys):
            if place not in pairs and (same := waiting.get((file, key_form(label)))):
                pairs[place] = same.pop()
    return pairs


def pair_up(key: str, response: str, encoding: str = "utf-8", singletons: bool = True) -> Run:
    run = Run()
    keys = read_annotated(key, encoding, run.problems)
    if not keys:
        raise InputError("\n".join([f"{key}: no annotated documents to score against", *run.problems]))
    responses = read_annotated(response, encoding, run.problems, is_response=True)
    by_file = is_folder(key) and is_folder(response)
    alone = len(keys) == len(responses) == 1 and not by_file
    key_files, response_files = (Counter(filed.stem for filed in side) for side in (keys, responses))

    def label(filed: Filed) -> Label:
        """Folders pair by path, and documents within a file by id."""
        only_document = alone or by_file and key_files[filed.stem] == response_files[filed.stem] == 1
        return str(filed.stem) if by_file else "", "" if only_document else str(filed.document.id)

    pairs = _pairs(list(map(label, keys)), list(map(label, responses)))
    for place, filed in enumerate(keys):
        group = filed.stem.parts[0] if len(filed.stem.parts) > 1 else ""
        comparison = Comparison(filed.document, replace(filed.document, entities=()), group, singletons)
        if place in pairs:
            answer = responses[pairs[place]]
            try:
                replace(comparison, response=answer.document).verify()
                comparison = replace(comparison, response=answer.document)
            except InputError as error:
                run.problems.append(f"{answer.file}: document {answer.document.id}: {error}")
        else:
            run.problems.append(f"{filed.file}: document {filed.document.id} is missing from {response}")
        run.comparisons.append(comparison)
    extras = (responses[place] for place in sorted(set(range(len(responses))) - set(pairs.values())))
    run.problems += [f"{filed.file}: document {filed.document.id} is not in the key" for filed in extras]
    return run
