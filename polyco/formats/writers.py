"""The output formats, by name."""

from collections.abc import Callable
from dataclasses import dataclass

from polyco.document import Document
from polyco.formats import conll, conllu, grec, html, json_lines, resolved, terminal


@dataclass(frozen=True)
class Writer:
    write: Callable[[Document], str]
    suffix: str
    needs_detail: bool = False
    head: Callable[[], str] = str
    foot: str = ""


WRITERS = {
    "json": Writer(json_lines.write, ".jsonl"),
    "grec": Writer(grec.write, ".xml", needs_detail=True),
    "conll": Writer(conll.write, ".conll", needs_detail=True),
    "conllu": Writer(conllu.write, ".conllu", needs_detail=True),
    "jsonlines": Writer(json_lines.write_jsonlines, ".jsonlines", needs_detail=True),
    "html": Writer(html.write, ".html", head=html.head, foot=html.FOOT),
    "resolved": Writer(resolved.write, ".txt"),
    "terminal": Writer(terminal.write, ".txt"),
}
