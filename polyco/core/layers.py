"""The few operations that the networks are made of, on NumPy. Training supplies the same ones on PyTorch."""

from collections.abc import Mapping
from typing import Any

import numpy as np

# A NumPy array when tagging, and a PyTorch tensor when training.
Array = Any
# BLAS adds up leftover rows in another order, which would let a result depend on the rest of its batch.
_ROW_BLOCK = 32
_ZEROS = np.zeros(2048, np.float32)


class Layers:
    """Named weights. Training overrides every method but `layer`."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights

    def array(self, values: np.ndarray) -> Array:
        return values

    def take(self, table: Array, rows: np.ndarray) -> Array:
        return table.take(rows, axis=0)

    def bag(self, name: str, rows: np.ndarray) -> Array:
        """For each row of `rows`, the sum of those rows of a table."""
        table = self.weights[name]
        total = table.take(rows[:, 0], axis=0)
        for column in rows.T[1:]:
            total += table.take(column, axis=0)
        return total

    def dense(self, name: str, inputs: Array) -> Array:
        weights, count = self.weights[name], len(inputs)
        whole = count - count % _ROW_BLOCK
        outputs = np.empty((whole + _ROW_BLOCK, weights.shape[1]), np.float32)
        np.matmul(inputs[:whole], weights, out=outputs[:whole])
        if whole < count:
            rest = np.zeros((_ROW_BLOCK, len(weights)), np.float32)
            rest[: count - whole] = inputs[whole:]
            np.matmul(rest, weights, out=outputs[whole:])
        return outputs[:count]

    def activate(self, values: Array) -> Array:
        # Against an array, since NumPy takes three times as long against a number.
        flat = values.reshape(-1)
        whole = len(flat) - len(flat) % len(_ZEROS)
        for part in (flat[:whole].reshape(-1, len(_ZEROS)), flat[whole:]):
            np.maximum(part, _ZEROS[: part.shape[-1]], out=part)
        return flat.reshape(values.shape)

    def dots(self, rows: Array, others: Array) -> Array:
        return np.einsum("...k,...k->...", rows, others)

    def layer(self, name: str, inputs: Array) -> Array:
        outputs = self.dense(name, inputs)
        outputs += self.weights[f"{name}.bias"]
        return outputs
