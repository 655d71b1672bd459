"""CRF feature templates, evaluated on whole columns at a time.

A template such as "tag[-1] lower[0]" joins columns at offsets. Its value at a position is one
32-bit key, the same in training and in decoding.
"""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np


def code(text: str) -> int:
    """A stable 32-bit code for a string."""
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


class Template:
    def __init__(self, source: str) -> None:
        self.source = source
        self.parts = [(name, int(offset)) for name, offset in re.findall(r"(\w+)\[(-?\d)\]", source)]
        self._seed = np.uint32(code(source))
        self._multipliers = [np.uint32(code(f"{part}{source}") | 1) for part in self.parts]

    def keys(self, values: list[np.ndarray]) -> np.ndarray:
        keys = values[0] * self._multipliers[0]
        for value, multiplier in zip(values[1:], self._multipliers[1:]):
            keys += value * multiplier
        keys += self._seed
        return keys


def window(column: str, *offsets: int) -> list[str]:
    """One single-column template for each offset."""
    return [f"{column}[{offset}]" for offset in offsets]


@dataclass
class Sequences:
    """Many sequences laid end to end, as uint32 columns that read 0 beyond a sequence's ends.

    `word_columns` hold one value for each word type, with zeros in row 0, and `columns["type"]`
    gives each position's row.
    """

    lengths: np.ndarray
    columns: Mapping[str, np.ndarray]
    word_columns: Mapping[str, np.ndarray]
    _shifted: dict[tuple[str, int], np.ndarray] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.size = int(self.lengths.sum())
        self.ends = np.cumsum(self.lengths)
        self.starts = self.ends - self.lengths

    def adding(self, **columns: np.ndarray) -> "Sequences":
        return Sequences(self.lengths, {**self.columns, **columns}, self.word_columns)

    def column(self, name: str, offset: int = 0) -> np.ndarray:
        values = self._shifted.get((name, offset))
        if values is None:
            if offset:
                values = self._step(self.column(name, offset - (1 if offset > 0 else -1)), offset > 0)
            elif name in self.columns:
                values = self.columns[name].astype(np.uint32, copy=False)
            else:
                values = self.word_columns[name].take(self.columns["type"])
            self._shifted[name, offset] = values
        return values

    def keys(self, template: Template) -> np.ndarray:
        return template.keys([self.column(name, offset) for name, offset in template.parts])

    def _step(self, values: np.ndarray, ahead: bool) -> np.ndarray:
        moved = np.empty_like(values)
        if ahead:
            moved[:-1] = values[1:]
            moved[self.ends - 1] = 0
        else:
            moved[1:] = values[:-1]
            moved[self.starts] = 0
        return moved


class KeyIndex:
    """Finds the rows of many keys at once: an ordered hash table with linear probing."""

    def __init__(self, keys: np.ndarray) -> None:
        """`keys` are sorted and distinct. The key at position i has row i + 1; an absent key has row 0."""
        bits = max(len(keys) * 3, 2).bit_length()
        self._shift = np.uint32(32 - bits)
        order = np.arange(len(keys))
        slots = np.maximum.accumulate((keys >> self._shift).astype(np.int64) - order) + order
        # Key and row share a cache line. An empty slot holds the largest key, which ends any probe.
        self._table = np.zeros(((1 << bits) + len(keys) + 1, 2), np.uint32)
        self._table[:, 0] = np.iinfo(np.uint32).max
        self._table[slots, 0] = keys
        self._table[slots, 1] = order + 1

    def rows(self, keys: np.ndarray) -> np.ndarray:
        slots = (keys >> self._shift).astype(np.intp)
        found = self._table.take(slots, axis=0)
        rows = found[:, 1] * (found[:, 0] == keys)
        pending = np.flatnonzero(found[:, 0] < keys)
        slots, keys = slots[pending], keys[pending]
        while len(pending):
            slots += 1
            found = self._table.take(slots, axis=0)
            rows[pending] = found[:, 1] * (found[:, 0] == keys)
            further = np.flatnonzero(found[:, 0] < keys)
            pending, slots, keys = pending[further], slots[further], keys[further]
        return rows
