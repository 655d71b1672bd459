"""Each node's candidate antecedents as tables, with the ones that are right."""

from typing import NamedTuple

import numpy as np

from polyco.core.nodes import Nodes
from polyco.core.pairs import Pairing, Pairs
from polyco.core.things.phrases import Phrases
from training.core.labelled import UNKNOWN


class Choices(NamedTuple):
    """A row for each node that is taught."""

    later: np.ndarray
    # A column for each place of a candidate, used or not.
    earlier: np.ndarray
    is_used: np.ndarray
    rough_features: np.ndarray
    pair_features: np.ndarray
    # For the answer and for its rival: which columns are right, with one more for nobody; and its weight.
    is_right: np.ndarray
    weights: np.ndarray


def choices_of(pairing: Pairing, nodes: Nodes | Phrases, answers: np.ndarray, is_taught: np.ndarray) -> Choices:
    """`answers` has each node's entity, a rival entity, and the rival's weight in thousandths."""
    entities, rivals, doubts = answers.T
    is_taught, width = is_taught & (entities != UNKNOWN), pairing.width
    pairs = pairing.candidates(nodes, pairing.far_candidates(nodes), 0, len(nodes))
    is_known = is_taught[pairs.later] & (entities[pairs.earlier] != UNKNOWN)
    pairs = Pairs(*(column[is_known] for column in pairs))
    later, places = np.flatnonzero(is_taught), (np.cumsum(is_taught) - 1)[pairs.later] * width + pairs.slot

    def table(values: np.ndarray, numbers: type) -> np.ndarray:
        cells: np.ndarray = np.zeros((len(later) * width, *values.shape[1:]), numbers)
        cells[places] = values
        return cells.reshape(len(later), width, *values.shape[1:])

    is_right = np.stack([table(x[pairs.later] == entities[pairs.earlier], bool) for x in (entities, rivals)])
    return Choices(
        later,
        table(pairs.earlier, np.int32),
        table(np.ones(len(places)), bool),
        table(pairing.rough_features(nodes, pairs), np.int16),
        table(pairing.pair_features(nodes, pairs), np.uint8),
        np.concatenate([is_right, ~is_right.any(axis=2, keepdims=True)], axis=2),
        np.stack([1000 - doubts[later], doubts[later]]).astype(np.float32) / 1000,
    )
