"""Stage `factors`: search for the ordering or weighting of preferences that resolves most pronouns."""

from typing import NamedTuple

import numpy as np

from polyco.papers.loaded_model import Model
from polyco.papers.resolvers.factors import PREFERENCES, candidates_for, filtered
from training import gold
from training.papers.gold_discourse import replay
from training.workspace import Workspace, progress

_BEAM = 6
_MAX_STEPS = 5
_WEIGHTS = (0, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3)
_NAMES = list(PREFERENCES)


class _Problems(NamedTuple):
    """The filtered candidates of every pronoun, end to end."""

    costs: np.ndarray
    is_right: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    def accuracy(self, steps: list[np.ndarray]) -> float:
        """As `Algorithm.resolve` chooses: step by step, then the last candidate left."""
        alive = np.ones(len(self.costs), bool)
        for weights in steps:
            cost = np.where(alive, self.costs @ weights, np.inf)
            alive = cost == np.repeat(np.minimum.reduceat(cost, self.starts), self.sizes)
        return float(self.is_right[np.maximum.reduceat(np.arange(len(alive)) * alive, self.starts)].mean())


def run(workspace: Workspace) -> None:
    problems = _problems(workspace)
    _, declaration = max(_best_ordering(problems), _best_weighting(problems))
    workspace.save("factors", {"algorithm": declaration})


def _problems(workspace: Workspace) -> _Problems:
    documents = gold.gum(workspace, "train") + gold.grec_training(workspace)
    costs, is_right, sizes = [], [], []
    for discourse, pronoun, chain in progress(replay(Model(workspace.out), documents, gold_trees=False), "pronouns"):
        if refs := filtered(discourse, pronoun, candidates_for(discourse, pronoun)):
            costs += [[cost(discourse, pronoun, ref) for cost in PREFERENCES.values()] for ref in refs]
            is_right += [discourse.chain_of[ref] is chain for ref in refs]
            sizes.append(len(refs))
    return _Problems(np.array(costs, float), np.array(is_right), np.cumsum(sizes) - sizes, np.array(sizes))


def _best_ordering(problems: _Problems) -> tuple[float, str]:
    """Beam search over sequences of preferences."""
    single = np.eye(len(_NAMES))
    beam: list[tuple[float, list[int]]] = [(0.0, [])]
    best = beam[0]
    for _ in range(_MAX_STEPS):
        longer = [[*order, i] for _, order in beam for i in range(len(_NAMES)) if i not in order]
        beam = sorted(((problems.accuracy(list(single[order])), order) for order in longer), reverse=True)[:_BEAM]
        best = max(best, beam[0], key=lambda found: found[0])
    return best[0], ",".join(_NAMES[i] for i in best[1])


def _best_weighting(problems: _Problems) -> tuple[float, str]:
    """Coordinate ascent, from salience alone."""
    weights = np.array([float(name == "EQ") for name in _NAMES])
    for _ in range(4):
        for i in range(len(_NAMES)):
            trials = [np.where(np.arange(len(_NAMES)) == i, weight, weights) for weight in _WEIGHTS]
            weights = max((trial for trial in trials if trial.any()), key=lambda trial: problems.accuracy([trial]))
    return problems.accuracy([weights]), "+".join(
        f"{weight:g}*{name}" for name, weight in zip(_NAMES, weights) if weight
    )
