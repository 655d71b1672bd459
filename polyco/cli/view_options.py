"""The options of `polyco tag` that belong to one output format, and what users are told about pseudonyms."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from polyco.corpus.output import RunState
from polyco.corpus.plan import Route
from polyco.errors import InputError
from polyco.formats.writers import ViewOptions
from polyco.views.pseudonyms.hiding import STYLES, PseudonymOptions
from polyco.views.rewrite.options import UNITS, RewriteOptions

_OPTIONS = [
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="P",
        help="For resolved: leave a pronoun whose name is less sure than this.",
    ),
    click.option("--replace-speakers", is_flag=True, help="For resolved: also replace I, you and we."),
    click.option("--first-in", type=click.Choice(UNITS), help="For resolved: only a person's first pronoun in each."),
    click.option(
        "--standalone",
        is_flag=True,
        help='For resolved: the full name once in each sentence (or --first-in), also for "Lee" or "the company".',
    ),
    click.option("--stand-ins", type=click.Choice(STYLES), help="For pseudonymised. Default: numbered (Person 1)."),
    click.option("--same-stand-ins", is_flag=True, help="For pseudonymised: one stand-in a person in the whole run."),
    click.option(
        "--key",
        type=click.Path(dir_okay=False, path_type=Path),
        help="For pseudonymised: write the names behind the stand-ins to this .jsonl, .csv or .tsv file.",
    ),
]
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_OWNERS = {
    "resolved": ("min_confidence", "replace_speakers", "first_in", "standalone"),
    "pseudonymised": ("stand_ins", "same_stand_ins", "key"),
}


def view_options(command: Any) -> Any:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def take_views(output_format: str | None, options: dict[str, Any]) -> tuple[ViewOptions, Path | None]:
    """Removes these options from `options`. Also gives the key file."""
    given = {name: options.pop(name) for names in _OWNERS.values() for name in names}
    for owner, names in _OWNERS.items():
        for name in names:
            if owner != output_format and given[name] is not None and given[name] is not False:
                raise click.UsageError(f"--{name.replace('_', '-')} needs --format {owner}")
    rewrite = RewriteOptions(given["min_confidence"], given["replace_speakers"], given["first_in"], given["standalone"])
    delimiter = _DELIMITERS.get(given["key"].suffix.lower(), "") if given["key"] else ""
    pseudonyms = PseudonymOptions(given["stand_ins"] or STYLES[0], given["same_stand_ins"], delimiter)
    return ViewOptions(rewrite, pseudonyms, given["key"] is not None), given["key"]


def refuse_misplaced_key(key: Path, inputs: Sequence[str], out: str | None) -> None:
    if str(key) == "-" or out and key.resolve().is_relative_to(Path(out).resolve()):
        raise InputError(f"{key}: the key holds the real names, so it must lie apart from the output")
    if any(key.resolve().is_relative_to(Path(location).resolve()) for location in inputs):
        raise InputError(f"{key}: the key must not replace an input, or lie among the inputs")


def places_for_names(routes: Sequence[Route], out: str | None, views: ViewOptions) -> Iterator[str]:
    """Where a pseudonymised run may still hold a real name."""
    if any(route.fields.keep for route in routes):
        yield "kept fields are copied as they are, with any names in them"
    if any(route.container for route in routes):
        yield "an id, which may come from a file's name, only loses the names that are found in its text"
    if out and any(route.target != Path(out) for route in routes):
        yield "files and folders are named as the inputs are, with any names in them"
    if out and views.defers_stand_ins:
        yield f"until the run has finished, {RunState(Path(out)).folder} holds the original text"
