"""The encoder's files: in a folder that the user names, or from the Hugging Face hub."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from polyco.errors import ModelError, PolycoError

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# For each linear layer by name, two thin matrices whose product is added to its weights (Hu and others 2021).
Adapters = Mapping[str, tuple[np.ndarray, np.ndarray]]
CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"


def hub() -> ModuleType:
    """The hub's client. Unless told before its import, it reports what else is installed and running."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub.constants

    return huggingface_hub


class Pretrained:
    """`spec` has the hub's `name` and `revision`, the `type`, the `width`, and `layers`: groups to average and join."""

    def __init__(self, spec: Mapping[str, Any], folder: str | None) -> None:
        self.spec, self._folder = spec, folder
        self.depth: int = max(map(max, spec["layers"]))
        with self.errors():
            self.config: dict[str, Any] = json.loads(self.path(CONFIG).read_bytes())
            kind = self.config.get("model_type"), self.config.get("hidden_size")
            if kind != (spec["type"], spec["width"]) or self.config["num_hidden_layers"] < self.depth:
                raise ValueError("it is another model")
            self.tokenizer = self._read_tokenizer()

    def path(self, name: str) -> Path:
        """The hub is asked only for a file that has not been downloaded."""
        if self._folder:
            return Path(self._folder, name)
        repository, revision = self.spec["name"], self.spec["revision"]
        if isinstance(cached := hub().try_to_load_from_cache(repository, name, revision=revision), str):
            return Path(cached)
        try:
            return Path(hub().hf_hub_download(repository, name, revision=revision))
        except Exception as error:  # The client's errors and its network library's share no narrower base.
            raise ModelError(
                f"cannot get {repository} from the Hugging Face hub ({first_line(error)}). Connect to the network "
                "once, or name a folder that holds it with --encoder"
            ) from error

    @property
    def identity(self) -> str:
        """Changes whenever the weights may have. Their checksum would take longer than the rest of a start."""
        files = sorted(Path(self._folder).resolve().iterdir()) if self._folder else []
        files = [path for path in files if path.suffix in (".safetensors", ".bin") or path.name == CONFIG]
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        return json.dumps([self.spec, stamps], sort_keys=True)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Around whatever reads the files."""
        try:
            yield
        except (PolycoError, ImportError, MemoryError):
            raise
        except Exception as error:  # The Rust libraries raise a plain Exception.
            name, cause = self.spec["name"], first_line(error)
            raise ModelError(
                f"{self._folder}: not a folder that holds {name} ({cause})"
                if self._folder
                else f"the downloaded copy of {name} is damaged ({cause}). Delete {self.path(CONFIG).parents[2]}"
            ) from error

    def _read_tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer, models, pre_tokenizers

        if (path := self.path(TOKENIZER)).exists():
            tokenizer = Tokenizer.from_file(str(path))
        else:
            tokenizer = Tokenizer(models.BPE.from_file(str(self.path("vocab.json")), str(self.path("merges.txt"))))
            tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        if tokenizer.get_vocab_size() != self.config["vocab_size"]:
            raise ValueError("its tokenizer is another model's")
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A "<s>" in the text is text.
        tokenizer.encode_special_tokens = True
        return tokenizer


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def adapter_product(pair: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """What an adapter adds to its layer's matrix, as (outputs, inputs)."""
    down, up = pair
    return up.T.astype(np.float32) @ down.T.astype(np.float32)
