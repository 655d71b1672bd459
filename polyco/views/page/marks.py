"""A text as markup, in parts, with an element for each mention and for each quotation's speaker."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from html import escape
from itertools import accumulate
from typing import NamedTuple

from polyco.document import Document
from polyco.views.nesting import nested_events
from polyco.views.page.wraps import unwrapped

# About a screenful. A part ends at a line's end if it can, since it is a block, and otherwise at a space.
_PART_CHARACTERS, _LONGEST_PART = 2_000, 20_000
# Enough to guess the height of a part that has not been laid out.
_CHARACTERS_A_LINE = 65
_LINE_END, _SPACE = re.compile(r"\n[\r\n]*"), re.compile(r"\s")
_CUT, _SPEAKER = "<cut>", '<span class="who"></span>'


class Part(NamedTuple):
    start: int
    end: int
    lines: int
    markup: str


def cut_test(document: Document) -> Callable[[int], bool]:
    """Whether the text can be cut at an offset without cutting a mention."""
    spans = sorted((mention.start, mention.end) for entity in document.entities for mention in entity.mentions)
    reach = [0, *accumulate((end for _, end in spans), max)]
    return lambda offset: reach[bisect_left(spans, (offset,))] <= offset


def part_starts(document: Document, wanted: Collection[int]) -> list[int]:
    text, can_cut, starts = unwrapped(document), cut_test(document), [0]
    for end in filter(can_cut, sorted({*wanted, *(x.end() for x in _LINE_END.finditer(text)), len(text)})):
        while space := next(
            (x.end() for x in _SPACE.finditer(text, starts[-1] + _LONGEST_PART, end) if can_cut(x.end())), None
        ):
            starts.append(space)
        if starts[-1] < end < len(text) and (end in wanted or end - starts[-1] > _PART_CHARACTERS):
            starts.append(end)
    return starts


def marked_parts(document: Document, starts: Sequence[int]) -> list[Part]:
    """`starts` begin with 0, and lie outside mentions."""
    text = unwrapped(document)
    markups = "".join(_pieces(document, text, starts)).split(_CUT)
    return [
        Part(start, end, _lines(text[start:end]), markup)
        for start, end, markup in zip(starts, [*starts[1:], len(text)], markups)
    ]


def _lines(text: str) -> int:
    return sum(1 + len(line) // _CHARACTERS_A_LINE for line in text.splitlines())


def _pieces(document: Document, text: str, starts: Sequence[int]) -> Iterator[str]:
    """The script finds each element's facts by its place in this order."""
    # A cut comes before a speaker's label, and the label before any mention that opens the quotation.
    points = deque(sorted([*((x, _CUT) for x in starts[1:]), *((x.start, _SPEAKER) for x in document.quotes)]))
    position = 0
    for event in nested_events(document):
        if event is None:
            yield "</span>"
        elif isinstance(event, str):
            end = position + len(event)
            while points and points[0][0] < end:
                offset, markup = points.popleft()
                yield _shown(text[position:offset]) + markup
                position = offset
            yield _shown(text[position:end])
            position = end
        else:
            while points and points[0][0] <= position:
                yield points.popleft()[1]
            yield '<span class="m">' + ("" if event[0].text else "∅")
    yield from (markup for _, markup in points)


def _shown(text: str) -> str:
    return escape(text.replace("\r", ""), quote=False)
