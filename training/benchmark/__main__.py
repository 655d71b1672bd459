"""python -m training.benchmark: prints the figures in docs/figures.md."""

import importlib
from pathlib import Path

import click

from polyco.cli.reporting import user_errors
from polyco.model.bundle import DEFAULT_BUNDLE
from training.workspace import Workspace, default_corpora

SECTIONS = ("systems", "longer", "errors", "names", "syntax", "heuristics", "factors", "speed")


@click.command(epilog="Sections: " + ", ".join(SECTIONS))
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS), metavar="[SECTION]...")
@click.option("--corpora", type=click.Path(file_okay=False, path_type=Path), default=default_corpora)
@click.option("--model", type=click.Path(file_okay=False, path_type=Path), default=DEFAULT_BUNDLE)
def main(sections: tuple[str, ...], corpora: Path, model: Path) -> None:
    """Measure a model: every section, or only those named."""
    workspace = Workspace(corpora, out=model, work=Path())
    with user_errors():
        for section in sections or SECTIONS:
            figures = importlib.import_module(f"training.benchmark.{section}").measure(workspace)
            click.echo(f"## {section}\n\n{figures}\n")


if __name__ == "__main__":
    main()
