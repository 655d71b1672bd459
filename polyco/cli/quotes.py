"""polyco quotes"""

import io
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click

from polyco.cli.gathering import Gathering, gathering_options, write
from polyco.cli.reporting import user_errors
from polyco.formats.tabular.json_lines import to_line
from polyco.formats.tabular.records import Remainder
from polyco.formats.tabular.table_writers import Table
from polyco.formats.writers import CONTAINERS
from polyco.views.quotations.listing import listing
from polyco.views.quotations.table import Statement, quotations
from polyco.views.terminal import printable

FORMAT_VERSION = 1
_STYLES = {f".{name}": name for name in CONTAINERS} | {".txt": "table"}


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o", "--out", type=click.Path(dir_okay=False, path_type=Path), help="A .csv, .tsv, .parquet or .jsonl file."
)
@click.option("--format", "style", type=click.Choice(list(_STYLES.values())), help="Default: by OUT's suffix.")
@click.option("--speaker", metavar="NAME", help="Only this speaker's: a name, an alias, or some words of a name.")
@gathering_options
def quotes(inputs: tuple[str, ...], out: Path | None, style: str | None, speaker: str | None, **options: Any) -> None:
    """List who said what in every INPUT: direct, partial and reported statements.

    Without OUT, a terminal gets a table, and a pipe gets JSON Lines.
    """
    out = None if str(out) == "-" else out
    style = style or (_STYLES.get(out.suffix.lower()) if out else "table" if sys.stdout.isatty() else "jsonl")
    if style is None:
        raise click.UsageError(f"OUT must end in one of {', '.join(_STYLES)}, unless --format is given")
    if style == "parquet" and not out:
        raise click.UsageError("Parquet needs a file: give -o")
    gathering = Gathering(**options)
    with user_errors():
        rows = quotations(gathering.documents(inputs, [out] if out else []), speaker=speaker)
        if gathering.failures and not rows:
            sys.exit(1)
        write(out, _content(rows, style))
    if speaker is not None and not rows:
        click.echo(f"note: no speaker is called {printable(speaker)!r}", err=True)
    sys.exit(1 if gathering.failures else 0)


def _content(rows: Sequence[Statement], style: str) -> str | bytes:
    if style == "table":
        return listing(rows, shutil.get_terminal_size().columns)
    records = (asdict(row) | {"format_version": FORMAT_VERSION} for row in rows)
    if style == "jsonl":
        return "".join(map(to_line, records))
    table, stream = Table([*(x.name for x in fields(Statement)), "format_version"], io.BytesIO()), io.BytesIO()
    table.add(records, Remainder({}, {}))
    table.write(stream, style)
    return stream.getvalue()
