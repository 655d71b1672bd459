import json
from dataclasses import replace

import pytest

from polyco.document import Document, Entity, Mention, Quote
from polyco.formats.tabular import json_lines
from polyco.scoring.runs import read_annotated

MENTIONS = (Mention(0, 3, "Ida", "name"), Mention(10, 11, "I", "pronoun", "speaker", 0.9, name_confidence=0.75))
DOCUMENT = Document("a", 'Ida said "I row."', "", (Entity(0, "Ida", "female", MENTIONS),), quotes=(Quote(9, 17, 0),))


def stored(tmp_path, row):
    (tmp_path / "run.jsonl").write_text(json.dumps(row))
    problems = []
    return [filed.document for filed in read_annotated(str(tmp_path / "run.jsonl"), "utf-8", problems)], problems


def test_quotes_and_name_confidences_come_back(tmp_path):
    assert stored(tmp_path, json.loads(json_lines.write(DOCUMENT))) == ([DOCUMENT], [])


def test_output_from_before_quotes_opens(tmp_path):
    row = json_lines.to_dict(DOCUMENT)
    del row["quotes"]
    assert stored(tmp_path, row) == ([replace(DOCUMENT, quotes=())], [])


@pytest.mark.parametrize("quotes", [["I row."], [{"start": 9, "end": 99}], [{"start": "9", "end": 17}]])
def test_bad_quotes_are_named(tmp_path, quotes):
    documents, (problem,) = stored(tmp_path, json_lines.to_dict(DOCUMENT) | {"quotes": quotes})
    assert not documents and "quot" in problem


@pytest.mark.parametrize("label, text", [("a", "a\x85b\u2028c\u2029"), ("a", "half \ud83d\u2028"), (10**30, "é")])
def test_any_document_is_one_line_of_utf8(label, text):
    (line,) = json_lines.write(Document(label, text)).encode().decode().splitlines()
    assert (json.loads(line)["id"], json.loads(line)["text"]) == (label, text)
