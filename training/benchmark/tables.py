"""Markdown tables, and the scores that several of them share."""

from collections.abc import Iterable, Sequence

from polyco.document import Document
from polyco.scoring.comparison import Comparison
from polyco.scoring.summary import interval, resampled_f1, summarise

_BINS = (0.0, 0.5, 0.7, 0.85, 0.95, 1.001)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get one decimal."""
    cells = [[f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *cells))


def with_range(value: float, low: float, high: float, digits: int = 1) -> str:
    return f"{value:.{digits}f} ({low:.{digits}f}–{high:.{digits}f})"


def calibration_table(heading: str, judged: Sequence[tuple[float, bool]]) -> str:
    """From each link's stated confidence, and whether it is right."""
    rows: list[list[object]] = []
    gap = 0.0
    for low, high in zip(_BINS, _BINS[1:]):
        if inside := [pair for pair in judged if low <= pair[0] < high]:
            stated, right = (sum(column) / len(inside) for column in zip(*inside))
            gap += abs(stated - right) * len(inside) / len(judged)
            rows.append([f"{low:.2f}–{high:.2f}", len(inside), f"{stated:.2f}", f"{right:.2f}"])
    rows.append(["expected calibration error", len(judged), "", f"{gap:.3f}"])
    return table([heading, "Links", "Mean stated", "Right"], rows)


def compare(keys: Sequence[Document], responses: Sequence[Document], singletons: bool = True) -> list[Comparison]:
    return [Comparison(key, response, singletons=singletons) for key, response in zip(keys, responses, strict=True)]


def b_cubed(comparisons: Sequence[Comparison]) -> str:
    low, high = interval(resampled_f1(comparisons)["bcub"])
    return with_range(summarise(comparisons)["bcub"]["f1"], low, high)


def f1_scores(comparisons: Sequence[Comparison], *metrics: str) -> list[float]:
    scores = summarise(comparisons)
    return [scores[metric]["f1"] for metric in metrics]
