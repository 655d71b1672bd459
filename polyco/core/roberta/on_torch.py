"""The layers in PyTorch, unrounded: for a GPU, and for training the adapters."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from polyco.core.roberta.files import WEIGHTS, Adapters, Pretrained, adapter_product
from polyco.core.roberta.pieces import Pieces, Window
from polyco.errors import InputError

if TYPE_CHECKING:
    from torch import Tensor

# The pieces that are read at once, with their padding. A short window alone mostly waits for the weights.
_TOGETHER_ON_CPU, _TOGETHER_ON_GPU = 800, 12_000


def torch_model(pretrained: Pretrained) -> Any:
    """Frozen, and without the layers that are never read."""
    try:
        import torch  # noqa: F401  transformers imports without it, and fails later.
        import transformers
    except ImportError as error:
        raise InputError(
            f"a device other than 'cpu', or an encoder without a {WEIGHTS} in float32 or float16, needs PyTorch; "
            'in a clone: pip install ".[accurate]"'
        ) from error
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with pretrained.errors():
        folder, depth = pretrained.path(WEIGHTS).parent, pretrained.depth
        model = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=depth, local_files_only=True)
    return model.float().requires_grad_(False).eval()


class OnTorch:
    def __init__(self, pretrained: Pretrained, adapters: Adapters, device: str) -> None:
        model = torch_model(pretrained)
        for name, pair in adapters.items():
            weight = model.get_submodule(name).weight
            weight += weight.new_tensor(adapter_product(pair))
        self.model, self._layers = model.to(device), pretrained.spec["layers"]

    def __call__(self, pieces: Pieces) -> np.ndarray:
        return self.tensor(pieces).cpu().numpy()

    def tensor(self, pieces: Pieces) -> "Tensor":
        import torch

        rows, starts = (torch.from_numpy(x).to(self.model.device) for x in (pieces.rows, pieces.starts))
        return torch.nn.functional.embedding_bag(rows, self._states(pieces.windows), starts, mode="mean")

    def _states(self, windows: Sequence[Window]) -> "Tensor":
        """A row for each kept piece, in order."""
        import torch
        from torch.nn.attention import SDPBackend, sdpa_kernel

        device = self.model.device
        kept: dict[int, Tensor] = {}
        for group in _groups(windows, _TOGETHER_ON_CPU if device.type == "cpu" else _TOGETHER_ON_GPU):
            padded = np.full((len(group), len(windows[group[-1]].pieces)), -1)
            for row, pieces in zip(padded, (windows[number].pieces for number in group)):
                row[: len(pieces)] = pieces
            inputs = np.where(padded < 0, self.model.config.pad_token_id, padded), padded >= 0
            # Not cuDNN's attention, which plans afresh for every length.
            with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
                states = self.model(*(torch.from_numpy(x).to(device) for x in inputs), output_hidden_states=True)
            means = [torch.stack([states.hidden_states[n].float() for n in x]).mean(0) for x in self._layers]
            kept |= {number: row[windows[number].kept] for number, row in zip(group, torch.cat(means, dim=2))}
        return torch.cat([kept[number] for number in range(len(windows))])


def _groups(windows: Sequence[Window], most: int) -> list[list[int]]:
    """The numbers of windows of about one length, the longest last."""
    groups: list[list[int]] = [[]]
    for length, number in sorted((len(window.pieces), number) for number, window in enumerate(windows)):
        if length * (len(groups[-1]) + 1) > most:
            groups.append([])
        groups[-1].append(number)
    return groups
