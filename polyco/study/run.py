"""Pseudonymises a study: reads everything, writes the roster, writes the copy, and checks it."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from polyco.corrections.report import Report
from polyco.errors import InputError
from polyco.formats.documents.files import write_document
from polyco.formats.documents.strings import strings_in
from polyco.formats.tabular.roster import Sheet, read_roster, write_roster
from polyco.study.folders import Copy, in_file_name, refuse_misplaced, study_files
from polyco.study.reading import StudyFile, as_prose, read_study
from polyco.study.report import StudyReport
from polyco.tagger import NO_COLLECTOR, Tagger
from polyco.views.edits import Edit, edited
from polyco.views.pseudonyms.hiding import PseudonymOptions
from polyco.views.pseudonyms.leftovers import Leftovers
from polyco.views.pseudonyms.replacing import Replacer, edits_at
from polyco.views.pseudonyms.review import Review
from polyco.views.pseudonyms.roster import DOUBTFUL, HIDE, KEEP, Roster, Row
from polyco.views.pseudonyms.stand_ins import StandInSource

# Wraps a stage's files, under the stage's name.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
_MOST_SHOWN = 5


@dataclass(frozen=True)
class Study:
    folder: Path
    out: Path
    roster: Path
    stand_ins: str = "numbered"
    encoding: str = "utf-8"
    roster_encoding: str = "utf-8"
    keep_unsearchable: bool = False


class _Plan(NamedTuple):
    """What changes in a file. `place` is its new one, without a suffix."""

    file: StudyFile
    edits: list[Edit]
    place: PurePosixPath


def run_study(study: Study, tagger: Tagger, progress: Progress = lambda files, stage: files) -> StudyReport:
    # All of a study stays in memory, and scanning it again and again would take a tenth of the time.
    with NO_COLLECTOR:
        return _run(study, tagger, lambda files, stage: _collecting(progress(files, stage)))


def _collecting(files: Iterable[Any]) -> Iterator[Any]:
    """Frees what each file's reader left behind, without a look at anything older."""
    for file in files:
        yield file
        gc.collect(0)


def _run(study: Study, tagger: Tagger, progress: Progress) -> StudyReport:
    is_invented = PseudonymOptions(study.stand_ins).style == "invented"
    refuse_misplaced(study.folder, study.out, study.roster)
    copy = Copy(study.out)
    sheet = _sheet(study)
    paths = list(study_files(study.folder, [study.out, study.roster]))
    if not paths:
        raise InputError(f"{study.folder}: has no files")
    saved = _saved(study.roster)
    failures: list[str] = []
    files = list(read_study(progress(paths, "reading"), tagger, study.encoding, failures.append))
    if not files:
        raise InputError("\n".join([f"{study.folder}: no file could be read", *failures]))
    roster = Roster(row for row in sheet.rows if row.action != DOUBTFUL)
    replacer = Replacer(roster, [each for file in files for each in (file.found, file.in_path)])
    plans, rows = _plan(files, replacer, sheet.rows, is_invented)
    if _saved(study.roster) != saved:
        raise InputError(f"{study.roster}: was changed during the run; run it again")
    # The key comes first, so that no copy is ever without one.
    write_roster(study.roster, sheet._replace(rows=rows))
    leftovers = Leftovers(roster, replacer.search)
    _refuse_telling_stand_ins(rows, leftovers, study.roster)
    copy.clear()
    written, left_out = {}, list[str]()
    for plan in progress(plans, "writing"):
        try:
            written[plan.file.path] = _write(plan, copy, study, leftovers, left_out)
        except InputError as error:
            failures.append(str(error))
    hidden = [row for row in rows if row.action == HIDE]
    hints = Report(tagger.settings.hints)
    hints.see(outcome for file in files for outcome in file.heeded.outcomes)
    return StudyReport(
        written,
        tuple(failures),
        tuple(left_out),
        hidden=len({row.person for row in hidden}),
        kept=sum(row.action == KEEP for row in rows),
        flagged=sum(bool(row.notes) for row in hidden),
        doubtful=sum(row.action == DOUBTFUL for row in rows),
        unheeded=tuple(hints.notes()),
    )


def _sheet(study: Study) -> Sheet:
    if study.roster.exists():
        return read_roster(study.roster, study.roster_encoding)
    return Sheet([], "\t" if study.roster.suffix.lower() == ".tsv" else ",")


def _saved(roster: Path) -> bytes | None:
    return roster.read_bytes() if roster.exists() else None


def _plan(
    files: Sequence[StudyFile], replacer: Replacer, earlier: list[Row], is_invented: bool
) -> tuple[list[_Plan], list[Row]]:
    review = Review(replacer.roster, earlier)
    source = StandInSource(is_invented, [row.stand_in for row in earlier])
    source.avoid(
        [
            *(f"{file.place} {file.document.text}" for file in files),
            *(name for row in earlier for name in row.spellings),
        ]
    )

    def stand_in(row: Row) -> str:
        row.stand_in = row.stand_in or source.next(row.kind, row.gender)
        return row.stand_in

    placed = []
    for file in files:
        path = file.place.with_suffix("").parts
        placed.append(list(zip((file.document.text, *path), replacer.places(file.found, path, str(file.place)))))
    plans = []
    for file, ((text, places), *parts) in zip(files, placed):
        edits = edits_at(text, places, stand_in)
        names = [edited(x, edits_at(x, each, lambda row: in_file_name(stand_in(row)))) for x, each in parts]
        plans.append(_Plan(file, edits, PurePosixPath(*names)))
        review.count(str(file.place), [(text, places), *parts])
        review.doubt(str(file.place), text, [hit[:2] for hit, _ in places], file.document.layout.skipped)
        words = as_prose(file.place, capitalised=True)
        review.doubt(str(file.place), words, [hit[:2] for hit in replacer.search(words, is_path=True)])
    for row in earlier:
        if row.action == HIDE:
            stand_in(row)
    return plans, review.rows()


def _refuse_telling_stand_ins(rows: Iterable[Row], leftovers: Leftovers, roster: Path) -> None:
    for row in (row for row in rows if row.action == HIDE):
        if names := leftovers.in_strings([row.stand_in]):
            raise InputError(
                f"{roster}: the stand-in {row.stand_in!r} has in it {names[0]!r}, "
                "which is a real name in this study; choose another. No copy was made"
            )


def _write(plan: _Plan, copy: Copy, study: Study, leftovers: Leftovers, left_out: list[str]) -> Path:
    """The file is read back from the disk, and does not stay there with a name in it."""
    file = write_document(plan.file.document, plan.edits, keep_unsearchable=study.keep_unsearchable)
    path = copy.write(plan.place.with_name(plan.place.name + file.suffix), file.data)
    try:
        _check(path, path.relative_to(study.out), leftovers, plan.file.path)
    except BaseException:
        copy.remove(path)
        raise
    left_out += [f"{plan.file.path}: {thing}" for thing in file.left_out]
    return path


def _check(path: Path, place: Path, leftovers: Leftovers, source: Path) -> None:
    strings: dict[str, list[str]] = {}
    for part, string in strings_in(path.read_bytes(), path.suffix):
        strings.setdefault(part, []).append(string)
    left = [f"{name!r} in its path" for part in place.with_suffix("").parts for name in leftovers.in_path(part)]
    if leftovers.in_strings(string for each in strings.values() for string in each):
        left += [f"{name!r} in {part or 'its text'}" for part, x in strings.items() for name in leftovers.in_strings(x)]
    if left:
        raise InputError(f"{source}: not copied, since the check still found {', '.join(left[:_MOST_SHOWN])}")
