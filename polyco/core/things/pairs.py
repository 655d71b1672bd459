"""Which earlier phrases each phrase may choose, and what is known about each such pair."""

import numpy as np

from polyco.core import pairs as people
from polyco.core.pairs import Pairing, Pairs, distances, joins
from polyco.core.things.phrases import Phrases
from polyco.core.things.words import Phrase

# By Phrase, how many of the latest nodes are candidates. "A bridge" seldom takes up anything but another "bridge".
_RECENT = np.array([24, 24, 24, 12, 16, 24, 24, 8, 4, 4])
# From before those: the latest names, the latest nodes with this head, and those that this may be short for.
_NAMES, _SAME_HEAD, _FULLER = 6, 6, 2
_WIDTH = _RECENT.max() + _NAMES + _SAME_HEAD + 3 * _FULLER
_MODIFIERS = (
    "none",
    "the same",
    "only its",
    "only these",
    "some of its",
    "all of its and more",
    "others",
    "some alike",
)
# The cosine of the two heads' vectors.
_LIKENESS = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8])
FEATURES: dict[str, tuple[object, ...]] = {
    **{name: people.FEATURES[name] for name in ("mentions back", "words back", "sentences back", "paragraphs back")},
    "voices": ("both narrated", "the same speech", "narrated, seen from a speech", "spoken, seen from outside"),
    "heads": (
        *("different", "the same word", "another number", "its initials", "the words of its initials"),
        *("its first word", "one of its words", "its head among these words", "the same start", "the same ending"),
    ),
    "words before the head": _MODIFIERS,
    "words after the head": _MODIFIERS,
    "tenths of likeness in meaning": tuple(range(len(_LIKENESS) + 1)),
    "joined": people.FEATURES["joined"],
    "others with this head between": (0, 1, 2, 3),
    "others of its form between": (0, 1, 2, 3),
    "names between": (0, 1, 2, 3),
}
_OFFSETS = np.cumsum([0, *map(len, FEATURES.values())])
_ROUGH_SIZES = (len(Phrase), len(FEATURES["mentions back"]), 4)


def far_candidates(nodes: Phrases) -> np.ndarray:
    """For each node, its candidates from before the recent ones, with -1 in unused places."""
    every, own = np.arange(len(nodes)), nodes.wording
    edge = (every - _RECENT[nodes.phrase]).clip(0)

    def latest(among: np.ndarray, its: np.ndarray, mine: np.ndarray, count: int) -> np.ndarray:
        """Those of `among` whose key `its` is the node's key `mine`."""
        known = np.append(-1, np.sort((its[among] & 0x7FFFFFFF) << 32 | among))
        wanted = mine & 0x7FFFFFFF
        found = known.take(np.searchsorted(known, wanted << 32 | edge)[:, None] - 1 - np.arange(count), mode="clip")
        return np.where(found >> 32 == wanted[:, None], found & 0xFFFFFFFF, -1)

    names, is_pointing = np.flatnonzero(nodes.phrase == Phrase.NAME), nodes.phrase <= Phrase.DEMONSTRATIVE
    far = [
        latest(names, np.ones(len(nodes), int), is_pointing.astype(int), _NAMES),
        latest(every, own.stem, own.stem, _SAME_HEAD),
        latest(names, nodes.first_stem, nodes.first_stem, _FULLER),
        latest(names, nodes.initials, own.acronym - (own.acronym == 0), _FULLER),
        latest(np.flatnonzero(own.acronym), own.acronym, nodes.initials, _FULLER),
    ]
    older = -np.sort(-np.concatenate(far, axis=1), axis=1)
    older[np.diff(older, axis=1, prepend=-1) == 0] = -1
    return older


def candidates(nodes: Phrases, far: np.ndarray, start: int, end: int) -> Pairs:
    """The pairs of nodes [start, end)."""
    steps = np.arange(1, _RECENT.max() + 1)
    recent = np.where(steps <= _RECENT[nodes.phrase[start:end], None], np.arange(start, end)[:, None] - steps, -1)
    table = np.concatenate([recent, far[start:end]], axis=1)
    row, slot = np.nonzero(table >= np.searchsorted(nodes.document, nodes.document[start:end])[:, None])
    return Pairs(row + start, table[row, slot], slot)


def rough_features(nodes: Phrases, pairs: Pairs) -> np.ndarray:
    """Each is crossed with the form of the later node."""
    i, j, _ = pairs
    own = nodes.wording
    is_acronym = (own.acronym[i] > 0) & (own.acronym[i] == nodes.initials[j])
    is_short = is_acronym | (nodes.first_stem[i] == nodes.first_stem[j])
    values = (nodes.phrase[j], people.steps_back(i - j), 2 * (own.stem[i] == own.stem[j]) + is_short)
    base = nodes.phrase[i] * sum(_ROUGH_SIZES)
    return np.stack([base + start + x for start, x in zip(np.cumsum([0, *_ROUGH_SIZES]), values)]).T


def pair_features(nodes: Phrases, pairs: Pairs) -> np.ndarray:
    i, j, _ = pairs
    stem, opening, ending, bits, acronym, initials, before, after, speech = (
        (column[i], column[j])
        for column in (
            *(nodes.wording.stem, nodes.wording.opening, nodes.wording.ending, nodes.wording.bits),
            *(nodes.wording.acronym, nodes.initials, nodes.before, nodes.after, nodes.speech),
        )
    )
    heads = [
        nodes.word[i] == nodes.word[j],
        stem[0] == stem[1],
        (acronym[0] > 0) & (acronym[0] == initials[1]),
        (acronym[1] > 0) & (acronym[1] == initials[0]),
        stem[0] == nodes.first_stem[j],
        (bits[0] > 0) & (bits[0] & ~(before[1] | after[1]) == 0),
        (bits[1] > 0) & (bits[1] & ~(before[0] | after[0]) == 0),
        opening[0] == opening[1],
        ending[0] == ending[1],
    ]
    values = [
        *distances(nodes, pairs),
        np.where(speech[0] == speech[1], speech[0] >= 0, 2 + (speech[1] >= 0)),
        np.select(heads, range(1, len(heads) + 1)),
        _modifiers(*before),
        _modifiers(*after),
        np.searchsorted(_LIKENESS, np.einsum("ij,ij->i", nodes.meaning[i], nodes.meaning[j])),
        joins(nodes, pairs),
        np.where(heads[1], nodes.repeats[i] - nodes.repeats[j] - 1, nodes.repeats[i]).clip(0, 3),
        *(np.minimum(nodes.seen[i - 1, x] - nodes.seen[j, x], 3) for x in (nodes.phrase[j], Phrase.NAME)),
    ]
    return (np.stack(values) + _OFFSETS[:-1, None]).T


def _modifiers(mine: np.ndarray, its: np.ndarray) -> np.ndarray:
    """An index into _MODIFIERS. One shared bit is chance, and two are a word."""
    shared = mine & its
    tests = [mine | its == 0, mine == its, mine == 0, its == 0, shared == mine, shared == its, shared & shared - 1 == 0]
    return np.select(tests, range(len(tests)), len(tests))


THINGS = Pairing(
    FEATURES, sum(_ROUGH_SIZES) * len(Phrase), int(_WIDTH), far_candidates, candidates, rough_features, pair_features
)
