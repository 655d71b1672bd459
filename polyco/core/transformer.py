"""A frozen pretrained transformer, whose middle layers `accurate` reads beside its own word features."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np

from polyco.core.columns import PARAGRAPH, TOUCHING, Columns
from polyco.errors import InputError, ModelError

# Word pieces in one pass, and how many at each end only give context. RoBERTa has room for 510.
_WINDOW, _MARGIN = 500, 40


class Transformer:
    """`spec` has the hub's `name` and `revision`, the `width`, and `layers`: groups whose means are joined."""

    def __init__(self, spec: Mapping[str, Any], folder: str | None = None, device: str = "cpu") -> None:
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
        try:
            # Half-width numbers are three times as fast where the processor has them, and far slower elsewhere.
            has_halves = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
            self._model = model.to(device, torch.bfloat16 if has_halves else torch.float32).eval()
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"cannot use the device {device!r}: {str(error).splitlines()[0]}") from error

    def __call__(self, columns: Columns, first: int, end: int) -> np.ndarray:
        """A vector for each of the tokens [first, end): the mean over its word pieces."""
        import torch

        gaps = ({TOUCHING: "", PARAGRAPH: "\n"}.get(gap, " ") for gap in columns.gap[first:end].tolist())
        spaced = [gap + word for gap, word in zip(gaps, columns.words[first:end])]
        text = "".join(spaced).encode("utf-8", "replace").decode()
        pieces = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        ids, offsets = pieces["input_ids"], np.array(pieces["offset_mapping"])
        token_ends = np.fromiter(accumulate(map(len, spaced)), np.int64)
        token_starts = token_ends - np.fromiter(map(len, columns.words[first:end]), np.int64)
        # A piece may straddle two tokens, as "didn" does.
        low = np.minimum(np.searchsorted(offsets[:, 1], token_starts, "right"), len(ids) - 1)
        high = np.maximum(np.searchsorted(offsets[:, 0], token_ends), low + 1)
        kept, done = [], 0
        while done < len(ids):
            start = max(done - _MARGIN, 0)
            stop = len(ids) if start + _WINDOW >= len(ids) else start + _WINDOW - _MARGIN
            window = [self._tokenizer.cls_token_id, *ids[start : start + _WINDOW], self._tokenizer.sep_token_id]
            with torch.inference_mode():
                states = self._model(torch.tensor([window], device=self._model.device), output_hidden_states=True)
                groups = [torch.stack([states.hidden_states[n][0].float() for n in x]).mean(0) for x in self._layers]
                kept.append(torch.cat(groups, dim=1)[1 + done - start : 1 + stop - start].cpu().numpy())
            done = stop
        vectors = np.concatenate(kept)
        means = vectors[low]
        for token in np.flatnonzero(high - low > 1).tolist():
            means[token] = vectors[low[token] : high[token]].mean(axis=0)
        return means
