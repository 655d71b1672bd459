import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import polyco
from training import adapt
from training.__main__ import main as train
from training.benchmark.__main__ import main as benchmark


def run(command, *arguments, status=0):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize("left_out", ["", "grec"], ids=["with GREC", "as fetched"])
def test_quick_mode_from_start_to_finish(corpora, tmp_path, left_out):
    (tmp_path / "data").mkdir()
    for folder in (x for x in corpora.iterdir() if x.name != left_out):
        (tmp_path / "data" / folder.name).symlink_to(folder)
    corpora = tmp_path / "data"
    options = ["--quick", "--corpora", corpora, "-o", tmp_path / "model", "--work", tmp_path / "work"]
    run(train, *options)
    text = "John Smith was born in 1950. He lives in London."
    (person,) = polyco.resolve(text, model=tmp_path / "model", system="tuned").entities
    assert [mention.text for mention in person.mentions] == ["John Smith", "He"]
    # So few steps teach the core too little to find a name unaided.
    hinted = polyco.resolve(text, model=tmp_path / "model", system="fast", hints=["John Smith"])
    assert hinted.entities[0].name == "John Smith"
    everything = polyco.resolve(text, model=tmp_path / "model", system="fast", entities="all", hints=["John Smith"])
    assert everything.entities[0].name == "John Smith"
    assert "GAP feminine" in (tmp_path / "model/CARD.md").read_text(encoding="utf-8")
    before = json.loads((tmp_path / "model/manifest.json").read_text())
    run(train, "tagger", "names", "mentions", *options)
    assert json.loads((tmp_path / "model/manifest.json").read_text()) == before


def test_a_stage_names_what_it_lacks(tmp_path):
    options = ["--corpora", tmp_path, "-o", tmp_path / "model", "--work", tmp_path / "work"]
    assert "corpora/README.md" in run(train, "articles", *options, status=1)
    assert "run the 'articles' stage" in run(train, "sentences", *options, status=1)


def test_a_missing_teacher_is_named_before_any_stage(tmp_path):
    assert "no_such_pipeline" in run(train, "--teacher", "no_such_pipeline", "--work", tmp_path / "work", status=1)
    assert not list(tmp_path.iterdir())


def test_a_wrong_device_is_named_before_any_stage(tmp_path):
    result = CliRunner().invoke(train, ["--device", "abacus", "--work", str(tmp_path / "work")])
    assert result.exit_code == 1 and "the device 'abacus'" in result.stderr
    assert not list(tmp_path.iterdir())


def test_training_goes_on_after_the_stage_that_was_interrupted(tmp_path, monkeypatch):
    ran = []

    def stage(name):
        ran.append(name)
        if ran == ["training.sentences", "training.papers.wordnet"]:
            raise KeyboardInterrupt
        return SimpleNamespace(run=lambda workspace: None)

    monkeypatch.setattr("training.__main__.importlib", SimpleNamespace(import_module=stage))
    monkeypatch.setattr("training.needs.verify", lambda workspace, stages: None)
    arguments = ["sentences", "wordnet", "-o", tmp_path / "model", "--work", tmp_path / "work"]
    run(train, *arguments, status=1)
    assert "sentences: kept" in run(train, *arguments)
    assert ran == ["training.sentences", "training.papers.wordnet", "training.papers.wordnet"]


def write_key(path, first_word):
    """Each text's name is marked from `first_word`: 2 takes in "the young painter", and 5 does not. It has no types."""
    people = ["Ann Lee", "Mary Holt", "Susan Crane", "Ruth Adler", "Laura Finch"] * 12
    texts = ([f"Critics praised the young painter {x} .".split(), ["She", "left", "."]] for x in people)
    clusters = [[[first_word, 6], [8, 8]]]
    path.write_text(
        "\n".join(json.dumps({"doc_key": f"d{n}", "sentences": x, "clusters": clusters}) for n, x in enumerate(texts))
    )
    return path


@pytest.mark.parametrize("system", [[], ["--system", "tuned"]], ids=["fast", "tuned"])
def test_adapting_learns_the_users_conventions(tmp_path, system):
    arguments = [write_key(tmp_path / "key.jsonlines", 5), "-o", tmp_path / "mine", *system]
    table = run(adapt.main, *arguments)
    before, after = (float(line.split()[-1]) for line in table.splitlines() if line.startswith(("before", "after")))
    assert after > before and "WORSE" not in table
    text = "Critics praised the young painter Jane Reed. She left."
    result = polyco.resolve(text, model=tmp_path / "mine", system=system[-1] if system else None)
    assert [mention.text for mention in result.entities[0].mentions] == ["Jane Reed", "She"]
    assert "already exists" in run(adapt.main, *arguments, status=1)


def test_a_worse_model_is_called_worse(tmp_path):
    key, dev = write_key(tmp_path / "key.jsonlines", 5), write_key(tmp_path / "dev.jsonlines", 2)
    printed = run(adapt.main, key, "--dev", dev, "-o", tmp_path / "mine")
    assert "WORSE" in printed and "WORSE" in (tmp_path / "mine/CARD.md").read_text(encoding="utf-8")


def test_the_docs_hold_the_papers_figures(corpora, request):
    """The core's figures move a little with the processor's rounding, and other tests hold floors under them."""
    figures = (request.config.rootpath / "docs/papers.md").read_text(encoding="utf-8")
    printed = run(benchmark, "names", "syntax", "errors", "heuristics", "factors", "--corpora", corpora)
    assert [line for line in printed.splitlines() if line.startswith("|") and line not in figures] == []
