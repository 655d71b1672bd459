"""The rewrite and the pseudonyms, as parts of a run."""

import json
import os

import pytest

from polyco.corpus.finishing import Finisher
from polyco.corpus.output import RunState

NAMES = ["Ida Brook", "Noel Pike", "Ida Brook"]
LINES = "".join(json.dumps({"id": n, "text": f"{x} rowed home.", "by": x}) + "\n" for n, x in enumerate(NAMES))
PSEUDONYMS = ["--format", "pseudonymised"]


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture
def corpus(tmp_path):
    """Long enough for several shards."""
    (tmp_path / "in.jsonl").write_text(LINES * 30)
    return tmp_path / "in.jsonl"


def interrupt(cli, monkeypatch, *arguments):
    def finish(self, item, output):
        if not next(calls):
            raise KeyboardInterrupt
        return original(self, item, output)

    original, calls = Finisher.finish, iter(range(20, -1, -1))
    with monkeypatch.context() as patch:
        patch.setattr(Finisher, "finish", finish)
        cli(*arguments, status=1)


@pytest.mark.parametrize(
    "options, expected",
    [
        ([], "Noel Pike sold Noel Pike's boat and Noel Pike's oars."),
        (["--first-in", "sentence"], "Noel Pike sold Noel Pike's boat and his oars."),
        (["--min-confidence", "1"], "Noel Pike sold his boat and his oars."),
    ],
)
def test_the_rewrite_as_text_and_as_records(cli, tmp_path, options, expected):
    line = json.dumps({"id": "a", "text": "Noel Pike sold his boat and his oars."})
    command = ["tag", "-", "--format", "resolved", "--system", "tuned", *options]
    assert cli(*command, stdin=line).stdout == expected + "\n"
    cli(*command, "-o", tmp_path / "out.jsonl", stdin=line)
    (record,) = parsed((tmp_path / "out.jsonl").read_text())
    assert (record["id"], record["text"], len(record["edits"])) == ("a", expected, expected.count("'s"))


@pytest.mark.parametrize("option", [["--min-confidence", "0"], ["--replace-speakers"], ["--key", "key.jsonl"]])
def test_an_option_of_another_format_is_refused(cli, option):
    assert f"{option[0]} needs --format" in cli("tag", "-", *option, stdin="", status=2).stderr


@pytest.mark.parametrize("options, numbers", [([], "111"), (["--same-stand-ins"], "121")])
def test_stand_ins_by_document_or_by_run(cli, options, numbers):
    output = cli("tag", "-", *PSEUDONYMS, *options, stdin=LINES).stdout
    assert output.splitlines() == [f"Person {number} rowed home." for number in numbers]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.txt"])
def test_only_the_key_holds_names(cli, corpus, tmp_path, name):
    cli("tag", corpus, *PSEUDONYMS, "-o", tmp_path / name)
    without_key = (tmp_path / name).read_text()
    assert {path.name for path in tmp_path.iterdir()} == {"in.jsonl", name}
    cli("tag", corpus, *PSEUDONYMS, "-o", tmp_path / name, "--key", tmp_path / "key.jsonl")
    assert (tmp_path / name).read_text() == without_key and "Brook" not in without_key
    key = parsed((tmp_path / "key.jsonl").read_text())
    assert [line["people"][0]["names"] for line in key] == [[name] for name in NAMES] * 30
    assert os.name == "nt" or (tmp_path / "key.jsonl").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("name, delimiter", [("key.csv", ","), ("key.tsv", "\t")])
def test_a_key_is_a_table_if_its_name_says_so(cli, tmp_path, name, delimiter):
    cli("tag", "-", *PSEUDONYMS, "--same-stand-ins", "--key", tmp_path / name, stdin=LINES)
    header, *rows = [line.split(delimiter) for line in (tmp_path / name).read_text("utf-8-sig").splitlines()]
    assert header == ["id", "new_id", "stand_in", "names", "format_version"]
    assert len(rows) == 3 and rows[1] == ["1", "1", "Person 2", "Noel Pike", "1"]


@pytest.mark.parametrize("key", ["in.jsonl", "out", "out/key.jsonl"])
def test_the_key_lies_apart(cli, corpus, tmp_path, key):
    result = cli("tag", corpus, *PSEUDONYMS, "-o", f"{tmp_path}/out/", "--key", tmp_path / key, status=1)
    assert "the key" in result.stderr and list(tmp_path.iterdir()) == [corpus]


def test_an_output_that_is_left_keeps_its_key(cli, tmp_path):
    command = ["tag", "-", "--input-format", "csv", *PSEUDONYMS, "-o", tmp_path / "out.txt", "--key", tmp_path / "key"]
    cli(*command, stdin="id,text\n1,Ida Brook rowed home.\n")
    assert "earlier run is now" in cli(*command, stdin='id,text\n1,"cut sho', status=1).stderr
    assert ["Ida Brook" in path.read_text() for path in tmp_path.glob("key.*")] == [True]


def test_users_are_told_where_names_may_remain(cli, corpus, tmp_path):
    options = ["--keep-fields", "--records", "jsonl", "--same-stand-ins", "--quiet"]
    notes = cli("tag", corpus, *PSEUDONYMS, *options, "-o", f"{tmp_path}/out/").stderr
    assert all(words in notes for words in ("kept fields", "an id", "files and folders", "holds the original text"))
    assert cli("tag", corpus, *PSEUDONYMS, "--quiet", "-o", tmp_path / "out.txt").stderr == ""


def test_workers_and_resuming_change_no_stand_in(cli, corpus, tmp_path, monkeypatch):
    out, key = tmp_path / "out.jsonl", tmp_path / "key.jsonl"
    command = ["tag", corpus, *PSEUDONYMS, "--stand-ins", "invented", "--same-stand-ins", "-o", out, "--key", key]
    interrupt(cli, monkeypatch, *command)
    assert not out.exists() and not key.exists()
    assert "reused" in cli(*command).stderr
    resumed = out.read_bytes(), key.read_bytes()
    cli(*command, "--jobs", 2)
    assert (out.read_bytes(), key.read_bytes()) == resumed and not RunState(out).folder.exists()
    texts = {record["text"] for record in parsed(out.read_text())}
    assert len(texts) == 2 and not any(word in text for text in texts for word in ("Person", "Brook", "Pike"))


@pytest.mark.parametrize(
    "common, change",
    [(["--format", "resolved"], ["--min-confidence", "1"]), (PSEUDONYMS, ["--stand-ins", "invented"])],
)
def test_shards_are_not_reused_under_other_options(cli, corpus, tmp_path, monkeypatch, common, change):
    command = ["tag", corpus, "-o", tmp_path / "out.jsonl", *common]
    interrupt(cli, monkeypatch, *command)
    assert "reused" not in cli(*command, *change).stderr
