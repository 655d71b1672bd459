"""The output formats, by name."""

from collections.abc import Callable
from dataclasses import dataclass

from polyco.document import Document
from polyco.formats import conll, conllu, grec, json_lines
from polyco.views import html, resolved, terminal


@dataclass(frozen=True)
class Writer:
    write: Callable[[Document], str]
    suffix: str
    needs_tokens: bool = False
    needs_roles: bool = False
    head: Callable[[], str] = str
    foot: str = ""


WRITERS = {
    "json": Writer(json_lines.write, ".jsonl"),
    "grec": Writer(grec.write, ".xml", needs_roles=True),
    "conll": Writer(conll.write, ".conll", needs_tokens=True),
    "conllu": Writer(conllu.write, ".conllu", needs_tokens=True),
    "jsonlines": Writer(json_lines.write_jsonlines, ".jsonlines", needs_tokens=True),
    "html": Writer(html.write, ".html", head=html.head, foot=html.FOOT),
    "resolved": Writer(resolved.write, ".txt"),
    "terminal": Writer(terminal.write, ".txt"),
}
