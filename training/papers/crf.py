"""Train a CRF with sklearn-crfsuite and compile it into the weight tables that polyco decodes."""

import ctypes
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import sklearn_crfsuite
from tqdm import tqdm

from polyco.errors import InputError
from polyco.model.bundle import Part
from polyco.model.features import Sequences, Template
from training.workspace import SEED, progress


@dataclass(frozen=True)
class Examples:
    """Feature keys (positions by templates), a label for each position, and each sequence's length."""

    keys: np.ndarray
    labels: np.ndarray
    lengths: np.ndarray

    @staticmethod
    def of(sequences: Sequences, labels: Any, templates: Sequence[str]) -> "Examples":
        # sklearn-crfsuite would drop the surplus without a word.
        if len(labels) != sequences.size:
            raise ValueError(f"{len(labels)} labels for {sequences.size} positions")
        keys = np.stack([sequences.keys(Template(source)) for source in templates], axis=1)
        return Examples(keys, np.asarray(labels), sequences.lengths)

    @staticmethod
    def joined(parts: Sequence["Examples"]) -> "Examples":
        return Examples(*(np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])))

    def keeping(self, kept: np.ndarray) -> "Examples":
        """Cut positions out. Their neighbours keep the features of the whole sentence."""
        begins = np.zeros(len(kept), bool)
        begins[np.cumsum(self.lengths) - self.lengths] = True
        begins[1:] |= ~kept[:-1]
        starts = np.flatnonzero(begins[kept])
        return Examples(self.keys[kept], self.labels[kept], np.diff(np.append(starts, kept.sum())))


def fit(examples: Examples, title: str, min_count: int = 1, **options: Any) -> sklearn_crfsuite.CRF:
    """`options` go to sklearn-crfsuite. Features seen fewer than `min_count` times are left out."""
    if not len(examples.labels):
        raise InputError(f"no training examples for the {title}")
    distinct, counts = np.unique(examples.keys, return_counts=True)
    names = {key: b"%x" % key for key in distinct[counts >= min_count].tolist()}
    ends = np.cumsum(examples.lengths)
    order = np.random.default_rng(SEED).permutation(len(ends))
    slices = [slice(ends[i] - examples.lengths[i], ends[i]) for i in order]

    def features() -> Iterator[list[list[bytes]]]:
        for piece in progress(slices, f"{title}: features"):
            yield [list(filter(None, map(names.get, row))) for row in examples.keys[piece].tolist()]

    # CRFsuite shuffles with C's rand(). From its initial seed, a stage gives one result alone or after others.
    ctypes.CDLL(None if os.name == "posix" else "ucrtbase").srand(1)
    with tqdm(desc=f"{title}: iterations", total=options["max_iterations"], mininterval=2) as bar:
        crf = sklearn_crfsuite.CRF(all_possible_transitions=True, trainer_cls=_reporting_to(bar), **options)
        return crf.fit(features(), (examples.labels[piece].tolist() for piece in slices))


def _reporting_to(bar: tqdm) -> Any:
    class Trainer(sklearn_crfsuite.trainer.LinePerIterationTrainer):
        def message(self, message: str) -> None:
            if self.logparser.feed(message) == "iteration":
                bar.update()

    return Trainer


def compile_crf(crf: sklearn_crfsuite.CRF, templates: Sequence[str], min_weight: float = 0.0) -> Part:
    """Weights smaller than `min_weight` are dropped; the rest of a pruned model is stored at half precision."""
    labels = sorted(crf.classes_)
    transitions = np.zeros((len(labels), len(labels)), np.float32)
    for (before, after), weight in crf.transition_features_.items():
        transitions[labels.index(before), labels.index(after)] = weight
    numbers = {label: number for number, label in enumerate(labels)}
    states = sorted(
        (int(name, 16), numbers[label], weight)
        for (name, label), weight in crf.state_features_.items()
        if abs(weight) > min_weight
    )
    keys, counts = np.unique(np.array([key for key, _, _ in states], np.int64), return_counts=True)
    return {
        "labels": labels,
        "templates": list(templates),
        "transitions": transitions,
        "key_steps": np.diff(keys, prepend=0).astype(np.uint32),
        "weight_counts": counts.astype(np.uint8),
        "weight_labels": np.array([label for _, label, _ in states], np.uint8),
        "weights": np.array([weight for _, _, weight in states], np.float16 if min_weight else np.float32),
    }
