"""A study's files, and the folder that its copy is written to."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from polyco.atomic import atomic_file
from polyco.errors import InputError

LEDGER_FORMAT_VERSION = 1
# What systems and editors leave in a folder. Word's lock files start with "~$".
_CLUTTER = re.compile(r"\.DS_Store|\._.*|~\$.*|\.~lock\..*|Thumbs\.db|desktop\.ini|\..*\.partial")
_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f]')


def refuse_misplaced(study: Path, out: Path, roster: Path) -> None:
    if not study.exists():
        raise InputError(f"{study}: no such file or folder")
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: is a file, but the copy needs a folder")
    if study.resolve().is_relative_to(out.resolve()):
        raise InputError(f"{out}: holds the study itself; choose another folder for the copy")
    if roster.resolve().is_relative_to(out.resolve()):
        raise InputError(f"{roster}: the roster holds the real names, so it must lie outside {out}")
    if roster.suffix.lower() not in (".csv", ".tsv") or roster.is_dir():
        raise InputError(f"{roster}: the roster is a .csv file; a spreadsheet can save it as one")


def study_files(study: Path, besides: list[Path]) -> Iterator[tuple[Path, PurePosixPath]]:
    """Each with its place in the study. A folder that cannot be entered comes as a file, to fail as one."""
    if not study.is_dir():
        yield study, PurePosixPath(study.name)
        return
    own = {path.resolve() for path in besides}

    def below(folder: Path) -> Iterator[Path]:
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "__MACOSX")) or _CLUTTER.fullmatch(path.name) or path.resolve() in own:
                continue
            is_open = path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK)
            yield from below(path) if is_open else [path]

    yield from ((path, PurePosixPath(path.relative_to(study).as_posix())) for path in below(study))


def in_file_name(stand_in: str) -> str:
    return _NOT_IN_A_FILE_NAME.sub("-", stand_in).lstrip(".")


class Copy:
    """The output folder. Each run empties it, since an earlier file may hold a name that is now on the roster.

    So it must hold nothing but polyco's own files, unchanged. Their checksums are in a hidden file beside it.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ledger = folder.resolve().with_name(f".{folder.resolve().name}.polyco-study")
        self._taken: set[str] = set()
        self._earlier()

    def _earlier(self) -> list[Path]:
        lines = self._ledger.read_text("ascii", "replace").splitlines() if self._ledger.is_file() else []
        files = sorted(path for path in self._folder.rglob("*") if path.is_symlink() or not path.is_dir())
        ours = set(lines)
        for path in (path for path in files if not _CLUTTER.fullmatch(path.name)):
            if not path.is_file() or _entry(path.read_bytes()) not in ours:
                raise InputError(
                    f"{path}: polyco did not write this, or it has been changed since. "
                    f"Each run replaces all of {self._folder}, so move it away or choose another folder"
                )
        return files

    def clear(self) -> None:
        for path in self._earlier():
            path.unlink()
        for folder in sorted(self._folder.rglob("*"), reverse=True):
            folder.rmdir()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._ledger.write_text("")

    def write(self, place: PurePosixPath, data: bytes) -> Path:
        """Names that differ only in case are one on Windows and macOS."""
        free, number = place, 1
        while str(free).casefold() in self._taken:
            number += 1
            free = place.with_stem(f"{place.stem} ({number})")
        self._taken.add(str(free).casefold())
        # Before the file, so that a run that is interrupted can still be replaced.
        with self._ledger.open("a", encoding="ascii") as ledger:
            print(_entry(data), file=ledger)
        with atomic_file(self._folder / free) as stream:
            stream.write(data)
        return self._folder / free

    def remove(self, path: Path) -> None:
        path.unlink()
        with suppress(OSError):
            for folder in path.relative_to(self._folder).parents[:-1]:
                (self._folder / folder).rmdir()


def _entry(data: bytes) -> str:
    return json.dumps({"sha256": hashlib.sha256(data).hexdigest(), "format_version": LEDGER_FORMAT_VERSION})
