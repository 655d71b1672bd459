"""Options that several commands share."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from polyco.formats.hints import read_hints
from polyco.settings import SYSTEMS, Settings

Decorator = Callable[[Any], Any]


def known_encoding(context: click.Context, parameter: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is not a text encoding") from error


encoding_option = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=known_encoding,
    help="Of inputs that do not state theirs.",
)
_SYSTEM_OPTIONS: list[Decorator] = [
    click.option(
        "--system", type=click.Choice(SYSTEMS), help="Default: fast, or tuned for options that need a parser."
    ),
    click.option("--model", metavar="DIR", help="A model bundle to use in place of the bundled one."),
    click.option("--encoder", metavar="DIR", help="For --system accurate: a folder with its pretrained encoder."),
    click.option("--device", default="cpu", show_default=True, help="For --system accurate: such as cuda or mps."),
    click.option("--algorithm", metavar="NAME", help="For --system factors: a name, or factors such as SR,GR,LR."),
    click.option("--empty-subjects", is_flag=True, help='Also mark the gap in "she wrote songs and _ sang them".'),
    click.option("--hints", type=click.Path(dir_okay=False, path_type=Path), help="Known people and corrections."),
    encoding_option,
]
entities_option = click.option(
    "--entities",
    type=click.Choice(["people", "all"]),
    default="people",
    show_default=True,
    help="'all' adds organisations, places and things.",
)


def system_options(command: Any) -> Any:
    for option in reversed(_SYSTEM_OPTIONS):
        command = option(command)
    return command


def settings_from(
    encoding: str, model: str | None, encoder: str | None, hints: Path | None, **options: Any
) -> Settings:
    # Absolute, since workers may have another working folder.
    model, encoder = (folder and str(Path(folder).absolute()) for folder in (model, encoder))
    return Settings(model=model, encoder=encoder, hints=read_hints(hints, encoding) if hints else (), **options)
