import re

import pytest

from polyco.document import Document, Layout
from polyco.formats.annotated.chains import join_words
from polyco.hints import Person
from polyco.papers.analysis.analyser import analyse, with_given_trees
from polyco.papers.analysis.trees import read_tree
from polyco.papers.pipeline import Pipeline
from polyco.papers.resolvers import hobbs
from polyco.settings import Settings
from training import gold
from training.papers.gold_discourse import replay
from training.workspace import Workspace


def with_gold_trees(*trees):
    text, spans = join_words([(word, True) for word in re.findall(r" ([^ ()]+)\)", tree)] for tree in trees)
    return Document("", text, layout=Layout(sentences=spans, trees=trees))


def proposed(model, tree, pronoun):
    document = with_gold_trees(tree)
    text = with_given_trees(analyse(model, [document])[0], [tree])
    start = read_tree(tree)[0].lowest_over(text.words.index(pronoun))
    return [" ".join(text.words[node.start : node.end]) for node in hobbs.search_sentence(text, start)]


def test_the_example_of_the_1978_paper(model):
    tree = """(S (NP (NP (DT The) (NN castle)) (PP (IN in) (NP (NNP Camelot))))
        (VP (VBD remained) (NP (NP (DT the) (NN residence)) (PP (IN of) (NP (DT the) (NN king))))
        (PP (IN until) (NP (NP (CD 536)) (SBAR (WHADVP (WRB when)) (S (NP (PRP he))
        (VP (VBD moved) (NP (PRP it)) (PP (TO to) (NP (NNP London))))))))))"""
    assert proposed(model, tree, "it")[:5] == [
        "536 when he moved it to London",
        "536",
        "The castle in Camelot",
        "The castle",
        "the residence of the king",
    ]


@pytest.mark.parametrize("preposition, may_own", [("in", True), ("of", False)])
def test_step_six_and_the_n_bar(model, preposition, may_own):
    tree = f"""(S (NP (NNP Smith)) (VP (VBD saw) (NP (NP (DT a) (NN driver))
        (PP (IN {preposition}) (NP (NP (PRP$ his)) (NN truck))))))"""
    assert (f"a driver {preposition} his truck" in proposed(model, tree, "his")) == may_own


@pytest.mark.parametrize(
    "trees, expected",
    [
        # Breadth first: the subject beats the nearer name.
        (["(S (NP (NNP John)) (VP (VBD met) (NP (NNP Peter))) (. .))", "(S (NP (PRP He)) (VP (VBD left)))"], "John"),
        # Gender agreement passes the subject over.
        (["(S (NP (NNP Mary)) (VP (VBD met) (NP (NNP Peter))) (. .))", "(S (NP (PRP He)) (VP (VBD left)))"], "Peter"),
        # Step 3 rules out the clause's own subject.
        (
            ["(S (NP (NNP John)) (VP (VBD fell)) (. .))", "(S (NP (NNP Peter)) (VP (VBD helped) (NP (PRP him))))"],
            "John",
        ),
        # But not a name inside the subject.
        (
            [
                "(S (NP (NNP Peter)) (VP (VBD fell)) (. .))",
                "(S (NP (NP (DT A) (NN friend)) (PP (IN of) (NP (NNP John)))) (VP (VBD helped) (NP (PRP him))))",
            ],
            "John",
        ),
        # Step 4 takes the latest sentence first, and a subject before the name inside the phrase on its left.
        (
            [
                "(S (NP (NNP Peter)) (VP (VBD fell)) (. .))",
                "(S (PP (IN Near) (NP (NNP Peter))) (, ,) (NP (NNP John)) (VP (VBD sang)) (. .))",
                "(S (NP (PRP He)) (VP (VBD left)))",
            ],
            "John",
        ),
        # Step 7 finds the subject of a higher clause.
        (
            [
                "(S (NP (NNP Peter)) (VP (VBD fell)) (. .))",
                "(S (NP (NNP John)) (VP (VBD said) (SBAR (S (NP (PRP he)) (VP (VBD left))))))",
            ],
            "John",
        ),
        # A reflexive takes the subject that step 3 rules out.
        (["(S (NP (NNP John)) (VP (VBD blamed) (NP (PRP himself))))"], "John"),
        # Step 3 proposes a name in a fronted phrase, which the subject cannot be.
        (
            [
                "(S (NP (NNP John)) (VP (VBD came)) (. .))",
                "(S (PP (IN With) (NP (NP (NNP Mary)) (CC and) (NP (NNP Peter)))) (NP (PRP he)) (VP (VBD sang)))",
            ],
            "John",
        ),
        # Step 8 proposes an object to the right, which is never announced by a pronoun.
        (
            [
                "(S (NP (NNP John)) (VP (VBD came)) (. .))",
                "(S (NP (PRP$ His) (NN dog)) (VP (VBD bit) (NP (NNP Peter))))",
            ],
            "John",
        ),
        # With nobody else in reach, the text overrules a first name.
        (["(S (NP (NNP Mary)) (VP (VBD came)) (. .))", "(S (NP (PRP He)) (VP (VBD left)))"], "Mary"),
        # Step 8 finds an antecedent to the right.
        (["(S (SBAR (IN When) (S (NP (PRP he)) (VP (VBD woke)))) (, ,) (NP (NNP John)) (VP (VBD sang)))"], "John"),
    ],
)
def test_choice_on_gold_trees(model, trees, expected):
    settings = Settings("polyco", given_trees=True, hints=tuple(map(Person, ("John", "Peter", "Mary"))))
    (result,) = Pipeline(settings, model).run([with_gold_trees(*trees)])
    assert [x.name for x in result.entities if any(m.rule == "hobbs" for m in x.mentions)] == [expected]


def test_accuracy_on_gum_gold_trees(model, corpora, tmp_path):
    documents = gold.gum(Workspace(corpora, tmp_path, tmp_path), "dev")
    steps = replay(model, documents, gold_trees=True)
    right = [hobbs.resolve(discourse, ref).chain is chain for discourse, ref, chain in steps if ref.type == "person"]
    assert len(right) > 50
    assert sum(right) / len(right) > 0.8
