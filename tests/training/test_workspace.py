"""A run's credits, and the check of what it needs."""

import shutil
from dataclasses import replace

import pytest

from polyco.errors import InputError
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from training import needs
from training.sources import SOURCES, used_sources
from training.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path, tmp_path / "model", tmp_path / "work")


def credited(workspace, part="lexicon"):
    workspace.save(part, {})
    return "; ".join(source["name"] for source in Bundle(workspace.out).sources)


def test_only_what_a_run_used_is_credited(workspace, tmp_path):
    plain = credited(workspace)
    assert "English Wikipedia" in plain and "GROBID" in plain
    assert [x for x in ("GREC", "sronen", "spaCy", "roberta", "bundled") if x in plain] == []
    other = credited(
        replace(workspace, teacher="en_core_web_md", encoder="distilroberta-base", dumps=(tmp_path / "x.xml",))
    )
    assert all(x in other for x in ("spaCy en_core_web_md", "distilbert/distilroberta-base", "x.xml"))
    assert [x for x in ("English Wikipedia", "en_core_web_lg", "FacebookAI") if x in other] == []
    assert "bundled model" in credited(workspace, "fast")


def test_a_credit_stays_as_long_as_the_part_that_earned_it(workspace):
    credited(replace(workspace, teacher="en_core_web_lg"), "vectors")
    assert "spaCy" in credited(workspace, "sentences")
    assert "spaCy" not in credited(workspace, "vectors")


def test_a_copied_bundle_keeps_its_credits(workspace):
    shutil.copytree(DEFAULT_BUNDLE, workspace.out)
    assert "FacebookAI/roberta-base" in credited(workspace)


def test_the_bundled_models_corpora_give_its_credits(corpora):
    assert (
        used_sources(corpora, dumps=(), teacher="en_core_web_lg", encoder="roberta-base", has_drafts=False) == SOURCES
    )


def test_everything_that_is_missing_is_named_at_once(workspace, tmp_path):
    (tmp_path / "names.conll").write_text("Ida\n")
    wanting = replace(workspace, teacher="no_such_pipeline", labelled=(str(tmp_path / "names.conll"),))
    with pytest.raises(InputError) as raised:
        needs.verify(wanting, ["lexicon", "names"])
    assert all(x in str(raised.value) for x in ("first-names", "no_such_pipeline", "names.conll:1"))
    needs.verify(wanting, ["sentences"])
