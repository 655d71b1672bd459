"""For `explain`: the entities that a mention weighed, and what gave the winner its lead."""

import numpy as np

from polyco.core.network import Network
from polyco.core.nodes import Nodes
from polyco.core.options import NOBODY
from polyco.core.pairs import FEATURES, OFFSETS, Pairs, pair_features
from polyco.core.ranker import Ranked
from polyco.core.results import Results
from polyco.document import Candidate

_MOST_REASONS = 4
_NAMES = list(FEATURES)
_VALUES = [value for values in FEATURES.values() for value in values]


class Reasons:
    def __init__(
        self, network: Network, vectors: dict[str, np.ndarray], nodes: Nodes, ranked: Ranked, results: Results
    ) -> None:
        self._network, self._vectors, self._nodes, self._results = network, vectors, nodes, results
        self._bounds = np.searchsorted(ranked.later, np.arange(len(nodes) + 1)).tolist()
        self._earlier, self._chances, self._nobody = (column.tolist() for column in ranked[1:])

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
            theirs, own = pair_features(self._nodes, pair)
            tried = np.vstack([np.where(np.eye(len(own), dtype=bool), theirs, own), own])
            scores = self._network.fine(self._vectors, np.full(len(tried), node), np.full(len(tried), rival), tried)
            for feature in np.flatnonzero(theirs != own).tolist():
                values = f"{_described(theirs[feature])}, not {_described(own[feature])}"
                reasons.append((f"{_NAMES[feature]}: {values}", scores[feature] - scores[-1]))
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


def _described(row: int) -> str:
    value = _VALUES[row]
    if isinstance(value, str):
        return value
    if row + 1 in OFFSETS:
        return f"{value} or more"
    most = _VALUES[row + 1] - 1  # type: ignore[operator]
    return "ahead" if value < 0 else str(value) if value == most else f"{value} to {most}"  # type: ignore[operator]
