"""CoNLL and jsonlines as corpora and systems really write them."""

import json

import pytest

from polyco.formats.annotated.chains import UNTYPED, split_sentences
from polyco.formats.readers import read_source
from polyco.formats.sources import find_sources
from polyco.scoring.runs import pair_up
from polyco.scoring.summary import summarise

SENTENCES = [["Ida", "Brook", "met", "Noel", "."], ["She", "took", "his", "oar", "."]]
WORDS = [word for words in SENTENCES for word in words]
TEXT = " ".join(WORDS)
CLUSTERS = [[[0, 1], [5, 5]], [[3, 3], [7, 7]]]
CHAINS = [["Ida Brook", "She"], ["Noel", "his"]]
MARKS = ["(4", "4)", "", "(9)", "", "(4)", "", "(9)", "", ""]
KEY = {"doc_key": "pond_0", "sentences": SENTENCES, "clusters": CLUSTERS}
PIECES = {
    "doc_key": "pond_0",
    "sentences": [
        ["[CLS]", "I", "##da", "Brook", "met", "No", "##el", ".", "[SEP]"],
        ["[CLS]", "She", "took", "his", "o", "##ar", ".", "[SEP]"],
    ],
    "subtoken_map": [0, 0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 9, 9],
    "sentence_map": [0] * 9 + [1] * 8,
    "clusters": [[[1, 3], [10, 10]], [[5, 6], [12, 12]]],
}


def columns(row, blank="-", header="#begin document (pond); part 000", marks=MARKS):
    lines = [row.format(n=n, word=word, mark=mark or blank) for n, (word, mark) in enumerate(zip(WORDS, marks))]
    # Files that name their document in each row also part their sentences.
    if row.startswith("pond"):
        lines.insert(len(SENTENCES[0]), "")
    return "\n".join([header, *lines, "#end document\n"])


DIALECTS = {
    "litbank": columns("pond\t0\t{n}\t{word}\t_\t_\t{mark}", blank=""),
    "litbank, trimmed": columns("pond\t0\t{n}\t{word}\t_\t_\t{mark}", blank="").replace("\t\n", "\n"),
    "ontogum": columns("{n}\t{word}\t{mark}", "_", "# begin document "),
    "number, word, tag": columns("{n}\t{word}\tNN\t{mark}"),
    "name, number, word": columns("pond {n} {word} {mark}"),
    "semeval": columns("{n}\t{word}\tlemma\tlemma\tNN\t{mark}", "_"),
    "word first": columns("{word}\tNN\t{mark}"),
    "tab after the mark": columns("pond\t0\t{n}\t{word}\t{mark}\t"),
    "spaces, then a tab": columns("pond   0   {n}   {word}\t{mark}"),
}


@pytest.fixture
def save(tmp_path):
    def write(name, *contents):
        lines = (x if isinstance(x, str) else json.dumps(x) + "\n" for x in contents)
        (tmp_path / name).write_text("".join(lines), encoding="utf-8")
        return str(tmp_path / name)

    return write


def read(path):
    (document,) = read_source(find_sources(path)[0])
    return document


def conll_score(key, response):
    run = pair_up(key, response)
    return round(summarise(run.comparisons)["conll"]["f1"], 2), run.problems


@pytest.mark.parametrize("content", DIALECTS.values(), ids=DIALECTS)
def test_conll_dialects_are_read_tagged_and_scored(cli, save, chains, content):
    path = save("in.conll", content)
    assert (read(path).text, chains(read(path))) == (TEXT, CHAINS)
    assert {entity.type for entity in read(path).entities} == {UNTYPED}
    tagged = save("out.conll", cli("tag", path, "--format", "conll", "--system", "tuned").stdout)
    assert conll_score(path, tagged) == (100, [])


def test_a_file_without_sentence_breaks_gets_them_and_its_name_as_id(save):
    document = read(save("pond.conll", DIALECTS["ontogum"]))
    assert (document.id, list(map(len, document.layout.sentences))) == ("pond", [5, 5])


def test_sentences_keep_their_closing_marks():
    sentences = ['" Row ! " she said .', '" I will . "', "( He did . )", "Then rain"]
    assert [" ".join(words) for words in split_sentences(" ".join(sentences).split())] == sentences


