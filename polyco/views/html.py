"""One self-contained page. Each entity has a colour, an underline style and a number."""

from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path

from polyco.document import Document, Entity, Mention
from polyco.views.nesting import nested_events

FOOT = "</body>\n</html>\n"


@cache
def _assets() -> str:
    style, script = (Path(__file__).with_name(f"view.{end}").read_text(encoding="utf-8") for end in ("css", "js"))
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def head() -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>polyco</title>\n{_assets()}</head>\n<body>\n"
    )


def fragment(document: Document) -> str:
    """For a notebook, which supplies the page."""
    return _assets() + write(document)


def write(document: Document) -> str:
    people = "".join(
        f"<li>{_opening(entity)}{escape(entity.name)}</span> <small>"
        f"{entity.gender if entity.type == 'person' else entity.type}, {len(entity.mentions)}×</small></li>"
        for entity in document.entities
    )
    columns = (
        f'{marked_text(document)}<ul class="people" aria-label="People">{people or "<li>No people found.</li>"}</ul>'
    )
    return section(document.title or str(document.id), f'<div class="columns chains">{columns}</div>')


def section(heading: str, body: str) -> str:
    # tex2jax_ignore keeps a notebook from reading "$5 and $6" as mathematics.
    title = f"<h2>{escape(heading)}</h2>" if heading else ""
    return f'<section class="polyco tex2jax_ignore mathjax_ignore">{title}{body}</section>\n'


def marked_text(document: Document, errors: Mapping[Mention, str] | None = None) -> str:
    pieces = []
    for event in nested_events(document):
        if isinstance(event, str):
            pieces.append(escape(event))
        elif event is None:
            pieces.append("</span>")
        else:
            mention, entity = event
            pieces.append(_opening(entity, f"{entity.name}\n{mention.rule}, confidence {mention.confidence:.2f}"))
            if errors and mention in errors:
                pieces.append(f'<span class="error">{errors[mention]}</span>')
            pieces.append("" if mention.text else "∅")
    return f'<div class="text">{"".join(pieces)}</div>'


def _opening(entity: Entity, note: str = "") -> str:
    number = entity.id if isinstance(entity.id, int) else 0
    described = f' data-note="{escape(note)}" aria-description="{escape(note)}"' if note else ""
    return f'<span class="m c{number % 7} s{number % 4}" data-n="{escape(str(entity.id))}" tabindex="0"{described}>'
