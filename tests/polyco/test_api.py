import pickle
import textwrap
import unicodedata
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import polyco
from polyco.limits import MAX_DOCUMENT_CHARACTERS
from polyco.settings import PAPERS
from training.cases import faults, read_cases

DATA = Path(__file__).parent.parent / "data"
CLEAN = (
    'Zoë Marsh\'s father was a baker. Renée Marsh said "hello" to Daniel Webb in 1990. '
    "He thanked her. She wrote to Webb's sister."
)
FRAGMENTS = ["he", "She", "his", "her", "they", "who", "I", "it", "Ann", "Lee", "Mr.", "Jr.", "and", "of", "the"]
FRAGMENTS += ["wife", "king", "married", "was", "'s", ",", ".", '"', "(", ")", "_", "[1]", "\n\n", "Paris", "II"]
TEXTS = st.one_of(
    st.text(st.characters(exclude_categories=()), max_size=80),
    st.lists(st.sampled_from(FRAGMENTS), max_size=40).map(" ".join),
)


@pytest.mark.parametrize("case", read_cases(DATA / "cases.txt"))
@pytest.mark.parametrize("system", ["fast", "tuned"])
def test_small_cases(system, case):
    assert faults(polyco.load(system=system), case) == []


@pytest.mark.xfail(strict=True)
@pytest.mark.parametrize("case", read_cases(DATA / "known-failures.txt"))
def test_known_failures(resolver, case):
    assert faults(resolver, case) == []


def test_cases_reported_against_other_tools(corpora):
    resolver = polyco.load(system="tuned")
    if not (corpora.parent / "cases.txt").exists():
        pytest.skip("no cases.txt beside the corpora")
    assert {case: found for case in read_cases(corpora.parent / "cases.txt") if (found := faults(resolver, case))} == {}


@pytest.mark.parametrize("text", ["", " \n", "Rain fell."])
def test_no_people(text):
    assert polyco.resolve(text).entities == ()


@pytest.mark.parametrize("system, entities", [("fast", "people"), *product(PAPERS, ["people", "all"])])
@given(text=TEXTS)
def test_any_text_gives_spans_that_slice_it_and_nest(system, entities, text):
    result = polyco.resolve(text, system=system, entities=entities, empty_subjects=True)
    mentions = [mention for entity in result.entities for mention in entity.mentions]
    assert result.text == text
    assert all(text[m.start : m.end] == m.text and 0 <= m.confidence <= 1 and m.rule for m in mentions)
    assert len({(m.start, m.end) for m in mentions}) == len(mentions)
    assert not any(a.start < b.start < a.end < b.end for a in mentions for b in mentions)
    assert [entity.id for entity in result.entities] == list(range(len(result.entities)))


@pytest.mark.parametrize(
    "variant",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("'", "’").replace('"hello"', "“hello”"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace(" ", "\u00a0"),
        "\r\n".join(textwrap.wrap(CLEAN, 56)),
        CLEAN.replace("Daniel ", "Daniel\n"),
        CLEAN.replace(". ", ".[12] "),
        CLEAN.replace("He ", "he ").replace("She ", "she "),
        CLEAN.replace("Daniel", "Dan\u00adiel"),
    ],
)
@pytest.mark.parametrize("system", ["fast", "tuned"])
def test_text_as_people_save_it(system, variant):
    def people(text):
        entities = polyco.resolve(text, system=system).entities
        return [(x.name, x.gender, [(m.kind, m.rule, m.confidence) for m in x.mentions]) for x in entities]

    assert people(variant) == people(CLEAN)
    assert len(people(CLEAN)) >= 4


def test_many_texts_match_one_at_a_time(resolver):
    texts = [CLEAN, "", {"id": 7, "text": "Ann Lee sang. She left.", "title": "Ann Lee"}]
    results = list(resolver.resolve_many(texts))
    assert [result.id for result in results] == ["0", "1", 7]
    assert results[0].entities == resolver.resolve(CLEAN).entities


def test_subject_is_entity_zero(resolver):
    result = resolver.resolve("Tom Reed founded the firm with Ann Lee. She ran it.", title="Ann Lee")
    assert [entity.name for entity in result.entities] == ["Ann Lee", "Tom Reed"]


def test_group(resolver):
    *people, group = resolver.resolve("Ann Lee married Tom Reed in 1990. They live in York.").entities
    assert (group.type, group.members, group.name) == ("group", (0, 1), "Ann Lee and Tom Reed")


def test_empty_subjects_only_on_request():
    text = "Ann Lee wrote songs and sang them in Paris."
    assert [m.kind for m in polyco.resolve(text).entities[0].mentions] == ["name"]
    empty = polyco.resolve(text, empty_subjects=True).entities[0].mentions[1]
    assert (empty.kind, empty.start, empty.end) == ("empty", text.index("sang"), text.index("sang"))


@pytest.mark.parametrize("system", ["fast", "tuned", "cocktail", "factors"])
def test_all_entities(system, chains):
    result = polyco.resolve("Microsoft raised its prices. The company said nothing.", system=system, entities="all")
    assert chains(result) == [["Microsoft", "its", "The company"]]
    assert result.entities[0].type == "organisation"


@pytest.mark.parametrize("system", ["fast", *PAPERS])
def test_hints_find_join_and_gender_people(system, chains):
    hints = [polyco.Person("James Orr", aliases=["Biscuit"], gender="female")]
    result = polyco.resolve("James Orr arrived. Biscuit sat down. She ate.", hints=hints, system=system)
    assert chains(result) == [["James Orr", "Biscuit", "She"]]
    assert result.entities[0].gender == "female"


def test_hints_keep_people_apart(chains):
    result = polyco.resolve("Ann Lee sang. Lee danced.", hints=["Ann Lee", {"name": "Tom Lee", "aliases": ["Lee"]}])
    assert [entity.name for entity in result.entities] == ["Ann Lee", "Tom Lee"]


@pytest.mark.parametrize(
    "options",
    [
        {"system": "other"},
        {"entities": "some"},
        {"algorithm": "hobbs"},
        {"system": "factors", "algorithm": "SR,XX"},
        {"hints": [{"name": "Ann", "gender": "f"}]},
        {"hints": [{"name": "Ann", "aliases": "Annie"}]},
        {"hints": [{"name": "Ann Lee", "aliases": ["Lee"]}, {"name": "Tom Lee", "aliases": ["Lee"]}]},
    ],
)
def test_bad_options(options):
    with pytest.raises(polyco.InputError):
        polyco.load(**options)


def test_bad_texts(resolver):
    with pytest.raises(polyco.InputError, match="string"):
        resolver.resolve(b"bytes")
    with pytest.raises(polyco.InputError, match="over the limit"):
        resolver.resolve("a" * (MAX_DOCUMENT_CHARACTERS + 1))


def test_text_without_punctuation_is_cut_into_sentences(resolver):
    assert len(resolver.resolve("Ann Lee saw her dog and " * 2000).entities[0].mentions) > 3000


def test_resolver_pickles_as_its_settings():
    packed = pickle.dumps(polyco.load(system="polyco"))
    assert len(packed) < 1000
    assert pickle.loads(packed).resolve("Ann Lee sang. She left.").entities[0].mentions[1].rule == "hobbs"
