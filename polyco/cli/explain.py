"""polyco explain"""

from collections.abc import Iterator
from typing import Any

import click

from polyco.cli.options import entities_option, settings_from, system_options
from polyco.cli.reporting import user_errors
from polyco.document import Document, Entity, Mention, in_text_order
from polyco.errors import InputError
from polyco.formats.readers import read_source, with_plain_text
from polyco.formats.sources import find_sources
from polyco.tagger import Tagger
from polyco.views.terminal import printable

_CONTEXT = 40


@click.command()
@click.argument("location", metavar="INPUT")
@click.option("--at", type=click.IntRange(min=0), metavar="OFFSET", help="Only the mentions over this character.")
@click.option("--mention", "words", metavar="TEXT", help="Only the mentions with this text.")
@system_options
@entities_option
def explain(location: str, at: int | None, words: str | None, encoding: str, **options: Any) -> None:
    """Show the rule behind each link in INPUT, the candidates that were weighed, and why one won."""
    shown = 0
    with user_errors():
        tagger = Tagger(settings_from(encoding, explain=True, **options))
        for document in (read for source in find_sources(location) for read in read_source(source, encoding)):
            if isinstance(document, InputError):
                raise document
            (result,) = tagger.run([with_plain_text(document)])
            for mention, entity in in_text_order(result.entities):
                is_there = at is None or mention.start <= at < mention.end
                if is_there and (words is None or words.casefold() == mention.text.casefold()):
                    shown += 1
                    click.echo(printable("\n".join(_lines(result, mention, entity))))
    if not shown:
        raise click.ClickException("no such mention was found")


def _lines(document: Document, mention: Mention, entity: Entity) -> Iterator[str]:
    before = document.text[max(mention.start - _CONTEXT, 0) : mention.start]
    context = " ".join(f"{before}[{mention.text}]{document.text[mention.end : mention.end + _CONTEXT]}".split())
    yield f"{document.id}:{mention.start}-{mention.end}  {context}"
    yield f"  -> {entity.name} (rule {mention.rule}, confidence {mention.confidence:.2f})"
    for rank, candidate in enumerate(mention.candidates):
        name = candidate.name or "(nobody mentioned so far)"
        yield f"     {candidate.probability:.2f}  {name}{'  (chosen)' * (rank == 0)}"
        yield from (
            f"           the winner gains {gain:+.2f} from {why}" for why, gain in candidate.reasons if gain > 0
        )
