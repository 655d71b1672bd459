"""Tokens as windows of word pieces."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns, Gap
from polyco.core.roberta.files import Pretrained

# Word pieces in one pass, and how many at each end only give context. RoBERTa has room for 510.
# A margin of 40 reads 8% more pieces of LitBank's development split, and scores no better on it or on GUM's.
_WINDOW, _MARGIN = 500, 16


class Window(NamedTuple):
    """`pieces` has the marks of start and end. Every piece of the text is `kept` by one window."""

    pieces: np.ndarray
    kept: slice


class Pieces(NamedTuple):
    """Token n is the mean of the kept pieces `rows[starts[n] : starts[n + 1]]`."""

    windows: list[Window]
    rows: np.ndarray
    starts: np.ndarray


def in_pieces(pretrained: Pretrained, columns: Columns, ranges: Sequence[tuple[int, int]]) -> Pieces:
    """Of the tokens in these ranges. No window covers two ranges."""
    windows, lows, highs, count = [], [], [], 0
    for first, end in ranges:
        pieces, low, high = _split(pretrained, columns, first, end)
        windows += _windows(pretrained, pieces)
        lows.append(low + count)
        highs.append(high + count)
        count += len(pieces)
    low, sizes = np.concatenate(lows), np.concatenate(highs) - np.concatenate(lows)
    starts = np.cumsum(sizes) - sizes
    return Pieces(windows, np.arange(sizes.sum()) + np.repeat(low - starts, sizes), starts)


def with_marks(pretrained: Pretrained, pieces: list[int]) -> np.ndarray:
    return np.array([pretrained.config["bos_token_id"], *pieces, pretrained.config["eos_token_id"]], np.int64)


def _split(pretrained: Pretrained, columns: Columns, first: int, end: int) -> tuple[list[int], np.ndarray, np.ndarray]:
    """The word pieces, and where each token's begin and end."""
    gaps = ({Gap.TOUCHING: "", Gap.PARAGRAPH: "\n"}.get(gap, " ") for gap in columns.gap[first:end].tolist())
    spaced = [gap + word for gap, word in zip(gaps, columns.words[first:end])]
    text = "".join(spaced).encode("utf-8", "replace").decode()
    encoded = pretrained.tokenizer.encode(text, add_special_tokens=False)
    pieces, offsets = encoded.ids, np.array(encoded.offsets)
    token_ends = np.fromiter(accumulate(map(len, spaced)), np.int64)
    token_starts = token_ends - np.fromiter(map(len, columns.words[first:end]), np.int64)
    # A piece may straddle two tokens, as "didn" does.
    low = np.minimum(np.searchsorted(offsets[:, 1], token_starts, "right"), len(pieces) - 1)
    return pieces, low, np.maximum(np.searchsorted(offsets[:, 0], token_ends), low + 1)


def _windows(pretrained: Pretrained, pieces: list[int]) -> list[Window]:
    windows, done = [], 0
    while done < len(pieces):
        start = max(done - _MARGIN, 0)
        stop = len(pieces) if start + _WINDOW >= len(pieces) else start + _WINDOW - _MARGIN
        marked = with_marks(pretrained, pieces[start : start + _WINDOW])
        windows.append(Window(marked, slice(1 + done - start, 1 + stop - start)))
        done = stop
    return windows
