"""Mentions, their order, and the features of their pairs."""

from collections import Counter

import numpy as np
import pytest

from polyco.core import habits
from polyco.core.cast import unstack
from polyco.core.linker.clusters import Clusters, Count, Rule
from polyco.core.linker.epithets import cut_loose
from polyco.core.linker.families import heads_of_families
from polyco.core.mentions import join_split_names, uncrossed
from polyco.core.network import Kind
from polyco.core.nodes import Determiner, Spans
from polyco.core.pairs import FEATURES, OFFSETS, Pairs, pair_features, shortlist
from polyco.core.regrouping import HabitWeights, regrouped
from polyco.document import Document
from polyco.settings import Settings
from polyco.tagger import Models


@pytest.fixture(scope="module")
def read():
    core = Models().core(Settings(), "fast")

    def nodes_of(text):
        columns, nodes, _, _ = core.read([Document("", text)], [0])
        return nodes, [text[a:b] for a, b in zip(columns.starts[nodes.first], columns.ends[nodes.last])]

    return nodes_of


def spans(*rows):
    return Spans(*np.array([(*row, Kind.NAME) for row in rows]).T.copy())


def test_crossing_mentions_are_cut_apart_and_nested_ones_stay():
    crossed = uncrossed(spans((1, 0, 3), (4, 2, 5)))
    assert (crossed.first.tolist(), crossed.last.tolist()) == ([0, 2], [1, 5])
    nested = uncrossed(spans((0, 0, 0), (2, 0, 2)))
    assert (nested.first.tolist(), nested.last.tolist()) == ([0, 0], [0, 2])


def test_the_likelier_head_takes_a_whole_name():
    split, is_kept = spans((0, 0, 1), (1, 1, 1)), np.ones(2, bool)
    join_split_names(split, is_kept, np.array([0.6, 0.9]), np.ones(2, bool))
    assert (is_kept.tolist(), split.first[1], split.last[1]) == ([False, True], 0, 1)


def test_a_speech_waits_for_its_tag(read):
    assert read('"I am cold," said Ida.')[1] == ["Ida", '"I am cold,"', "I"]


def test_descriptions_know_their_determiners_and_owners(read):
    nodes, texts = read('Ida saw the nurse and a doctor. Her father said, "Sit down, sir."')
    determiners = dict(zip(texts, nodes.determiner))
    wanted = {"the nurse": Determiner.DEFINITE, "a doctor": Determiner.INDEFINITE, "Her father": Determiner.POSSESSIVE}
    assert wanted.items() <= determiners.items()
    assert texts[nodes.possessor[texts.index("Her father")]] == "Her"
    assert [text for text, is_address in zip(texts, nodes.is_address) if is_address] == ["sir"]


def test_a_pair_is_described_in_the_words_of_the_explanations(read):
    nodes, texts = read("Ida Brook met Tom Reed.\n\nThe tide rose. Brook left.")
    (row,) = pair_features(nodes, Pairs(np.array([texts.index("Brook")]), np.array([0]), np.array([0])))
    described = {name: values[x - start] for (name, values), x, start in zip(FEATURES.items(), row, OFFSETS)}
    wanted = {"mentions back": 2, "sentences back": 2, "paragraphs back": 1, "voices": "both narrated"}
    assert (
        wanted | {"wording": "same head word", "names": "the same form", "names between": 1}
    ).items() <= described.items()


def test_a_shortlist_keeps_each_nodes_best():
    pairs = Pairs(np.array([3, 3, 3, 4]), np.array([2, 1, 0, 3]), np.array([0, 1, 2, 0]))
    kept = shortlist(pairs, np.array([0.5, -1, 2, 0], np.float32), 3, 5, kept=2, width=4)
    assert [column.tolist() for column in kept] == [[3, 3, 4], [2, 0, 3], [0, 1, 0]]


def test_habits_can_part_what_the_words_joined(read):
    nodes, _ = read("Harry Stott came home.\n\n" + '"Come in," said Mr. Stott.\n\n"Thank you," said Harry.\n\n' * 8)
    forms = list(dict.fromkeys(nodes.uses.form))
    joined = unstack(Counter(nodes.uses.form), Counter(), Models().shared.aliases)
    found = habits.habits_of(nodes.uses, joined, Models().shared.aliases)
    features = dict(zip(habits.FEATURES, found.table[0, 1]))
    assert features["joined by the cast"] and features["opposite parties"] > 0 > features["the same party"]
    weights = [-9.0 * (name == "opposite parties") for name in habits.FEATURES]
    parted = regrouped(joined, Counter(nodes.uses.form), found, HabitWeights(weights, 0, 0.5))
    full, father, son = map(parted.get, forms)
    assert full is son is not father


def test_a_parent_would_be_the_mr_or_mrs_of_the_family(read):
    nodes, texts = read(
        "Mr. Penn met Mr. Garrow. Mrs. Garrow met Mrs. Penn. Miss Ida Garrow came in. "
        "Ida's father rose. Ida's mother sat. Mr. Penn's wife left. Mrs. Penn's father stayed."
    )
    clusters = Clusters(nodes, *np.zeros((2, len(nodes)), bool))
    relatives, heads = heads_of_families(nodes, clusters, np.flatnonzero(nodes.possessor >= 0))
    found = {texts[relative]: texts[head] for relative, head in zip(relatives, heads)}
    assert found == {"Ida's father": "Mr. Garrow", "Ida's mother": "Mrs. Garrow", "Mr. Penn's wife": "Mrs. Penn"}


def test_pronouns_show_the_gender_of_a_bare_surname(read):
    nodes, _ = read("Stott shook her head. Garrow shook his head. Stott told him so. " * 8)
    cast = unstack(Counter(nodes.uses.form), Counter(), Models().shared.aliases)
    found = habits.habits_of(nodes.uses, cast, Models().shared.aliases)
    assert nodes.uses.owns[:3].tolist() == [1, -1, 0] and found.female[0] > 0.5 and found.female[1] < -0.5


def test_a_foreign_title_is_no_first_name(read):
    nodes, _ = read("Signor Baldi bowed to Signora Baldi. Mademoiselle Roux left.")
    found = [(form.title, *form.name.words) for form in nodes.uses.form]
    assert found == [("mr", "baldi"), ("madame", "baldi"), ("miss", "roux")]


def test_a_description_that_is_cut_loose_takes_its_pronoun_and_leaves_the_name(read):
    nodes, texts = read("Tom Reed rowed. The ferryman slept. He snored. Tom laughed.")
    assert texts == ["Tom Reed", "The ferryman", "He", "Tom"]
    clusters = Clusters(nodes, np.zeros(4, bool), np.zeros(4, bool))
    clusters.attach(np.array([1, 2, 3]), np.array([0, 1, 2]), 0.5, Rule.MERGER)
    apart = cut_loose(nodes, clusters, np.array([-1, 1, -1, -1]))
    assert (apart.of.tolist(), apart.counts[:, Count.NODES].tolist()) == ([0, 1, 1, 0], [2, 2])
    assert (apart.rule[1], apart.chance[1], clusters.of.tolist()) == (Rule.NONE, 1, [0, 0, 0, 0])
