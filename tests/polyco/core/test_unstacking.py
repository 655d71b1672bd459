"""The cast's rules, on counts of forms as a book would give them."""

from collections import Counter

import pytest

from polyco.core.cast import unstack
from polyco.core.forms import form_of
from polyco.tagger import Models
from polyco.text.english import TITLES

ALIASES = Models().shared.aliases
USAGE = {"Ida": 5, "Margaret": 5, "Peggy": 5, "Tom": 1, "John": 1}


def cast(uses):
    """Each character's names. A name that is left to the ranker ends in a question mark."""
    forms = {}
    for name in uses:
        words = tuple(name.split())
        has_title = words[0].lower() in TITLES
        forms[form_of(words, has_title, USAGE.get(words[has_title], 0))] = name
    counts = Counter({form: uses[name] for form, name in forms.items()})
    characters = set(unstack(counts, counts, ALIASES).values())
    return {" / ".join(sorted(forms[form] for form in x.forms)) + "?" * bool(x.bearers) for x in characters}


@pytest.mark.parametrize(
    "uses, expected",
    [
        ({"Ida Brook": 2, "Ida": 40, "Miss Brook": 9}, {"Ida / Ida Brook / Miss Brook"}),
        ({"Mr Brook": 5, "Mrs Brook": 5, "Miss Brook": 5}, {"Mr Brook", "Mrs Brook", "Miss Brook"}),
        ({"Mr Brook": 5, "Mrs Brook": 5, "Brook": 5}, {"Brook / Mr Brook", "Mrs Brook"}),
        ({"John Brook": 5, "Mrs John Brook": 5, "John": 5}, {"John / John Brook", "Mrs John Brook"}),
        ({"Tom Brook": 3, "John Brook": 3, "Brook": 3}, {"Tom Brook", "John Brook", "Brook?"}),
        ({"Tom Brook": 30, "John Brook": 2, "Brook": 300}, {"Brook / Tom Brook", "John Brook"}),
        ({"Tom Brook": 2, "Tom": 90, "Mr Brook": 60}, {"Tom / Tom Brook", "Mr Brook"}),
        ({"John Brook": 2, "Colonel John": 9}, {"John Brook", "Colonel John"}),
        ({"Margaret Brook": 2, "Peggy": 9}, {"Margaret Brook / Peggy"}),
        ({"Sam": 400, "Sam Holt": 6, "Sam Crane": 4}, {"Sam", "Sam Holt", "Sam Crane"}),
        ({"Kit": 30, "Philip Kit": 1, "Young Kit": 1, "Mr Kit": 15}, {"Kit / Mr Kit", "Philip Kit", "Young Kit"}),
    ],
)
def test_forms_gather_into_people(uses, expected):
    assert cast(uses) == expected
