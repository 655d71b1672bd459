"""One self-contained page: the marked text, the facts about it, and the script that joins the two."""

import re
from functools import cache
from html import escape
from pathlib import Path

from polyco.document import Document
from polyco.text.chapters import chapters_of
from polyco.views.page.facts import facts
from polyco.views.page.marks import Part, marked_parts, part_starts

END = "</body>\n</html>\n"
_READER_END = "</main></div>\n"
FOOT = _READER_END + END
STEPS = (
    '<div class="row steps"><button data-do="previous" aria-label="Previous" title="Previous (p)">‹</button>'
    '<button data-do="next" aria-label="Next" title="Next (n)">›</button>'
    '<span class="status" role="status"></span></div>'
)
_SHEETS = "base colours text panel dialogs errors phone".split()
# Each module comes after those that it imports.
_MODULES = """dom corrections book screen tour note input search people picker editor contents talk reader errors
main""".split()
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)
_EXPORTED = re.compile(r"^export \w+ (\w+)", re.MULTILINE)


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _style() -> str:
    sheets = "".join(_asset(f"style/{name}.css") for name in _SHEETS)
    return f"<style>\n{sheets}</style>\n"


@cache
def _script() -> str:
    """Its names are kept apart from a notebook's."""
    modules = "".join(_inlined(_asset(f"script/{name}.js")) for name in _MODULES)
    return f'<script>\n(() => {{\n"use strict";\n{modules}}})();\n</script>\n'


def _inlined(module: str) -> str:
    """A page that is one file cannot import, so a module becomes a function that returns its exports."""
    exports = ", ".join(_EXPORTED.findall(module))
    return f"const {{ {exports} }} = (() => {{\n{_MODULE_SYNTAX.sub('', module)}return {{ {exports} }};\n}})();\n"


def beginning(title: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta name="color-scheme" content="light dark">\n<title>{escape(title)}</title>\n'
        f'{_style()}{_script()}</head>\n<body class="polyco-page">\n'
    )


def head() -> str:
    """It is written before any document is known, so the script gives the page its title."""
    return beginning("polyco") + _reader_start()


def fragment(document: Document) -> str:
    """For a notebook, which supplies the page."""
    return _style() + _reader_start() + write(document) + _READER_END + _script()


def _reader_start() -> str:
    controls = _asset("controls.html").format(steps=STEPS)
    # tex2jax_ignore keeps a notebook from reading "$5 and $6" as mathematics.
    return f'<div class="polyco reader tex2jax_ignore mathjax_ignore">{controls}<main tabindex="0">'


def write(document: Document) -> str:
    chapters = chapters_of(document)
    headings = {chapter.start for chapter in chapters}
    parts = marked_parts(document, part_starts(document, headings))
    blocks = "".join(block(x, "chapter" if x.start in headings else "") for x in parts)
    return section(document.title or str(document.id), f'<div class="text">{blocks}</div>{facts(document, chapters)}')


def section(heading: str, body: str) -> str:
    title = f"<h2>{escape(heading)}</h2>" if heading else ""
    return f"<section>{title}{body}</section>\n"


def block(part: Part, classes: str) -> str:
    """A browser lays out only the parts that are on the screen, and guesses the others' height from their lines."""
    place = f'data-start="{part.start}" data-end="{part.end}" style="--lines:{part.lines}"'
    return f'<div class="part {classes}" {place}>{part.markup}</div>'
