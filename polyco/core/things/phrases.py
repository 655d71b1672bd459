"""The noun phrases of a batch as the ranker's nodes. People are among them, since a "they" may be either."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyco.core.columns import Columns
from polyco.core.network import Kind
from polyco.core.nodes import Spans
from polyco.core.things.words import Phrase, Wording
from polyco.core.vocabulary import Spellings

TYPES = ("person", "organisation", "place", "thing")
PERSON = TYPES.index("person")
# The number of values of each feature of a node. A corpus that links by other conventions has a style of its own.
NODE_FEATURES = {
    "phrase": len(Phrase),
    "style": 2,
    "spoken": 2,
    "length": 6,
    "uses of the head": 6,
    "earlier uses": 4,
    "within another": 3,
    "place in the sentence": 3,
    "place in the text": 3,
    "in the title": 2,
}
# The least value of each range but the first.
_SIZES = np.array([2, 3, 5, 9, 17])


@dataclass(frozen=True)
class Phrases:
    """In order of their heads. Each column is (nodes,), unless its shape is given."""

    head: np.ndarray
    first: np.ndarray
    last: np.ndarray
    phrase: np.ndarray
    document: np.ndarray
    sentence: np.ndarray
    paragraph: np.ndarray
    speech: np.ndarray
    # The head's spelling and what is compared of it; and (nodes, width) its pretrained vector, of length 1.
    word: np.ndarray
    wording: Wording
    meaning: np.ndarray
    # The stem of the first word after any article.
    first_stem: np.ndarray
    # The words before and after the head, as sets of bits; and the sum of the codes of the capital initials.
    before: np.ndarray
    after: np.ndarray
    initials: np.ndarray
    # The WordClass of the next word.
    next_class: np.ndarray
    # How many earlier nodes of the document have this stem; and (nodes, Phrase) how many of each, with this one.
    repeats: np.ndarray
    seen: np.ndarray
    # (nodes, features) Rows of the network's table of node features.
    features: np.ndarray

    def __len__(self) -> int:
        return len(self.head)

    @cached_property
    def kinds(self) -> list[str]:
        """As in `Mention.kind`."""
        return np.array(["pronoun", "name", "common"])[np.sign(self.phrase - Phrase.NAME) + 1].tolist()


def describe(columns: Columns, spellings: Spellings, wording: Wording, spans: Spans, styles: np.ndarray) -> Phrases:
    """`styles` is (documents,)."""
    head, first, last, kind = spans
    spelling, document, sentence = columns.spelling, columns.document[head], columns.sentence[head]
    own = Wording(*(column[spelling[head]] for column in wording))
    opens = wording.opens[spelling]
    owners = np.cumsum(opens == Phrase.POSSESSED)
    described = np.where(owners[head] > owners[first], Phrase.POSSESSED, opens[first])
    is_pronoun = (kind == Kind.PRONOUN) | (own.pronoun != Phrase.THIS)
    phrase = np.select([is_pronoun, kind == Kind.NAME], [own.pronoun, Phrase.NAME], described)

    keys = document.astype(np.int64) << 32 | own.stem
    order = np.argsort(keys, kind="stable")
    _, starts, group, uses = np.unique(keys[order], return_index=True, return_inverse=True, return_counts=True)
    repeats, total = np.empty((2, len(head)), int)
    repeats[order], total[order] = np.arange(len(head)) - starts[group], uses[group]

    every = np.arange(len(head))
    is_modifier = np.append(first[1:] <= head[:-1], False)
    is_complement = np.append(False, np.maximum.accumulate(last)[:-1] >= head[1:])
    features = [
        phrase,
        styles[document],
        columns.speech[head] >= 0,
        np.searchsorted(_SIZES, last - first + 1, "right"),
        np.searchsorted(_SIZES, total, "right"),
        np.minimum(repeats, 3),
        np.select([is_modifier, is_complement], [1, 2]),
        np.minimum(every - np.searchsorted(sentence, sentence), 2),
        np.minimum(sentence - columns.sentence[columns.document_bounds[document]], 2),
        columns.in_title[head],
    ]
    bits, initials = np.append(wording.bits[spelling], 0), np.cumsum(np.append(0, wording.initial[spelling]))
    vectors = spellings.vectors[spelling[head]]
    return Phrases(
        head=head,
        first=first,
        last=last,
        phrase=phrase,
        document=document,
        sentence=sentence,
        paragraph=columns.paragraph[head],
        speech=columns.speech[head],
        word=spellings.lower[spelling[head]],
        wording=own,
        meaning=vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-6)[:, None],
        first_stem=wording.stem[spelling[first + ((opens[first] != Phrase.BARE) & (first < head))]],
        before=_union(bits, first, head),
        after=_union(bits, head + 1, last + 1),
        initials=initials[last + 1] - initials[first],
        next_class=spellings.word_class[spelling.take(last + 1, mode="clip")],
        repeats=repeats,
        seen=np.cumsum(phrase[:, None] == np.arange(len(Phrase)), axis=0, dtype=np.int32),
        features=np.stack(features, axis=1) + np.cumsum([0, *NODE_FEATURES.values()])[:-1],
    )


def _union(bits: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The bits of each range of tokens [start, end)."""
    return np.bitwise_or.reduceat(bits, np.column_stack([starts, ends]).ravel())[::2] * (ends > starts)
