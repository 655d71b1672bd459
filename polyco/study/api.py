"""`polyco pseudonymise` for Python."""

import os
from pathlib import Path
from typing import Any

from polyco.api import load
from polyco.study.report import StudyReport

Location = str | os.PathLike[str]


def pseudonymise_study(
    study: Location,
    out: Location,
    *,
    roster: Location,
    stand_ins: str = "numbered",
    encoding: str = "utf-8",
    roster_encoding: str = "utf-8",
    keep_unsearchable: bool = False,
    **options: Any,
) -> StudyReport:
    """Copy the folder `study` to `out`, with one stand-in for each person. `options` are those of `load`.

    The CSV file `roster` is the key: edit it and call again. A file that cannot be read, or in which the last check
    finds a name, is not copied, and is among the report's `failures`.
    """
    # Imported here, since its patterns take a while to compile.
    from polyco.study.run import Study, run_study

    asked = Study(Path(study), Path(out), Path(roster), stand_ins, encoding, roster_encoding, keep_unsearchable)
    return run_study(asked, load(**options)._tagger)
