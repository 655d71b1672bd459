"""Coreference metrics as pure functions of chains, following the CoNLL reference scorer (Pradhan et al. 2014).

A chain is a set of mentions. A mention that is on one side only is an error: nothing is added to the other side.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

Chains = Sequence[frozenset[Hashable]]


class Counts(NamedTuple):
    """Numerators and denominators, which add up over texts. A ratio with a denominator of 0 is 0."""

    recalled: float
    key: float
    correct: float
    response: float

    @property
    def recall(self) -> float:
        return self.recalled / self.key if self.key else 0.0

    @property
    def precision(self) -> float:
        return self.correct / self.response if self.response else 0.0

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def without_repeats(chains: Iterable[Iterable[Hashable]]) -> list[frozenset[Hashable]]:
    """A repeated mention counts once, in its first chain."""
    seen: set[Hashable] = set()
    distinct = []
    for chain in chains:
        if fresh := frozenset(chain) - seen:
            distinct.append(fresh)
            seen |= fresh
    return distinct


def overlaps(key: Chains, response: Chains) -> Counter[tuple[int, int]]:
    """The size of K ∩ R, for the positions of each pair of chains that share a mention."""
    chain_of = {mention: number for number, chain in enumerate(response) for mention in chain}
    return Counter((k, chain_of[mention]) for k, chain in enumerate(key) for mention in chain if mention in chain_of)


def _size(chains: Chains) -> int:
    return sum(map(len, chains))


def mentions(key: Chains, response: Chains) -> Counts:
    """Mention detection: the same span on both sides, whatever its chain."""
    shared = overlaps(key, response).total()
    return Counts(shared, _size(key), shared, _size(response))


def muc(key: Chains, response: Chains) -> Counts:
    """Links kept, Σ (|K ∩ R| - 1), over links needed, Σ (|K| - 1). Singletons count for nothing."""
    links = sum(size - 1 for size in overlaps(key, response).values())
    return Counts(links, _size(key) - len(key), links, _size(response) - len(response))


def b_cubed(key: Chains, response: Chains) -> Counts:
    """Recall is Σ |K ∩ R|² / |K| over the key's mentions; precision swaps the sides."""
    shared = overlaps(key, response).items()
    recalled = sum(size * size / len(key[k]) for (k, _), size in shared)
    correct = sum(size * size / len(response[r]) for (_, r), size in shared)
    return Counts(recalled, _size(key), correct, _size(response))


def best_alignment(similarity: dict[tuple[int, int], float]) -> dict[int, int]:
    """The one-to-one pairing of key and response chains with the greatest total similarity."""
    # SciPy takes longer to import than a short text takes to tag.
    from scipy.optimize import linear_sum_assignment

    if not similarity:
        return {}
    (keys, rows), (responses, columns) = (np.unique(side, return_inverse=True) for side in zip(*similarity))
    matrix = np.zeros((len(keys), len(responses)))
    matrix[rows, columns] = list(similarity.values())
    pairs = zip(*linear_sum_assignment(matrix, maximize=True))
    return {int(keys[row]): int(responses[column]) for row, column in pairs if matrix[row, column]}


def _aligned_total(similarity: dict[tuple[int, int], float]) -> float:
    return sum(similarity[pair] for pair in best_alignment(similarity).items())


def ceaf_m(key: Chains, response: Chains) -> Counts:
    """Σ |K ∩ R| over the best pairing, against the number of mentions."""
    total = _aligned_total(dict(overlaps(key, response)))
    return Counts(total, _size(key), total, _size(response))


def ceaf_e(key: Chains, response: Chains) -> Counts:
    """Σ 2|K ∩ R| / (|K| + |R|) over the best pairing, against the number of chains."""
    shared = overlaps(key, response).items()
    total = _aligned_total({(k, r): 2 * size / (len(key[k]) + len(response[r])) for (k, r), size in shared})
    return Counts(total, len(key), total, len(response))


METRICS: dict[str, Callable[[Chains, Chains], Counts]] = {
    "mentions": mentions,
    "muc": muc,
    "bcub": b_cubed,
    "ceafm": ceaf_m,
    "ceafe": ceaf_e,
}
