"""polyco score"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polyco.atomic import atomic_file
from polyco.cli.options import encoding_option
from polyco.cli.reporting import user_errors
from polyco.views.terminal import printable

if TYPE_CHECKING:
    from polyco.scoring.runs import Run

FORMAT_VERSION = 1


@click.command()
@click.argument("key")
@click.argument("response")
@click.argument("other", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table.")
@click.option("--html", "page", is_flag=False, flag_value="-", metavar="[FILE]", help="Write a page of the errors.")
@click.option("--singletons/--no-singletons", default=True, help="Count entities with one mention. Default: yes.")
@encoding_option
def score(
    key: str, response: str, other: str | None, as_json: bool, page: str | None, singletons: bool, encoding: str
) -> None:
    """Score RESPONSE against KEY. Each is a file, a folder or a zip file.

    With OTHER, a second run, also compare the two by a paired bootstrap over texts. A missing or
    changed text is listed, scores as if nothing were found in it, and makes the exit status 1.
    """
    # Imported here, since every other command would wait for them.
    from polyco.scoring import report
    from polyco.scoring.runs import pair_up
    from polyco.scoring.summary import paired_bootstrap

    if page and page != "-" and not page.endswith((".html", ".htm")):
        raise click.UsageError(f"--html takes a file that ends in .html, not {page!r}")
    with user_errors():
        locations = [response] if other is None else [response, other]
        runs = [pair_up(key, location, encoding, singletons) for location in locations]
        results = [_result(run) for run in runs]
        tables = [report.table({"Full set": result["overall"], **result["groups"]}) for result in results]
        text, output = tables[0], results[0] | {"format_version": FORMAT_VERSION}
        if other:
            gain = paired_bootstrap(runs[0].comparisons, runs[1].comparisons)
            output |= {"other": results[1], "bootstrap": gain}
            headed = (f"{location}\n{table}" for location, table in zip(locations, tables))
            text = "\n\n".join([*headed, f"{other} minus {response}\n{_gains(gain)}"])
        content = report.error_page(runs[0].comparisons, text).encode("utf-8", "backslashreplace") if page else b""
        if page and page != "-":
            with atomic_file(Path(page)) as stream:
                stream.write(content)
    click.echo(content if page == "-" else json.dumps(output, indent=2) if as_json else printable(text))
    problems = list(dict.fromkeys(problem for run in runs for problem in run.problems))
    for problem in problems:
        click.echo(f"error: {printable(problem)}", err=True)
    sys.exit(1 if problems else 0)


def _result(run: "Run") -> dict[str, Any]:
    from polyco.scoring.summary import by_group, summarise

    return {
        "documents": len(run.comparisons),
        "overall": summarise(run.comparisons),
        "groups": by_group(run.comparisons),
        "problems": run.problems,
    }


def _gains(gain: dict[str, dict[str, Any]]) -> str:
    from polyco.scoring.report import bootstrap_table
    from polyco.scoring.summary import HEADINGS, LEAST_TEXTS

    if gain["conll"]["p"] is not None:
        return bootstrap_table(gain)
    differences = ", ".join(f"{HEADINGS[name]} {x['difference']:+.2f}" for name, x in gain.items())
    return f"F1: {differences}\nAn interval and a p-value need at least {LEAST_TEXTS} texts."
