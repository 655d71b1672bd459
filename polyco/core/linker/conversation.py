"""Reads each conversation as a whole: a chain CRF whose state is who speaks and who is spoken to."""

from typing import NamedTuple

import numpy as np

from polyco.core.layers import Array, Layers

# Candidates for each speech. The last is always "nobody who is known".
SEATS = 7
# How the (speaker, addressee) of one speech can follow the (a, b) of the one before. x and y are other people.
MOVES = ("a to b", "b to a", "a to x", "b to x", "x to a", "x to b", "x to y")
# The same moves, seen from the later speech.
_REVERSED = [0, 1, 2, 4, 3, 5, 6]
_DIFFERENT = 1 - np.diag([1.0] * (SEATS - 1) + [0.0])


class Talk(NamedTuple):
    """A row for each speech, conversation after conversation."""

    # (rows,) The speech, and how many of its conversation come before it.
    speech: np.ndarray
    depth: np.ndarray
    # (rows, SEATS) The cluster in each seat, or -1.
    seated: np.ndarray
    # (rows, SEATS, SEAT_FEATURES) and (rows, SPEECH_FEATURES).
    seats: np.ndarray
    speeches: np.ndarray


def talk_logits(layers: Layers, talk: Talk) -> tuple[Array, Array]:
    """(rows, SEATS, 2) for each seat as speaker and as addressee, and (rows, MOVES)."""
    rows, speeches = len(talk.speech), layers.array(talk.speeches)
    hidden = layers.layer("talk.seat", layers.array(talk.seats.reshape(rows * SEATS, talk.seats.shape[2])))
    hidden = hidden + layers.take(layers.dense("talk.speech", speeches), np.repeat(np.arange(rows), SEATS))
    roles = layers.dense("talk.roles", layers.activate(hidden)).reshape(rows, SEATS, 2)
    return roles, layers.layer("talk.moves", layers.activate(layers.layer("talk.turn", speeches)))


def allowed_states(talk: Talk) -> np.ndarray:
    """(rows, SEATS, SEATS) 1 where a speaker and an addressee are two people, or nobody."""
    is_taken = (talk.seated >= 0) | (np.arange(SEATS) == SEATS - 1)
    return is_taken[:, :, None] * is_taken[:, None, :] * _DIFFERENT


def same_people(talk: Talk) -> np.ndarray:
    """(rows, SEATS, SEATS) 1 where a seat of this row holds the person in a seat of the row before."""
    seated = talk.seated[:, :, None]
    return ((seated == np.roll(talk.seated, 1, axis=0)[:, None, :]) & (seated >= 0)) * 1.0


def advance(belief: Array, same: Array, odds: Array) -> Array:
    """Carries `belief` over (speaker, addressee) to the next speech's seats. `odds` are (rows, MOVES).

    A move's odds depend only on which people stay, so no table of all pairs of states is needed.
    """
    kept = same @ belief @ same.swapaxes(1, 2)
    swapped = kept.swapaxes(1, 2)
    spoke, heard = same @ belief.sum(2)[:, :, None], same @ belief.sum(1)[:, :, None]
    masses = [kept, swapped, spoke - kept, heard - swapped, spoke.swapaxes(1, 2) - swapped, heard.swapaxes(1, 2) - kept]
    # A belief sums to 1, so the last move takes what the others leave.
    return odds[:, -1, None, None] + sum((odds[:, i] - odds[:, -1])[:, None, None] * x for i, x in enumerate(masses))


def decode(layers: Layers, talk: Talk) -> tuple[np.ndarray, np.ndarray]:
    """(rows, SEATS) twice: each seat's probability of being the speaker, and the addressee. Forward-backward."""
    roles, moves = (np.exp(x.astype(float).clip(-20, 20)) for x in talk_logits(layers, talk))
    states, same = roles[:, :, None, 0] * roles[:, None, :, 1] * allowed_states(talk), same_people(talk)
    steps = [np.flatnonzero(talk.depth == depth) for depth in range(1, talk.depth.max(initial=0) + 1)]
    forward, backward = _normalised(states), np.ones_like(states)
    for rows in steps:
        forward[rows] = _normalised(advance(forward[rows - 1], same[rows], moves[rows]) * states[rows])
    for rows in reversed(steps):
        belief = _normalised(backward[rows] * states[rows])
        backward[rows - 1] = advance(belief, same[rows].swapaxes(1, 2), moves[rows][:, _REVERSED])
    both = _normalised(forward * backward)
    return both.sum(axis=2), both.sum(axis=1)


def _normalised(tables: np.ndarray) -> np.ndarray:
    tables = tables.clip(0)
    return tables / (tables.sum(axis=(1, 2), keepdims=True) + 1e-300)
