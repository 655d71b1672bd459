"""Tag accuracy and bracket F1 on GUM's development documents."""

from collections import Counter
from itertools import accumulate

from polyco.papers.analysis.parser import Parser
from polyco.papers.analysis.tagger import TAGS, tag
from training.gum import Bracket, read_treebank
from training.papers.parser import brackets_of
from training.workspace import Workspace

_PUNCTUATION = {",", ".", ":", "``", "''"}


def measure(workspace: Workspace) -> str:
    gum = read_treebank(workspace, "dev")
    words = workspace.lexicon().sequences([sentence.words for sentence in gum])
    tags = tag(workspace.crf("tagger"), words)
    gold_tags = [label for sentence in gum for label in sentence.tags]
    accuracy = sum(TAGS[found] == gold for found, gold in zip(tags, gold_tags)) / len(gold_tags)
    parser = Parser(workspace.crf("parser-base"), workspace.crf("parser-upper"))
    right = total = 0
    for sentence, root in zip(gum, parser.parse(words.adding(tag=tags))):
        gold, found = _evalb(sentence.brackets, sentence.tags), _evalb(brackets_of(root), sentence.tags)
        right += (gold & found).total()
        total += gold.total() + found.total()
    return (
        "| Measure | Target | Result |\n|---|---|---|\n"
        f"| tag accuracy, GUM dev | 95 | {100 * accuracy:.1f} |\n"
        f"| labelled bracket F1, GUM dev, our own tags | 75 | {200 * right / total:.1f} |"
    )


def _evalb(brackets: list[Bracket], tags: list[str]) -> Counter[Bracket]:
    """EVALB's conventions: punctuation is not counted, and PRT equals ADVP."""
    position = [0, *accumulate(label not in _PUNCTUATION for label in tags)]
    return Counter(
        Bracket("ADVP" if label == "PRT" else label, position[start], position[end])
        for label, start, end in brackets
        if position[start] < position[end]
    )
