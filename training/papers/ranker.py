"""Trains the networks of polyco.model.ranker, by the likelihood of choosing any right option."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyco.errors import InputError
from polyco.model.bundle import Part
from polyco.model.ranker import Encoder, Row
from training.workspace import SEED, progress


class Example(NamedTuple):
    """`good` holds the positions of the right options. The position after the last row is "none of them"."""

    rows: Sequence[Row]
    good: frozenset[int]


class Recipe(NamedTuple):
    """`members` networks are trained apart and joined into one, which steadies them on little data."""

    epochs: int = 12
    members: int = 3
    hidden: int = 15
    rate: float = 0.04
    decay: float = 0.01
    dropout: float = 0.1
    min_count: int = 3
    # Passes over the plentiful but skewed `extra` examples, before a sample of them joins each epoch.
    warm_up: int = 2


_BATCH = 48
_Encoded = list[tuple[np.ndarray, np.ndarray]]


def train(name: str, examples: Sequence[Example], recipe: Recipe, extra: Sequence[Example] = ()) -> Part:
    if not examples:
        raise InputError(f"no training examples for the {name} ranker")
    values = _frequent_values([*examples, *extra], recipe.min_count)
    encode = Encoder(values)
    main, plentiful = _encoded(encode, examples), _encoded(encode, extra)
    members = []
    for member in progress(range(recipe.members), f"{name} ranker, {len(examples)} examples"):
        chance = np.random.default_rng(SEED + member)
        vectors = chance.normal(0, 0.03, (encode.size, recipe.hidden + 1))
        network = _Network(vectors, np.append(1.0, chance.normal(0, 0.3, recipe.hidden)), encode, recipe, chance)
        for _ in range(recipe.warm_up if plentiful else 0):
            network.run_epoch(plentiful)
        network.restart_rates()
        for _ in range(recipe.epochs):
            sample = chance.permutation(len(plentiful))[: len(main)]
            network.run_epoch(main + [plentiful[i] for i in sample])
        members.append(network)
    linear = sum(x.vectors[:, :1] * x.output[0] for x in members)
    vectors = np.hstack([linear, *(x.vectors[:, 1:] for x in members)])
    return _part(values, vectors, np.concatenate([[1.0], *(x.output[1:] for x in members)]) / len(members))


def fine_tune(part: Part, examples: Sequence[Example], recipe: Recipe) -> Part:
    """Go on training a finished network. Feature values that it has not seen start as its "unseen" value."""
    seen = _frequent_values(examples, recipe.min_count) if examples else part["values"]
    values = {name: list(dict.fromkeys([*old, *seen[name]])) for name, old in part["values"].items()}
    encode, rows, first = Encoder(values), [], 0
    for name, old in part["values"].items():
        rows += [*range(first, first + len(old) + 1), *[first] * (len(values[name]) - len(old))]
        first += len(old) + 1
    network = _Network(part["vectors"][rows], part["output"], encode, recipe, np.random.default_rng(SEED))
    encoded = _encoded(encode, examples)
    for _ in range(recipe.epochs):
        network.run_epoch(encoded)
    return _part(values, network.vectors, network.output)


def _part(values: dict[str, list[str | int]], vectors: np.ndarray, output: np.ndarray) -> Part:
    return {"values": values, "vectors": vectors.astype(np.float16), "output": output.astype(np.float32)}


def _frequent_values(examples: Sequence[Example], min_count: int) -> dict[str, list[str | int]]:
    """Counted once for each example, so that one pronoun with many candidates does not make a word frequent."""
    values = {}
    for name in examples[0].rows[0]:
        counts = Counter(value for example in examples for value in dict.fromkeys(row[name] for row in example.rows))
        values[name] = [value for value, count in counts.items() if count >= max(min_count, len(examples) // 4000)]
    return values


def _encoded(encode: Encoder, examples: Sequence[Example]) -> _Encoded:
    return [(encode(rows), np.array([i in good for i in range(len(rows) + 1)])) for rows, good in examples]


class _Network:
    """Adagrad, which only has to touch the vectors that a batch uses."""

    def __init__(
        self, vectors: np.ndarray, output: np.ndarray, encode: Encoder, recipe: Recipe, chance: np.random.Generator
    ) -> None:
        self.vectors, self.output = vectors.astype(np.float32), output.astype(np.float32)
        self._recipe, self._chance = recipe, chance
        self._unseen = encode([dict.fromkeys(encode.features, "\0")])[0]
        self.restart_rates()

    def restart_rates(self) -> None:
        self._vector_squares, self._output_squares = (np.full_like(self.vectors, 0.5), np.ones_like(self.output))

    def run_epoch(self, examples: _Encoded) -> None:
        order = self._chance.permutation(len(examples))
        for start in range(0, len(order), _BATCH):
            self._step([examples[i] for i in order[start : start + _BATCH]])

    def _step(self, batch: _Encoded) -> None:
        recipe = self._recipe
        numbers = np.concatenate([rows for rows, _ in batch])
        counts = np.array([len(rows) for rows, _ in batch])
        # A feature is dropped for all of an example's options together.
        dropped = np.repeat(self._chance.random((len(batch), numbers.shape[1])) < recipe.dropout, counts, axis=0)
        used, columns = np.unique(np.where(dropped, self._unseen, numbers), return_inverse=True)
        ones = np.ones(numbers.size, np.float32)
        inputs = sparse.csr_array((ones, columns.ravel(), np.arange(len(numbers) + 1) * numbers.shape[1]))
        vectors = self.vectors[used]
        sums = inputs @ vectors
        active = sums > 0
        active[:, 0] = True
        hidden = sums * active
        ends = np.cumsum(counts)
        scores = np.insert(hidden @ self.output, ends, 0.0)
        starts, sizes = ends - counts + np.arange(len(batch)), counts + 1
        weights = np.exp(np.maximum(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes), -40))
        wanted = weights * np.concatenate([good for _, good in batch])
        errors = sum(
            sign * x / np.repeat(np.add.reduceat(x, starts), sizes) for sign, x in ((1, weights), (-1, wanted))
        )
        errors = np.delete(errors, starts + counts)
        vector_slopes = inputs.T @ (errors[:, None] * self.output * active) + recipe.decay * vectors
        output_slopes = errors @ hidden + recipe.decay * self.output
        self._vector_squares[used] += vector_slopes**2
        self._output_squares += output_slopes**2
        self.vectors[used] -= recipe.rate * vector_slopes / np.sqrt(self._vector_squares[used])
        self.output -= recipe.rate * output_slopes / np.sqrt(self._output_squares)
