"""polyco cast"""

import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from polyco.cli.gathering import Gathering, gathering_options, write
from polyco.cli.reporting import user_errors
from polyco.formats.tabular.records import Remainder
from polyco.formats.tabular.table_writers import Table
from polyco.views.cast import cast_tables
from polyco.views.cast import characters as casts

_FILE = click.Path(dir_okay=False, path_type=Path)
_LIST_FORMATS = {".json": "json", ".csv": "csv", ".txt": "table"}


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("-o", "--out", type=_FILE, help="A .json or .csv file. Default: standard output.")
@click.option("--format", "style", type=click.Choice(["table", "json", "csv"]), help="Default: by OUT's suffix.")
@click.option("--network", type=_FILE, help="Also write who appears with and speaks to whom, as .graphml or .csv.")
@click.option("--unnamed", is_flag=True, help='Also list people such as "the nurse".')
@click.option("--min-mentions", type=click.IntRange(min=1), default=casts.LEAST_MENTIONS, show_default=True)
@gathering_options
def cast(
    inputs: tuple[str, ...],
    out: Path | None,
    style: str | None,
    network: Path | None,
    unnamed: bool,
    min_mentions: int,
    **options: Any,
) -> None:
    """List the people in every INPUT, the most mentioned first.

    A terminal gets a table, and a pipe gets JSON. The JSON can be corrected and given back as --hints.
    """
    out = None if str(out) == "-" else out
    style = style or (_LIST_FORMATS.get(out.suffix.lower()) if out else "table" if sys.stdout.isatty() else "json")
    if style is None:
        raise click.UsageError("OUT must end in .json, .csv or .txt, unless --format is given")
    if network and network.suffix.lower() not in (".graphml", ".csv"):
        raise click.UsageError("--network takes a file that ends in .graphml or .csv")
    gathering = Gathering(**options)
    with user_errors():
        documents = gathering.documents(inputs, [path for path in (out, network) if path])
        found = casts.cast(documents, unnamed=unnamed, min_mentions=min_mentions, entities=options["entities"])
        if gathering.failures and not found.characters:
            sys.exit(1)
        if network:
            is_table = network.suffix.lower() == ".csv"
            write(network, _csv(cast_tables.tie_rows(found)) if is_table else cast_tables.graphml(found))
        write(out, _listing(found, style))
    if found.left_out:
        click.echo(f"{found.left_out:,} more not listed; see --unnamed and --min-mentions", err=True)
    sys.exit(1 if gathering.failures else 0)


def _listing(found: casts.Cast, style: str) -> str:
    if style == "json":
        # A line a person is easy to correct by hand.
        lines = (json.dumps(person, ensure_ascii=False) for person in found.to_list())
        return "[\n" + ",\n".join(lines) + "\n]\n" if found.characters else "[]\n"
    return cast_tables.table(found) if style == "table" else _csv(cast_tables.character_rows(found))


def _csv(rows: Sequence[cast_tables.Row]) -> str:
    columns, stream = list(map(str, rows[0])), io.BytesIO()
    table = Table(columns, io.BytesIO())
    table.add((dict(zip(columns, row)) for row in rows[1:]), Remainder({}, {}))
    table.write(stream, "csv")
    return stream.getvalue().decode()
