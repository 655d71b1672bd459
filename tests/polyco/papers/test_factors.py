import pytest

import polyco
from polyco.papers.resolvers.factors import ALGORITHMS, PREFERENCES


def antecedent(text, algorithm):
    result = polyco.resolve(text, system="factors", algorithm=algorithm)
    return max(result.entities, key=lambda entity: entity.mentions[-1].start).name


@pytest.mark.parametrize("algorithm", ["searched", *ALGORITHMS])
def test_named_algorithms_prefer_the_subject(algorithm):
    assert antecedent("Paul Iven met Mark Dale. He smiled.", algorithm) == "Paul Iven"


@pytest.mark.parametrize("algorithm", PREFERENCES)
def test_filters_outrank_every_preference(algorithm):
    assert antecedent("Paul Iven fell. Ann Lee came. Mark Dale defended him.", algorithm) == "Paul Iven"


@pytest.mark.parametrize(
    "algorithm, expected", [("RP,LR", "Mark Dale"), ("GR", "Paul Iven"), ("RL", "Mark Dale"), ("GR+2*RP", "Mark Dale")]
)
def test_declared_algorithms(algorithm, expected):
    assert antecedent("Paul Iven met Mark Dale. Ann Lee thanked him.", algorithm) == expected
