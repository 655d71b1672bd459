import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyco.papers.resolvers.unstacking import unstack
from polyco.text.surface_forms import parse_name


def unstack_as_the_paper_does(names):
    stack, openers = list(enumerate(names)), {}
    while stack:
        opener, cluster = stack[0]
        for position, words in stack:
            if words <= cluster:
                openers[position], cluster = opener, cluster | words
        stack = [item for item in stack if item[0] not in openers]
    return [openers[position] for position in range(len(names))]


@given(st.lists(st.frozensets(st.sampled_from("abcde"), min_size=1, max_size=3), max_size=25))
def test_unstacking_gives_the_papers_clusters(names):
    assert unstack(names) == unstack_as_the_paper_does(names)


@pytest.mark.parametrize(
    "one, other, rule",
    [
        ("William Ames", "Bill Ames", "nickname"),
        ("John Ronald Baines", "J. R. Baines", "initials"),
        ("José Núñez", "Jose Nunez", "same-name"),
        ("Sir Ludwig van Hove", "Ludwig Hove", "same-name"),
        ("Gabriel García Márquez", "García Márquez", "fuller-name"),
        ("Sebastian Schuhbeck", "Sebastian Schubeck", "spelling"),
        ("Henry Cole Sr.", "Henry Cole Jr.", None),
        ("Henry VII", "Henry VIII", None),
        ("Carl Dunn", "Edith Dunn", None),
        ("Francesco Caccini", "Francesca Caccini", None),
        ("John A. Smith", "John B. Smith", None),
    ],
)
def test_surface_forms(model, one, other, rule):
    assert model.aliases.match(parse_name(one), parse_name(other)) == rule


def test_alias_mined_from_wikipedia(model):
    assert (
        model.aliases.person(parse_name("Frances Ethel Gumm"))
        == model.aliases.person(parse_name("Judy Garland"))
        is not None
    )
