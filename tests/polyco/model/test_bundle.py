import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.model.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle, read_part, seal, write_part
from polyco.model.features import KeyIndex

TEXT = "Ann Lee, who sang, met the king. He thanked her."


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return shutil.copytree(DEFAULT_BUNDLE, tmp_path_factory.mktemp("model") / "bundle")


def test_bundled_model_is_small_and_credits_its_sources():
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()) <= 30_000_000
    assert all(source["licence"] for source in Bundle(DEFAULT_BUNDLE).sources)


@given(data=st.data())
def test_any_damage_is_an_error_or_harmless(copy, data):
    path = data.draw(st.sampled_from([copy / MANIFEST] * 10 + sorted(copy.iterdir())))
    original = path.read_bytes()
    at = data.draw(st.integers(0, len(original) - 1))
    damaged = original[:at] + data.draw(st.sampled_from([b"", bytes([original[at] ^ 1]) + original[at + 1 :]]))
    try:
        path.write_bytes(damaged)
        Bundle(copy)
    except polyco.ModelError as error:
        assert str(copy) in str(error)
    else:
        assert path.name in (MANIFEST, "CARD.md")
    finally:
        path.write_bytes(original)


@pytest.mark.parametrize("name", ["tagger", "lexicon", "ranker-pronouns", "parser-upper", "vectors", "fast", "linker"])
def test_a_wrong_part_with_a_right_checksum_is_an_error(tmp_path, name):
    folder = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")
    part = read_part(folder, name)
    largest = max((key for key in part if isinstance(part[key], np.ndarray)), key=lambda key: part[key].size)
    write_part(folder, name, part | {largest: part[largest][:-1]})
    seal(folder, [])
    with pytest.raises(polyco.ModelError, match=name):
        polyco.resolve(TEXT, model=folder, system="fast" if name in ("vectors", "fast", "linker") else "tuned")


def test_newer_format_and_missing_folder(tmp_path):
    with pytest.raises(polyco.ModelError, match="missing"):
        polyco.load(tmp_path)
    (tmp_path / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(polyco.ModelError, match="upgrade"):
        polyco.load(tmp_path)


@given(st.sets(st.one_of(st.integers(0, 50), st.integers(0, 2**32 - 1), st.integers(2**32 - 50, 2**32 - 1))))
def test_key_index_finds_exactly_its_keys(keys):
    stored = sorted(keys)[::2]
    rows = KeyIndex(np.array(stored, np.uint32)).rows(np.array(sorted(keys), np.uint32))
    assert rows.tolist() == [stored.index(key) + 1 if key in stored else 0 for key in sorted(keys)]
