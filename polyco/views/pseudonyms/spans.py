"""Lists of stretches of a text."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from polyco.document import Span


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, and apart, as the functions below need them."""
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start < apart[-1][1]:
            start, end = apart[-1][0], max(apart.pop()[1], end)
        apart.append((start, end))
    return apart


def overlaps(span: Span, spans: Sequence[Span]) -> bool:
    index = bisect_right(spans, span[0], key=lambda other: other[1])
    return index < len(spans) and spans[index][0] < span[1]


def masked(text: str, spans: Sequence[Span], mask: str) -> str:
    """Offsets stay as they are."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], mask * (end - start)]
        position = end
    return "".join(pieces) + text[position:]
