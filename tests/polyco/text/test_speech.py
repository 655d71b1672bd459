"""Quotations, turns and paragraphs, which rules find before any network runs."""

import pytest

from polyco.core.columns import read_columns
from polyco.document import Document
from polyco.tagger import Models

TOKENIZER = Models().shared.tokenizer


def speeches(text):
    columns = read_columns([Document("", text)], TOKENIZER)
    return [text[columns.starts[first] : columns.ends[last]] for first, last, _ in columns.speeches]


@pytest.mark.parametrize("opening, closing", ['""', "“”", "''", "‘’", "«»"])
def test_each_kind_of_mark(opening, closing):
    said = [f"{opening}It's late,{closing}", f"{opening}so go.{closing}"]
    assert speeches(f"{said[0]} said Ida, {said[1]} Nobody moved.") == said


@pytest.mark.parametrize(
    "text, expected",
    [
        ("The boys' boat sank in '98, and 'twas a pity.", []),
        ("‘The boys’ dinner is cold,’ she said.", ["‘The boys’ dinner is cold,’"]),
        ("\"He said 'no' to me,\" said Ida.", ["\"He said 'no' to me,\""]),
        ('"It rained.\n\n"Then it snowed," said Ida.', ['"It rained.\n\n"Then it snowed,"']),
        ('"It rained.\n\nIda left. "Wait!"', ['"It rained.', '"Wait!"']),
        ("—Come in, said Ida.", ["—Come in,"]),
    ],
)
def test_apostrophes_nesting_and_paragraphs(text, expected):
    assert speeches(text) == expected


@pytest.mark.parametrize("label", ["{}:", "[00:12] {}:", "**{}:**", "{} (laughing):", "> {}:"])
def test_turns(label):
    text = f"{label.format('IDA')} I row.\nIt is fun.\n{label.format('Tom van Dyke')} Do you?"
    assert speeches(text) == ["I row.\nIt is fun.", "Do you?"]


def test_a_lone_label_is_a_heading():
    assert speeches("Note: the gate is shut.\nPlease ring.") == []


def test_wrapping_makes_no_paragraphs():
    line = "The ferry crossed the sound twice a day in summer, and once in winter."
    columns = read_columns([Document("", f"{line}\n{line}\n\n{line}")], TOKENIZER)
    assert columns.paragraph[columns.sentence_bounds[:-1]].tolist() == [0, 0, 1]
