"""The `polyco` command."""

import click

from polyco.cli.cast import cast
from polyco.cli.explain import explain
from polyco.cli.pseudonymise import pseudonymise
from polyco.cli.quotes import quotes
from polyco.cli.reporting import use_utf8_output
from polyco.cli.score import score
from polyco.cli.submit import check, submit
from polyco.cli.tag import tag
from polyco.version import __version__


@click.group(
    commands=[tag, cast, quotes, pseudonymise, explain, score, submit, check],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="polyco")
def main() -> None:
    """Find every person in English text, and link each name, pronoun and description to the right one."""
    use_utf8_output()
