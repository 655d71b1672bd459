import json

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


def test_quick_mode_from_start_to_finish(corpora, tmp_path):
    options = ["--quick", "--corpora", corpora, "-o", tmp_path / "model", "--work", tmp_path / "work"]
    run(train, *options)
    text = "John Smith was born in 1950. He lives in London."
    assert [m.text for m in polyco.resolve(text, model=tmp_path / "model").entities[0].mentions] == ["John Smith", "He"]
    before = json.loads((tmp_path / "model/manifest.json").read_text())
    run(train, "tagger", "names", "mentions", *options)
    assert json.loads((tmp_path / "model/manifest.json").read_text()) == before


def test_a_stage_names_what_it_lacks(tmp_path):
    options = ["--corpora", tmp_path, "-o", tmp_path / "model", "--work", tmp_path / "work"]
    assert "corpora/README.md" in run(train, "articles", *options, status=1)
    assert "run the 'articles' stage" in run(train, "sentences", *options, status=1)


@pytest.mark.parametrize("name", ["grec", "conll"])
def test_adapting_learns_the_users_conventions(cli, tmp_path, name):
    """The key is Poly-co's output, which leaves titles and descriptions out of mentions."""
    people = ["Ann Lee", "Mary Holt", "Susan Crane", "Ruth Adler", "Laura Finch"] * 12
    rows = (json.dumps({"id": n, "text": f"We thanked the young painter {x}. She left."}) for n, x in enumerate(people))
    cli("tag", "-", "--system", "polyco", "--format", name, "-o", tmp_path / "key", stdin="\n".join(rows))
    table = run(adapt.main, tmp_path / "key", "-o", tmp_path / "mine").splitlines()
    before, after = (float(line.split()[-1]) for line in table if line.startswith(("before", "after")))
    assert after > before
    result = polyco.resolve("We thanked the young painter Jane Reed. She left.", model=tmp_path / "mine")
    assert result.entities[0].mentions[0].text == "Jane Reed"
    assert "already exists" in run(adapt.main, tmp_path / "key", "-o", tmp_path / "mine", status=1)


def test_the_docs_hold_the_bundled_models_figures(corpora, request):
    figures = (request.config.rootpath / "docs/figures.md").read_text(encoding="utf-8")
    printed = run(benchmark, "names", "syntax", "systems", "errors", "heuristics", "factors", "--corpora", corpora)
    assert [line for line in printed.splitlines() if line.startswith("|") and line not in figures] == []
