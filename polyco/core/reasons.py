"""For `explain`: the entities that a mention weighed, and what gave the winner its lead."""

from collections.abc import Sequence, Sized
from itertools import pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from polyco.core.network import Network
from polyco.core.options import NOBODY
from polyco.core.pairs import Pairing, Pairs
from polyco.core.ranker import Ranked
from polyco.document import Candidate

_MOST_REASONS = 4


class Named(Protocol):
    """The results for people, or for things."""

    entity: list[int]

    def name(self, entity: int) -> str: ...


class Scored(NamedTuple):
    network: Network
    pairing: Pairing
    nodes: Sized
    vectors: dict[str, np.ndarray]
    ranked: Ranked


class Reasons:
    def __init__(self, scored: Scored, results: Named) -> None:
        self._network, self._pairing, self._nodes, self._vectors, ranked = scored
        self._results = results
        self._bounds = np.searchsorted(ranked.later, np.arange(len(self._nodes) + 1)).tolist()
        self._earlier, self._chances, self._nobody = (column.tolist() for column in ranked[1:])
        self._names = list(self._pairing.features)
        self._values = [x for values in self._pairing.features.values() for x in _described(values)]

    def candidates(self, node: int, options: dict[int, float]) -> tuple[Candidate, ...]:
        winner = next(iter(options))
        return tuple(
            Candidate(
                None if entity == NOBODY else self._results.name(entity),
                round(chance, 3),
                () if entity == winner else self._lead(node, winner, entity, np.log(options[winner] / chance)),
            )
            for entity, chance in options.items()
        )

    def _lead(self, node: int, winner: int, loser: int, lead: float) -> tuple[tuple[str, float], ...]:
        """A feature's part is what the loser's best mention would gain by having the winner's value of it."""
        (best, winners), (rival, losers) = (self._support(node, entity) for entity in (winner, loser))
        if not winners or not losers:
            return (("the wording and context", round(float(lead), 2)),)
        from_pairs = float(np.log(winners / losers))
        reasons = [("gender, number, grammar and who is speaking", lead - from_pairs)]
        if best is not None and rival is not None:
            pair = Pairs(np.array([node, node]), np.array([best, rival]), np.zeros(2, int))
            theirs, own = self._pairing.pair_features(self._nodes, pair)
            tried = np.vstack([np.where(np.eye(len(own), dtype=bool), theirs, own), own])
            scores = self._network.fine(self._vectors, np.full(len(tried), node), np.full(len(tried), rival), tried)
            for feature in np.flatnonzero(theirs != own).tolist():
                values = f"{self._values[theirs[feature]]}, not {self._values[own[feature]]}"
                reasons.append((f"{self._names[feature]}: {values}", scores[feature] - scores[-1]))
        reasons.append(("the wording and context", lead - sum(gain for _, gain in reasons)))
        reasons.sort(key=lambda reason: -reason[1])
        return tuple((why, round(float(gain), 2)) for why, gain in reasons[:_MOST_REASONS] if abs(gain) >= 0.005)

    def _support(self, node: int, entity: int) -> tuple[int | None, float]:
        """The entity's likeliest mention, and the ranker's probability for all of them."""
        if entity == NOBODY:
            return None, self._nobody[node]
        earlier, chances = self._earlier, self._chances
        own = [x for x in range(*self._bounds[node : node + 2]) if self._results.entity[earlier[x]] == entity]
        return earlier[max(own, key=chances.__getitem__)] if own else None, sum(chances[x] for x in own)


def _described(values: Sequence[Any]) -> list[str]:
    """A number is the least of its range."""
    if isinstance(values[0], str):
        return list(values)
    ranges = ("ahead" if a < 0 else str(a) if a == b - 1 else f"{a} to {b - 1}" for a, b in pairwise(values))
    return [*ranges, f"{values[-1]} or more"]
