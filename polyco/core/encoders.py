"""The recurrent layers that turn each token's input into a vector in context."""

import os
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyco.core.columns import Columns

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# Windows of about the same length that are encoded together.
_TOGETHER = 12
# The windows of one document that a transformer reads in one go, and the tokens whose vectors are held at once.
_GROUP, _BLOCK = 16, 8192


def open_session(graph: bytes | Path, threads: int = 1, settings: Sequence[str] = ()) -> "InferenceSession":
    """The one place that imports ONNX Runtime, which otherwise stores a device id and reports its use."""
    # The variable is read on import. The call covers Windows, and a program that imported the library before us.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    options.enable_mem_pattern = False
    for setting in settings:
        options.add_session_config_entry(setting, "1")
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors share no narrower base.
        raise ValueError(str(error)) from error


class Recurrent:
    """Two bidirectional LSTM layers, as an ONNX graph."""

    def __init__(self, graph: bytes) -> None:
        self._session = open_session(graph)
        self._width = self._session.get_outputs()[0].shape[-1]

    def __call__(self, inputs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """`bounds` are those of the windows that `inputs` covers."""
        firsts, lengths = bounds[:-1] - bounds[0], np.diff(bounds).astype(np.int32)
        order, outputs = np.argsort(lengths, kind="stable"), np.empty((len(inputs) + 1, self._width), np.float32)
        for windows in np.array_split(order, -(-len(order) // _TOGETHER)):
            steps = np.arange(lengths[windows[-1]])[:, None]
            # The padding's states all go to a spare last row.
            tokens = np.where(steps < lengths[windows], firsts[windows] + steps, len(inputs))
            padded = inputs.take(tokens, axis=0, mode="clip")
            (outputs[tokens],) = self._session.run(None, {"inputs": padded, "lengths": lengths[windows]})
        return outputs[:-1]


def blocks(columns: Columns) -> Iterator[list[list[int]]]:
    """Blocks of groups, each group as the bounds of its windows."""
    bounds = columns.window_bounds.tolist()
    block: list[list[int]] = []
    for first, end in pairwise(np.searchsorted(columns.window_bounds, columns.document_bounds).tolist()):
        for window in range(first, end, _GROUP):
            block.append(bounds[window : min(window + _GROUP, end) + 1])
            if block[-1][-1] - block[0][0] >= _BLOCK:
                yield block
                block = []
    if block:
        yield block
