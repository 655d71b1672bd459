"""polyco pseudonymise"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click

from polyco.cli.options import entities_option, known_encoding, settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.study.report import StudyReport
from polyco.tagger import Tagger
from polyco.views.pseudonyms.hiding import STYLES
from polyco.views.terminal import printable

_PATH = click.Path(path_type=Path)
_BAR_DELAY = 2


@click.command()
@click.argument("study", type=_PATH)
@click.option("-o", "--out", required=True, type=_PATH, metavar="FOLDER", help="The copy. Each run replaces all of it.")
@click.option("--roster", required=True, type=_PATH, metavar="CSV", help="The key. Correct it, and run again.")
@click.option("--stand-ins", type=click.Choice(STYLES), default=STYLES[0], help="Default: numbered (Person 1).")
@entities_option
@click.option("--keep-unsearchable", is_flag=True, help="Keep pictures and attachments, with any names in them.")
@system_options
@click.option("--roster-encoding", default="utf-8", show_default=True, callback=known_encoding, help="As it was saved.")
@click.option("-q", "--quiet", is_flag=True, help="No progress bar or summary. Failures are still listed.")
def pseudonymise(
    study: Path,
    out: Path,
    roster: Path,
    stand_ins: str,
    keep_unsearchable: bool,
    encoding: str,
    roster_encoding: str,
    quiet: bool,
    **options: Any,
) -> None:
    """Copy the folder STUDY with a stand-in for each person.

    Names, mail addresses, handles and telephone numbers are hidden, in the files and in their names. Some are
    missed: a person must review the roster and the copy before it is shared.
    """
    from tqdm import tqdm

    from polyco.study.run import Study, run_study

    def progress(files: Sequence[Any], stage: str) -> Iterable[Any]:
        return tqdm(files, stage, unit=" files", leave=False, delay=_BAR_DELAY, disable=quiet or None)

    with user_errors():
        asked = Study(study, out, roster, stand_ins, encoding, roster_encoding, keep_unsearchable)
        report = run_study(asked, Tagger(settings_from(encoding, **options)), progress)
    lines = [*(f"left out of {x}" for x in report.left_out), *(f"error: {x}" for x in report.failures)]
    lines += (f"note: {x}" for x in report.unheeded)
    for line in lines if quiet else [*lines, *_summary(report, out, roster)]:
        click.echo(printable(line), err=True)
    sys.exit(1 if report.failures else 0)


def _summary(report: StudyReport, out: Path, roster: Path) -> list[str]:
    return [
        f"{out}: files copied and checked: {len(report.written):,}, not copied: {len(report.failures):,}",
        f"{roster}: hidden: {report.hidden:,}, kept: {report.kept:,}, to check: {report.flagged:,}, "
        f"doubtful and left in: {report.doubtful:,}",
        "Some names are missed. Review the roster and the copy before you share it, and keep the roster private.",
    ]
