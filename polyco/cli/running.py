"""A run with its progress bar, failures and summary on standard error."""

import math
import sys
import time
from collections.abc import Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from polyco.atomic import private_file
from polyco.corpus import runner
from polyco.corpus.executors import executor
from polyco.corpus.output import RunState
from polyco.corpus.plan import Route, items
from polyco.corpus.shards import Item, Job
from polyco.formats.documents.files import Original
from polyco.formats.writers import OWN_FILE
from polyco.views.terminal import printable

_BAR_DELAY = 2


class _Progress:
    """The bar appears once a run has lasted a while, so that a short run does not even pay to import it."""

    def __init__(self, hidden: bool) -> None:
        self._due = math.inf if hidden else time.monotonic() + _BAR_DELAY
        self._bar: Any = None

    def update(self, totals: runner.Totals) -> None:
        if self._bar is not None:
            self._bar.update(totals.words - self._bar.n)
        elif time.monotonic() > self._due:
            from tqdm import tqdm

            pause = 0.2 if sys.stderr.isatty() else 30
            self._bar = tqdm(initial=totals.words, unit=" words", unit_scale=True, mininterval=pause, leave=False)

    def report(self, message: str, kind: str = "error") -> None:
        if self._bar is not None:
            self._bar.clear()
        click.echo(f"{kind}: {printable(message)}", err=True)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def run_routes(
    job: Job,
    routes: Sequence[Route],
    encoding: str,
    out: str | None,
    jobs: int = 1,
    scheduler: str | None = None,
    quiet: bool = False,
    key: Path | None = None,
    keep_unsearchable: bool = False,
) -> runner.Totals:
    started = time.monotonic()
    is_stream = out is None or Path(out).is_char_device() or Path(out).is_fifo()
    state = None if out is None or is_stream else RunState(Path(out))
    with (
        closing(_Progress(hidden=quiet or is_stream and sys.stdout.isatty())) as bar,
        executor(jobs, scheduler) as pool,
        private_file(key) if key else nullcontext() as key_stream,
    ):
        work = (_with_original(item, keep_unsearchable, bar) for item in items(routes, encoding))
        totals = runner.run(job, work, pool, state, bar.update, bar.report, key_stream)
        if key and key.is_file() and totals.left_from_earlier:
            earlier = key.rename(key.with_name(f"{key.name}.{key.stat().st_mtime_ns}"))
            click.echo(f"note: the key to what is left from an earlier run is now {printable(str(earlier))}", err=True)
    for note in totals.notes:
        click.echo(f"note: {printable(note)}", err=True)
    if not quiet and (out or totals.documents + totals.failures > 1):
        click.echo(_summary(totals, time.monotonic() - started), err=True)
    return totals


def _with_original(item: Item, keep_unsearchable: bool, progress: _Progress) -> Item:
    """Names what a file's output will lack. Its bytes are let go unless it is to be written again."""
    if not (item.document and isinstance(original := item.document.layout.extra, Original)):
        return item
    data = original.data if item.container == OWN_FILE else b""
    original = replace(original, data=data, keeps_unsearchable=keep_unsearchable)
    if original.unsearchable:
        fate = "left out" if original.left_out else "kept, though not searched for names"
        progress.report(f"{item.source}: {fate}: {'; '.join(original.unsearchable)}", "note")
    return item._replace(document=replace(item.document, layout=replace(item.document.layout, extra=original)))


def _summary(totals: runner.Totals, seconds: float) -> str:
    reused = f" ({totals.reused:,} reused from an interrupted run)" if totals.reused else ""
    return (
        f"documents: {totals.documents:,}{reused}, words: {totals.words:,}, entities: {totals.entities:,}, "
        f"failed: {totals.failures:,}, time: {seconds:.1f} s"
    )
