"""Learns which habits make two names one person's, from the names that the passages' keys list for whole books."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyco.core.habits import habits_of
from polyco.core.ranker import Reading
from polyco.core.regrouping import HabitWeights
from polyco.text.surface_forms import Aliases
from training.core.linker.answers import Key, plain

# Chosen by B³ over names, in five-fold cross-validation over the books.
_THRESHOLD = 0.45
# A pair counts by the root of its rarer form's uses, of which this many count as one example.
_USUAL_USES = 25


def people_of(keys: Iterable[Key]) -> dict[str, int]:
    """By name, a number for each person in the keys of one book. A name that two people have is left out."""
    listed = [{x for x, who in key.names.items() if who == one} for key in keys for one in set(key.names.values())]
    people: list[set[str]] = []
    for names in sorted(listed, key=len, reverse=True):
        if known := next((x for x in people if 2 * len(x & names) >= len(names)), None):
            known |= names
        else:
            people.append(names)
    bearers = Counter(name for names in people for name in names)
    return {name: number for number, names in enumerate(people) for name in names if bearers[name] == 1}


def judged_pairs(reading: Reading, people: Mapping[str, int], aliases: Aliases) -> Iterator[np.ndarray]:
    """For one book, rows of a pair's features, whether it is one person, and its weight."""
    columns, nodes, _, _ = reading
    cast = {name.form: nodes.characters[nodes.character[node]] for node, name in nodes.named.items()}
    spelled = Counter((x.form, plain(" ".join(columns.words[x.first : x.end]))) for x in nodes.named.values())
    who = {form: people.get(name) for (form, name), _ in reversed(spelled.most_common())}
    forms, table, _ = habits_of(nodes.uses, cast, aliases)
    counts = Counter(nodes.uses.form)
    for i, rarer in enumerate(forms):
        for j, other in enumerate(forms[:i]):
            if None not in (who[rarer], who[other]):
                yield np.append(table[i, j], [who[rarer] == who[other], (counts[rarer] / _USUAL_USES) ** 0.5])


def fit_habits(pairs: list[np.ndarray]) -> HabitWeights | None:
    """None if the books were too few to show both answers."""
    if len({row[-2] for row in pairs}) < 2:
        return None
    table = np.array(pairs)
    fitted = LogisticRegression(max_iter=500).fit(table[:, :-2], table[:, -2], table[:, -1])
    return HabitWeights(fitted.coef_[0].round(3).tolist(), round(float(fitted.intercept_[0]), 3), _THRESHOLD)
