"""The rounded encoder beside PyTorch's, its cache, and its download from a hub that the test serves."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from polyco.core.columns import document_ranges, read_columns
from polyco.core.roberta import rounding
from polyco.core.roberta.files import hub
from polyco.core.transformer import Transformer
from polyco.document import Document
from polyco.errors import ModelError
from polyco.tagger import Models

WIDTH = 64
# Rounding costs 0.025. It would cost 0.06 with the large dimension left as it is, and 0.15 with sums that overflow.
NEAR = 0.04
SPEC = {"name": "nobody/small", "revision": "0" * 40, "type": "roberta", "width": WIDTH, "layers": [[1, 2], [3]]}
TEXTS = ["Zoë didn't sell <pad> 船, said Mr. O'Neill. " * 20, "Go", "She thanked him.\n\nHe left."]
COLUMNS = read_columns([Document("", text) for text in TEXTS], Models().shared.tokenizer)
RANDOM = np.random.default_rng(0)
ADAPTERS = {"encoder.layer.1.attention.self.value": (RANDOM.normal(size=(WIDTH, 2)), RANDOM.normal(0, 0.1, (2, WIDTH)))}


@pytest.fixture(scope="module")
def small(tiny_encoder):
    """Every weight matters, and one dimension runs large, as in the real encoder."""
    sizes = {"hidden_size": WIDTH, "intermediate_size": 96, "num_hidden_layers": 4, "num_attention_heads": 4}
    torch.manual_seed(0)
    model = transformers.RobertaForMaskedLM(transformers.RobertaConfig.from_pretrained(tiny_encoder[0], **sizes))
    for name, weight in model.requires_grad_(False).named_parameters():
        weight += 0.1 * torch.randn_like(weight)
        if name.endswith("LayerNorm.bias"):
            weight[7] = 12
        elif name.endswith(("LayerNorm.weight", "query.weight", "key.weight", "value.weight", "mediate.dense.weight")):
            weight[..., 7] *= 0.02
    return model


@pytest.fixture
def folder(small, tiny_encoder, tmp_path):
    shutil.copytree(tiny_encoder[0], tmp_path / "encoder")
    small.save_pretrained(tmp_path / "encoder")
    return tmp_path / "encoder"


@pytest.fixture(autouse=True)
def assets(tmp_path, monkeypatch):
    monkeypatch.setattr(hub().constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets"


def vectors(folder, device="cpu", adapters=ADAPTERS, **options):
    return Transformer(SPEC, str(folder), device, adapters, **options).of_ranges(COLUMNS, document_ranges(COLUMNS))


def error(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact - exact.mean(axis=0))


def test_the_rounded_layers_give_nearly_what_pytorch_gives(folder):
    exact = vectors(folder, "cpu:0")
    assert exact.shape == (len(COLUMNS.words), 2 * WIDTH)
    assert error(vectors(folder), exact) < NEAR < error(vectors(folder, adapters={}), exact)


def test_a_text_gets_the_same_vectors_alone_and_on_any_number_of_threads(folder, monkeypatch):
    together = vectors(folder)
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    transformer = Transformer(SPEC, str(folder), adapters=ADAPTERS)
    assert np.array_equal(np.concatenate([transformer(COLUMNS, *x) for x in document_ranges(COLUMNS)]), together)


@pytest.mark.parametrize("form", ["pytorch_model.bin", "float16", "bfloat16", "no head"])
def test_a_folder_may_hold_the_weights_as_transformers_saves_them(folder, small, form):
    (folder / "model.safetensors").unlink()
    if form == "pytorch_model.bin":
        torch.save(small.state_dict(), folder / form)
    elif form == "no head":
        small.roberta.save_pretrained(folder)
    else:
        copy = transformers.RobertaForMaskedLM(transformers.RobertaConfig.from_pretrained(folder))
        copy.load_state_dict(small.state_dict())
        copy.to(getattr(torch, form)).save_pretrained(folder)
    assert error(vectors(folder), vectors(folder, "cpu:0")) < NEAR


def test_the_graph_is_made_again_only_if_it_is_damaged_or_the_weights_change(folder, small, assets, monkeypatch):
    made, make = [], rounding.rounded_graph
    monkeypatch.setattr(rounding, "rounded_graph", lambda *arguments: made.append(1) or make(*arguments))
    first = vectors(folder)
    (folder / "notes.txt").write_text("Not weights.")
    assert np.array_equal(vectors(folder), first) and len(made) == 1
    (graph,) = assets.rglob("*.onnx")
    graph.with_name(f".{graph.name}.partial").write_bytes(b"left by a run that was killed")
    graph.write_bytes(graph.read_bytes()[:5000])
    assert np.array_equal(vectors(folder), first) and len(made) == 2
    assert not list(assets.rglob("*.partial"))
    small.roberta.save_pretrained(folder)
    assert np.array_equal(vectors(folder), first) and len(made) == 3


def test_a_run_needs_no_cache(folder, assets):
    assets.write_text("A file is in the folder's way.")
    assert error(vectors(folder), vectors(folder, "cpu:0")) < NEAR


def test_a_dropped_connection_says_what_to_do(monkeypatch):
    def drop(*_, **__):
        raise Exception("peer closed connection\nwithout sending the whole body")

    monkeypatch.setattr(hub(), "hf_hub_download", drop)
    with pytest.raises(ModelError, match=r"\(peer closed connection\). Connect to the network"):
        Transformer(SPEC)


@pytest.fixture
def served(tiny_encoder, tmp_path):
    """The address of a hub that has the tiny encoder, and the paths that it is asked for."""
    source, spec = tiny_encoder
    asked, files = [], shutil.copytree(source, tmp_path / "hub" / spec["name"] / "resolve" / spec["revision"])
    transformers.AutoTokenizer.from_pretrained(source).save_pretrained(files)

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            asked.append(self.path)
            self.send_header("X-Repo-Commit", spec["revision"])
            self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
            super().end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "hub")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_two_first_runs_at_once_download_three_files_and_a_later_run_asks_nothing(served, tiny_accurate, tmp_path):
    address, asked = served
    environment = {name: x for name, x in os.environ.items() if not name.startswith(("HF_", "HUGGINGFACE_"))}
    environment |= {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "home"), "NO_PROXY": "127.0.0.1"}
    (tmp_path / "in.txt").write_text("Ida sang. She left.")
    command = [sys.executable, "-m", "polyco", "tag", tmp_path / "in.txt", "--system", "accurate", *tiny_accurate[:2]]
    runs = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    one, other = (run.communicate()[0] for run in runs)
    assert b'"She"' in one and one == other
    assert {Path(path).name for path in asked} == {"config.json", "tokenizer.json", "model.safetensors"}
    asked.clear()
    assert subprocess.run(command, env=environment, capture_output=True).stdout == one and not asked
