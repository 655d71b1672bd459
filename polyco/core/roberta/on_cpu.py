"""The layers on ONNX Runtime. Their graph is made on the first run, and kept beside the hub's downloads."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyco.atomic import atomic_file
from polyco.core.encoders import open_session
from polyco.core.roberta import rounding
from polyco.core.roberta.files import WEIGHTS, Adapters, Pretrained, hub
from polyco.core.roberta.on_torch import torch_model
from polyco.core.roberta.pieces import Pieces

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


class OnCpu:
    def __init__(self, pretrained: Pretrained, adapters: Adapters) -> None:
        with pretrained.errors():
            make = cache(lambda: rounding.rounded_graph(pretrained, _weights(pretrained), adapters))
            self._session = _cached_session(_file_name(pretrained, adapters), make)

    def __call__(self, pieces: Pieces) -> np.ndarray:
        """Each window runs alone. So nothing is padded, and a text's rounding does not depend on its neighbours."""
        run = partial(self._session.run, None)
        states = np.concatenate([run({rounding.INPUT: x.pieces[None]})[0][0, x.kept] for x in pieces.windows])
        sizes = np.diff(pieces.starts, append=len(pieces.rows)).astype(np.float32)
        return np.add.reduceat(states[pieces.rows], pieces.starts) / sizes[:, None]


def _file_name(pretrained: Pretrained, adapters: Adapters) -> str:
    digest = hashlib.sha256(pretrained.identity.encode())
    for name, (down, up) in adapters.items():
        digest.update(name.encode() + down.tobytes() + up.tobytes())
    return f"{digest.hexdigest()[:16]}-v{rounding.VERSION}.onnx"


def _cached_session(name: str, make: Callable[[], bytes]) -> "InferenceSession":
    """A missing or damaged file is made again. Where none can be kept, as in a read-only home, every run makes it."""
    from filelock import FileLock

    path = Path(hub().constants.HF_ASSETS_CACHE, "polyco", name)
    start = partial(open_session, threads=_threads(), settings=rounding.settings())
    with suppress(ValueError):
        return start(path)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        # The system frees the lock of a run that is killed.
        with FileLock(path.with_suffix(".lock")):
            with suppress(ValueError):
                return start(path)
            graph = make()
            with atomic_file(path) as stream:
                stream.write(graph)
        return start(path)
    return start(make())


def _threads() -> int:
    """Every core, unless OMP_NUM_THREADS says otherwise, as it does in the workers of joblib and Dask."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    from joblib import cpu_count

    return cpu_count(only_physical_cores=True)


def _weights(pretrained: Pretrained) -> rounding.Weights:
    from safetensors import safe_open

    path = pretrained.path(WEIGHTS)
    # Only PyTorch reads a pytorch_model.bin, and NumPy has no bfloat16.
    if not path.exists() or "bfloat16" in map(pretrained.config.get, ("dtype", "torch_dtype")):
        tensors = torch_model(pretrained).state_dict()
        return lambda name: tensors[name].numpy()

    def read(name: str) -> np.ndarray:
        # Opened for each, or the whole mapped file would count as this process's memory.
        with safe_open(path, "numpy") as file:
            # A model that was saved with a head has its type before each name.
            stored = name if name in set(file.keys()) else f"{pretrained.spec['type']}.{name}"
            return file.get_tensor(stored).astype(np.float32, copy=False)

    return read
