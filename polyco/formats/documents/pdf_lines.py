"""A PDF has only lines at places on pages. This finds the paragraphs that they were set from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

# Shares of a page. A margin is about an inch, and no column of prose is narrower than a fifth of the width.
_MARGIN, _NARROWEST_COLUMN, _INDENT = 0.12, 0.2, 0.012
# Space between paragraphs adds a third of a line or more, and a heading is a size or two above the text.
_WIDE_GAP, _OTHER_SIZE = 1.3, 1.15
# Notes are set in 10 points under a text of 11 or 12.
_FOOTNOTE_SIZE = 0.93
# In heights of a line.
_WIDEST_SPACE = 3
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.IGNORECASE)
_OPENS_ITEM = re.compile(r"[•◦▪–*-] |\(?\d{1,3}[.)] |[^\W\d][\w.'’-]*(?: [A-Z][\w.'’-]*){0,3}: ")
_SENTENCE_ENDS = tuple(".!?:\"”’')]")
_WORD = re.compile(r"\w+(?:-\w+)*")
_CLOSED_DASH = re.compile(r"[^\s-](?:--|—)$")
_LAST_WORD = re.compile(r"(?<!\w)(\w+)[-\xad]$")


class Line(NamedTuple):
    """Measures are shares of the page's width or height, from its bottom left."""

    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float


class _Column(NamedTuple):
    left: float
    right: float


def spaces_for(gaps: Sequence[float], height: float) -> list[str]:
    """A tab between a table's cells, and otherwise a space. A justified line has wide gaps too, but equal ones."""
    widest_space = min(max(height, 2 * min(gaps, default=0)), _WIDEST_SPACE * height)
    return ["\t" if gap > widest_space else " " for gap in gaps]


def without_running_heads(pages: Sequence[Sequence[Line]]) -> tuple[list[Line], list[str]]:
    """The body's lines, and each header and footer once. Page numbers are dropped."""

    def mark(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(line.bottom * 100)

    outer = {line for page in pages for line in page if not _MARGIN < line.bottom < 1 - _MARGIN}
    counts = Counter(map(mark, outer))
    # Left and right pages may have different heads, and a chapter's first page none.
    heads = {line for line in outer if counts[mark(line)] >= max(2, len(pages) / 3)}
    ends = (pick(page, key=lambda line: line.bottom) for page in pages if len(page) > 1 for pick in (min, max))
    numbers = {line for line in [*heads, *ends] if _PAGE_NUMBER.fullmatch(line.text)}
    lines = [line for page in pages for line in page if line not in numbers]
    once = {mark(line): line.text for line in reversed(lines) if line in heads}
    return [line for line in lines if line not in heads], list(reversed(once.values()))


def with_footnotes_last(lines: Sequence[Line]) -> list[Line]:
    """The small print at the foot of a page would cut the sentence that runs on to the next."""
    body, notes = [], []
    small = median(line.height for line in lines) * _FOOTNOTE_SIZE if lines else 0
    for _, group in groupby(lines, lambda line: line.page):
        page = list(group)
        end = max((index + 1 for index, line in enumerate(page) if line.height >= small), default=len(page))
        end = end if end == len(page) or page[end].bottom < 0.5 else len(page)
        body += page[:end]
        notes += page[end:]
    return body + notes


def paragraphs(lines: Sequence[Line]) -> Iterator[tuple[int, str]]:
    """Each with the page on which it starts."""
    if not lines:
        return
    steps = [(a.bottom - b.bottom) / a.height for a, b in pairwise(lines) if 0 < a.height / 2 < a.bottom - b.bottom]
    step = median(sorted(steps)[: len(steps) // 2 + 1]) if steps else 1
    words = {word.lower() for line in lines for word in _WORD.findall(line.text)}
    columns = [column for _, page in groupby(lines, lambda line: line.page) for column in _columns(list(page))]
    page, parts = lines[0].page, [lines[0].text]
    for (last, line), (before, column) in zip(pairwise(lines), pairwise(columns)):
        if _is_new_paragraph(last, line, step, room=before.right - last.right, indent=line.left - column.left):
            yield page, "".join(parts)
            page, parts = line.page, []
        elif broken := _LAST_WORD.search(last.text):
            parts[-1] = last.text[:-1] + "-" * _keeps_hyphen(broken[1], line.text, words)
        elif not _CLOSED_DASH.search(last.text):
            parts.append(" ")
        parts.append(line.text)
    yield page, "".join(parts)


def _columns(page: list[Line]) -> list[_Column]:
    """For each line, the edges of the lines that start near it. A quarter of them or more are not indented."""
    bands = [round(line.left / _NARROWEST_COLUMN * 2) for line in page]
    edges = {}
    for band in set(bands):
        near = [line for line, other in zip(page, bands) if abs(other - band) <= 1]
        left = sorted(line.left for line in near)[len(near) // 4]
        edges[band] = _Column(left, max(left + _NARROWEST_COLUMN, *(line.right for line in near)))
    return [edges[band] for band in bands]


def _is_new_paragraph(last: Line, line: Line, step: float, room: float, indent: float) -> bool:
    """`step` is the usual distance between lines, in heights, and `room` what was left at the end of the last."""
    has_ended, drop = last.text.endswith(_SENTENCE_ENDS), last.bottom - line.bottom
    if _LAST_WORD.search(last.text) or line.page == last.page and abs(drop) < last.height / 2:
        return False
    is_below = line.page == last.page and drop > 0
    if is_below and drop > _WIDE_GAP * step * last.height:
        return True
    if not has_ended and line.text[0].islower() and (room < _NARROWEST_COLUMN or not is_below):
        return False
    if "\t" in line.text or max(last.height, line.height) > _OTHER_SIZE * min(last.height, line.height):
        return True
    if has_ended and (indent > _INDENT or _OPENS_ITEM.match(line.text)):
        return True
    # A line that had room for the next word was ended on purpose.
    letter = (line.right - line.left) / len(line.text)
    return room > letter * (1.5 * len(line.text.split()[0]) + 2)


def _keeps_hyphen(before: str, following: str, words: set[str]) -> bool:
    """The rest of the document is the dictionary."""
    after = next(iter(_WORD.findall(following)), "")
    if f"{before}{after}".lower() in words:
        return False
    is_capitalised = after[:1].isupper() and not before.isupper()
    return is_capitalised or f"{before}-{after}".lower() in words or not (before + after[:1]).isalpha()
