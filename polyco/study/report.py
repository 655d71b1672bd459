"""What a run over a study did."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class StudyReport:
    """It holds real names, in its paths and messages.

    `written` has the copy of each file, by the file's path. Each other file has a message in `failures`. `left_out`
    names the pictures and attachments that were dropped. The numbers count the roster: the stand-ins, the rows that
    are kept, the hidden rows with something to check, and the doubtful words. `unheeded` says which hints could not
    be obeyed.
    """

    written: Mapping[Path, Path]
    failures: tuple[str, ...]
    left_out: tuple[str, ...]
    hidden: int
    kept: int
    flagged: int
    doubtful: int
    unheeded: tuple[str, ...] = ()
