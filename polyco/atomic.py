"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """The file is written under a hidden name, which a rerun reuses, and renamed when it is whole."""
    if path.exists() and not path.is_file() and not path.is_dir():
        # A device or a pipe, such as /dev/stdout, must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    pending = path.with_name(f".{path.name[-200:]}.partial")
    try:
        with pending.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        pending.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        pending.unlink(missing_ok=True)


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """An atomic file that only its owner can read."""
    with atomic_file(path) as stream:
        if Path(stream.name).is_file():
            Path(stream.name).chmod(0o600)
        yield stream
