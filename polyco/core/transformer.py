"""A pretrained transformer with our adapters. `accurate` reads its middle layers beside its own word features."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from polyco.core.columns import PARAGRAPH, TOUCHING, Columns
from polyco.errors import InputError, ModelError

if TYPE_CHECKING:
    from torch import Tensor

# Word pieces in one pass, and how many at each end only give context. RoBERTa has room for 510.
_WINDOW, _MARGIN = 500, 40
# The pieces that are read at once, with their padding. A short window alone mostly waits for the weights.
_TOGETHER_ON_CPU, _TOGETHER_ON_GPU = 800, 12_000
# For each linear layer by name, two thin matrices whose product is added to its weights (Hu and others 2021).
Adapters = Mapping[str, tuple[np.ndarray, np.ndarray]]


class _Window(NamedTuple):
    pieces: list[int]
    kept: slice


@contextmanager
def device_errors(device: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"cannot use the device {device!r}: {str(error).splitlines()[0]}") from error


class Transformer:
    """`spec` has the hub's `name` and `revision`, the `width`, and `layers`: groups whose means are joined."""

    def __init__(
        self, spec: Mapping[str, Any], folder: str | None = None, device: str = "cpu", adapters: Adapters | None = None
    ) -> None:
        try:
            import safetensors
            import torch
            import transformers
        except ImportError as error:
            raise InputError("the system 'accurate' needs its extra: pip install \".[accurate]\"") from error
        self._layers = spec["layers"]
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        where = {"local_files_only": True} if folder else {"revision": spec["revision"]}
        depth = max(map(max, self._layers))
        try:
            config = transformers.AutoConfig.from_pretrained(folder or spec["name"], **where)
            if (config.model_type, config.hidden_size) != (spec["type"], spec["width"]) or (
                config.num_hidden_layers < depth
            ):
                raise ValueError("it is another model")
            config.num_hidden_layers = depth
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder or spec["name"], **where)
            model = transformers.AutoModel.from_pretrained(folder or spec["name"], config=config, **where)
            if len(self._tokenizer) != config.vocab_size:
                raise ValueError("its tokenizer's files are missing")
        except (OSError, ValueError, safetensors.SafetensorError) as error:
            cause = str(error).splitlines()[0]
            raise ModelError(
                f"{folder}: not a folder that holds {spec['name']} ({cause})"
                if folder
                else f"cannot get {spec['name']} from the Hugging Face hub ({cause}). Connect to the network once, "
                "or name a folder that holds it with --encoder"
            ) from error
        model.requires_grad_(False)
        for name, (down, up) in (adapters or {}).items():
            model.get_submodule(name).weight += (torch.from_numpy(down).float() @ torch.from_numpy(up).float()).T
        with device_errors(device):
            # Half-width numbers are three times as fast where the processor has them, and far slower elsewhere.
            has_halves = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
            self.model = model.to(device, torch.bfloat16 if has_halves else torch.float32).eval()

    def __call__(self, columns: Columns, first: int, end: int) -> np.ndarray:
        """A vector for each of the tokens [first, end)."""
        return self.vectors(columns, [(first, end)]).cpu().numpy()

    def vectors(self, columns: Columns, ranges: Sequence[tuple[int, int]]) -> "Tensor":
        """For each token of the ranges, the mean over its word pieces. No range sees another."""
        import torch

        windows, lows, highs, count = [], [], [], 0
        for first, end in ranges:
            pieces, low, high = self._pieces(columns, first, end)
            windows += _windows(pieces)
            lows.append(low + count)
            highs.append(high + count)
            count += len(pieces)
        low, sizes = np.concatenate(lows), np.concatenate(highs) - np.concatenate(lows)
        starts = np.cumsum(sizes) - sizes
        rows = np.arange(sizes.sum()) + np.repeat(low - starts, sizes)
        bags, offsets = (torch.from_numpy(x).to(self.model.device) for x in (rows, starts))
        return torch.nn.functional.embedding_bag(bags, self._states(windows), offsets, mode="mean")

    def _pieces(self, columns: Columns, first: int, end: int) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The word pieces, and where each token's begin and end."""
        gaps = ({TOUCHING: "", PARAGRAPH: "\n"}.get(gap, " ") for gap in columns.gap[first:end].tolist())
        spaced = [gap + word for gap, word in zip(gaps, columns.words[first:end])]
        text = "".join(spaced).encode("utf-8", "replace").decode()
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        pieces, offsets = encoded["input_ids"], np.array(encoded["offset_mapping"])
        token_ends = np.fromiter(accumulate(map(len, spaced)), np.int64)
        token_starts = token_ends - np.fromiter(map(len, columns.words[first:end]), np.int64)
        # A piece may straddle two tokens, as "didn" does.
        low = np.minimum(np.searchsorted(offsets[:, 1], token_starts, "right"), len(pieces) - 1)
        return pieces, low, np.maximum(np.searchsorted(offsets[:, 0], token_ends), low + 1)

    def _states(self, windows: Sequence[_Window]) -> "Tensor":
        """A row for each kept piece, in order."""
        import torch
        from torch.nn.attention import SDPBackend, sdpa_kernel

        tokenizer, device = self._tokenizer, self.model.device
        kept: dict[int, Tensor] = {}
        for group in _groups(windows, _TOGETHER_ON_CPU if device.type == "cpu" else _TOGETHER_ON_GPU):
            padded = np.full((len(group), len(windows[group[-1]].pieces) + 2), -1)
            for row, pieces in zip(padded, (windows[number].pieces for number in group)):
                row[: len(pieces) + 2] = tokenizer.cls_token_id, *pieces, tokenizer.sep_token_id
            inputs = np.where(padded < 0, tokenizer.pad_token_id, padded), padded >= 0
            # Not cuDNN's attention, which plans afresh for every length.
            with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
                states = self.model(*(torch.from_numpy(x).to(device) for x in inputs), output_hidden_states=True)
            means = [torch.stack([states.hidden_states[n].float() for n in x]).mean(0) for x in self._layers]
            kept |= {number: row[1:][windows[number].kept] for number, row in zip(group, torch.cat(means, dim=2))}
        return torch.cat([kept[number] for number in range(len(windows))])


def _windows(pieces: list[int]) -> list[_Window]:
    windows, done = [], 0
    while done < len(pieces):
        start = max(done - _MARGIN, 0)
        stop = len(pieces) if start + _WINDOW >= len(pieces) else start + _WINDOW - _MARGIN
        windows.append(_Window(pieces[start : start + _WINDOW], slice(done - start, stop - start)))
        done = stop
    return windows


def _groups(windows: Sequence[_Window], most: int) -> list[list[int]]:
    """The numbers of windows of about one length, the longest last."""
    groups: list[list[int]] = [[]]
    for length, number in sorted((len(window.pieces), number) for number, window in enumerate(windows)):
        if length * (len(groups[-1]) + 1) > most:
            groups.append([])
        groups[-1].append(number)
    return groups
