"""A pretrained transformer with our adapters. `accurate` reads its middle layers beside its own word features."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from polyco.core.columns import Columns
from polyco.core.roberta.files import Adapters, Pretrained, first_line
from polyco.core.roberta.on_cpu import OnCpu
from polyco.core.roberta.on_torch import OnTorch
from polyco.core.roberta.pieces import in_pieces
from polyco.errors import InputError


@contextmanager
def device_errors(device: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"cannot use the device {device!r}: {first_line(error)}") from error


class Transformer:
    """The device "cpu" is ONNX Runtime in 8 bits. Any other is PyTorch's, in 32 bits, or in 16 with `halved`."""

    def __init__(
        self,
        spec: Mapping[str, Any],
        folder: str | None = None,
        device: str = "cpu",
        adapters: Adapters | None = None,
        halved: bool = False,
    ) -> None:
        self._pretrained = Pretrained(spec, folder)
        self._layers: OnCpu | OnTorch
        if device == "cpu":
            self._layers = OnCpu(self._pretrained, adapters or {})
        else:
            with device_errors(device):
                self._layers = OnTorch(self._pretrained, adapters or {}, device)
            if halved:
                self._layers.model.half()

    def __call__(self, columns: Columns, first: int, end: int) -> np.ndarray:
        """A vector for each of the tokens [first, end)."""
        return self.of_ranges(columns, [(first, end)])

    def of_ranges(self, columns: Columns, ranges: Sequence[tuple[int, int]]) -> np.ndarray:
        """For each token of the ranges, the mean over its word pieces. No range sees another."""
        return self._layers(in_pieces(self._pretrained, columns, ranges))
