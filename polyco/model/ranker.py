"""A small network that scores options described by categorical features.

Each feature value has a vector. An option's vectors are summed, passed through ReLU and weighed.
"None of these" always competes, with a score of 0.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from operator import itemgetter

import numpy as np

from polyco.errors import ModelError
from polyco.model.bundle import Part

Row = Mapping[str, str | int]
_BLOCK = 256


class Encoder:
    """Numbers feature values. Each feature's first number stands for its rare and unseen values."""

    def __init__(self, values: Mapping[str, Sequence[str | int]]) -> None:
        self.features = list(values)
        *self._unseen, self.size = accumulate((len(each) + 1 for each in values.values()), initial=0)
        self._numbers = [
            {value: number for number, value in enumerate(each, first + 1)}
            for each, first in zip(values.values(), self._unseen)
        ]
        self._pick = itemgetter(*self.features)

    def __call__(self, rows: Sequence[Row]) -> np.ndarray:
        numbers = chain.from_iterable([map(dict.get, self._numbers, self._pick(row), self._unseen) for row in rows])
        return np.fromiter(numbers, np.intp, len(rows) * len(self.features)).reshape(len(rows), len(self.features))


class Ranker:
    def __init__(self, part: Part) -> None:
        self._encode = Encoder(part["values"])
        self._output = part["output"].astype(np.float32)
        self._vectors = part["vectors"].astype(np.float32).reshape(self._encode.size, len(self._output))
        # The first unit is linear.
        self._floor = np.zeros_like(self._output)
        self._floor[0] = -np.inf
        self._ones = np.ones(len(self._encode.features), np.float32)

    def scores(self, rows: Sequence[Row]) -> list[float]:
        scores: list[float] = []
        try:
            for start in range(0, len(rows), _BLOCK):
                scores += self._score(self._encode(rows[start : start + _BLOCK])).tolist()
        except KeyError as error:
            raise ModelError(f"the model needs the feature {error}, which this polyco lacks; upgrade polyco") from error
        return scores

    def _score(self, numbers: np.ndarray) -> np.ndarray:
        return np.maximum(self._ones @ self._vectors.take(numbers, axis=0), self._floor) @ self._output

    def reasons(self, winner: Row, rival: Row) -> list[tuple[str, float]]:
        """How much of its score the winner would lose if one feature had the rival's value, largest first."""
        differing = [name for name in self._encode.features if winner[name] != rival[name]]
        score, *swapped = self.scores([winner, *({**winner, name: rival[name]} for name in differing)])
        losses = sorted(((score - other, name) for name, other in zip(differing, swapped)), reverse=True)
        return [(f"{name}: {winner[name]!r}, not {rival[name]!r}", round(loss, 2)) for loss, name in losses]


def probabilities(scores: Sequence[float]) -> list[float]:
    """One for each option, then one for none of them."""
    top = max([0.0, *scores])
    weights = [math.exp(score - top) for score in (*scores, 0.0)]
    total = sum(weights)
    return [weight / total for weight in weights]
