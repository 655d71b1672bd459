"""Stage `parser`: the two chunkers of the cascade, from GUM and from Wikipedia parsed with the teacher's help."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from joblib import Parallel, delayed

from polyco.model.bundle import Part
from polyco.model.crf import Crf
from polyco.model.features import Sequences, window
from polyco.papers.analysis.parser import CHUNK_LABELS, PHRASES, Level, Parser
from polyco.papers.analysis.tagger import tag
from polyco.papers.analysis.trees import Node
from training.gum import Bracket, read_treebank
from training.papers.crf import Examples, compile_crf, fit
from training.papers.teacher import read_taught, taught_sequences
from training.workspace import Workspace

_SYMBOL_RUNS = [
    "symbol[-1] symbol[0]",
    "symbol[0] symbol[1]",
    "symbol[-2] symbol[-1] symbol[0]",
    "symbol[-1] symbol[0] symbol[1]",
    "symbol[0] symbol[1] symbol[2]",
    "symbol[0] symbol[1] symbol[2] symbol[3]",
]
BASE = [
    *_SYMBOL_RUNS,
    *window("lower", -1, 0, 1),
    *window("cluster", -1, 0, 1),
    "symbol[0]",
    "lower[-1] symbol[0]",
    "lower[0] symbol[1]",
    "symbol[-1] lower[0]",
    "symbol[0] lower[1]",
    "lower[-1] lower[0]",
    "broad[-1] broad[0]",
    "broad[-1] symbol[0] broad[1]",
]
UPPER = [
    *_SYMBOL_RUNS,
    "symbol[0] first_child[0] last_child[0]",
    "symbol[0] lower[0]",
    "symbol[0] cluster[0]",
    "symbol[0] first_word[0]",
    "symbol[0] size[0] last_tag[0] inside[0]",
    "symbol[-1] lower[-1] symbol[0]",
    "symbol[0] symbol[1] lower[1]",
    "symbol[0] lower[0] symbol[1]",
    "symbol[-1] symbol[0] tag[-1] tag[0]",
    "symbol[0] symbol[1] tag[0] tag[1]",
    "symbol[-1] symbol[0] symbol[1] first_word[1]",
    "symbol[-2] lower[-2] symbol[-1] symbol[0]",
    "symbol[0] symbol[1] symbol[2] first_word[2]",
    "symbol[0] symbol[1] symbol[2] tag[0] tag[2]",
    "symbol[-2] symbol[-1] symbol[0] tag[-2] tag[0]",
    "symbol[-3] symbol[-2] symbol[-1] symbol[0] symbol[1]",
    "cluster[-1] lower[0]",
    "cluster[0] lower[1]",
    "cluster[-1] symbol[0] lower[1]",
]
_TEACHER = [
    *window("relation", -1, 0, 1),
    "symbol[0] relation[0] attaches[0] whole[0]",
    "symbol[0] symbol[1] attaches[0] attaches[1] whole[1]",
    "symbol[-1] symbol[0] attaches[-1] attaches[0] whole[0]",
    "symbol[0] relation[1] attaches[1] whole[1] whole[0]",
    "symbol[0] relation[2] attaches[2] whole[2] symbol[1]",
    "symbol[-1] relation[0] attaches[0] relation[1] attaches[1]",
    "symbol[0] relation[-1] attaches[-1] whole[-1]",
    "symbol[0] attaches[0] attaches[1] attaches[2]",
    "symbol[0] attaches[-1] attaches[0] attaches[1] whole[0] whole[1]",
]
# Labels too rare to learn become a similar one; those not listed here or in PHRASES are dropped.
_SIMILAR = {"NX": "NP", "NAC": "NP", "NML": "NP", "UCP": "NP", "FRAG": "S", "SBARQ": "S", "WHADJP": "WHADVP"}
_WIKIPEDIA_SENTENCES = 30_000
_GUM_REPEATS = 2

Describe = Callable[[Level, Sequences], Sequences]


def run(workspace: Workspace) -> None:
    lexicon, tagger, gum = workspace.lexicon(), workspace.crf("tagger"), read_treebank(workspace, "train")

    def tagged(words: Sequences) -> Sequences:
        return words.adding(tag=tag(tagger, words))

    trees = [sentence.brackets for sentence in gum]
    sets = [_examples(tagged(lexicon.sequences([sentence.words for sentence in gum])), trees, Level.describe, [])]
    if workspace.teacher:
        taught = tagged(taught_sequences(lexicon, read_taught(workspace, "gum")))
        parts = _train([_examples(taught, trees, _with_dependencies, _TEACHER)], _TEACHER, workspace)
        teacher = Parser(Crf(parts[0]), Crf(parts[1]), _with_dependencies)
        words = tagged(taught_sequences(lexicon, read_taught(workspace, "wikipedia")[:_WIKIPEDIA_SENTENCES]))
        guessed = [brackets_of(root) for root in teacher.parse(words)]
        sets = sets * _GUM_REPEATS + [_examples(words, guessed, Level.describe, [])]
    for name, part in zip(("parser-base", "parser-upper"), _train(sets, [], workspace)):
        workspace.save(name, part)


def brackets_of(root: Node) -> list[Bracket]:
    return [Bracket(node.label, node.start, node.end) for node in root.walk()][::-1]


def _train(sets: list[tuple[Examples, Examples]], extra: list[str], workspace: Workspace) -> list[Part]:
    passes = workspace.size(10, 3)
    # Little data gives small weights, and few enough to keep.
    min_weight = 0.04 if workspace.teacher else 0.001
    return Parallel(n_jobs=workspace.size(2, 1))(
        delayed(_train_chunker)(Examples.joined(examples), templates + extra, passes, min_weight)
        for examples, templates in zip(zip(*sets), (BASE, UPPER))
    )


def _train_chunker(examples: Examples, templates: list[str], passes: int, min_weight: float) -> Part:
    crf = fit(examples, "chunker", 2, algorithm="pa", c=0.02, max_iterations=passes)
    return compile_crf(crf, templates, min_weight)


def _examples(
    words: Sequences, trees: Sequence[list[Bracket]], describe: Describe, extra: list[str]
) -> tuple[Examples, Examples]:
    """Replay the cascade with the right answers. A phrase is made in the round after its last child."""
    rounds: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for first, length, brackets in zip(words.starts.tolist(), words.lengths.tolist(), trees):
        heights = [0] * length
        for (start, end), label in _learnable(brackets, length).items():
            height = max(heights[start:end])
            heights[start:end] = [height + 1] * (end - start)
            rounds[height].append((first + start, first + end, PHRASES.index(label)))
    level, found = Level.of_words(words), []
    for height in range(len(rounds)):
        labels = np.zeros(len(level.symbol), np.intp)
        starts, ends, phrases = map(list, zip(*rounds[height]))
        for first, last, phrase in zip(level.start.searchsorted(starts), level.start.searchsorted(ends), phrases):
            labels[first:last] = 2 * phrase + 2
            labels[first] -= 1
        templates = (UPPER if height else BASE) + extra
        found.append(Examples.of(describe(level, words), np.array(CHUNK_LABELS)[labels], templates))
        level = level.combine(labels, 0)[0].unfinished()
    return found[0], Examples.joined(found[1:])


def _learnable(brackets: list[Bracket], length: int) -> dict[tuple[int, int], str]:
    """One label for each span, children first, with a span over the whole sentence."""
    labels: dict[tuple[int, int], str] = {}
    for label, start, end in brackets:
        label = _SIMILAR.get(label, label)
        if label in PHRASES:
            inner = labels.get((start, end))
            chain = f"{label}+{inner}"
            labels[start, end] = chain if chain in PHRASES else inner or label
    labels.setdefault((0, length), "S")
    return labels


def _with_dependencies(level: Level, words: Sequences) -> Sequences:
    """Adds each element's relation, how many elements away its head is, and whether its subtree is whole."""
    rank = np.append(words.columns["depth"] * words.size + np.arange(words.size), 0)
    top = np.minimum.reduceat(rank, np.stack([level.start, level.end], axis=1).ravel())[::2] % words.size
    head_element = level.start.searchsorted(words.columns["head"][top], "right") - 1
    return level.describe(words).adding(
        relation=words.columns["relation"][top],
        attaches=np.clip(head_element - np.arange(len(top)), -3, 3) + 4,
        whole=1 + (words.columns["left"][top] >= level.start) + 2 * (words.columns["right"][top] < level.end),
    )
