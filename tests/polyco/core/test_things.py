"""Organisations, places and things in the learned core."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.core.ranker import Ranked
from polyco.core.things.linking import link
from polyco.core.things.names import Name
from polyco.model.bundle import DEFAULT_BUNDLE, seal
from polyco.settings import Settings
from polyco.tagger import Tagger
from training.benchmark import things as benchmark
from training.cases import faults
from training.core.corpora import rows
from training.workspace import Workspace

PIECES = [
    "Halden Shipping bought two ferries in May. The company says it will repaint them.",
    '"We are sorry," Halden said in a statement.',
    "Ida Brook moved to Bergen, and she likes the city.",
    "It was raining.",
    "| Owner | Notes |\n|---|---|\n| Tom Reed | He keeps it |",
    "The pump failed. " * 40,
    "",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=4).map("\n\n".join)


@pytest.fixture(scope="module")
def everything():
    return polyco.load(entities="all")


@pytest.mark.parametrize(
    "case",
    [
        "[1 Halden Shipping] lost money last year. [1 The company] says [1 it] will sell a ferry.",
        "[1 The Coastal Safety Board] ([1 CSB]) met on Friday. [1 The CSB] will report in June.",
        "[1 Ida Brook] set up [2 Brook Marine] in 1998, and [1 she] still runs [2 it].",
        "{It} was snowing when [1 the ferry] sailed, and [1 it] came in late.",
        "[1 Tom] found [2 a key] and put [2 it] in [1 his] pocket.",
    ],
)
def test_things_are_linked(everything, case):
    assert faults(everything, case) == []


@pytest.mark.parametrize(
    "name", ["Halden Marine plc", "Halden Marine, Inc.", "Halden Marine Co., Ltd.", "Halden (UK) Limited", "Halden.com"]
)
def test_a_firms_legal_form_is_part_of_its_name(everything, name):
    (firm,) = everything(f"{name} makes ropes for ships. The company raised prices in May.").entities
    assert (firm.name, [x.text for x in firm.mentions]) == (name, [name, "The company"])


def test_a_phrase_closes_its_quotation(everything):
    result = everything('Divers reached the "Northern Star" on Friday. The "Northern Star" sank in 1952.')
    assert ['the "Northern Star"', 'The "Northern Star"'] in [[m.text for m in x.mentions] for x in result.entities]


def test_a_legal_form_does_not_join_the_text_before_it(everything):
    first, _ = everything.resolve_many(["Our thanks go to Ida Brook", "plc is short for public limited company."])
    assert [(x.name, x.type) for x in first.entities if x.name == "Ida Brook"] == [("Ida Brook", "person")]


def test_each_entity_has_its_type(everything):
    result = everything("Ida Brook works for Halden Shipping in Norway. She bought a kayak, but it leaks.")
    types = {"Ida Brook": "person", "Halden Shipping": "organisation", "Norway": "place", "a kayak": "thing"}
    assert {entity.name: entity.type for entity in result.entities} == types


def test_an_organisation_can_speak_and_is_nobody_by_default(everything, resolver):
    text = 'Ida Brook blamed the dockers.\n\n"We will appeal," the Allied Harbour Workers said in a statement.'
    result = everything(text)
    assert result.entities[result.quotes[0].speaker].name == "Allied Harbour Workers"
    assert [quote.speaker for quote in resolver(text).quotes] == [None]


def test_a_hint_gives_a_name_its_type_and_its_other_forms():
    hints = [{"name": "Ida Brook", "type": "thing", "aliases": ["the Ida"]}]
    (ship,) = polyco.resolve("The Ida Brook sank. Divers found the Ida.", entities="all", hints=hints).entities[-1:]
    assert (ship.name, ship.type, len(ship.mentions)) == ("Ida Brook", "thing", 2)


@given(st.lists(TEXTS, min_size=2, max_size=8))
def test_the_links_do_not_depend_on_their_batch(everything, chains, texts):
    assert list(map(chains, everything.resolve_many(texts))) == list(map(chains, map(everything.resolve, texts)))


@given(TEXTS)
def test_mentions_of_people_and_things_nest_and_are_never_the_same(everything, text):
    spans = [(m.start, m.end) for entity in everything(text).entities for m in entity.mentions]
    assert len(set(spans)) == len(spans)
    assert not [(a, b) for a in spans for b in spans if a[0] < b[0] < a[1] < b[1]]


def test_explaining_names_the_winner(everything, chains):
    explained = polyco.resolve(PIECES[0], entities="all", explain=True)
    assert chains(explained) == chains(everything(PIECES[0]))
    (it,) = (m for m in explained.entities[0].mentions if m.text == "it")
    assert it.candidates[0].name == "Halden Shipping"


def test_a_bundle_without_layers_for_things_runs_tuned(tmp_path):
    folder = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle", ignore=shutil.ignore_patterns("*-things.npz"))
    seal(folder, [])
    options = {"entities": "all", "model": folder}
    assert polyco.resolve(PIECES[0], **options) == polyco.resolve(PIECES[0], system="tuned", **options)
    with pytest.raises(polyco.ModelError, match="people only"):
        polyco.resolve(PIECES[0], system="fast", **options)


def ranked(size, *links):
    later, earlier, chance = map(np.array, zip(*links))
    return Ranked(later, earlier, chance, 1 - np.bincount(later, chance, size))


def test_weak_links_into_one_entity_add_up():
    chains = link(ranked(4, (2, 1, 0.9), (3, 0, 0.34), (3, 1, 0.25), (3, 2, 0.25)), {}, {})
    assert chains.entity.tolist() == [0, 1, 1, 1]


def test_no_pronoun_joins_two_names():
    chains = link(ranked(4, (1, 0, 0.9), (2, 1, 0.9)), {0: "halden", 2: "brook", 3: "halden"}, {})
    assert chains.entity.tolist() == [0, 0, 2, 0]


@pytest.mark.parametrize("short, expected", [("coastal", True), ("csb", True), ("cs", False), ("harbour", False)])
def test_a_name_is_short_for_its_words_or_initials(short, expected):
    assert Name(0, 1, (short,)).is_short_for(Name(0, 3, ("coastal", "safety", "board"))) == expected


def test_accuracy(corpora, tmp_path):
    keys = rows(Workspace(corpora, DEFAULT_BUNDLE, tmp_path), "gum-dev")
    found = benchmark.figures("gum-dev", keys, benchmark.tagged(Tagger(Settings(entities="all")), keys))
    assert found["gum-dev CoNLL F1, things"] > 52 and found["gum-dev CoNLL F1, people"] > 69


def test_a_cast_lists_things_on_request_and_serves_as_hints(cli, tmp_path, chains):
    text = "Halden Shipping hired Ida Brook. Brook says Halden is growing."
    result = polyco.resolve(text, entities="all")
    assert [x.name for x in result.cast().characters] == ["Ida Brook"]
    listed = json.loads(cli("cast", "-", "--entities", "all", stdin=text).stdout)
    assert [(x["name"], x.get("type")) for x in listed] == [("Halden Shipping", "organisation"), ("Ida Brook", None)]
    assert polyco.resolve(text, entities="all", hints=listed).entities == result.entities
    listed[0]["type"] = "place"
    assert polyco.resolve(text, entities="all", hints=listed).entities[1].type == "place"


def test_a_chunk_gets_the_firms_name_with_a_verb_to_match(everything):
    text = "Halden Motors cut 300 jobs. The company said it would close a plant."
    assert everything(text).resolved_text(standalone=True).count("Halden Motors") == 2
    result = everything("I wrote to Halden Lines, and they say no.")
    assert result.resolved_text(min_confidence=0) == "I wrote to Halden Lines, and Halden Lines says no."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Harlow’s has shut its bakery, and it blames the rent.", "Harlow's blames"),
        ("Harlow's has shut its bakery.", "shut Harlow's bakery"),
        ("Halden's profit rose. Halden has a bakery, and it blames the rent.", "Halden blames"),
    ],
)
def test_a_name_keeps_a_mark_that_owns_nothing(everything, text, expected):
    assert expected in everything(text).resolved_text(min_confidence=0)


def test_a_short_verb_is_no_part_of_a_name(everything):
    assert everything("Halden Shipping's going to sell its ferry.").entities[0].name == "Halden Shipping"


@pytest.mark.parametrize(
    "text",
    [
        "Yours sincerely,\n\nPetra Lindahl\nDirector of Finance\nEastgate Housing Trust",
        "LINDAHL Petra\tRoom 4\tVegan\nOKORO Daniel\tRoom 9\tNone",
    ],
)
def test_a_things_name_stays_in_its_line_or_cell(everything, text):
    entities = everything(text).entities
    assert any("Petra" in x.name and x.type == "person" for x in entities)
    assert not any({"\t", "\n"} & set(m.text) for x in entities if x.type != "person" for m in x.mentions)


def test_a_things_name_goes_on_where_a_line_wraps(everything):
    names = [x.name for x in everything("The loan came from the Bank of\nGhana last year.").entities]
    assert "Bank of Ghana" in names