def test_gum_labels_give_types(save, chains):
    ida = "person-1-Ida_Brook_%28rower%29"
    marks = [f"({ida}", f"{ida})", "", "(person-2)", "", "(person-1)", "", "(object-3(person-2)", "object-3)", ""]
    document = read(save("in.conll", columns("{n}\t{word}\t{mark}", "_", marks=marks)))
    assert dict(zip(map(tuple, chains(document)), (x.type for x in document.entities))) == {
        ("Ida Brook", "She"): "person",
        ("Noel", "his"): "person",
        ("his oar",): "thing",
    }


def test_words_may_hold_a_space_or_start_with_a_hash(save):
    content = "#begin document d\nNew York\t(1)\n#rowing\t-\n#\t-\nnow\t-\n#end document\n"
    assert read(save("in.conll", content)).text == "New York #rowing # now"


def test_a_row_that_lost_its_mark_is_refused(save):
    content = columns("pond\t0\t{n}\t{word}\t_\t{mark}").replace("\t(9)", "", 1)
    assert "in.conll:5: expected 6 columns, found 5" in str(read(save("in.conll", content)))


@pytest.mark.parametrize(
    "row",
    [
        KEY,
        PIECES,
        {key: value for key, value in PIECES.items() if key != "sentence_map"},
        {"doc_key": "pond_0", "tokens": WORDS, "clusters": CLUSTERS},
    ],
    ids=["sentences", "pieces", "pieces without sentences", "flat tokens"],
)
def test_jsonlines_dialects_are_read_and_written_back_in_their_own_numbers(cli, save, chains, row):
    document = read(save("in.jsonlines", row))
    assert (document.text, chains(document), list(map(len, document.layout.sentences))) == (TEXT, CHAINS, [5, 5])
    path = save("bare.jsonlines", row | {"clusters": []})
    assert json.loads(cli("tag", path, "--format", "jsonlines", "--system", "tuned").stdout) == row


def test_word_pieces_without_a_map_are_refused(save):
    row = {key: value for key, value in PIECES.items() if key != "subtoken_map"}
    assert "subtoken_map" in str(read(save("in.jsonlines", row)))


@pytest.mark.parametrize("answer, expected", [(CLUSTERS, 100), ([[[0, 1], [7, 7]]], 22.22), ([], 0)])
def test_the_answer_is_scored_and_not_the_key_beside_it(save, answer, expected):
    response = save("response.jsonlines", KEY | {"predicted_clusters": answer})
    assert conll_score(save("key.jsonlines", KEY), response) == conll_score(response, response) == (expected, [])


def test_a_row_without_an_answer_scores_nothing(save):
    second = KEY | {"doc_key": "pond_1"}
    response = save("response.jsonlines", KEY | {"predicted_clusters": []}, second)
    score, problems = conll_score(save("key.jsonlines", KEY, second), response)
    assert score == 0 and 'pond_1: no "predicted_clusters"' in problems[0]
    _, problems = conll_score(save("key.jsonlines", KEY), save("bare.jsonlines", {"sentences": SENTENCES}))
    assert 'no "clusters"' in problems[0]


def test_tagging_replaces_an_older_answer(cli, save):
    path = save("in.jsonlines", KEY | {"predicted_clusters": []})
    output = json.loads(cli("tag", path, "--format", "jsonlines", "--system", "tuned").stdout)
    assert output["predicted_clusters"] == CLUSTERS


@pytest.mark.parametrize("name", ["pond", "nw/pond_0007"])
@pytest.mark.parametrize("form", ["{}_{}", "{}_00{}", "({}); part 00{}"])
def test_parts_pair_across_formats(save, name, form):
    parts = [columns("pond 0 {n} {word} {mark}", header=f"#begin document ({name}); part 00{n}") for n in (0, 1)]
    files = save("in.conll", *parts), save("in.jsonlines", *(KEY | {"doc_key": form.format(name, n)} for n in (1, 0)))
    assert conll_score(*files) == conll_score(*reversed(files)) == (100, [])
