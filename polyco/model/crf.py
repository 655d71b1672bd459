"""Linear-chain CRF decoding from compiled weight tables, batched over sequences."""

from collections import defaultdict

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from polyco.model.bundle import Part
from polyco.model.features import KeyIndex, Sequences, Template

# Rows summed at a time: the running total stays in the processor's cache.
_BLOCK = 512
# Sequences that take a Viterbi step together.
_WIDTH = 32


class Crf:
    def __init__(self, part: Part) -> None:
        self.labels: list[str] = list(part["labels"])
        self.templates = [Template(source) for source in part["templates"]]
        self.transitions = part["transitions"].astype(np.float32).reshape(len(self.labels), len(self.labels))
        self._rotated = _Stepper.rotate(self.transitions)
        keys = np.cumsum(part["key_steps"], dtype=np.uint32)
        self._index = KeyIndex(keys)
        weights, self._unit = part["weights"], np.float32(1)
        if weights.dtype == np.float16:
            # Half-precision weights fit 16-bit integers, which halve the table and add up exactly.
            self._unit = np.float32(float(np.abs(weights).max(initial=0.01)) * len(self.templates) / 32_000)
            weights = np.rint(weights.astype(np.float32) / self._unit).astype(np.int16)
        self._weights = np.zeros((len(keys) + 1, len(self.labels)), weights.dtype)
        self._weights[np.repeat(np.arange(1, len(keys) + 1), part["weight_counts"]), part["weight_labels"]] = weights

    def decode(self, sequences: Sequences) -> np.ndarray:
        """The index in `labels` of the best label at each position."""
        return self.best_path(self.scores(sequences), sequences)

    def scores(self, sequences: Sequences) -> np.ndarray:
        """State scores, positions by labels."""
        words = sequences.word_columns
        word_count = len(next(iter(words.values())))
        by_offset: dict[int, list[np.ndarray]] = defaultdict(list)
        by_position = []
        for template in self.templates:
            offset = template.parts[0][1]
            # Features of one word are summed once for each word type, when words repeat enough.
            if word_count * 2 < sequences.size and all(n in words and o == offset for n, o in template.parts):
                by_offset[offset].append(template.keys([words[name] for name, _ in template.parts]))
            else:
                by_position.append(sequences.keys(template))
        scores = self._sum(by_position, sequences.size)
        for offset, keys in by_offset.items():
            scores += self._sum(keys, word_count).take(sequences.column("type", offset), axis=0)
        return scores * self._unit

    def _sum(self, keys: list[np.ndarray], size: int) -> np.ndarray:
        total = np.zeros((size, len(self.labels)), self._weights.dtype)
        if keys:
            stacked = np.stack(keys)
            for start in range(0, size, _BLOCK):
                rows = self._index.rows(stacked[:, start : start + _BLOCK].ravel()).reshape(len(keys), -1)
                np.add.reduce(self._weights.take(rows, axis=0), dtype=total.dtype, out=total[start : start + _BLOCK])
        return total

    def best_path(self, scores: np.ndarray, sequences: Sequences) -> np.ndarray:
        """Viterbi over all sequences in step. Longest first, so those still running are a prefix."""
        path = np.zeros(sequences.size, np.intp)
        if not sequences.size:
            return path
        order = np.argsort(-sequences.lengths, kind="stable")
        starts, lengths = sequences.starts[order], sequences.lengths[order]
        running = np.searchsorted(-lengths, -np.arange(lengths[0])).tolist()
        advance = _Stepper(self.transitions, self._rotated)
        best = [np.ascontiguousarray(scores.take(starts, axis=0).T)]
        for step, count in enumerate(running[1:], 1):
            reached = advance(best[-1][:, :count])
            reached += scores.take(starts[:count] + step, axis=0).T
            best.append(reached)
        # Back-pointers are recomputed for the chosen label alone, which is cheaper than storing them.
        chosen = np.zeros(0, np.intp)
        for step in reversed(range(len(running))):
            best[step][:, : len(chosen)] += self.transitions.take(chosen, axis=1)
            chosen = best[step].argmax(axis=0)
            path[starts[: running[step]] + step] = chosen
        return path


class _Stepper:
    """One Viterbi step: for each label and sequence, the best score of arriving there from any label.

    NumPy is faster on long contiguous rows than on broadcast ones. So the scores of a block of
    sequences are laid out twice over, and row k of a sliding view pairs each label j with label j + k.
    """

    def __init__(self, transitions: np.ndarray, rotated: np.ndarray) -> None:
        count = len(transitions)
        self._transitions, self._rotated = transitions[:, None, :], rotated
        self._twice = np.zeros((2, count, _WIDTH), np.float32)
        self._view = sliding_window_view(self._twice.ravel(), count * _WIDTH)[: count * _WIDTH : _WIDTH]
        self._sums = np.empty_like(rotated)

    @staticmethod
    def rotate(transitions: np.ndarray) -> np.ndarray:
        labels = np.arange(len(transitions))
        return np.repeat(transitions[(labels[:, None] + labels) % len(labels), labels], _WIDTH, axis=1)

    def __call__(self, best: np.ndarray) -> np.ndarray:
        reached = np.empty(best.shape, np.float32)
        for start in range(0, best.shape[1], _WIDTH):
            block = best[:, start : start + _WIDTH]
            width = block.shape[1]
            if width < _WIDTH // 4:
                reached[:, start:] = (block[:, :, None] + self._transitions).max(axis=0).T
            else:
                self._twice[:, :, :width] = block
                np.add(self._view, self._rotated, out=self._sums)
                reached[:, start : start + width] = self._sums.max(axis=0).reshape(-1, _WIDTH)[:, :width]
        return reached
