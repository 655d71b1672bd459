"""The paragraphs of a page or a mail's body, before it is settled whether they are seen, hidden or a copy."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from polyco.document import Chapter, Span
from polyco.formats.documents.reading import Piece, Reading, text_of


@dataclass
class Block:
    """`depth` counts the quotations around it, `heading` is its level as one, and `code` is offsets within it."""

    depth: int = 0
    heading: int = 0
    row: object = None
    pieces: list[Piece] = field(default_factory=list)
    code: list[Span] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)


def show(blocks: Iterable[Block], reading: Reading) -> list[Span]:
    spans = []
    for block in blocks:
        start, end = reading.paragraph(block.pieces)
        spans.append((start, end))
        if block.row:
            reading.extend_row(block.row, (start, end))
        if block.heading:
            reading.headings.append((block.heading, Chapter(start, " ".join(text_of(block.pieces).split()))))
        if not reading.everything:
            reading.skipped += [(start + first, start + last) for first, last in block.code]
    return spans


def joined(blocks: Iterable[Block]) -> list[Piece]:
    return [piece for block in blocks for piece in (Piece("\n\n"), *block.pieces)][1:]
