"""GAP's F1. A name counts as chosen when it overlaps a mention of the pronoun's entity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyco.document import Document
from polyco.scoring.summary import RESAMPLES, interval
from polyco.text.english import FEMALE, PRONOUNS


class GapScores(NamedTuple):
    f1: float
    low: float
    high: float
    feminine: float
    masculine: float


def score_gap(keys: Sequence[Document], responses: Sequence[Document]) -> GapScores:
    counts = np.array([_counts(key, response) for key, response in zip(keys, responses)])
    is_feminine = np.array(
        [PRONOUNS[key.text[slice(*key.layout.extra.pronoun)].lower()].agreement == FEMALE for key in keys]
    )
    draws = np.random.default_rng(0).integers(len(keys), size=(RESAMPLES, len(keys)))
    low, high = interval(np.array([_f1(counts[draw]) for draw in draws]))
    return GapScores(_f1(counts), low, high, _f1(counts[is_feminine]), _f1(counts[~is_feminine]))


def chosen_names(key: Document, response: Document) -> list[bool]:
    item = key.layout.extra
    entity = next((x for x in response.entities if any((m.start, m.end) == item.pronoun for m in x.mentions)), None)
    mine = [(m.start, m.end) for m in entity.mentions] if entity else []
    others = [(m.start, m.end) for x in response.entities if x is not entity for m in x.mentions]

    def is_chosen(start: int, end: int) -> bool:
        """In "Tom's wife", Tom is the inner mention and not the outer one."""
        own, rival = (
            min((b - a for a, b in spans if a < end and start < b), default=np.inf) for spans in (mine, others)
        )
        return bool(own <= rival and own < np.inf)

    return [is_chosen(*span) for span, _ in item.names]


def _counts(key: Document, response: Document) -> tuple[int, int, int]:
    chosen, right = chosen_names(key, response), [refers for _, refers in key.layout.extra.names]
    return sum(a and b for a, b in zip(chosen, right)), sum(chosen), sum(right)


def _f1(counts: np.ndarray) -> float:
    both, chosen, right = counts.sum(axis=0)
    return float(200 * both / max(chosen + right, 1))
