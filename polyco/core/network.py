"""The layers around the encoder. One definition runs on NumPy for tagging and on PyTorch for training."""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np

from polyco.core.columns import Columns, Gap, Voice
from polyco.core.layers import Array, Layers

KINDS = ("", "name", "common", "pronoun")
# What the first few dependency labels of the side task mean to users.
ROLES = ("object", "subject", "subject", "possessor")
# Rows of the table of token features: the gap before the token, its voice, and whether the title has the word.
TOKEN_FEATURES = len(Gap) * len(Voice) * 2
# How far a mention can reach from its head. These cover 99% of LitBank's and GUM's people.
LEFT_REACH, RIGHT_REACH = 10, 24
_EXCLUDED = -1e4


class Kind(IntEnum):
    """What a word is the head of. KINDS has the names that users see."""

    NOTHING = 0
    NAME = 1
    COMMON = 2
    PRONOUN = 3


class Network(Layers):
    def words(self, vectors: np.ndarray, features: np.ndarray) -> Array:
        """A vector for each spelling."""
        return self.dense("vectors", self.array(vectors)) + self.bag("spelling", features)

    def inputs(self, words: Array, columns: Columns, tokens: slice, contexts: Array = None) -> Array:
        """The encoder's input for some tokens. `contexts` are a transformer's vectors for them."""
        setting = (columns.gap[tokens] * len(Voice) + columns.voice[tokens]) * 2 + columns.in_title[tokens]
        inputs = self.take(words, columns.spelling[tokens]) + self.take(self.weights["setting"], setting)
        return inputs if contexts is None else inputs + self.layer("context", contexts)

    def heads(self, states: Array, styles: np.ndarray, traits: int = 3) -> tuple[Array, Array]:
        """Each token's scores as the head of each kind of mention; and as male, female and plural, or as each type."""
        hidden = self.dense("head", states)
        hidden += self.take(self.weights["style"], styles)
        scores = self.layer("head.out", self.activate(hidden))
        return scores[:, : len(KINDS)], scores[:, len(KINDS) : len(KINDS) + traits]

    def edges(self, states: Array, heads: np.ndarray, room: np.ndarray, styles: np.ndarray, side: str) -> Array:
        """Scores for a mention to reach 0, 1, 2... tokens to the "left" or "right" of its head, within `room`."""
        steps = np.arange(LEFT_REACH if side == "left" else RIGHT_REACH)
        tokens = heads[:, None] + np.minimum(steps, room[:, None]) * (-1 if side == "left" else 1)
        hidden = self.take(self.dense(f"{side}.edge", states), tokens)
        own = self.dense(f"{side}.head", self.take(states, heads)) + self.take(self.weights[f"{side}.style"], styles)
        hidden += own[:, None]
        hidden += self.weights[f"{side}.step"]
        scores = self.activate(hidden) @ self.weights[f"{side}.out"]
        return scores + self.array((steps > room[:, None]) * np.float32(_EXCLUDED))

    def mentions(self, inputs: Array, states: Array, tokens: np.ndarray) -> Array:
        """What the text says of each mention, from its head, first and last `tokens`."""
        around = self.take(states, tokens).reshape(len(tokens), 3 * states.shape[1])
        return self.dense("mention", around) + self.dense("mention.word", self.take(inputs, tokens[:, 0]))

    def speech_edge(self, states: Array, tokens: np.ndarray, side: str) -> Array:
        """The same for a speech is the sum of this for its "first" and "last" token."""
        return self.dense(f"speech.{side}", self.take(states, tokens))

    def nodes(self, readings: Array, features: np.ndarray) -> dict[str, Array]:
        """Each node's vectors for either side of a pair."""
        hidden = self.activate(readings + self.bag("node.features", features))
        return {name: self.dense(name, hidden) for name in ("rough.later", "rough.earlier", "later", "earlier")}

    def rough(self, nodes: Mapping[str, Array], later: np.ndarray, earlier: np.ndarray, features: np.ndarray) -> Array:
        """A cheap first score for each pair."""
        match = self.dots(self.take(nodes["rough.later"], later), self.take(nodes["rough.earlier"], earlier))
        return match + self.bag("rough.features", features)[:, 0]

    def fine(self, nodes: Mapping[str, Array], later: np.ndarray, earlier: np.ndarray, features: np.ndarray) -> Array:
        """The score of each pair, against 0 for having no antecedent."""
        width = self.weights["pair.out"].shape[0]
        one, other = self.take(nodes["later"], later), self.take(nodes["earlier"], earlier)
        hidden = self.dense("pair.match", one[:, :width] * other[:, :width])
        hidden += one[:, width:]
        hidden += other[:, width:]
        hidden += self.bag("pair.features", features)
        return self.dots(self.activate(self.layer("pair", self.activate(hidden))), self.weights["pair.out"])


def room_around(columns: Columns, heads: np.ndarray) -> dict[str, np.ndarray]:
    """How far a mention may reach on each side: to the ends of its sentence, and of the encoder's window."""
    window = np.searchsorted(columns.window_bounds, heads, "right") - 1
    sentence = columns.sentence[heads]
    first = np.maximum(columns.sentence_bounds[sentence], columns.window_bounds[window])
    end = np.minimum(columns.sentence_bounds[sentence + 1], columns.window_bounds[window + 1])
    return {"left": heads - first, "right": end - 1 - heads}


def softmax(scores: np.ndarray) -> np.ndarray:
    """Of each row. The rows are short, so working down the columns is ten times as fast."""
    columns = scores.T.copy()
    odds = np.exp(columns - columns.max(axis=0))
    return (odds / sum(odds)).T
