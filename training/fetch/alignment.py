"""Finds a tokenised passage in the book that it opens, to get back its spaces and paragraphs."""

import re
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher

# Texts are matched by runs of this many characters, which are rare enough to be quick.
_RUN = 12
# LitBank's passages are under 16,000 characters long, and start within a few lines of their books.
_OPENING = 60_000
_LEAST_FOUND = 0.9


class Alignment:
    """`text` is the passage as the book has it. Positions in the passage count only its non-space characters."""

    def __init__(self, passage: str, book: str) -> None:
        places = [match.start() for match in re.finditer(r"\S", book[:_OPENING])]
        own, theirs = "".join(passage.split()), "".join(book[place] for place in places)
        blocks = SequenceMatcher(None, _runs(own), _runs(theirs), autojunk=False).get_matching_blocks()[:-1]
        found = {a + step: places[b + step] for a, b, size in blocks for step in range(size + _RUN - 1)}
        if not found or len(found) < _LEAST_FOUND * len(own):
            raise ValueError(f"the passage {passage[:40]!r} is not at the start of its book")
        self._positions = sorted(found)
        first, last = min(found.values()), max(found.values())
        self._offsets = [found[position] - first for position in self._positions]
        self.text = book[first : last + 1]

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Offsets into `text`, or None if the book has none of these characters."""
        first, last = bisect_left(self._positions, start), bisect_right(self._positions, end - 1) - 1
        return (self._offsets[first], self._offsets[last] + 1) if first <= last else None


def _runs(text: str) -> list[str]:
    return [text[start : start + _RUN] for start in range(len(text) - _RUN + 1)]
