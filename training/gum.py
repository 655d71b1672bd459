"""GUM's phrase trees, read with nltk."""

import re
from typing import NamedTuple

from nltk import Tree

from polyco.papers.analysis.tagger import TAG_NUMBERS
from polyco.text.tokens import normalise
from training.workspace import Workspace

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}


class Bracket(NamedTuple):
    label: str
    start: int
    end: int


class ParsedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    # Children before parents.
    brackets: list[Bracket]


def tree_texts(ptb: str) -> list[str]:
    return re.split(r"\n\s*\n", ptb.strip())


def read_treebank(workspace: Workspace, split: str) -> list[ParsedSentence]:
    paths = sorted(workspace.corpus(f"gum/{split}").glob("*.ptb"))[:: workspace.size(1, 14)]
    texts = (text for path in paths for text in tree_texts(path.read_text(encoding="utf-8")))
    return [_flatten(Tree.fromstring(text)) for text in texts]


def known_tags(tags: list[str]) -> list[str]:
    return [tag if tag in TAG_NUMBERS else "SYM" for tag in tags]


def _flatten(tree: Tree) -> ParsedSentence:
    sentence = ParsedSentence([], [], [])

    def visit(node: Tree) -> None:
        start = len(sentence.words)
        if isinstance(node[0], str):
            sentence.words.append(normalise(_ESCAPES.get(node[0], node[0])))
            sentence.tags.append(node.label())
            return
        for child in node:
            visit(child)
        if node is not tree:
            sentence.brackets.append(Bracket(node.label().split("-")[0], start, len(sentence.words)))

    visit(tree)
    return sentence
