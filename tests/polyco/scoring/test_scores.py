import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scorch import scores as scorch

from polyco.scoring.metrics import METRICS
from polyco.scoring.runs import pair_up
from polyco.scoring.summary import summarise

PARTITIONS = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=1).map(
    lambda owners: [frozenset(x for x in owners if owners[x] == chain) for chain in set(owners.values())]
)


def test_agrees_with_the_reference_scorer(corpora):
    folder = corpora / "scorer-cases"
    cases = json.loads((folder / "expected.json").read_text())
    assert len(cases) == 36
    for case in cases:
        run = pair_up(str(folder / case["key"]), str(folder / case["response"]))
        scores = summarise(run.comparisons)
        assert run.problems == []
        for metric in METRICS.keys() & case["recall_precision_f1"]:
            found = [scores[metric][part] / 100 for part in ("recall", "precision", "f1")]
            assert found == pytest.approx(case["recall_precision_f1"][metric], abs=1e-4), (case["response"], metric)


@pytest.mark.parametrize("name, theirs", [("bcub", scorch.b_cubed), ("ceafm", scorch.ceaf_m), ("ceafe", scorch.ceaf_e)])
@given(key=PARTITIONS, response=PARTITIONS)
def test_agrees_with_scorch(name, theirs, key, response):
    # scorch cannot score two sides that share no mention.
    key, response = [*key, frozenset({10})], [*response, frozenset({10})]
    ours = METRICS[name](key, response)
    assert (ours.recall, ours.precision, ours.f1) == pytest.approx(theirs(key, response))


@pytest.mark.parametrize("metric", METRICS.values())
@given(key=PARTITIONS, response=PARTITIONS)
def test_swapping_sides_swaps_precision_and_recall(metric, key, response):
    assert metric(key, response).recall == pytest.approx(metric(response, key).precision)


@pytest.fixture
def run(samples, tmp_path):
    return shutil.copytree(samples / "key", tmp_path / "run")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_line_breaks_and_possessive_marks_do_not_count(cli, samples, run):
    edit(run / "Inventors/Peter_Lund.xml", "Lund's</REFEX></REF>", "\nLund</REFEX></REF>\n's")
    result = json.loads(cli("score", samples / "key", run, "--json").stdout)
    assert result["overall"]["conll"]["f1"] == 100
    assert list(result["groups"]) == ["Chefs", "Inventors"]


def test_missing_changed_and_extra_texts_are_reported_and_count(cli, samples, run):
    edit(run / "Inventors/Peter_Lund.xml", "Danish", "Dutch")
    (run / "Chefs/Zo%C3%AB_Marsh.xml").rename(run / "Chefs/Other.xml")
    result = cli("score", samples / "key", run, "--json", status=1)
    assert all(words in result.stderr for words in ("is missing", "text was changed", "not in the key"))
    assert json.loads(result.stdout)["overall"]["mentions"]["recall"] == 0


@pytest.mark.parametrize("name", ["json", "conll", "conllu", "jsonlines"])
def test_every_format_scores_alike(cli, samples, tmp_path, name):
    for folder in ("grec", name):
        cli("tag", samples / "input", "-o", tmp_path / folder, "--format", folder, "--system", "polyco")
    assert (
        cli("score", samples / "key", tmp_path / name).stdout == cli("score", samples / "key", tmp_path / "grec").stdout
    )


def test_paired_bootstrap(cli, tmp_path):
    key, empty = tmp_path / "key.jsonlines", tmp_path / "empty.jsonlines"

    def gain(texts, *runs):
        for path, clusters in ((key, [[[0, 0], [1, 1]]]), (empty, [])):
            rows = ({"doc_key": f"d{n}", "sentences": [["Ida", "she"]], "clusters": clusters} for n in range(texts))
            path.write_text("\n".join(map(json.dumps, rows)))
        return json.loads(cli("score", key, *runs, "--json").stdout)["bootstrap"]["bcub"]

    assert gain(10, empty, key) == {"low": 100, "high": 100, "difference": 100, "p": pytest.approx(0.001, abs=1e-4)}
    assert gain(10, key, key)["p"] == 1
    assert "95% interval" in cli("score", key, empty, key).stdout
    assert gain(9, empty, key) == {"low": None, "high": None, "difference": 100, "p": None}
    assert "B3 +100.00" in (shown := cli("score", key, empty, key).stdout) and "at least 10 texts" in shown


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("Danish", "Dutch", "Peter_Lund.xml:6: the text was changed"),
        ("<TITLE>Peter", "<TITLE>Per", "title was changed"),
        ('MENTION="2"', 'MENTION="5"', "MENTION='5' should be 2"),
        ('CASE="plain"', 'CASE="dative"', "bad attribute CASE='dative'"),
        (' SEMCAT="person"', "", "SEMCAT is missing"),
        ('<REFEX ENTITY="1"', '<REFEX ENTITY="2"', "differs from its REF's"),
        ("Aarhus", '<REFEX CASE="plain">Aarhus</REFEX>', "bad nesting"),
        ("</REFEX></REF>", "</REF></REFEX>", "Peter_Lund.xml:6: not well-formed"),
    ],
)
def test_check_finds_each_fault(cli, samples, run, old, new, message):
    cli("check", samples / "input", run)
    edit(run / "Inventors/Peter_Lund.xml", old, new)
    assert message in cli("check", samples / "input", run, status=1).stdout


def test_check_finds_missing_and_extra_files(cli, samples, run):
    (run / "Inventors/Peter_Lund.xml").rename(run / "notes.doc")
    output = cli("check", samples / "input", run, status=1).stdout
    assert "Inventors/Peter_Lund.xml is missing" in output and "notes.doc: extra file" in output
