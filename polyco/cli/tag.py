"""polyco tag"""

import sys
from typing import Any

import click

from polyco.cli.options import entities_option, settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.cli.running import run_routes
from polyco.corpus.plan import plan
from polyco.corpus.shards import start_job
from polyco.formats.sources import INPUT_FORMATS
from polyco.formats.writers import WRITERS
from polyco.views.terminal import printable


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
        totals = run_routes(start_job(settings), routes, encoding, out, jobs, scheduler, quiet)
    sys.exit(1 if totals.failures else 0)


def _note_skipped(name: str) -> None:
    click.echo(f"skipped {printable(name)}: not a known type of file (see --input-format)", err=True)
