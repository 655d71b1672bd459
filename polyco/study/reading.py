"""The first pass over a study: every file read and tagged, and the names in it and in its path found."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from polyco.document import Document, Heeded
from polyco.errors import InputError
from polyco.formats.documents.files import read_document
from polyco.formats.documents.kinds import FORMAT_BY_SUFFIX, format_of
from polyco.limits import BATCH_CHARACTERS
from polyco.tagger import Tagger
from polyco.views.pseudonyms.forms import TOKEN, WORD
from polyco.views.pseudonyms.found_names import find_names
from polyco.views.pseudonyms.replacing import Found
from polyco.views.vocabulary import KNOWN_FIRST_NAME, entry, is_ordinary

_MOST_IN_A_BATCH = 500
_WORD_BREAK = re.compile(r"_|(?<=[a-z])[-.](?=[a-z])|(?<=[a-z]{3})(?=[A-Z][a-z]|\d)")


class StudyFile(NamedTuple):
    """`in_path` is what was found in the words of `place`."""

    path: Path
    place: PurePosixPath
    document: Document
    found: Found
    in_path: Found
    heeded: Heeded


def read_study(
    paths: Iterable[tuple[Path, PurePosixPath]], tagger: Tagger, encoding: str, failed: Callable[[str], None]
) -> Iterator[StudyFile]:
    has_things = tagger.settings.entities == "all"
    # A system that finds things may find fewer people, so people are always left to the one that is best at them.
    for_people = Tagger(replace(tagger.settings, entities="people"), tagger.models) if has_things else tagger
    taggers = for_people, tagger if has_things else None
    batch: list[tuple[Path, PurePosixPath, Document]] = []
    for path, place in paths:
        try:
            batch.append((path, place, _read(path, encoding)))
        except InputError as error:
            failed(str(error))
        if sum(len(document.text) for _, _, document in batch) >= BATCH_CHARACTERS or len(batch) >= _MOST_IN_A_BATCH:
            yield from _tagged(batch, *taggers)
            batch = []
    yield from _tagged(batch, *taggers)


def _read(path: Path, encoding: str) -> Document:
    if not path.is_file():
        raise InputError(f"{path}: is a link to a folder or to nothing, or cannot be opened")
    if not format_of(path):
        raise InputError(f"{path}: not a kind of file that can be searched for names ({' '.join(FORMAT_BY_SUFFIX)})")
    return read_document(path, encoding=encoding, everything=True)


def _tagged(
    batch: Sequence[tuple[Path, PurePosixPath, Document]], for_people: Tagger, for_things: Tagger | None
) -> Iterator[StudyFile]:
    documents = [
        each for _, place, document in batch for each in (document, Document(f"{place} (its name)", as_prose(place)))
    ]
    things = [result.entities for result in for_things.run(documents)] if for_things else [()] * len(documents)
    results = for_people.run(documents)
    found = list(map(find_names, results, things))
    for (path, place, document), result, in_text, in_path in zip(batch, results[::2], found[::2], found[1::2]):
        # Without a sentence round it, the tagger takes many a rare word for a name.
        people = [x for x in in_path["people"] if not any(in_path["text"][a:b].islower() for a, b in x["spans"])]
        yield StudyFile(path, place, document, in_text, in_path | {"people": people}, result.heeded)


def as_prose(place: PurePosixPath, capitalised: bool = False) -> str:
    """ "notes/priya_raman_interview.docx" reads as "notes" and "Priya Raman interview".

    Rare words get a capital where there is a first name among them, or if all are to be `capitalised`.
    """
    parts = []
    for part in (_WORD_BREAK.sub(" ", part) for part in place.with_suffix("").parts):
        rare = {word for word in WORD.findall(part) if word.islower() and not is_ordinary(word)}
        is_name = capitalised or any(entry(word).first >= KNOWN_FIRST_NAME for word in rare)
        parts.append("".join(x.title() if is_name and x in rare else x for x in TOKEN.split(part)))
    return "\n\n".join(parts)
