"""A run with its progress bar, failures and summary on standard error."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

import click

from polyco.corpus import runner
from polyco.corpus.executors import executor
from polyco.corpus.output import RunState
from polyco.corpus.plan import Route, items
from polyco.corpus.shards import start_job
from polyco.formats.terminal import printable
from polyco.pipeline import Settings

_BAR_DELAY = 2


def run_routes(
    settings: Settings,
    routes: Sequence[Route],
    encoding: str,
    out: str | None,
    jobs: int = 1,
    scheduler: str | None = None,
    quiet: bool = False,
) -> runner.Totals:
    from tqdm import tqdm

    started, job = time.monotonic(), start_job(settings)
    is_stream = out is None or Path(out).is_char_device() or Path(out).is_fifo()
    state = None if out is None or is_stream else RunState(Path(out))
    hidden = quiet or is_stream and sys.stdout.isatty()
    pause = 0.2 if sys.stderr.isatty() else 30
    with (
        tqdm(unit=" words", unit_scale=True, delay=_BAR_DELAY, mininterval=pause, leave=False, disable=hidden) as bar,
        executor(jobs, scheduler) as workers,
    ):

        def report(failure: str) -> None:
            # Clearing the bar would draw it, even on a run too short to have one.
            if time.monotonic() - started > _BAR_DELAY and not hidden:
                bar.clear()
            click.echo(f"error: {printable(failure)}", err=True)

        totals = runner.run(
            job,
            items(routes, encoding),
            workers,
            state,
            on_progress=lambda totals: bar.update(totals.words - bar.n),
            on_failure=report,
        )
    if not quiet and (out or totals.documents + totals.failures > 1):
        click.echo(_summary(totals, time.monotonic() - started), err=True)
    return totals


def _summary(totals: runner.Totals, seconds: float) -> str:
    reused = f" ({totals.reused:,} reused from an interrupted run)" if totals.reused else ""
    return (
        f"documents: {totals.documents:,}{reused}, words: {totals.words:,}, entities: {totals.entities:,}, "
        f"failed: {totals.failures:,}, time: {seconds:.1f} s"
    )
