import pytest

import polyco


def links(text, words):
    """The rule of each mention with these words, and the first mention of its entity."""
    result = polyco.resolve(text, system="cocktail", entities="all")
    return [(m.rule, entity.mentions[0].text) for entity in result.entities for m in entity.mentions if m.text == words]


@pytest.mark.parametrize(
    "text, words, rule, antecedent",
    [
        ("Paul Iven blamed himself.", "himself", "H1R", "Paul Iven"),
        ("We met the king, who blamed himself.", "himself", "H2R", "the king"),
        ("She never takes herself seriously.", "herself", "H3R", "She"),
        ("The nurse hurt herself.", "herself", "H4R", "The nurse"),
        ("Paul Iven's house is old, and Mark Dale likes his house.", "his", "H1Pos", "Paul Iven's"),
        ("Paul Iven sold his van.", "his", "H2Pos", "Paul Iven"),
        ("He sold his van.", "his", "H3Pos", "He"),
        ("The president renewed his promise.", "his", "H4Pos", "The president"),
        ("He says that he is tired.", "he", "H1Pron", "He"),
        ("Paul Iven says that he is tired.", "he", "H2Pron", "Paul Iven"),
        ('"I am tired," she said.', "she", "H3Pron", "I"),
        ("A spokesman said nothing. He added that talks went on.", "He", "H4Pron", "A spokesman"),
        ("His van broke down. He walked.", "He", "H5Pron", "His"),
        ("A nurse admits she is afraid.", "she", "H6Pron", "A nurse"),
        ("We met Ann Lee, who sang.", "who", "H1Rel", "Ann Lee"),
        ("I lost my key.", "my", "H1First", "I"),
        ('Ann Lee said, "I am tired."', "I", "H2First", "Ann Lee"),
        ("We met Ann Lee, a singer.", "a singer", "H1Nom", "Ann Lee"),
        ("We bought a red car. The car was old.", "The car", "H2Nom", "a red car"),
        ("The Trade Commission met. The commission voted.", "The commission", "H3Nom", "The Trade Commission"),
        ("Microsoft grew. The company hired.", "The company", "H4Nom", "Microsoft"),
        ("We bought a truck. The vehicle was old.", "The vehicle", "H5Nom", "a truck"),
        ("We sold the sedan. The coupe was old.", "The coupe", "H6Nom", "the sedan"),
        ("We proposed a tunnel. The proposal failed.", "The proposal", "H7Nom", "a tunnel"),
        ("We demolished a mill. The demolition of the eyesore was quick.", "the eyesore", "H8Nom", "a mill"),
        ("A battalion marched. The regiment rested.", "The regiment", "H9Nom", "A battalion"),
    ],
)
def test_heuristics(text, words, rule, antecedent):
    assert links(text, words) == [(rule, antecedent)]


@pytest.mark.parametrize(
    "text, words, antecedent",
    [
        pytest.param("Mark Dale said that Paul Iven sold his van.", "his", "Paul Iven", id="search 1, right to left"),
        pytest.param("Paul Iven met Mark Dale. He left.", "He", "Paul Iven", id="search 1, left to right"),
        pytest.param("Mark Dale met Paul Iven, who sang. He left.", "He", "Paul Iven", id="search 2"),
        pytest.param(
            "We had a truck. It was red. We saw a bus. The vehicle left.", "The vehicle", "a truck", id="search 3"
        ),
        pytest.param(
            "Paul Iven came. Doors closed. Shops shut. Lamps dimmed. He left.", "He", "Paul Iven", id="far search"
        ),
        pytest.param("Ann Lee met Paul Iven. He left.", "He", "Paul Iven", id="agreement"),
        pytest.param("Paul Iven fell. Mark Dale defended him.", "him", "Paul Iven", id="binding"),
        pytest.param("Ann Lee is a singer. The singer left.", "The singer", "Ann Lee", id="predicate"),
        pytest.param("We bought a truck. The old vehicle broke.", "The old vehicle", "a truck", id="modifier"),
        pytest.param(
            "Microsoft lost money. The famous house shrank.", "The famous house", "Microsoft", id="rare sense"
        ),
        pytest.param(
            "The Commission on Trade met. The commission voted.", "The commission", "The Commission on Trade", id="head"
        ),
    ],
)
def test_searches_and_filters(text, words, antecedent):
    assert [first for _, first in links(text, words)] == [antecedent]


@pytest.mark.parametrize(
    "text, words",
    [
        pytest.param("We bought a blue car. The red car was old.", "The red car", id="other adjuncts"),
        pytest.param("We bought a new truck. The old vehicle broke.", "The old vehicle", id="other adjuncts, H5"),
        pytest.param("We bought a car. A car was old.", "A car", id="indefinite"),
        pytest.param("We bought a truck. The vehicle of the mayor broke.", "The vehicle of the mayor", id="modified"),
        pytest.param("Reardon Steel Company grew. The steel rusted.", "The steel", id="not the head"),
        pytest.param("Paul Iven came. The king left.", "The king", id="any person"),
        pytest.param("We sold a sedan. The coupe was old.", "The coupe", id="not anchored"),
        pytest.param("We sold the sedan. The spoon was old.", "The spoon", id="not consistent"),
        pytest.param("We bought trucks. The vehicle was old.", "The vehicle", id="number"),
    ],
)
def test_nouns_that_stay_new(text, words):
    assert [rule for rule, _ in links(text, words) if rule != "first-mention"] == []


@pytest.mark.parametrize(
    "one, other, is_consistent",
    [
        ("zorble", "zorble", True),
        ("letter", "speech", True),
        ("car", "truck", True),
        ("house", "spoon", False),
        ("house", "car", False),
    ],
    ids=["same noun", "synonym in a gloss", "common concept", "under the threshold", "no link"],
)
def test_semantic_consistency_of_possessives(model, one, other, is_consistent):
    assert model.wordnet.same_possessor(one, other) == is_consistent


def test_a_possessor_of_something_else_is_no_better_than_any_name():
    assert links("Paul Iven's spoon is old, and Mark Dale likes his idea.", "his") == [("H2Pos", "Mark Dale")]


@pytest.mark.parametrize("use", ["It is likely that prices rise", "It rained", "We will see to it that trade grows"])
def test_pleonastic_and_idiomatic_it(use):
    result = polyco.resolve(f"Microsoft has a plan. {use}.", system="cocktail", entities="all")
    assert [m.text for entity in result.entities for m in entity.mentions] == ["Microsoft"]


def test_resnik_similarity(model):
    assert (
        model.wordnet.resnik("car", "truck")
        > model.wordnet.resnik("car", "spoon")
        > model.wordnet.resnik("car", "idea")
    )
