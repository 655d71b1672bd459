"""Markdown. The text is the file's own, marks and all; the parser only says where its blocks, cells and code are."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from polyco.document import Chapter
from polyco.formats.documents.code import as_code, unescaped, without_embedded_files
from polyco.formats.documents.plain import whole_text
from polyco.formats.documents.reading import Piece, Reading, decoded, text_of

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\r?\n[\w-]+ ?[:=].*?\n\1[ \t]*(?:\r?\n|\Z)", re.DOTALL)
_BEFORE_CELL = re.compile(r"(?<!\\)\|(?=[ \t]*[^\s|])[ \t]*")
_AFTER_BLANK_LINE = re.compile(r"\n[ \t>]*\r?\n(?=[ \t>]*[^\s>])")
_MARKS_IN_WORD = re.compile(r"\\['._-]|(?<=\w)\*{1,3}(?=\w)")
_LINK_TARGET = re.compile(r"(?<=\]\()[^\s()<>]+|(?<=\]: )\S*/\S*")


def read(data: bytes, reading: Reading) -> None:
    source = whole_text(data, reading)
    starts, headings, rows = _structure(source.value)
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
        if start in rows:
            reading.extend_row(rows[start], span)
        if start in headings:
            level, title = headings[start]
            reading.headings.append((level, Chapter(first, title)))


def _structure(text: str) -> tuple[dict[int, bool], dict[int, tuple[int, str]], dict[int, int]]:
    """By offset: whether the paragraph that starts there is code, each heading's level and title, each cell's row."""
    front = _FRONT_MATTER.match(text)
    first = front.end() if front else 0
    lines = [first, *(match.end() for match in _LINE_END.finditer(text, first)), len(text)]
    starts, headings, rows = {0: True, first: False}, {}, dict[int, int]()
    tokens = _PARSER.parse(text[first:])
    for index, token in enumerate(tokens):
        start, end = (lines[number] for number in token.map or (0, 0))
        if token.type in ("code_block", "fence"):
            starts |= {end: False, start: True}
        elif token.type == "tr_open":
            cells = [cell.end() for cell in _BEFORE_CELL.finditer(text, start, end) if cell.start() > start]
            starts |= dict.fromkeys([start, *cells], False)
            rows |= dict.fromkeys([start, *cells], start)
        elif token.type in ("paragraph_open", "heading_open", "html_block"):
            breaks = [match.end() for match in _AFTER_BLANK_LINE.finditer(text, start, end)]
            starts |= dict.fromkeys([start, *breaks], False)
            if token.type == "heading_open":
                headings[start] = int(token.tag[1]), tokens[index + 1].content
    starts.pop(len(text), None)
    return starts, headings, rows


def _prose(piece: Piece) -> list[Piece]:
    parts = decoded(piece, _MARKS_IN_WORD, lambda mark: mark[1:] if mark[0] == "\\" else "")
    return [x for part in parts for x in unescaped(part)]


def _decoded(piece: Piece, reading: Reading) -> Iterator[Piece]:
    """As a reader sees it, so that "Ren&eacute;e", "O\\'Neill" and "Dara%20Quill" are found."""
    for part in without_embedded_files(piece, reading):
        position = 0
        for target in _LINK_TARGET.finditer(part.text):
            yield from _prose(part.cut(position, target.start()))
            yield from as_code(part.cut(*target.span()))
            position = target.end()
        yield from _prose(part.cut(position, len(part.text)))
