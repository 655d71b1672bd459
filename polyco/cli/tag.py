"""polyco tag"""

import sys
from dataclasses import replace
from typing import Any

import click

from polyco.cli.options import entities_option, settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.cli.running import run_routes
from polyco.cli.view_options import places_for_names, refuse_misplaced_key, take_views, view_options
from polyco.corpus.plan import plan
from polyco.corpus.shards import start_job
from polyco.formats.sources import INPUT_FORMATS
from polyco.formats.tabular.records import Fields
from polyco.formats.writers import CONTAINERS, WRITERS
from polyco.views.terminal import printable


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("-o", "--out", metavar="OUT", help="A file or folder. Default: standard output.")
@click.option("--format", "output_format", type=click.Choice(list(WRITERS)), help="Default: grec for GREC, else json.")
@click.option("--records", type=click.Choice(CONTAINERS), help="What to write records in. Default: by OUT's name.")
@system_options
@entities_option
@click.option("--input-format", type=click.Choice(INPUT_FORMATS), help="Default: by each file's name.")
@click.option("--text-field", default="text", metavar="NAME", help="The field or column with the text. Default: text.")
@click.option("--id-field", metavar="NAME", help="Default: id, where there is one.")
@click.option("--title-field", metavar="NAME", help="Default: title, where there is one.")
@click.option("--keep-fields", is_flag=True, help="Copy each record's other fields to the output.")
@view_options
@click.option("--keep-unsearchable", is_flag=True, help="For pseudonymised: keep pictures and attachments.")
@click.option("--given-trees", is_flag=True, help="Use the trees in a CoNLL-2012 input.")
@click.option("-j", "--jobs", type=click.IntRange(min=-1), default=1, help="Worker processes; -1 is one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("-q", "--quiet", is_flag=True, help="No progress bar or summary. Failures are still listed.")
def tag(
    inputs: tuple[str, ...],
    out: str | None,
    output_format: str | None,
    records: str | None,
    input_format: str | None,
    text_field: str,
    id_field: str | None,
    title_field: str | None,
    keep_fields: bool,
    keep_unsearchable: bool,
    encoding: str,
    jobs: int,
    scheduler: str | None,
    quiet: bool,
    **options: Any,
) -> None:
    """Find the people in each INPUT and link their mentions.

    INPUT is plain text, Markdown, Word, PDF, EPUB, HTML, mail, subtitles, GREC XML, JSON Lines, CSV, TSV,
    Parquet, CoNLL, CoNLL-U, a MediaWiki dump, a folder of these, a `datasets` folder, hf:NAME, or - for
    standard input. A run with -o that is interrupted resumes when the same command is given again.
    """
    if jobs == 0 or scheduler and jobs != 1:
        raise click.UsageError("give either --jobs, of -1 or at least 1, or --scheduler")
    if keep_unsearchable and output_format != "pseudonymised":
        raise click.UsageError("--keep-unsearchable needs --format pseudonymised")
    out = None if out == "-" else out
    default_format = "terminal" if out is None and sys.stdout.isatty() else "json"
    with user_errors():
        views, key = take_views(output_format, options)
        settings = settings_from(encoding, **options)
        fields = Fields(text_field, id_field, title_field, keep_fields)
        routes = plan(
            inputs,
            out,
            output_format,
            input_format,
            default_format,
            _note_skipped,
            records=records,
            fields=fields,
            encoding=encoding,
        )
        # The page shows what each mention was linked to, and the runner-up.
        settings = replace(settings, explain=any(route.format == "html" for route in routes))
        if key:
            refuse_misplaced_key(key, inputs, out)
        if output_format == "pseudonymised":
            for place in places_for_names(routes, out, views):
                click.echo(f"note: {printable(place)}", err=True)
        job = start_job(settings, views)
        totals = run_routes(job, routes, encoding, out, jobs, scheduler, quiet, key, keep_unsearchable)
    sys.exit(1 if totals.failures else 0)


def _note_skipped(name: str, why: str) -> None:
    click.echo(f"skipped {printable(name)}: {why}", err=True)
