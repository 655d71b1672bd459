"""A batch of documents as integer columns over its tokens."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, count, pairwise

import numpy as np

from polyco.document import Document
from polyco.text.boilerplate import boilerplate
from polyco.text.chapters import chapters_of
from polyco.text.lines import read_lines, stated_turns
from polyco.text.quotations import find_quotations, inner_quotations
from polyco.text.tokens import Tokenizer, tokens_of

# The encoder reads whole sentences, this many tokens at a time: enough for a speech and its tag.
WINDOW = 128
# One that indents a line parts nothing.
_TAB = re.compile(r"\t(?<=[^\t\r\n]\t)")


class Gap(IntEnum):
    """What comes before a token."""

    TOUCHING = 0
    SPACE = 1
    LINE = 2
    PARAGRAPH = 3


class Voice(IntEnum):
    """Whose words a token is among. OPENING and CLOSING are a quotation's marks, and LABEL names a turn's speaker."""

    NARRATION = 0
    QUOTED = 1
    OPENING = 2
    CLOSING = 3
    LABEL = 4
    TURN = 5


@dataclass(frozen=True)
class Columns:
    """Tokens of all the documents, end to end. Every `*_bounds` holds first tokens, then the token count."""

    words: list[str]
    spellings: list[str]
    spelling: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    document_bounds: np.ndarray
    sentence_bounds: np.ndarray
    window_bounds: np.ndarray
    document: np.ndarray
    sentence: np.ndarray
    paragraph: np.ndarray
    gap: np.ndarray
    voice: np.ndarray
    in_title: np.ndarray
    # A row for each quotation or turn: first token, last token, and the last token of a turn's label or else -1.
    speeches: np.ndarray
    # The innermost speech that each token is in, or -1.
    speech: np.ndarray
    # (speeches,) The last token of the addressee's name where the file states one, or else -1.
    addressees: np.ndarray
    # (quotations within quotations, 2) First and last tokens.
    inner: np.ndarray
    # Every document starts a chapter.
    chapter_bounds: np.ndarray
    # Code, and a publisher's boilerplate.
    is_skipped: np.ndarray
    # The tokens that follow a tab.
    cells: np.ndarray

    def is_spelled(self, test: Callable[[str], object]) -> np.ndarray:
        """(tokens,) Whether each passes the test, which is run once for each spelling."""
        return np.fromiter(map(test, self.spellings), bool)[self.spelling]


def read_columns(documents: Sequence[Document], tokenizer: Tokenizer) -> Columns:
    tokenised = [tokens_of(document, tokenizer) for document in documents]
    bounds = np.cumsum([0, *(len(tokens.words) for tokens in tokenised)])
    size = int(bounds[-1])
    voice, in_title = np.zeros(size, np.int8), np.zeros(size, np.int8)
    sentences, paragraphs, broken, windows = [], [], [], []  # type: list[int], list[int], list[int], list[int]
    speeches: list[tuple[int, int, int]] = []
    addressees: dict[int, int] = {}
    inner: list[tuple[int, int]] = []
    cells: list[int] = []
    chapters, is_skipped = set(bounds.tolist()), np.zeros(size, bool)
    for document, tokens, base in zip(documents, tokenised, bounds.tolist()):
        lines = read_lines(document.text, tokens)
        own = sorted({*tokens.bounds, *lines.paragraphs})
        sentences += [base + first for first in own[:-1]]
        paragraphs += [base + first for first in lines.paragraphs[:-1]]
        broken += [base + first for first in lines.broken]
        cells += [base + bisect_left(tokens.starts, tab.end()) for tab in _TAB.finditer(document.text)]
        windows += [base + first for first in _windows(own)]
        chapters.update(base + bisect_left(tokens.starts, chapter.start) for chapter in chapters_of(document))
        for start, end in (*document.layout.skipped, *boilerplate(document.text)):
            is_skipped[base + bisect_right(tokens.ends, start) : base + bisect_left(tokens.starts, end)] = True
        for turn in lines.turns if document.layout.turns is None else stated_turns(document.layout.turns, tokens):
            if turn.addressee >= 0:
                addressees[base + turn.first] = base + turn.addressee
            voice[base + turn.label : base + turn.label_end] = Voice.LABEL
            speeches.append((base + turn.first, base + turn.last, base + turn.label_end - 1))
        quotations = find_quotations(document.text, tokens, lines.paragraphs)
        speeches += [(base + a, base + b, -1) for a, b in quotations]
        inner += [(base + a, base + b) for a, b in inner_quotations(document.text, tokens, quotations)]
        if document.title:
            title = {word.lower() for word in tokenizer(document.title).words if word[0].isupper()}
            in_title[base : base + len(tokens.words)] = [word.lower() in title for word in tokens.words]
    speeches = sorted((row for row in speeches if not is_skipped[row[0]]), key=lambda row: (row[0], -row[2]))
    speech = np.full(size, -1, np.int32)
    for number, (first, last, label) in enumerate(speeches):
        speech[first : last + 1] = number
        voice[first : last + 1] = Voice.QUOTED if label < 0 else Voice.TURN
        if label < 0:
            voice[first], voice[last] = Voice.OPENING, Voice.CLOSING
    words = chain.from_iterable(tokens.words for tokens in tokenised)
    numbers: dict[str, int] = defaultdict(count().__next__)
    spelling = np.fromiter(map(numbers.__getitem__, words), np.int32, size)
    starts = np.fromiter(chain.from_iterable(tokens.starts for tokens in tokenised), np.int32, size)
    ends = np.fromiter(chain.from_iterable(tokens.ends for tokens in tokenised), np.int32, size)
    gap = (starts > np.roll(ends, 1)).astype(np.int8)
    gap[broken], gap[paragraphs] = Gap.LINE, Gap.PARAGRAPH
    sentence_bounds = np.array([*sentences, size])
    return Columns(
        # One string for each spelling, in place of one for each token.
        np.array(list(numbers), object)[spelling].tolist(),
        list(numbers),
        spelling,
        starts,
        ends,
        bounds,
        sentence_bounds,
        np.array([*windows, size]),
        _numbered(bounds),
        _numbered(sentence_bounds),
        _numbered(np.array([*paragraphs, size])),
        gap,
        voice,
        in_title,
        np.array(speeches, np.int32).reshape(-1, 3),
        speech,
        np.array([addressees.get(first, -1) if label >= 0 else -1 for first, _, label in speeches], int),
        np.array(inner, int).reshape(-1, 2),
        np.array(sorted(chapters)),
        is_skipped,
        np.array(cells, int),
    )


def document_ranges(columns: Columns) -> list[tuple[int, int]]:
    return list(pairwise(columns.document_bounds.tolist()))


def _windows(sentences: list[int]) -> list[int]:
    firsts, position = [], 0
    while position < sentences[-1]:
        firsts.append(position)
        reach = sentences[bisect_right(sentences, position + WINDOW) - 1]
        position = reach if reach > position else position + WINDOW
    return firsts


def _numbered(bounds: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))
