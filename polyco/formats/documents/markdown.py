"""Markdown. The text is the file's own, marks and all; the parser only says where its blocks, cells and code are."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from polyco.document import Chapter
from polyco.formats.documents.code import as_code, unescaped, without_embedded_files
from polyco.formats.documents.plain import whole_text
from polyco.formats.documents.reading import Piece, Reading, text_of

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*?\n\1[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_BEFORE_CELL = re.compile(r"(?<!\\)\|(?=[ \t]*[^\s|])[ \t]*")
_AFTER_BLANK_LINE = re.compile(r"\n[ \t>]*\r?\n(?=[ \t>]*[^\s>])")
_LINK_TARGET = re.compile(r"(?<=\]\()[^\s()<>]+|(?<=\]: )\S*/\S*")


def read(data: bytes, reading: Reading) -> None:
    source = whole_text(data, reading)
    starts, headings = _structure(source.value)
    reading.paragraph_break = ""
    for start, end in pairwise([*sorted(starts), len(source.value)]):
        piece = source.piece(start, end)
        pieces = list(_decoded(piece, reading)) if reading.everything else [piece]
        first, _ = reading.paragraph(pieces)
        # The blank lines after a paragraph stay in the text, but are no part of it.
        span = first, first + len(text_of(pieces).rstrip())
        reading.paragraphs[-1:] = [span] if first < span[1] else []
        if starts[start] and not reading.everything:
            reading.skipped.append(span)
        if start in headings:
            level, title = headings[start]
            reading.headings.append((level, Chapter(first, title)))


def _structure(text: str) -> tuple[dict[int, bool], dict[int, tuple[int, str]]]:
    """By offset: whether the paragraph that starts there is code, and each heading's level and title."""
    front = _FRONT_MATTER.match(text)
    first = front.end() if front else 0
    lines = [first, *(match.end() for match in _LINE_END.finditer(text, first)), len(text)]
    starts, headings = {0: True, first: False}, {}
    tokens = _PARSER.parse(text[first:])
    for index, token in enumerate(tokens):
        start, end = (lines[number] for number in token.map or (0, 0))
        if token.type in ("code_block", "fence"):
            starts |= {end: False, start: True}
        elif token.type == "tr_open":
            cells = [cell.end() for cell in _BEFORE_CELL.finditer(text, start, end) if cell.start() > start]
            starts |= dict.fromkeys([start, *cells], False)
        elif token.type in ("paragraph_open", "heading_open", "html_block"):
            breaks = [match.end() for match in _AFTER_BLANK_LINE.finditer(text, start, end)]
            starts |= dict.fromkeys([start, *breaks], False)
            if token.type == "heading_open":
                headings[start] = int(token.tag[1]), tokens[index + 1].content
    starts.pop(len(text), None)
    return starts, headings


def _decoded(piece: Piece, reading: Reading) -> Iterator[Piece]:
    """As a reader sees it, so that "Ren&eacute;e" and "Dara%20Quill" are found."""
    for part in without_embedded_files(piece, reading):
        position = 0
        for target in _LINK_TARGET.finditer(part.text):
            yield from unescaped(part.cut(position, target.start()))
            yield from as_code(part.cut(*target.span()))
            position = target.end()
        yield from unescaped(part.cut(position, len(part.text)))
