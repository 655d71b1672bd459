"""Scores over many texts, and their bootstrap."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from polyco.scoring.comparison import Comparison
from polyco.scoring.metrics import METRICS, Counts

HEADINGS = {"mentions": "Mentions", "muc": "MUC", "bcub": "B3", "ceafm": "CEAF-m", "ceafe": "CEAF-e", "conll": "CoNLL"}
RESAMPLES = 2000
# If every text gains, the bootstrap gives p = 0.001 however few they are. A sign test gives 0.002 for ten.
LEAST_TEXTS = 10
Scores = dict[str, dict[str, float]]


def scores_of(counts: np.ndarray) -> Scores:
    """Percentages. The CoNLL score is the mean F1 of MUC, B³ and CEAF-e."""
    totals = {name: Counts(*row) for name, row in zip(METRICS, counts.tolist())}
    scores = {
        name: {"precision": 100 * total.precision, "recall": 100 * total.recall, "f1": 100 * total.f1}
        for name, total in totals.items()
    }
    return scores | {"conll": {"f1": sum(scores[name]["f1"] for name in ("muc", "bcub", "ceafe")) / 3}}


def summarise(comparisons: Sequence[Comparison]) -> Scores:
    return scores_of(np.sum([comparison.counts for comparison in comparisons], axis=0))


def by_group(comparisons: Sequence[Comparison]) -> dict[str, Scores]:
    groups = sorted({comparison.group for comparison in comparisons} - {""})
    return {group: summarise([x for x in comparisons if x.group == group]) for group in groups}


def resampled_f1(comparisons: Sequence[Comparison]) -> dict[str, np.ndarray]:
    """F1 on texts drawn with replacement. The seed is fixed, so runs on the same key get the same draws."""
    counts = np.array([comparison.counts for comparison in comparisons])
    chance = np.random.default_rng(0)
    draws = [scores_of(counts[chance.integers(len(counts), size=len(counts))].sum(axis=0)) for _ in range(RESAMPLES)]
    return {name: np.array([draw[name]["f1"] for draw in draws]) for name in HEADINGS}


def interval(draws: np.ndarray) -> tuple[float, float]:
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)


def paired_bootstrap(first: Sequence[Comparison], second: Sequence[Comparison]) -> dict[str, dict[str, Any]]:
    """For each metric: the second run's gain in F1, and with enough texts its 95% interval and a two-sided p-value."""
    before, after = summarise(first), summarise(second)
    differences = {name: after[name]["f1"] - before[name]["f1"] for name in HEADINGS}
    if len(first) < LEAST_TEXTS:
        return {name: {"low": None, "high": None, "difference": x, "p": None} for name, x in differences.items()}
    draws_before, draws_after = resampled_f1(first), resampled_f1(second)
    result = {}
    for name in HEADINGS:
        gains = draws_after[name] - draws_before[name]
        against = min(int((gains <= 0).sum()), int((gains >= 0).sum()))
        result[name] = dict(zip(("low", "high"), interval(gains))) | {
            "difference": differences[name],
            "p": min(1.0, 2 * (against + 1) / (RESAMPLES + 1)),
        }
    return result
