import json
import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import settings

import polyco
from polyco.cli.main import main
from polyco.model.bundle import DEFAULT_BUNDLE, read_part, seal, write_part
from polyco.papers.loaded_model import Model
from training.workspace import default_corpora

# The rounded encoders that tests make stay out of the user's cache.
ASSETS = tempfile.TemporaryDirectory()
os.environ["HF_ASSETS_CACHE"] = ASSETS.name
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def corpora():
    if not (default_corpora() / "grec").is_dir():
        pytest.skip("needs the corpora; see corpora/README.md")
    return default_corpora()


@pytest.fixture(scope="session")
def samples():
    return ROOT / "corpora" / "samples"


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture(scope="session")
def resolver():
    return polyco.load()


@pytest.fixture(scope="session")
def cli():
    """Runs `polyco` in this process. Any exception that would be a traceback fails the test."""

    def run(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        assert "internal error" not in result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def chains():
    """A document's entities as lists of their mentions' words."""
    return lambda document: [[" ".join(m.text.split()) for m in entity.mentions] for entity in document.entities]


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random RoBERTa that reads letter by letter: its folder, and what a model would record of it."""
    import tokenizers
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())]
    (folder / "vocab.json").write_text(json.dumps({piece: number for number, piece in enumerate(pieces)}))
    (folder / "merges.txt").write_text("")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    torch.manual_seed(0)
    config = transformers.RobertaConfig(vocab_size=len(pieces), max_position_embeddings=514, **sizes)
    transformers.RobertaModel(config).save_pretrained(folder)
    return folder, {"name": "nobody/tiny", "revision": "0" * 40, "type": "roberta", "width": 8, "layers": [[1]]}


@pytest.fixture(scope="session")
def tiny_accurate(tiny_encoder, tmp_path_factory):
    """The options for a bundle whose `accurate` is `fast`, with a faint input from the tiny encoder."""
    folder, spec = tiny_encoder
    bundle = shutil.copytree(DEFAULT_BUNDLE, tmp_path_factory.mktemp("model") / "bundle")
    part = read_part(bundle, "fast")
    width = part["shape"]["inputs"]
    added = {"context": np.eye(spec["width"], width) / 100, "context.bias": np.zeros(width)}
    write_part(bundle, "accurate", part | added | {"weights": [*part["weights"], *added], "transformer": spec})
    seal(bundle, [])
    return "--model", bundle, "--encoder", folder
