import pytest

import polyco
from polyco.papers.resolvers.factors import ALGORITHMS, PREFERENCES


def antecedent(text, algorithm):
    """Whom the text's last pronoun is linked to."""
    result = polyco.resolve(text, system="factors", algorithm=algorithm)
    pronouns = ((m.start, x.name) for x in result.entities for m in x.mentions if m.kind == "pronoun")
    return max(pronouns)[1]


@pytest.mark.parametrize("algorithm", ["searched", *ALGORITHMS])
def test_named_algorithms_prefer_the_subject(algorithm):
    assert antecedent("Paul Iven met Mark Dale. He smiled.", algorithm) == "Paul Iven"


@pytest.mark.parametrize("algorithm", PREFERENCES)
@pytest.mark.parametrize(
    "text",
    [
        "Paul Iven fell. Ann Lee came. Ann Lee sang. Ann Lee said that he slept.",
        "Paul Iven fell. Mark Dale came. Mark Dale sang. Mark Dale defended him.",
    ],
    ids=["agreement", "binding"],
)
def test_filters_outrank_every_preference(text, algorithm):
    """No preference ranks Paul above the other person, so only a filter can leave him."""
    assert antecedent(text, algorithm) == "Paul Iven"


@pytest.mark.parametrize(
    "text, algorithm, expected",
    [
        ("Paul Iven fell. Mark Dale blamed himself.", "SR1", "Mark Dale"),
        ("Paul Iven fell. We met his son.", "RL", "Paul Iven"),
        ("Paul Iven fell. We met the friend of his son.", "RL", "Paul Iven"),
        ("Paul Iven fell. Ann Lee met Mark Dale and thanked him.", "RL", "Mark Dale"),
    ],
)
def test_binding(text, algorithm, expected):
    assert antecedent(text, algorithm) == expected


def test_agreement_in_number():
    result = polyco.resolve(
        "The boxes fell on the floor. They broke.", system="factors", algorithm="RL", entities="all"
    )
    assert [[m.text for m in x.mentions] for x in result.entities] == [["The boxes", "They"]]


# In each text the preference picks Paul, where the order that breaks its ties would pick somebody else.
DECIDED_BY = {
    "SR": ("Mark Dale came. Ann Lee met Paul Iven. Doors closed. Shops shut. He left.", "GR"),
    "SR1": ("Paul Iven came. Mark Dale said that he left.", "RL"),
    "SR2": ("Mark Dale came. Ann Lee told Paul Iven that he won.", "GR"),
    "SR3": ("Paul Iven came. Mark Dale said that he left.", "RL"),
    "GR": ("Ann Lee sent Paul Iven to Mark Dale. He left.", "RL"),
    "RP": ("Mark Dale met Paul Iven. Ann Lee thanked him.", "LR"),
    "LR": ("Paul Iven met Mark Dale. He left.", "RL"),
    "RL": ("Mark Dale met Paul Iven. He left.", "LR"),
    "DE": ("When the house of Mark Dale burned, Paul Iven came. He left.", "LR"),
    "CP": ("Mark Dale said that Paul Iven sold his van.", "LR"),
    "EQ": ("Paul Iven came. Paul Iven sang. Mark Dale saw Paul Iven. He left.", "LR"),
    "MC": ("Paul Iven came. Paul Iven sang. Mark Dale came. He left.", "RL"),
    "IS": ("Paul Iven met a sailor. He left.", "RL"),
    "NF": ("Paul Iven met the sailor. He left.", "RL"),
    "NP": ("Paul Iven came. He met Mark Dale. He left.", "RL"),
    "CB": ("Paul Iven came. Mark Dale met Paul Iven. He left.", "LR"),
}


@pytest.mark.parametrize("preference", PREFERENCES)
def test_each_preference_decides(preference):
    text, tie_break = DECIDED_BY[preference]
    assert antecedent(text, f"{preference},{tie_break}") == "Paul Iven" != antecedent(text, tie_break)


@pytest.mark.parametrize(
    "ending, prefer_the_nearer",
    [
        ("Ann Lee met Mark Dale. Shops shut. He left.", ["SR", "SR3"]),
        ("Ann Lee told Mark Dale that he won.", ["SR", "SR2", "SR3"]),
    ],
)
def test_the_sentence_orders_differ_beyond_the_last_sentence(ending, prefer_the_nearer):
    text = f"Paul Iven sang. Doors closed. {ending}"
    assert [x for x in ("SR", "SR1", "SR2", "SR3") if antecedent(text, f"{x},GR") == "Mark Dale"] == prefer_the_nearer


def test_role_parallelism_does_not_apply_to_possessives():
    assert antecedent("Paul Iven saw Mark Dale's van. Ann Lee took his coat.", "RP,LR") == "Paul Iven"


def test_weights_are_added():
    text = "Paul Iven met Mark Dale. Ann Lee thanked him."
    assert [antecedent(text, x) for x in ("GR+0.5*RP", "GR+2*RP")] == ["Paul Iven", "Mark Dale"]
