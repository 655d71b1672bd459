"""Which earlier nodes each node may choose, and what is known about each such pair."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from polyco.core.nodes import CLASSES, NodeClass, Nodes
from polyco.core.vocabulary import WordClass

if TYPE_CHECKING:
    from polyco.core.things.phrases import Phrases

# Candidates are the latest nodes, then the latest names, speeches and narrated mentions from before those.
_RECENT, _NAMES, _SPEECHES, _NARRATED = 36, 10, 3, 5
_WIDTH = _RECENT + _NAMES + _SPEECHES + _NARRATED + 2

# Each feature's values, in the words that `explain` uses. A number is the least of its range.
_STEPS = (1, 2, 3, 4, 5, 7, 10, 15, 25, 40, 80)
_TOKENS = (-400, -20, -5, 0, 2, 3, 5, 8, 13, 21, 35, 60, 120, 400)
_SENTENCES = (-9, 0, 1, 2, 3, 4, 6, 10)
FEATURES: dict[str, tuple[object, ...]] = {
    "mentions back": _STEPS,
    "words back": _TOKENS,
    "sentences back": _SENTENCES,
    "paragraphs back": (0, 1, 2, 3, 4, 5),
    "voices": (
        *("both narrated", "the same speech", "the speech that it is in", "narrated, seen from a speech"),
        *("spoken, seen from narration", "one speech back", "two speeches back", "three speeches back", "far speeches"),
    ),
    "wording": ("different", "same head word", "same words", "its title or first word", "same first word"),
    "names": ("not two names", "the same form", "a shared word", "unrelated"),
    "joined": ("no", "inside it", "around it", "side by side", "by a comma", "by and"),
    "others of its class between": (0, 1, 2, 3),
    "others of this class between": (0, 1, 2),
    "names between": (0, 1, 2, 3),
}
OFFSETS = np.cumsum([0, *map(len, FEATURES.values())])
_ROUGH_SIZES = (CLASSES, len(_STEPS), len(FEATURES["voices"]), 2)


def _table(least: tuple[int, ...]) -> tuple[int, np.ndarray]:
    return least[0], np.searchsorted(least, np.arange(least[0], least[-1] + 1), "right") - 1


_STEP_TABLE, _TOKEN_TABLE, _SENTENCE_TABLE = map(_table, (_STEPS, _TOKENS, _SENTENCES))


def _bucket(values: np.ndarray, table: tuple[int, np.ndarray]) -> np.ndarray:
    return table[1].take(values - table[0], mode="clip")


class Pairs(NamedTuple):
    """Pairs of nodes, and the column of each in a table with a row for each later node."""

    later: np.ndarray
    earlier: np.ndarray
    slot: np.ndarray


class Pairing(NamedTuple):
    """How one kind of node is paired. The sizes are the rows of the cheap score's table, and a node's candidates."""

    features: Mapping[str, tuple[object, ...]]
    rough_size: int
    width: int
    far_candidates: Callable[[Any], np.ndarray]
    candidates: Callable[[Any, np.ndarray, int, int], Pairs]
    rough_features: Callable[[Any, Pairs], np.ndarray]
    pair_features: Callable[[Any, Pairs], np.ndarray]


def far_candidates(nodes: Nodes) -> np.ndarray:
    """For each node, its candidates from before the recent ones, with -1 in unused places."""
    every = np.arange(len(nodes))
    edge = every - _RECENT

    def latest(wanted: np.ndarray, count: int) -> np.ndarray:
        among = np.flatnonzero(wanted)
        return np.append(-1, among).take(np.searchsorted(among, edge)[:, None] - np.arange(count), mode="clip")

    # However far back: the same head word, or for a pronoun, the same class in the same kind of voice.
    key = np.where(nodes.node_class < NodeClass.OTHER, nodes.node_class * 2 + (nodes.speech >= 0), nodes.word)
    order = np.argsort(key, kind="stable")
    same = np.full(len(nodes) + 1, -1)
    same[order[1:]] = np.where(key[order[1:]] == key[order[:-1]], order[:-1], -1)
    far = [
        latest(nodes.is_name, _NAMES),
        latest(nodes.is_speech, _SPEECHES),
        latest(nodes.speech < 0, _NARRATED),
        np.stack([same[:-1], same[same[:-1]]], axis=1),
    ]
    older = -np.sort(-np.concatenate(far, axis=1), axis=1)
    older[(older >= edge[:, None]) | (np.diff(older, axis=1, prepend=-1) == 0)] = -1
    return older


def candidates(nodes: Nodes, far: np.ndarray, start: int, end: int) -> Pairs:
    """The pairs of nodes [start, end)."""
    table = np.concatenate([np.arange(start, end)[:, None] - np.arange(1, _RECENT + 1), far[start:end]], axis=1)
    row, slot = np.nonzero(table >= np.searchsorted(nodes.document, nodes.document[start:end])[:, None])
    later, earlier = row + start, table[row, slot]
    # The cast has joined a person's names already. What is left to learn is which other mentions a name takes up.
    settled = np.where(nodes.is_ambiguous[start:end] | (nodes.character[start:end] < 0), -2, nodes.character[start:end])
    is_open = settled[row] != nodes.character[earlier]
    return Pairs(later[is_open], earlier[is_open], slot[is_open])


def shortlist(pairs: Pairs, scores: np.ndarray, start: int, end: int, kept: int, width: int) -> Pairs:
    """The `kept` best pairs of each of the nodes [start, end)."""
    table = np.full((end - start, width), np.inf, np.float32)
    row = pairs.later - start
    table[row, pairs.slot] = -scores
    chosen = np.flatnonzero(-scores < np.sort(table, axis=1)[:, kept][row])
    row = row[chosen]
    firsts = np.cumsum(np.bincount(row + 1, minlength=len(table) + 1))
    return Pairs(row + start, pairs.earlier[chosen], np.arange(len(row)) - firsts[row])


def rough_features(nodes: Nodes, pairs: Pairs) -> np.ndarray:
    """Each is crossed with the class of the later node."""
    i, j, _ = pairs
    values = (nodes.node_class[j], steps_back(i - j), _voices(nodes, i, j), nodes.word[i] == nodes.word[j])
    base = nodes.node_class[i] * sum(_ROUGH_SIZES)
    return np.stack([base + start + x for start, x in zip(np.cumsum([0, *_ROUGH_SIZES]), values)]).T


def steps_back(steps: np.ndarray) -> np.ndarray:
    return _bucket(steps, _STEP_TABLE)


def distances(nodes: "Nodes | Phrases", pairs: Pairs) -> list[np.ndarray]:
    """The first four FEATURES."""
    i, j, _ = pairs
    return [
        steps_back(i - j),
        _bucket(nodes.first[i] - nodes.head[j], _TOKEN_TABLE),
        _bucket(nodes.sentence[i] - nodes.sentence[j], _SENTENCE_TABLE),
        np.clip(nodes.paragraph[i] - nodes.paragraph[j], 0, 5),
    ]


def joins(nodes: "Nodes | Phrases", pairs: Pairs) -> np.ndarray:
    """The feature "joined"."""
    i, j, _ = pairs
    first, last = (nodes.first[i], nodes.first[j]), (nodes.last[i], nodes.last[j])
    gap, between = first[0] - last[1], nodes.next_class[j]
    tests = [
        (first[0] <= first[1]) & (last[1] <= last[0]),
        (first[1] <= first[0]) & (last[0] <= last[1]),
        gap == 1,
        (gap == 2) & (between == WordClass.COMMA),
        (gap == 2) & (between == WordClass.AND),
    ]
    return np.select(tests, [1, 2, 3, 4, 5])


def _voices(nodes: Nodes, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    mine, its = nodes.speech[i], nodes.speech[j]
    both = np.where(mine == its, 1 + nodes.is_speech[j], 4 + np.minimum(np.abs(mine - its), 4))
    return np.where(mine < 0, 4 * (its >= 0), np.where(its < 0, 3, both))


def pair_features(nodes: Nodes, pairs: Pairs) -> np.ndarray:
    i, j, _ = pairs
    word, first_word, name_word, node_class = (
        (column[i], column[j]) for column in (nodes.word, nodes.first_word, nodes.name_word, nodes.node_class)
    )
    same_head, same_first = word[0] == word[1], first_word[0] == first_word[1]
    is_title = (word[0] == first_word[1]) | (word[0] == name_word[1])
    wording = np.where(same_head, 1 + same_first, np.where(is_title, 3, 4 * same_first))
    shares = same_head | is_title | (name_word[0] == word[1])
    names = np.where(nodes.character[i] == nodes.character[j], 1, 3 - shares)
    values = [
        *distances(nodes, pairs),
        _voices(nodes, i, j),
        wording,
        names * ((node_class[0] == NodeClass.NAMED) & (node_class[1] == NodeClass.NAMED)),
        joins(nodes, pairs),
        *(
            np.minimum(nodes.seen[i - 1, which] - nodes.seen[j, which], most)
            for which, most in ((node_class[1], 3), (node_class[0], 2), (NodeClass.NAMED, 3))
        ),
    ]
    return (np.stack(values) + OFFSETS[:-1, None]).T


PEOPLE = Pairing(
    FEATURES, sum(_ROUGH_SIZES) * CLASSES, _WIDTH, far_candidates, candidates, rough_features, pair_features
)
