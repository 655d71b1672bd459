"""What releases stored. Each bundle is a tiny one that its release trained, and `tagged.jsonl` is its output."""

import json
from pathlib import Path

STORED = Path(__file__).parent / "data" / "version-1"


def entities(lines):
    return [json.loads(line)["entities"] for line in lines.splitlines()]


def test_a_bundle_runs_tuned_as_before(cli, samples):
    tagged = cli("tag", samples / "texts.jsonl", "--model", STORED / "model").stdout
    assert entities(tagged) == entities((STORED / "tagged.jsonl").read_text(encoding="utf-8"))


def test_a_bundle_says_that_it_has_no_learned_core(cli):
    result = cli("tag", "-", "--model", STORED / "model", "--system", "fast", stdin="Ida sang.", status=1)
    assert "no system 'fast'" in result.stderr


def test_json_output_opens(cli):
    cast = json.loads(cli("cast", STORED / "tagged.jsonl", "--tagged").stdout)
    assert {"Omar Haddad", "Henry Cole"} <= {person["name"] for person in cast}


def test_a_run_is_checked_and_scored(cli, samples):
    assert "no problems" in cli("check", samples / "input", STORED / "run.zip").stdout
    assert json.loads(cli("score", samples / "key", STORED / "run.zip", "--json").stdout)["overall"]["bcub"]["f1"] > 80


def unweighed(entity):
    return [{key: value for key, value in x.items() if "confidence" not in key} for x in entity["mentions"]]


def test_a_version_2_bundle_runs_fast_as_before(cli):
    """It borrows the bundled linker, so only the confidences may differ."""
    stored = STORED.with_name("version-2")
    tagged = (stored / "tagged.jsonl").read_text(encoding="utf-8")
    again = cli("tag", "-", "--model", stored / "model", stdin=json.loads(tagged)["text"]).stdout
    for old, new in zip(*entities(tagged), *entities(again), strict=True):
        assert new | {"mentions": unweighed(new)} == old | {"mentions": unweighed(old)}
