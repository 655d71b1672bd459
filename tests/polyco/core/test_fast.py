"""The default system, as users see it."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.settings import Settings
from polyco.tagger import Tagger
from training.benchmark.systems import on_people
from training.cases import faults, read_cases
from training.core.corpora import rows
from training.workspace import Workspace

PIECES = [
    "Ida Brook rowed out to her father's boat.",
    '"Is that you, Ida?" he called. "I thought you had gone."',
    "The senator and her aide met Tom Reed. They talked.",
    "TOM: I mend nets.\nIDA: Do you?",
    "Rain fell.",
    "— Ann Lee",
    "\"Tom wrote, 'I will come,'\"",
    "Dear Tom,\n\nI miss you.\n\nIda",
    "Mrs. Reed, who was ill, sent for Dr. Vale, and he came. " * 12,
    "",
]


def speakers(result):
    names = {entity.id: entity.name for entity in result.entities}
    return [(result.text[quote.start : quote.end], names.get(quote.speaker)) for quote in result.quotes]


def test_speakers_take_turns(resolver):
    text = '"Who is there?" asked Ida Brook.\n\n"Only me," said Tom Reed.\n\n"Then come in."\n\n"Thank you."'
    assert [name for _, name in speakers(resolver(text))] == ["Ida Brook", "Tom Reed"] * 2


def test_a_turn_gives_i_and_you_their_people(resolver, chains):
    result = resolver("IDA BROOK: I row every day. Do you?\nTOM REED: I never learned.")
    assert chains(result) == [["IDA BROOK", "I"], ["you", "TOM REED", "I"]]
    assert speakers(result) == [("I row every day. Do you?", "IDA BROOK"), ("I never learned.", "TOM REED")]


def test_words_in_quotation_marks_are_not_always_speech(resolver):
    assert resolver('The word "ferry" is old.').quotes == ()


def test_a_person_is_one_entity_across_a_long_gap(resolver):
    filler = "The tide came in, and a stranger watched it. He went home.\n\n" * 400
    result = resolver(f"Miss Ida Brook came ashore.\n\n{filler}Ida sat down. Mrs. Brook greeted Miss Brook.")
    named = {x.name: [m.text for m in x.mentions] for x in result.entities if "Brook" in x.name}
    assert named == {"Ida Brook": ["Miss Ida Brook", "Ida", "Miss Brook"], "Mrs. Brook": ["Mrs. Brook"]}


def test_a_house_is_known_by_all_its_uses(resolver):
    text = "Ida Brook dined at Ashby. " * 4 + "Ashby smiled in the sun, and welcomed her."
    assert [entity.name for entity in resolver(text).entities] == ["Ida Brook"]


def test_a_signature_does_not_put_a_name_in_capitals(resolver):
    assert resolver("Mr. Brook wrote a note. It was signed by JOHN BROOK.").entities[0].name == "John Brook"


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("\n\n".join), min_size=2, max_size=20))
def test_a_result_does_not_depend_on_its_batch(resolver, texts):
    together = [(x.entities, x.quotes) for x in resolver.resolve_many(texts)]
    assert together == [(x.entities, x.quotes) for x in map(resolver.resolve, texts)]


def test_explaining_changes_no_link_and_names_the_winner(resolver, chains):
    text = "\n\n".join(PIECES)
    explained = polyco.resolve(text, explain=True)
    assert chains(explained) == chains(resolver(text))
    weighed = [(m, x) for x in explained.entities for m in x.mentions if m.rule == "ranker:pronouns"]
    assert weighed and all(m.candidates[0].name == entity.name for m, entity in weighed)
    assert all(sum(x.probability for x in m.candidates) == pytest.approx(1, abs=0.01) for m, _ in weighed)


def test_name_confidence_falls_where_the_text_is_unclear(resolver):
    def of_she(text):
        return next(m.name_confidence for x in resolver(text).entities for m in x.mentions if m.text == "She")

    assert of_she("Ida Brook sat down. She smiled.") > of_she("Ida Brook sat with Ann Lee and Eva Orr. She smiled.")


def test_an_option_that_needs_a_parser_selects_tuned():
    text = "Ida Brook bought a boat and sold it."
    assert polyco.resolve(text, empty_subjects=True) == polyco.resolve(text, system="tuned", empty_subjects=True)


def test_everyday_cases(resolver, corpora):
    if not (path := corpora.parent / "everyday-cases.txt").exists():
        pytest.skip("no everyday-cases.txt beside the corpora")
    assert sum(not faults(resolver, case) for case in read_cases(path)) >= 74


def test_tagging_loads_no_training_library_and_no_parser():
    script = "import sys, polyco; polyco.resolve('Ida sang.'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "nltk", "sklearn", "polyco.papers.pipeline"}.intersection(loaded)


@pytest.mark.parametrize("name, least, most_wrong", [("litbank-dev", 72.5, 14), ("gum-dev", 70, 9)])
def test_accuracy_on_people(corpora, tmp_path, name, least, most_wrong):
    scores = on_people(Tagger(Settings()), rows(Workspace(corpora, tmp_path, tmp_path), name))
    assert scores.conll >= least and scores.wrong <= most_wrong and scores.names_found >= 92


def test_an_object_is_not_its_own_subject(resolver, chains):
    assert ["Mark Dale", "Dale"] in chains(resolver("Mark Dale met Paul Iven. Dale defended him."))


def test_grec_output_keeps_to_particular_people(cli):
    text = "Ida Brook's aunt sold fish to tourists."
    assert "tourists" in cli("tag", "-", "--format", "mentions", stdin=text).stdout
    marked = re.findall(r"<REFEX[^>]*>([^<]*)", cli("tag", "-", "--format", "grec", stdin=text).stdout)
    assert "Ida Brook's" in marked and "tourists" not in marked
