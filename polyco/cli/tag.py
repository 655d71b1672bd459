"""polyco tag"""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from polyco.cli.options import entities_option, settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.corpus import runner
from polyco.corpus.executors import executor
from polyco.corpus.output import RunState
from polyco.corpus.plan import Route, items, plan
from polyco.corpus.shards import start_job
from polyco.formats.sources import INPUT_FORMATS
from polyco.formats.terminal import printable
from polyco.formats.writers import WRITERS
from polyco.pipeline import Settings


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("-o", "--out", metavar="OUT", help="A file or folder. Default: standard output.")
@click.option("--format", "output_format", type=click.Choice(list(WRITERS)), help="Default: grec for GREC, else json.")
@system_options
@entities_option
@click.option("--input-format", type=click.Choice(INPUT_FORMATS), help="Default: by each file's name.")
@click.option("--given-trees", is_flag=True, help="Use the trees in a CoNLL-2012 input.")
@click.option("-j", "--jobs", type=click.IntRange(min=-1), default=1, help="Worker processes; -1 is one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("-q", "--quiet", is_flag=True, help="No progress bar or summary. Failures are still listed.")
def tag(
    inputs: tuple[str, ...],
    out: str | None,
    output_format: str | None,
    input_format: str | None,
    encoding: str,
    jobs: int,
    scheduler: str | None,
    quiet: bool,
    **options: Any,
) -> None:
    """Find the people in each INPUT and link their mentions.

    INPUT is plain text, GREC XML, JSON Lines, CoNLL, CoNLL-U, a MediaWiki dump, Parquet, a folder of
    these, a `datasets` folder, hf:NAME, or - for standard input. A run with -o that is interrupted
    resumes when the same command is given again.
    """
    if jobs == 0 or scheduler and jobs != 1:
        raise click.UsageError("give either --jobs, of -1 or at least 1, or --scheduler")
    out = None if out == "-" else out
    default_format = "terminal" if out is None and sys.stdout.isatty() else "json"
    with user_errors():
        settings = settings_from(encoding, **options)
        routes = plan(inputs, out, output_format, input_format, default_format, _note_skipped)
        totals = run_routes(settings, routes, encoding, out, jobs, scheduler, quiet)
    sys.exit(1 if totals.failures else 0)


def _note_skipped(name: str) -> None:
    click.echo(f"skipped {printable(name)}: not a known type of file (see --input-format)", err=True)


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
    interval = 0.2 if sys.stderr.isatty() else 30
    with (
        tqdm(unit=" words", unit_scale=True, delay=2, mininterval=interval, leave=False, disable=hidden) as bar,
        executor(jobs, scheduler) as workers,
    ):
        totals = runner.run(
            job,
            items(routes, encoding),
            workers,
            state,
            on_progress=lambda totals: bar.update(totals.words - bar.n),
            on_failure=lambda message: tqdm.write(f"error: {printable(message)}", file=sys.stderr),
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
