"""Markdown tables, and the scores that several of them share."""

from collections.abc import Iterable, Sequence

from polyco.document import Document
from polyco.scoring.comparison import Comparison
from polyco.scoring.summary import interval, resampled_f1, summarise


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get one decimal."""
    cells = [[f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *cells))


def compare(keys: Sequence[Document], responses: Sequence[Document], singletons: bool = True) -> list[Comparison]:
    return [Comparison(key, response, singletons=singletons) for key, response in zip(keys, responses, strict=True)]


def b_cubed(comparisons: Sequence[Comparison]) -> str:
    low, high = interval(resampled_f1(comparisons)["bcub"])
    return f"{summarise(comparisons)['bcub']['f1']:.1f} ({low:.1f}–{high:.1f})"


def f1_scores(comparisons: Sequence[Comparison], *metrics: str) -> list[float]:
    scores = summarise(comparisons)
    return [scores[metric]["f1"] for metric in metrics]
