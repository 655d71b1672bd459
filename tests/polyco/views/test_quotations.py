import csv
import json

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.document import Layout


def rows(text, **options):
    return polyco.quotations(polyco.resolve(text, **options))


@pytest.mark.parametrize(
    "text, expected",
    [
        ('Ann Lee called the bridge "a folly".', ("Ann Lee", "partial", "called", '"a folly"')),
        ('Ann Lee said the plan was "madness".', ("Ann Lee", "partial", "said", 'the plan was "madness"')),
        ("Ann Lee said that the mill had closed.", ("Ann Lee", "reported", "said", "the mill had closed")),
        ("Ann Lee told reporters the mill had closed.", ("Ann Lee", "reported", "told", "the mill had closed")),
        ("The mill has closed, police said.", ("police", "reported", "said", "The mill has closed")),
        ("The choice, Ann Lee said, was hard.", ("Ann Lee", "reported", "said", "The choice, Ann Lee said, was hard")),
        ("According to Ann Lee, the mill has closed.", ("Ann Lee", "reported", "according to", "the mill has closed")),
        ("It has closed, according to the bank.", ("the bank", "reported", "according to", "It has closed")),
        ("On Monday the bank said in a letter that it had failed.", ("the bank", "reported", "said", "it had failed")),
        ("The mayor, Ann Lee, denied that she knew.", ("Ann Lee", "reported", "denied", "she knew")),
        ('"We are closed," said the Port Authority.', ("the Port Authority", "direct", "said", '"We are closed,"')),
        ("“Not at all,” grumbled Tom Reed.", ("Tom Reed", "direct", "grumbled", "“Not at all,”")),
        ('Ann Lee left, saying: "I have had enough."', ("Ann Lee", "direct", "saying", '"I have had enough."')),
    ],
)
def test_a_statement_has_its_speaker_kind_verb_and_text(text, expected):
    (row,) = rows(text)
    assert (row.speaker, row.kind, row.verb, row.text) == expected
    assert text[row.start : row.end] == row.text


@pytest.mark.parametrize(
    "text",
    [
        'Ann Lee directed "The Long Winter" in May.',
        'The "reform" closed two schools.',
        "It is reported that the mill has closed.",
        "Ann Lee announced a new plan.",
        "Ann Lee did not say that the mill had closed.",
        "The tests suggest that the water is clean.",
        "She said nothing more, and they went home.",
    ],
)
def test_titles_scare_quotes_and_unsourced_claims_are_no_statements(text):
    assert rows(text) == []


def test_a_body_keeps_the_floor():
    text = 'Tom Reed resigned.\n\n"We are sorry," the ministry said. "It was a mistake." It added that he was paid.'
    assert [row.speaker for row in rows(text)] == ["the ministry"] * 3


def test_the_hearer_is_the_addressee():
    (row,) = rows("Ann Lee told Tom Reed that the mill had closed.")
    assert row.addressee == "Tom Reed"


def test_a_turn_is_one_row():
    found = rows("Ann Lee: Tom said that it had closed.\nTom Reed: I did.\n")
    assert [(row.speaker, row.text) for row in found] == [
        ("Ann Lee", "Tom said that it had closed."),
        ("Tom Reed", "I did."),
    ]


def test_code_is_skipped():
    document = polyco.resolve("Ann Lee said that it works.")
    assert polyco.quotations(polyco.Document(0, document.text, layout=Layout(skipped=((0, 27),)))) == []


def test_a_corrected_speaker_holds_against_the_tag():
    at = {"start": 0, "end": 5, "text": '"No,"'}
    hints = {"corrections": [{"action": "move quotation", "at": at, "to": "Tom Reed"}]}
    (row,) = rows('"No," said Ann Lee. Tom Reed left.', hints=hints)
    assert (row.speaker, row.confidence) == ("Tom Reed", 1)


def test_a_row_has_its_chapter():
    body = '"Go," said Ann.\n\n' + "It rained. " * 50
    assert [row.chapter for row in rows(f"Chapter 1\n\n{body}\n\nChapter 2\n\n{body}")] == ["Chapter 1", "Chapter 2"]


WORDS = 'Ann Lee said told called that who , , . " " : according to the bank it was by and but ( ) -- \n statement'


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25))
def test_rows_are_in_order_and_never_overlap(words):
    text = " ".join(words)
    offsets = [offset for row in rows(text) for offset in (row.start, row.end)]
    assert offsets == sorted(offsets) and all(0 <= offset <= len(text) for offset in offsets)


@pytest.fixture
def articles(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text('Ann Lée said that the mill had closed. She left. "=1+1," said Tom Reed.')
    (tmp_path / "in/b.txt").write_text('"It is sad," said Ann Lee.')
    return tmp_path / "in"


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_the_table_has_one_name_for_a_person_in_every_format(cli, articles, suffix):
    out = articles / f"quotes.{suffix}"
    for _ in range(2):
        cli("quotes", articles, "-o", out)
    if suffix == "parquet":
        found = pyarrow.parquet.read_table(out).to_pylist()
    else:
        lines = out.read_text().splitlines()
        found = list(csv.DictReader(lines) if suffix == "csv" else map(json.loads, lines))
    assert [row["speaker"] for row in found] == ["Ann Lée", "Tom Reed", "Ann Lée"]
    assert " ".join(found[0]) == "document start end speaker addressee kind verb confidence text chapter format_version"


@pytest.mark.parametrize("name, count", [("Ann Lee", 2), ("lee", 2), ("Tom Reed", 1), ("Ann Reed", 0), ("", 0)])
def test_a_speaker_can_be_chosen(cli, articles, name, count):
    result = cli("quotes", articles, "--speaker", name)
    assert len(result.stdout.splitlines()) == count
    assert ("no speaker is called" in result.stderr) == (not count)


def test_a_terminal_gets_a_table_that_a_text_cannot_steer(cli):
    shown = cli("quotes", "-", "--format", "table", stdin='"Ring \a twice," said Ann Lee.').stdout
    assert shown.split()[:6] == ["Speaker", "Kind", "Sure", "Text", "Ann", "Lee"] and "\a" not in shown


def test_stored_results_give_the_same_rows(cli, articles, tmp_path):
    cli("tag", articles / "a.txt", "-o", tmp_path / "a.jsonl")
    assert cli("quotes", tmp_path / "a.jsonl", "--tagged").stdout == cli("quotes", articles / "a.txt").stdout


def test_a_bad_file_is_named_and_the_rest_are_listed(cli, articles):
    (articles / "c.txt").write_bytes(b"Ann \xff said")
    result = cli("quotes", articles, status=1)
    assert "c.txt" in result.stderr and len(result.stdout.splitlines()) == 3
