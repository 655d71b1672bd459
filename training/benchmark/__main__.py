"""python -m training.benchmark: prints the figures in docs/figures.md."""

import importlib
from pathlib import Path

import click

from polyco.cli.reporting import user_errors
from polyco.model.bundle import DEFAULT_BUNDLE
from polyco.settings import SYSTEMS
from training.workspace import Workspace, default_corpora

SECTIONS = (
    *("systems", "fairness", "calibration", "jobs", "workaday", "study", "speed", "time_spent", "shortcuts", "plot"),
    *("stages", "longer", "errors", "names", "syntax", "heuristics", "factors", "novels", "statements", "hints"),
    *("things", "epithets"),
)
# These train, from what `python -m training` left in --work, and only run when they are named.
ON_REQUEST = ("encoders", "sources", "adapting")


@click.command(epilog="Sections: " + ", ".join(SECTIONS + ON_REQUEST))
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS + ON_REQUEST), metavar="[SECTION]...")
@click.option("--corpora", type=click.Path(file_okay=False, path_type=Path), default=default_corpora)
@click.option("--model", type=click.Path(file_okay=False, path_type=Path), default=DEFAULT_BUNDLE)
@click.option("--work", type=click.Path(file_okay=False, path_type=Path), default="build/work")
@click.option("--system", "systems", multiple=True, type=click.Choice(SYSTEMS), default=SYSTEMS, help="Repeatable.")
@click.option("--device", default="cpu", show_default=True, help="A PyTorch device for the sections that train `fast`.")
def main(
    sections: tuple[str, ...], corpora: Path, model: Path, work: Path, systems: tuple[str, ...], device: str
) -> None:
    """Measure a model: every section, or only those named."""
    with user_errors():
        workspace = Workspace(corpora, out=model, work=work, device=device, systems=systems)
        for section in sections or SECTIONS:
            figures = importlib.import_module(f"training.benchmark.{section}").measure(workspace)
            click.echo(f"## {section}\n\n{figures}\n")


if __name__ == "__main__":
    main()
