"""Weighted edges of several kinds, and their sums for each pair of things that they join."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Edges(NamedTuple):
    """Four columns of shape (edges,). `kind` is a member of an enum."""

    source: np.ndarray
    target: np.ndarray
    kind: np.ndarray
    weight: np.ndarray

    def where(self, wanted: np.ndarray) -> "Edges":
        rows = np.flatnonzero(wanted)
        return Edges(*(column.take(rows) for column in self))


def edges(source: np.ndarray, target: np.ndarray, kind: np.ndarray | int, weight: np.ndarray | float = 1.0) -> Edges:
    """`kind` and `weight` may be one value for all."""
    size = len(source)
    return Edges(source, target, np.full(size, kind, np.int8), np.full(size, weight, np.float32))


def joined(parts: Iterable[Edges]) -> Edges:
    return Edges(*map(np.concatenate, zip(*parts)))


class Sums(NamedTuple):
    """The distinct pairs, in order of source and then target. `table` is (pairs, kinds); `pair` is (edges,)."""

    source: np.ndarray
    target: np.ndarray
    table: np.ndarray
    pair: np.ndarray


def summed(given: Edges, kinds: int) -> Sums:
    keys, pair = np.unique(given.source.astype(np.int64) << 32 | given.target, return_inverse=True)
    table = np.zeros((len(keys), kinds), np.float32)
    np.add.at(table.ravel(), pair * kinds + given.kind, given.weight.astype(np.float32, copy=False))
    return Sums(keys >> 32, keys & 0xFFFFFFFF, table, pair)


def best_of(groups: np.ndarray, scores: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` groups, the first row with its highest score; or -1 if it has no rows."""
    highest = np.full(count, -np.inf, scores.dtype)
    np.maximum.at(highest, groups, scores)
    rows = np.flatnonzero(scores == highest[groups])[::-1]
    best = np.full(count, -1)
    best[groups[rows]] = rows
    return best


def follow(parent: np.ndarray, chance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each member's root in a forest, and the product of `chance` on the way there. A root is its own parent."""
    ancestor, product = parent, np.where(parent == np.arange(len(parent)), 1, chance)
    while (ancestor != (higher := ancestor[ancestor])).any():
        product, ancestor = product * product[ancestor], higher
    return ancestor, product


def successive(members: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each member that has an earlier one of the same key, and the latest such one."""
    order = np.argsort(keys, kind="stable")
    repeats = np.flatnonzero(np.diff(keys[order]) == 0)
    return members[order[repeats + 1]], members[order[repeats]]


def latest_before(wanted: np.ndarray) -> np.ndarray:
    """For each position, the last earlier one that is wanted, or -1."""
    return np.append(-1, np.maximum.accumulate(np.where(wanted, np.arange(len(wanted)), -1))[:-1])


def first_after(wanted: np.ndarray) -> np.ndarray:
    """For each position, the first later one that is wanted, or -1."""
    mirrored = latest_before(wanted[::-1])[::-1]
    return np.where(mirrored < 0, -1, len(wanted) - 1 - mirrored)
