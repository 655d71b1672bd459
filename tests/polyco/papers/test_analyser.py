from polyco.document import Document
from polyco.papers.analysis.analyser import analyse, with_trees


def test_tags_names_and_tree(model):
    (text,) = analyse(model, [Document("", "Robert Brown joined Duke University in May 1990.")])
    assert text.tags[:3] == ["FNAME", "NNP", "VBD"]
    assert [(name.start, name.end, name.label) for name in text.names] == [
        (0, 2, "PERS"),
        (3, 5, "ORG"),
        (6, 8, "DATE"),
    ]
    root = with_trees(model, [text], [[0]])[0].trees[0]
    assert [(node.label, node.start, node.end) for node in (root, *root.children)] == [
        ("S", 0, 9),
        ("NP", 0, 2),
        ("VP", 2, 8),
    ]


def test_only_wanted_sentences_are_parsed_and_each_tree_covers_its_sentence(model):
    texts = analyse(model, [Document("", "One. ) ) , ( of of. The dog that she saw ran away. Why")])
    (text,) = with_trees(model, texts, [[1, 2]])
    bounds = text.tokens.bounds
    assert {i: (root.start, root.end) for i, root in text.trees.items()} == {
        i: (bounds[i], bounds[i + 1]) for i in (1, 2)
    }
