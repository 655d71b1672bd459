"""Learns who habitual descriptions are, from the model-labelled key `corpora/epithets.txt`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyco.core.linker.epithets import Epithets, EpithetWeights, named_chances
from polyco.core.linker.linking import Linker, link
from polyco.core.ranker import Reading
from training.core.linker.answers import plain
from training.workspace import ROOT

# In place of a named person's cluster.
UNNAMED, SEVERAL = -1, -2
# Chosen by cross-validation over the training novels.
_LEAST_SINGLE, _LEAST_NAMED = 0.6, 0.45
# The key lists no rarer description. One counts by the root of its uses, of which so many count as one example.
_LEAST_JUDGED, _USUAL_USES = 12, 25


class Described(NamedTuple):
    """`owner` is a name, "my" for a narrator without one, or "the". `words` are the rest, as `plain` gives them."""

    owner: str
    words: str


class Judged(NamedTuple):
    epithets: Epithets
    # (epithets,) The person's cluster, and the example's weight; and (pairs,) whether each is the right one.
    person: np.ndarray
    weight: np.ndarray
    is_right: np.ndarray


def epithets_key() -> dict[str, dict[Described, str]]:
    """By book and description, the person's name, or "" if they have none."""
    books: dict[str, dict[Described, str]] = {}
    for section in (ROOT / "corpora" / "epithets.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        title, *lines = section.strip().splitlines()
        for name, _, descriptions in (line.rpartition(": ") for line in lines):
            for text in descriptions.split("; "):
                owner, rest = text.split(" " if text.startswith(("the ", "my ")) else "'s ", 1)
                books.setdefault(title, {})[Described(plain(owner), plain(rest))] = plain(name)
    return books


def people_in(reading: Reading, cluster: np.ndarray, uses: np.ndarray, key: Mapping[Described, str]) -> np.ndarray:
    """(uses,) The cluster of the name that the key gives to each of these descriptions."""
    (columns, nodes, _, _), named = reading, set(cluster[reading.nodes.is_name].tolist())
    names = Counter((plain(" ".join(columns.words[x.first : x.end])), cluster[at]) for at, x in nodes.named.items())
    homes = {name: home for (name, home), _ in reversed(names.most_common())}
    listed = {(homes.get(x.owner, x.owner), x.words): homes.get(name, UNNAMED) for x, name in key.items()}

    def person(use: int) -> int:
        first, head, possessor = nodes.first[use], nodes.head[use], nodes.possessor[use]
        if possessor < 0:
            return listed.get(("the", plain("".join(columns.words[max(first + 1, head - 1) : head + 1]))), SEVERAL)
        owner = cluster[possessor] if cluster[possessor] in named else "my"
        return listed.get((owner, plain(columns.words[head])), SEVERAL)

    return np.array([person(use) for use in uses.tolist()], int)


def judged_epithets(linker: Linker, reading: Reading, key: Mapping[Described, str]) -> list[Judged]:
    judged = []
    for cluster, _, seen, _ in link(linker, *reading[:3], keep_steps=True).steps:
        if isinstance(seen, Epithets):
            person, uses = people_in(reading, cluster, seen.firsts, key), np.bincount(seen.first + 1)[seen.firsts + 1]
            weight = np.sqrt(uses / _USUAL_USES) * (uses >= _LEAST_JUDGED)
            judged.append(Judged(seen, person, weight, cluster[seen.root] == person[seen.epithet]))
    return judged


def fit_epithets(books: Sequence[Judged]) -> EpithetWeights | None:
    """None if the books were too few to show both answers."""
    named = _fitted(
        [(x.epithets.pairs, x.is_right, (x.weight * (x.person != SEVERAL))[x.epithets.epithet]) for x in books]
    )
    if not named:
        return None
    tables = (np.column_stack([x.epithets.table, named_chances(named, x.epithets)[1]]) for x in books)
    single = _fitted([(table, x.person != SEVERAL, x.weight) for table, x in zip(tables, books)])
    return EpithetWeights(single, named, _LEAST_SINGLE, _LEAST_NAMED) if single else None


def _fitted(examples: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> list[float]:
    if len({bool(answer) for _, answers, weights in examples for answer in answers[weights > 0]}) < 2:
        return []
    fitted = LogisticRegression(C=2, max_iter=2000).fit(*map(np.concatenate, zip(*examples)))
    return np.round([*fitted.coef_[0], *fitted.intercept_], 3).tolist()
