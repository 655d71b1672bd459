"""The system `accurate`: its plumbing on a tiny random encoder, and its answers on the real one if that is at hand."""

import shutil
import sys

import numpy as np
import pytest

import polyco
from polyco.core.columns import read_columns
from polyco.core.transformer import Transformer
from polyco.document import Document
from polyco.tagger import Models

ACCURATE = ("tag", "-", "--system", "accurate")


def test_each_token_of_a_long_text_gets_its_own_vector(tiny_encoder):
    """A word is changed in each window. Its own vector must move most, wherever the windows meet."""
    folder, spec = tiny_encoder
    transformer, tokenizer = Transformer(spec, str(folder)), Models().shared.tokenizer

    def vectors(words):
        return transformer(read_columns([Document("", " ".join(words))], tokenizer), 0, len(words))

    words = ["a"] * 700
    plain = vectors(words)
    assert plain.shape == (700, spec["width"])
    for place in (0, 241, 242, 243, 475, 476, 699):
        moved = np.abs(vectors([*words[:place], "z", *words[place + 1 :]]) - plain).sum(axis=1)
        assert moved.argmax() == place


def test_only_another_device_needs_the_extra(cli, tiny_accurate, monkeypatch):
    for module in ("torch", "transformers", "onnx"):
        monkeypatch.setitem(sys.modules, module, None)
    assert '"She"' in cli(*ACCURATE, *tiny_accurate, stdin="Ida sang. She left.").stdout
    assert '".[accurate]"' in cli(*ACCURATE, *tiny_accurate, "--device", "cuda", stdin="", status=1).stderr


def test_no_network_and_no_copy_says_what_to_do(cli, tiny_accurate):
    errors = cli(*ACCURATE, *tiny_accurate[:2], stdin="Ida sang.", status=1).stderr
    assert "Connect to the network" in errors and "--encoder" in errors


def test_a_wrong_folder_is_named(cli, tiny_encoder, tiny_accurate, tmp_path):
    for folder in (tmp_path, tmp_path / "missing", tiny_encoder[0]):
        assert f"{folder}: not a folder that holds" in cli(*ACCURATE, "--encoder", folder, stdin="", status=1).stderr
    cut = shutil.copytree(tiny_encoder[0], tmp_path / "cut")
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:-100])
    assert f"{cut}: not a folder" in cli(*ACCURATE, *tiny_accurate[:3], cut, stdin="", status=1).stderr
    bare = shutil.copytree(tiny_encoder[0], tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    assert f"{bare}: not a folder" in cli(*ACCURATE, *tiny_accurate[:3], bare, stdin="", status=1).stderr


def test_a_wrong_device_is_named(cli, tiny_accurate):
    assert "the device 'abacus'" in cli(*ACCURATE, *tiny_accurate, "--device", "abacus", stdin="", status=1).stderr
    assert "only be chosen for" in cli("tag", "-", "--device", "cuda", stdin="", status=1).stderr


def test_the_real_encoder(chains):
    try:
        resolver = polyco.load(system="accurate")
    except polyco.ModelError as error:
        if "Hugging Face hub" not in str(error):
            raise
        pytest.skip("needs the encoder; run `polyco tag --system accurate` once")
    text = '"I have sold my boat," Ida Brook told the harbour master. He thanked her.'
    result = resolver(text)
    assert chains(result) == [["I", "my", "Ida Brook", "her"], ["the harbour master", "He"]]
    assert [quote.speaker for quote in result.quotes] == [0]
    assert list(resolver.resolve_many(["Tom ran.", text]))[1].entities == result.entities
