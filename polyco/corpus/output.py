"""A run's output files, and the saved shards that let it resume."""

import gzip
import json
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from polyco.atomic import atomic_file
from polyco.corpus.shards import Item, Outcome
from polyco.errors import InputError
from polyco.formats.documents.files import write_record
from polyco.formats.sources import COMPRESSORS
from polyco.formats.tabular.json_lines import to_line
from polyco.formats.tabular.records import remainder
from polyco.formats.writers import OWN_FILE, TABLES, WRITERS, Record

STATE_FORMAT_VERSION = 1


class Sink(ExitStack):
    """Takes outputs in order. A file is finished when the next one starts, or on a clean exit."""

    _current: tuple[str | None, str] | None = None
    _stream: IO[bytes]
    _table: Any = None

    def write(self, item: Item, output: str | list[Record]) -> None:
        if (item.target, item.format) != self._current:
            self.close()
            self._current = item.target, item.format
            self._stream = self.enter_context(_framed(item.target, item.format))
            if item.container in TABLES:
                self._table = self.enter_context(_table(self._stream, item))
        if item.container == OWN_FILE and item.document and isinstance(output, str):
            data = write_record(item.document, json.loads(output)["edits"])
            self._stream.write(data if item.target else data.removesuffix(b"\n") + b"\n")
        elif isinstance(output, str):
            self._stream.write(output.encode("utf-8", "backslashreplace"))
            if item.target is None:
                self._stream.flush()
        elif item.document:
            self._table.add(output, remainder(item.document))

    def abandon(self, target: str) -> None:
        """Throw away what was written to `target`, which keeps any contents that it had before the run."""
        if self._current and self._current[0] == target:
            self._current = None
            self.__exit__(InputError, InputError(), None)


@contextmanager
def _table(stream: IO[bytes], item: Item) -> Iterator[Any]:
    from tempfile import TemporaryFile

    from polyco.formats.tabular.table_writers import Table

    with TemporaryFile() as spool:
        table = Table(WRITERS[item.format].columns, spool)
        yield table
        table.write(stream, item.container)


@contextmanager
def _framed(target: str | None, format_name: str) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        stream = stack.enter_context(atomic_file(Path(target))) if target else sys.stdout.buffer
        compressor = COMPRESSORS.get(Path(target or "").suffix.lower())
        if compressor:
            # gzip would otherwise record the time, and two runs would differ.
            packed = (
                gzip.GzipFile("", "wb", fileobj=stream, mtime=0)
                if compressor is gzip
                else compressor.open(stream, "wb")
            )
            stream = stack.enter_context(packed)  # type: ignore[arg-type]
        stream.write(WRITERS[format_name].head().encode())
        yield stream
        stream.write(WRITERS[format_name].foot.encode())
        stream.flush()


class RunState:
    """Finished shards, each in a file named by its fingerprint, in a hidden folder beside the output."""

    def __init__(self, out: Path) -> None:
        out = out.resolve()
        # Level 0 costs little time and still has a checksum. Whoever compresses the output is short of space.
        self._level = int(out.suffix.lower() in COMPRESSORS)
        self.folder = (
            out / ".polyco-run"
            if out.is_dir() and not os.access(out.parent, os.W_OK)
            else (out.with_name(f".{out.name}.polyco-run"))
        )

    def load(self, fingerprint: str) -> list[Outcome] | None:
        """A shard that is absent or damaged is simply done again."""
        try:
            saved = json.loads(gzip.decompress((self.folder / fingerprint).read_bytes()))
            is_current = saved["format_version"] == STATE_FORMAT_VERSION
            return [Outcome(*outcome) for outcome in saved["outcomes"]] if is_current else None
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
            return None

    def save(self, fingerprint: str, outcomes: list[Outcome]) -> None:
        saved = to_line({"format_version": STATE_FORMAT_VERSION, "outcomes": list(map(tuple, outcomes))})
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        # Private, since the shards of a pseudonymised run may hold the original text.
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with atomic_file(self.folder / fingerprint) as stream:
            stream.write(gzip.compress(saved.encode(), compresslevel=self._level))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
