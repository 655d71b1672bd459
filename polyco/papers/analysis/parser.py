"""A phrase-structure parser: a cascade of CRF chunkers (Tsuruoka, Tsujii and Ananiadou 2009).

Each round groups neighbouring elements into phrases, until one element is left. All sentences of
a batch go through a round together.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from polyco.model.crf import Crf
from polyco.model.features import Sequences
from polyco.papers.analysis.heads import HeadTable
from polyco.papers.analysis.tagger import TAGS
from polyco.papers.analysis.trees import Node

PHRASES = (
    "NP", "VP", "PP", "S", "S+VP", "SBAR", "ADJP", "ADVP", "WHNP", "WHADVP", "PRN", "PRT", "QP", "SBAR+S", "SINV",
    "WHPP", "SQ",
)  # fmt: skip
SYMBOLS = TAGS + PHRASES
# A chunk label is 0 for outside, 2p + 1 where phrase p begins, and 2p + 2 where it goes on.
CHUNK_LABELS = ("O", *(f"{place}-{phrase}" for phrase in PHRASES for place in "BI"))
_HEADS = HeadTable(PHRASES, SYMBOLS)
_MAX_ROUNDS = 30
# A sentence that gains no phrase in a round is decoded again with "outside" made this much dearer.
_STALL_PENALTY = 3.0


@dataclass(frozen=True)
class Level:
    """The elements (words or finished phrases) of the sentences that are still being parsed."""

    lengths: np.ndarray
    sentence: np.ndarray
    symbol: np.ndarray
    first_child: np.ndarray
    last_child: np.ndarray
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    node: np.ndarray

    @staticmethod
    def of_words(words: Sequences) -> "Level":
        positions, tags = np.arange(words.size), words.columns["tag"]
        sentence = np.repeat(np.arange(len(words.lengths)), words.lengths)
        none = np.zeros_like(tags)
        return Level(words.lengths, sentence, tags, none, none, positions, positions + 1, positions, none - 1)

    def describe(self, words: Sequences) -> Sequences:
        tags, lower = words.column("tag"), words.column("lower")
        columns = {
            "symbol": self.symbol,
            "first_child": self.first_child,
            "last_child": self.last_child,
            "type": words.columns["type"].take(self.head),
            "tag": tags.take(self.head),
            "first_word": lower.take(self.start),
            "last_tag": tags.take(self.end - 1),
            "inside": words.columns["inside"].take(self.start),
            "size": np.log2(self.end - self.start).astype(np.uint32) + 1,
        }
        return Sequences(self.lengths, columns, words.word_columns)

    def combine(self, labels: np.ndarray, first_node: int) -> tuple["Level", np.ndarray]:
        """Apply chunk labels. Returns the next level, and for each old element its place in it."""
        phrase = (labels - 1) // 2
        begins = (labels % 2 == 1) | (labels == 0)
        begins[1:] |= (phrase[1:] != phrase[:-1]) | (self.sentence[1:] != self.sentence[:-1])
        begins[0] = True
        firsts, chunks = np.flatnonzero(begins), np.cumsum(begins) - 1
        lasts = np.append(firsts[1:], len(labels)) - 1
        phrase = phrase[firsts]
        # A phrase over one phrase would let the cascade loop; such chains are labels of their own.
        new = (phrase >= 0) & ((lasts > firsts) | (self.node[firsts] < 0))
        sentence = self.sentence[firsts]
        return Level(
            lengths=np.unique(sentence, return_counts=True)[1],
            sentence=sentence,
            symbol=np.where(new, phrase + len(TAGS), self.symbol[firsts]),
            first_child=np.where(new, self.symbol[firsts], self.first_child[firsts]),
            last_child=np.where(new, self.symbol[lasts], self.last_child[firsts]),
            start=self.start[firsts],
            end=self.end[lasts],
            head=self.head[_HEADS.find(phrase, self.symbol, firsts, chunks)],
            node=np.where(new, first_node + np.cumsum(new) - 1, self.node[firsts]),
        ), chunks

    def unfinished(self) -> "Level":
        going = self.lengths > 1
        kept = np.flatnonzero(np.repeat(going, self.lengths))
        columns = {name: values.take(kept) for name, values in vars(self).items() if name != "lengths"}
        return replace(self, lengths=self.lengths[going], **columns)


class Parser:
    """`describe` turns a level into CRF input; the teacher used in training adds columns there."""

    def __init__(
        self, base: Crf, upper: Crf, describe: Callable[[Level, Sequences], Sequences] = Level.describe
    ) -> None:
        self._describe = describe
        self._chunkers = [(crf, np.array([CHUNK_LABELS.index(x) for x in crf.labels])) for crf in (base, upper)]

    def parse(self, words: Sequences, first_tokens: Sequence[int] | None = None) -> list[Node]:
        """One tree for each sentence, with its positions counted from `first_tokens`."""
        shift = -words.starts if first_tokens is None else np.asarray(first_tokens) - words.starts
        nodes: list[Node] = []
        innermost: list[Node] = []
        roots: dict[int, Node] = {}
        for level, children, parents in self._rounds(words):
            new = np.flatnonzero(level.node >= len(nodes))
            sentences, first_new = level.sentence[new], len(nodes)
            labels = [SYMBOLS[symbol] for symbol in level.symbol[new].tolist()]
            places = ((column[new] + shift[sentences]).tolist() for column in (level.start, level.end, level.head))
            nodes.extend(map(Node, labels, *places))
            innermost.extend(_unfold(node) if "+" in node.label else node for node in nodes[first_new:])
            for child, parent in zip(children.tolist(), parents.tolist()):
                innermost[parent].adopt(nodes[child])
            roots.update(zip(sentences.tolist(), nodes[first_new:]))
        starts = (words.starts + shift).tolist()
        return [roots.get(i) or Node("S", start, start + 1, start) for i, start in enumerate(starts)]

    def _rounds(self, words: Sequences) -> Iterator[tuple[Level, np.ndarray, np.ndarray]]:
        """Each new level, with the old nodes that gained a parent in it and those parents."""
        level, node_count = Level.of_words(words), 0
        stalls = np.zeros(len(words.lengths), np.float32)
        for depth in range(_MAX_ROUNDS + 1):
            if not len(level.lengths):
                return
            crf, numbers = self._chunkers[min(depth, 1)]
            sequences = self._describe(level, words)
            scores = crf.scores(sequences)
            stalled = stalls[level.sentence]
            scores[:, crf.labels.index("O")] -= stalled * _STALL_PENALTY
            labels = numbers[crf.best_path(scores, sequences)]
            labels[(stalled > 2) | (depth == _MAX_ROUNDS)] = CHUNK_LABELS.index("I-S")
            combined, chunks = level.combine(labels, node_count)
            parents = combined.node[chunks]
            adopted = (parents >= node_count) & (level.node >= 0)
            yield combined, level.node[adopted], parents[adopted]
            new = combined.node >= node_count
            stalls += 1
            stalls[combined.sentence[new]] = 0
            node_count += int(new.sum())
            level = combined.unfinished()


def _unfold(node: Node) -> Node:
    node.label, inner = node.label.split("+")
    node.adopt(Node(inner, node.start, node.end, node.head))
    return node.children[0]
