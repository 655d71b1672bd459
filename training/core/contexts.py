"""The pretrained encoders, and their vectors for a text, computed once and kept on disk."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from polyco.atomic import atomic_file
from polyco.core.columns import Columns, document_ranges
from polyco.core.parts import Contexts
from polyco.core.transformer import Adapters, Transformer
from polyco.tagger import Models

# Coreference shows best in the middle layers (Tenney, Das and Pavlick 2019), so the last ones are never run.
ENCODERS: dict[str, dict[str, Any]] = {
    "roberta-base": {
        "name": "FacebookAI/roberta-base",
        "revision": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "type": "roberta",
        "width": 768,
        "layers": [[5, 6, 7], [8, 9, 10]],
    },
    "distilroberta-base": {
        "name": "distilbert/distilroberta-base",
        "revision": "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b",
        "type": "roberta",
        "width": 768,
        "layers": [[2, 3], [4, 5]],
    },
}


class CachedEncoder:
    def __init__(self, spec: dict[str, Any], work: Path, device: str = "cpu", adapters: Adapters | None = None) -> None:
        self._spec, self._device, self._adapters = spec, device, adapters or {}
        digest = hashlib.sha256(b"".join(up.tobytes() for _, up in self._adapters.values())).hexdigest()[:8]
        self._folder = work / spec["name"].rpartition("/")[2] / (digest if adapters else "")

    @cached_property
    def _transformer(self) -> Transformer:
        return Transformer(self._spec, None, self._device, self._adapters)

    def of_range(self, columns: Columns, first: int, end: int) -> np.ndarray:
        return self._of_ranges(columns, [(first, end)])

    def of_batch(self, columns: Columns) -> np.ndarray:
        return self._of_ranges(columns, [(a, b) for a, b in document_ranges(columns) if a < b])

    def _of_ranges(self, columns: Columns, ranges: list[tuple[int, int]]) -> np.ndarray:
        keys = (repr((columns.words[a:b], columns.gap[a:b].tolist())).encode("utf-8", "replace") for a, b in ranges)
        paths = [self._folder / f"{hashlib.sha256(key).hexdigest()[:32]}.npy" for key in keys]
        if missing := {path: span for path, span in zip(paths, ranges) if not path.exists()}:
            vectors = self._transformer.of_ranges(columns, list(missing.values())).astype(np.float16)
            for path, own in zip(missing, np.split(vectors, np.cumsum([b - a for a, b in missing.values()]))):
                with atomic_file(path) as stream:
                    np.save(stream, own)
        return np.concatenate(list(map(np.load, paths)))


class CachingModels(Models):
    """For measuring: the same texts go through the transformer only once."""

    def __init__(self, folder: Path, work: Path) -> None:
        super().__init__(folder)
        self._work = work

    def contexts(self, system: str, folder: str | None, device: str) -> Contexts | None:
        spec, adapters = self.trained[system].transformer, self.trained[system].adapters
        return CachedEncoder(spec, self._work, device, adapters).of_range if spec else None
