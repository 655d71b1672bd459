"""The linker's parts, each on inputs small enough to work out by hand."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.core.layers import Layers
from polyco.core.linker import conversation
from polyco.core.linker.conversation import MOVES, SEATS, Talk, decode
from polyco.core.linker.epithets import Epithets, named_chances
from polyco.core.linker.evidence import best_of, edges, first_after, follow, latest_before, successive, summed
from polyco.core.linker.linking import Linker, on_cycles
from polyco.core.linker.narrators import best_path
from polyco.core.parts import Trained
from polyco.core.regrouping import average_link
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle


def test_edges_are_summed_by_pair_and_kind():
    sums = summed(edges(np.array([2, 0, 2, 2]), np.array([1, 1, 1, 1]), np.array([0, 1, 0, 1]), [0.25, 1, 0.5, 2]), 2)
    assert (sums.source.tolist(), sums.target.tolist()) == ([0, 2], [1, 1])
    assert (sums.table.tolist(), sums.pair.tolist()) == ([[0, 1], [0.75, 2]], [1, 0, 1, 1])


def test_the_first_best_row_of_each_group_is_found():
    assert best_of(np.array([2, 0, 2, 2]), np.array([1.0, 5.0, 3.0, 3.0]), 3).tolist() == [1, -1, 2]


def test_neighbours_are_found_on_both_sides():
    wanted = np.array([False, True, False, True])
    assert (latest_before(wanted).tolist(), first_after(wanted).tolist()) == ([-1, -1, 1, 1], [1, 3, 3, -1])
    later, earlier = successive(np.array([10, 11, 12, 13]), np.array([7, 8, 7, 7]))
    assert (later.tolist(), earlier.tolist()) == ([12, 13], [10, 12])


def test_chances_multiply_on_the_way_to_the_root():
    root, chance = follow(np.array([0, 0, 1, 2, 4]), np.array([0.1, 0.5, 0.5, 0.5, 0.1]))
    assert (root.tolist(), chance.tolist()) == ([0, 0, 0, 0, 4], [1, 0.5, 0.25, 0.125, 1])


def test_a_cycle_is_told_from_what_hangs_on_it():
    assert on_cycles(np.array([1, 2, 0, 2, 4, 4])).tolist() == [True, True, True, False, True, False]


def test_a_narrator_changes_only_where_that_pays():
    scores = np.array([[3.0, 0], [0, 1], [3, 0], [-4, 1], [0, 1]])
    assert best_path(scores, np.full(5, 2.0)).tolist() == [0, 0, 0, 1, 1]
    assert best_path(scores, np.zeros(5)).tolist() == [0, 1, 0, 1, 1]


def test_one_likely_pair_does_not_join_two_groups():
    chances = np.array([[0, 0.9, 0.6, 0], [0.9, 0, 0, 0], [0.6, 0, 0, 0.9], [0, 0, 0.9, 0]])
    assert average_link(chances, np.ones(4), 0.4) == [0, 0, 2, 2]


def test_the_names_of_an_epithet_compete_with_each_other_and_with_having_none():
    odds = np.log([[1.0], [3.0], [1.0]])
    epithets = Epithets(None, np.arange(3), None, epithet=np.array([0, 0, 2]), root=None, pairs=odds)
    best, chances = named_chances([1.0, 0.0], epithets)
    assert best.tolist() == [1, -1, 2] and chances == pytest.approx([0.6, 0, 0.5])


def move(before, now):
    """Its number in MOVES."""
    (a, b), (speaker, hearer) = before, now
    one, two = ({a: "a", b: "b"}.get(x, "x") if x >= 0 else "x" for x in (speaker, hearer))
    return MOVES.index("x to y" if one == two else f"{one} to {two}")


@given(st.integers(0, 1000), st.integers(1, 3))
def test_decoding_sums_over_every_reading_of_a_conversation(seed, length):
    chance = np.random.default_rng(seed)
    seated = np.full((length, SEATS), -1)
    seated[:, :3] = [chance.permutation(4)[:3] for _ in range(length)]
    roles, moves = chance.normal(size=(length, SEATS, 2)), chance.normal(size=(length, len(MOVES)))
    talk = Talk(np.arange(length), np.arange(length), seated, None, None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conversation, "talk_logits", lambda *_: (roles, moves))
        decoded = np.stack(decode(Layers({}), talk))
    nobody, expected = SEATS - 1, np.zeros((2, length, SEATS))
    states = [(x, y) for x, y in product([0, 1, 2, nobody], repeat=2) if x != y or x == nobody]
    for path in product(states, repeat=length):
        people = [tuple(row[list(state)]) for row, state in zip(seated, path)]
        score = sum(roles[n, x, 0] + roles[n, y, 1] for n, (x, y) in enumerate(path))
        odds = np.exp(score + sum(moves[n, move(people[n - 1], people[n])] for n in range(1, length)))
        for n, (x, y) in enumerate(path):
            expected[[0, 1], n, [x, y]] += odds
    assert decoded == pytest.approx(expected / expected.sum(axis=2, keepdims=True))


@pytest.mark.parametrize("name, build", [("linker", Linker.of), ("fast", Trained.of)])
def test_weights_for_other_features_are_refused(name, build):
    with pytest.raises(polyco.ModelError, match="other features"):
        Bundle(DEFAULT_BUNDLE).load(name, lambda part: build(part | {"layout": 1}))
