import pytest

import polyco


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
    result = polyco.resolve(text, system="cocktail", entities="all")
    found = [
        (m.rule, entity.mentions[0].text) for entity in result.entities for m in entity.mentions if m.text == words
    ]
    assert found == [(rule, antecedent)]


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
