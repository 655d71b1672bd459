"""Corrects the cast of a long text by the habits of its names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyco.core.cast import Character
from polyco.core.forms import Form
from polyco.core.habits import SIGNS, Habits

# Halfway from no sign of a gender to a stated one, on the scale of `Habits.female`.
_CLEAR = 0.5


class HabitWeights(NamedTuple):
    """A logistic regression over the features of two forms, and the mean probability at which two groups join."""

    weights: Sequence[float]
    bias: float
    threshold: float


def regrouped(
    cast: Mapping[Form, Character], counts: Counter[Form], habits: Habits, model: HabitWeights
) -> dict[Form, Character]:
    """Each habitual form goes to its group. A rarer one follows the likest habitual form of its character."""
    chances = 1 / (1 + np.exp(-(habits.table * model.weights).sum(axis=2) - model.bias))
    groups = average_link(chances, np.sqrt([counts[form] for form in habits.forms]), model.threshold)
    group_of, female = dict(zip(habits.forms, groups)), dict(zip(habits.forms, habits.female))
    order = {form: position for position, form in enumerate(counts)}
    habitual: dict[Character, list[Form]] = defaultdict(list)
    for form in habits.forms:
        habitual[cast[form]].append(form)
    made: dict[int, Character] = {}
    heirs: dict[Character, list[Character]] = defaultdict(list)
    corrected = dict(cast)
    # The cast has the fullest forms first, so those open the new characters too.
    for form, old in cast.items():
        if old in habitual:
            leader = form if form in group_of else max(habitual[old], key=lambda x: _likeness(x, form))
            # "Fanny Harville" is not the Harville whom the book has long called "he".
            clashes = SIGNS.get(form.apparent, 0) * female[leader] < -_CLEAR
            is_other = clashes and form not in group_of and order[form] > order[leader]
            new = corrected[form] = Character(form) if is_other else made.setdefault(group_of[leader], Character(form))
            new.add(form, counts[form], old.forms[form] if cast[new.opener] is old else "other-name")
            heirs[old].append(new)
    for shared in (character for character in cast.values() if character.bearers):
        shared.bearers = list(dict.fromkeys(heir for old in shared.bearers for heir in heirs.get(old, [old])))
    return corrected


def _likeness(habitual: Form, rare: Form) -> tuple[bool, bool, bool]:
    words = rare.name.words
    return habitual.name.words[0] == words[0], habitual.name.words[-1] == words[-1], habitual.title == rare.title


def average_link(chances: np.ndarray, weights: np.ndarray, threshold: float) -> list[int]:
    """The group of each row of the square table `chances`."""
    group, means, weights = np.arange(len(weights)), chances.copy(), weights.copy()
    np.fill_diagonal(means, -np.inf)
    while means.max() >= threshold:
        kept, gone = divmod(int(means.argmax()), len(means))
        means[kept] = means[:, kept] = np.average(means[[kept, gone]], axis=0, weights=weights[[kept, gone]])
        means[gone] = means[:, gone] = -np.inf
        weights[kept] += weights[gone]
        group[group == gone] = kept
    return group.tolist()
