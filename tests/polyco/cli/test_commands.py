import bz2
import gzip
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from polyco.settings import PAPERS

ROWS = [{"id": "a", "text": "Ann Lee sang. She left."}, {"id": "b", "text": ""}, {"id": "c", "text": "Tom Reed ran."}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><title>Lee</title><ns>0</ns><redirect title="Ann Lee"/><revision><text>#REDIRECT</text></revision></page>
<page><title>Talk:Ann Lee</title><ns>1</ns><revision><text>Talk.</text></revision></page>
<page><title>Ann Lee</title><ns>0</ns><revision><text>'''Ann Lee''' sang. She [[exit|left]].</text></revision></page>
</mediawiki>"""


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def files(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_json_output(cli):
    (document,) = parsed(cli("tag", "-", stdin="Ann Lee sang.\r\nShe left.").stdout)
    (entity,) = document["entities"]
    assert (document["text"], document["format_version"]) == ("Ann Lee sang.\r\nShe left.", 1)
    assert (entity["id"], entity["name"], entity["gender"], entity["type"]) == (0, "Ann Lee", "female", "person")
    assert [(m["start"], m["end"], m["kind"]) for m in entity["mentions"]] == [(0, 7, "name"), (15, 18, "pronoun")]


def test_stored_json_of_format_one_still_opens(cli):
    stored = Path(__file__).parents[2] / "data" / "format-1.jsonl"
    assert json.loads(cli("score", stored, stored, "--json").stdout)["overall"]["bcub"]["f1"] == 100


@pytest.mark.parametrize("system", ["fast", *PAPERS])
def test_grec_folders_are_mirrored_and_pass_the_check(cli, samples, tmp_path, system):
    cli("tag", samples / "key", "-o", tmp_path / "run", "--system", system, "--empty-subjects")
    assert files(tmp_path) == [f"run/{name}" for name in files(samples / "input")]
    cli("check", samples / "input", tmp_path / "run")


@pytest.mark.parametrize(
    "system, least", [("fast", 89), ("tuned", 86), ("polyco", 82), ("cocktail", 75), ("factors", 75)]
)
def test_accuracy_on_grec_dev(cli, corpora, tmp_path, system, least):
    cli("submit", corpora / "grec/dev/input", "-o", tmp_path / "run.zip", "--system", system)
    scores = json.loads(cli("score", corpora / "grec/dev/key", tmp_path / "run.zip", "--json").stdout)
    assert scores["overall"]["bcub"]["f1"] >= least


@pytest.mark.parametrize("folder", ["neg-submission", "msr-people"])
def test_real_grec_files_give_valid_runs(cli, corpora, tmp_path, folder):
    assert "checked" in cli("submit", corpora / "grec" / folder, "-o", tmp_path / "run.zip", "--empty-subjects").stdout


def test_submit_writes_a_manifest_or_nothing(cli, samples, model, tmp_path):
    cli("submit", samples / "input", "-o", tmp_path / "run.zip")
    manifest = json.loads(zipfile.ZipFile(tmp_path / "run.zip").read("manifest.json"))
    assert (manifest["model_checksum"], manifest["settings"]["system"]) == (model.bundle.checksum, "fast")
    cli("check", samples / "input", tmp_path / "run.zip")
    (shutil.copytree(samples / "input", tmp_path / "in") / "bad.xml").write_text("<GREC-ITEM>")
    cli("submit", tmp_path / "in", "-o", tmp_path / "other.zip", status=1)
    assert not (tmp_path / "other.zip").exists()


def test_a_broken_file_is_named_and_the_rest_written(cli, samples, tmp_path):
    (shutil.copytree(samples / "input", tmp_path / "in") / "Chefs/bad.xml").write_text("<GREC-ITEM>\n<TEXT>\n</X>")
    assert "bad.xml:3: not well-formed" in cli("tag", tmp_path / "in", "-o", tmp_path / "out", status=1).stderr
    assert files(tmp_path / "out") == files(samples / "input")


def test_bad_lines_are_named_and_the_rest_written_in_order(cli, tmp_path):
    (tmp_path / "in.jsonl").write_bytes(b'{"text": 5}\nnot json\n{"text": "\xe9"}\n\n' + LINES.encode())
    errors = cli("tag", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl", status=1).stderr
    assert all(f"in.jsonl:{line}: " in errors for line in (1, 2, 3)) and "failed: 3" in errors
    assert [row["id"] for row in parsed((tmp_path / "out.jsonl").read_text())] == ["a", "b", "c"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_must_be_named(cli, tmp_path, encoding):
    (tmp_path / "in.txt").write_text("Zoë Marsh sang.", encoding=encoding)
    assert "--encoding" in cli("tag", tmp_path / "in.txt", status=1).stderr
    assert parsed(cli("tag", tmp_path / "in.txt", "--encoding", encoding).stdout)[0]["text"] == "Zoë Marsh sang."


def test_corpus_formats_give_the_same_output(cli, tmp_path):
    import datasets

    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(LINES.encode()))
    (tmp_path / "in.jsonl.bz2").write_bytes(bz2.compress(LINES.replace("\n", "\r\n").encode("utf-8-sig")))
    datasets.Dataset.from_list(ROWS).to_parquet(tmp_path / "in.parquet")
    datasets.Dataset.from_list(ROWS).save_to_disk(tmp_path / "saved")
    (tmp_path / "hub").mkdir()
    (tmp_path / "hub/train.jsonl").write_text(LINES)
    inputs = [
        *(tmp_path / name for name in ("in.jsonl.gz", "in.jsonl.bz2", "in.parquet", "saved")),
        f"hf:{tmp_path}/hub@train",
    ]
    assert {cli("tag", location).stdout for location in inputs} == {cli("tag", "-", stdin=LINES).stdout}


def test_dump_gives_the_prose_of_articles_only(cli, tmp_path):
    (tmp_path / "dump.xml.bz2").write_bytes(bz2.compress(DUMP.encode()))
    (document,) = parsed(cli("tag", tmp_path / "dump.xml.bz2").stdout)
    assert (document["id"], document["text"]) == ("Ann Lee", "Ann Lee sang. She left.")


@pytest.mark.parametrize("name", ["in.jsonl.gz", "in.parquet", "in.xml.bz2", "in.conll", "in.zip"])
def test_damaged_containers(cli, tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(LINES.encode())[:-20])
    assert name in cli("tag", tmp_path / name, status=1).stderr


def test_output_shapes(cli, samples, tmp_path):
    both = samples / "story.txt", samples / "texts.jsonl"
    cli("tag", *both, "-o", tmp_path / "folder")
    cli("tag", *both, "-o", tmp_path / "one.jsonl.gz")
    cli("tag", both[1], "-o", tmp_path / "each", "--format", "grec")
    assert files(tmp_path) == [
        "each/mill.xml",
        "each/van.xml",
        "folder/story.jsonl",
        "folder/texts.jsonl",
        "one.jsonl.gz",
    ]
    assert len(gzip.decompress((tmp_path / "one.jsonl.gz").read_bytes()).splitlines()) == 3


def test_inputs_and_outputs_are_never_overwritten_by_a_clash(cli, samples, tmp_path):
    folder = shutil.copytree(samples / "input", tmp_path / "in")
    assert "would replace an input" in cli("tag", folder, "-o", folder, status=1).stderr
    for name in ("a.txt", "a.text"):
        (folder / name).write_text("Ann Lee sang.")
    assert "would both be written" in cli("tag", folder, "-o", tmp_path / "out", status=1).stderr


@pytest.mark.parametrize(
    "options, message", [(["--model", "nowhere"], "not a whole model"), (["--hints", "nowhere"], "No such file")]
)
def test_bad_settings(cli, options, message):
    assert message in cli("tag", "-", *options, stdin="", status=1).stderr


def test_explain_shows_candidates_and_reasons(cli):
    output = cli("explain", "-", "--mention", "he", stdin="Paul Iven met Mark Dale. He smiled.").stdout
    assert all(words in output for words in ("Paul Iven  (chosen)", "Mark Dale", "the winner gains"))


def test_a_file_cut_short_leaves_the_old_output(cli, tmp_path):
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(LINES.encode() * 400)[:-10])
    (tmp_path / "out.jsonl").write_text("old")
    errors = cli("tag", tmp_path / "in.jsonl.gz", "-o", tmp_path / "out.jsonl", status=1).stderr
    assert "the rest was not read" in errors and "left from an earlier run" in errors
    assert (files(tmp_path), (tmp_path / "out.jsonl").read_text()) == (["in.jsonl.gz", "out.jsonl"], "old")


def test_a_bad_byte_fails_only_its_conll_document(cli, tmp_path):
    block = "#begin document ({}); part 000\nd 0 0 {} -\n#end document\n"
    (tmp_path / "in.conll").write_text(block.format("a", "Zoë") + block.format("b", "Ann"), encoding="latin-1")
    result = cli("tag", tmp_path / "in.conll", status=1)
    assert "in.conll:2: not utf-8" in result.stderr and parsed(result.stdout)[0]["id"] == "b"


def test_the_outputs_suffix_picks_the_format(cli, samples, tmp_path):
    cli("tag", samples / "input", samples / "story.txt", "-o", tmp_path / "all.jsonl")
    cli("tag", samples / "story.txt", "-o", tmp_path / "page.html")
    assert len(parsed((tmp_path / "all.jsonl").read_text())) == 3
    assert (tmp_path / "page.html").read_text().startswith("<!DOCTYPE html>")
    cli("score", tmp_path / "all.jsonl", "--html", tmp_path / "all.jsonl", tmp_path / "all.jsonl", status=2)


def test_output_is_utf8_whatever_the_code_page():
    command = [sys.executable, "-m", "polyco", "explain", "-"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, input="Łukasz Pike met Ida Brook.".encode(), capture_output=True, env=environment)
    assert done.returncode == 0 and "Łukasz" in done.stdout.decode()
