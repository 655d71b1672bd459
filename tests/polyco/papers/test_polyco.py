"""Poly-co's rules for names and pronouns. Most are given the CRF's labels, so that they test the rule alone."""

from dataclasses import replace

import pytest

import polyco
from polyco.document import Document
from polyco.formats.annotated.chains import entity_from_spans
from polyco.papers.analysis.analyser import analyse
from polyco.papers.analysis.names import DOUBTFUL, Name
from polyco.papers.mentions.pers import find_names
from polyco.papers.mentions.pronouns import PERSONAL, find_pronouns
from polyco.scoring.comparison import Comparison
from polyco.scoring.summary import scores_of, summarise
from training.benchmark import stages


def labelled(model, source, labels):
    """The text, with a label on the first use of each of these words, and no other names."""
    (text,) = analyse(model, [Document("", source)])
    names = []
    for words, label in labels.items():
        start = source.index(words)
        tokens = [i for i, at in enumerate(text.tokens.starts) if start <= at < start + len(words)]
        kind, margin = label if isinstance(label, tuple) else (label, 2.0 if label == "PERS" else -2.0)
        names.append(Name(tokens[0], tokens[-1] + 1, kind, margin))
    return replace(text, names=sorted(names))


def sure_names(source, text):
    starts, ends = text.tokens.starts, text.tokens.ends
    return [source[starts[ref.start] : ends[ref.end - 1]] for ref in find_names(text) if not ref.latent]


P, WEAK, FAIR = "PERS", (DOUBTFUL, 0.1), (DOUBTFUL, 0.8)
NAMES = {
    "consecutive words": ("We met Ann Lee Holt.", {"Ann Lee": P, "Holt": P}, ["Ann Lee Holt"]),
    "punctuation parts names": ("We met Ann, Tom.", {"Ann": P, "Tom": P}, ["Ann", "Tom"]),
    "particle": ("We met Anna van der Lee.", {"Anna": P, "Lee": P}, ["Anna van der Lee"]),
    "nickname": ('We met Ann "Nan" Holt.', {"Ann": P, "Holt": P}, ['Ann "Nan" Holt']),
    "open bracket": ("We met Ann (Nan) Holt.", {"Ann (Nan": P, "Holt": P}, ["Ann (Nan) Holt"]),
    "title": ("We met Sir Tom Reed.", {"Tom Reed": P}, ["Sir Tom Reed"]),
    "role": ("We met the late composer Tom Reed.", {"Tom Reed": P}, ["the late composer Tom Reed"]),
    "relative": ("We met his son Tom Reed.", {"Tom Reed": P}, ["Tom Reed"]),
    "honour": ("We met Tom Reed, OBE, there.", {"Tom Reed": P}, ["Tom Reed, OBE"]),
    "birth name": ("We met Ann Lee, born Anna Li.", {"Ann Lee": P, "Anna Li": P}, ["Ann Lee"]),
    "other spelling": ("Ann Lee (or Anne Leigh) sang.", {"Ann Lee": P, "Anne Leigh": P}, ["Ann Lee"]),
    "owner in a name": ("We ate at Tom Reed's Diner.", {"Tom Reed": P}, []),
    "modifier": ("We used the Reed process.", {"Reed": P}, []),
    "weak": ("We saw Orsk.", {"Orsk": WEAK}, []),
    "fair": ("We saw Orsk.", {"Orsk": FAIR}, ["Orsk"]),
    "opens the text": ("Orsk sang.", {"Orsk": WEAK}, ["Orsk"]),
    "ordinary first word": ("Hope faded.", {"Hope": FAIR}, []),
    "opens a life": ("Red Orsk (born 1950) sang.", {"Red Orsk": ("PROD", -0.3)}, ["Red Orsk"]),
    "listed": ("We saw Tom Reed and Orsk.", {"Tom Reed": P, "Orsk": WEAK}, ["Tom Reed", "Orsk"]),
}


@pytest.mark.parametrize("source, labels, expected", NAMES.values(), ids=NAMES)
def test_names(model, source, labels, expected):
    assert sure_names(source, labelled(model, source, labels)) == expected


@pytest.mark.parametrize(
    "word, label, is_person", [("saw", WEAK, True), ("saw", "LOC", True), ("sat in", "LOC", False)]
)
def test_a_word_of_a_known_name(model, word, label, is_person):
    source = f"We {word} Orsk. Tom Orsk left."
    text = labelled(model, source, {"Orsk": label, "Tom Orsk": P})
    assert sure_names(source, text) == ["Orsk"] * is_person + ["Tom Orsk"]


@pytest.mark.parametrize(
    "source, labels, expected",
    [
        pytest.param("He gave her his word, and they took it.", {}, ["He", "her", "his"], id="listed words"),
        pytest.param('We heard "Give her Time" with him.', {"Give her Time": "PROD"}, ["him"], id="inside a name"),
        pytest.param("We read She Walks Alone to him.", {}, ["him"], id="capital in mid-sentence"),
        pytest.param("Each brings his or her book to him.", {}, ["him"], id="generic"),
    ],
)
def test_pronouns(model, source, labels, expected):
    text = labelled(model, source, labels)
    assert [text.words[ref.head] for ref in find_pronouns(text, PERSONAL)] == expected


def test_a_listed_word_needs_a_pronouns_tag(model):
    text = labelled(model, "We measured HE levels.", {})
    tagged = [replace(text, tags=[*text.tags[:2], tag, *text.tags[3:]]) for tag in ("PRP", "NN")]
    assert [len(find_pronouns(each, PERSONAL)) for each in tagged] == [1, 0]


def test_no_pronoun_inside_a_name(chains):
    result = polyco.resolve('Dora Quill recorded "She Walks Alone" with her band.', system="polyco")
    assert chains(result) == [["Dora Quill", "her"]]


def test_unstacking_joins_a_name_whose_words_are_all_in_a_cluster(chains):
    result = polyco.resolve("Tom Reed met Ann Reed. Later Reed left.", system="polyco")
    assert chains(result) == [["Tom Reed", "Reed"], ["Ann Reed"]]


def test_a_hinted_name_is_always_a_mention(chains):
    result = polyco.resolve("We used the Reed process.", system="polyco", hints=[polyco.Person("Reed")])
    assert chains(result) == [["Reed"]]


def test_the_key_mends_only_the_stage_that_it_is_given(model, chains):
    text = "Tom Reed met Paul Iven. He left."
    spans = [(0, 8)], [(13, 22), (24, 26)]
    key = Document("", text, entities=tuple(entity_from_spans(n, text, each) for n, each in enumerate(spans)))
    (wrong,), (right,) = (stages.with_gold(model, [key], given) for given in (stages.STAGES[:-1], ["Hobbs"]))
    assert chains(wrong) == [["Tom Reed", "He"], ["Paul Iven"]]
    assert chains(right) == chains(key)


def test_matched_mentions_leave_out_what_one_side_lacks():
    text = "Tom Reed met Paul Iven. He left."
    key, response = (
        Document("", text, entities=(entity_from_spans(0, text, spans),))
        for spans in ([(0, 8), (24, 26)], [(0, 8), (13, 22)])
    )
    comparison = Comparison(key, response)
    assert [x["bcub"]["f1"] for x in (summarise([comparison]), scores_of(stages.matched_counts(comparison)))] == [
        25,
        100,
    ]
