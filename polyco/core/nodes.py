"""Mentions and speeches in the order in which they choose their antecedents."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from polyco.core.cast import Character, unstack
from polyco.core.columns import LABEL, Columns
from polyco.core.forms import TITLE_NOUNS, Named, read_forms
from polyco.core.network import COMMON, NAME
from polyco.core.vocabulary import COMMA, PLAIN, STOP, Spellings
from polyco.hints import Person
from polyco.text.surface_forms import Aliases

# Classes of nodes. Those below OTHER are the classes of personal pronouns.
OTHER, NAMED, DESCRIBED, QUOTATION, SPOKEN_TURN, CLASSES = range(PLAIN, PLAIN + 6)
# A speech tag is looked for within this many tokens after its quotation.
_TAG_REACH = 20
_LENGTHS = np.array([2, 3, 5, 9, 17, 33, 65, 129])
_SHARES = np.array([0.0001, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7])
# Class, place, vocative, length, the paragraph's length, share of names, new name, in the title, place in sentence.
_FEATURE_SIZES = (CLASSES, 7, 2, 9, 9, 8, 2, 2, 3)
NODE_FEATURES = sum(_FEATURE_SIZES)


class Spans(NamedTuple):
    """Mentions as tokens. `kind` is an index into KINDS."""

    head: np.ndarray
    first: np.ndarray
    last: np.ndarray
    kind: np.ndarray


@dataclass(frozen=True)
class Nodes:
    """A column for each property. `source` is the node's row among the spans followed by the speeches."""

    source: np.ndarray
    head: np.ndarray
    first: np.ndarray
    last: np.ndarray
    node_class: np.ndarray
    document: np.ndarray
    sentence: np.ndarray
    paragraph: np.ndarray
    # The speech that the node is, or is in; or -1.
    speech: np.ndarray
    is_vocative: np.ndarray
    # Codes of the head, of the first word, and of a name's title or first part; and the class of the next word.
    word: np.ndarray
    first_word: np.ndarray
    name_word: np.ndarray
    next_class: np.ndarray
    # An index into `characters`, or -1. Where it is shared, the form alone settles that two names are one person's.
    character: np.ndarray
    is_ambiguous: np.ndarray
    features: np.ndarray
    # How many nodes of each class there are up to and with this one.
    seen: np.ndarray
    characters: list[Character]
    named: dict[int, Named]

    def __len__(self) -> int:
        return len(self.head)


def arrange(
    columns: Columns, spellings: Spellings, spans: Spans, aliases: Aliases, hinted: Mapping[int, Person]
) -> Nodes:
    """`hinted` has the known person at the head of each hinted name."""
    opening, closing, label = columns.speeches.T
    word_class, lower = spellings.word_class[columns.spelling], spellings.lower[columns.spelling]
    is_name = (spans.kind == NAME) | (columns.voice[spans.head] == LABEL)
    own = np.where(is_name, NAMED, np.where(spans.kind == COMMON, DESCRIBED, np.minimum(word_class[spans.head], OTHER)))
    node_class = np.concatenate([own, np.where(label < 0, QUOTATION, SPOKEN_TURN)])
    head, first, last = (
        np.concatenate(x) for x in ([spans.head, closing], [spans.first, opening], [spans.last, closing])
    )
    speech = np.concatenate([columns.speech[spans.head], np.arange(len(label))])
    position = np.concatenate([spans.head, opening])
    # A quotation, and all inside it, waits for its speech tag: '"I will," said Ann' is read as Ann, the speech, I.
    turn = np.maximum(np.append(_tag_ends(columns, word_class), -1)[speech], position)
    source = np.lexsort((-node_class * (node_class >= QUOTATION), position, turn))
    head, first, last, node_class, speech = (x[source] for x in (head, first, last, node_class, speech))
    document, sentence, paragraph = (x[first] for x in (columns.document, columns.sentence, columns.paragraph))

    names = np.flatnonzero(node_class == NAMED)
    named = read_forms(columns, spellings, head[names], first[names], last[names])
    if hinted:
        named = [x._replace(form=x.form._replace(hint=hinted.get(at))) for x, at in zip(named, head[names].tolist())]
    characters, numbers = _characters(named, document[names], (speech[names] < 0).tolist(), aliases)
    character, name_word, share = np.full(len(head), -1), lower[head], np.zeros(len(head))
    character[names], name_word[names] = numbers, lower[np.array([x.first for x in named], int)]
    for node, name in zip(names.tolist(), named):
        if name.form.title in TITLE_NOUNS:
            name_word[node] = TITLE_NOUNS[name.form.title]
    share[names] = np.bincount(numbers)[numbers] / (np.bincount(document[names])[document[names]] + 2)
    is_new = np.zeros(len(head), int)
    is_new[names[np.unique(numbers, return_index=True)[1]]] = 1

    bounds = columns.sentence_bounds
    ends_sentence = last + 1 == bounds[columns.sentence[last] + 1]
    next_class = np.where(ends_sentence, STOP, np.append(word_class, STOP)[last + 1])
    last_class = np.where(first == bounds[sentence], STOP, word_class[first - 1])
    is_vocative = (node_class >= NAMED) & (node_class < QUOTATION)
    for neighbour in (next_class, last_class):
        is_vocative &= (neighbour == COMMA) | (neighbour == STOP)
    features = [
        node_class,
        _places(columns, head, speech),
        is_vocative,
        np.searchsorted(_LENGTHS, last - first + 1, "right"),
        np.searchsorted(_LENGTHS, np.bincount(columns.paragraph)[paragraph], "right"),
        np.searchsorted(_SHARES, share),
        is_new,
        columns.in_title[head],
        np.minimum(np.arange(len(head)) - _run_starts(sentence), 2),
    ]
    return Nodes(
        source,
        head,
        first,
        last,
        node_class,
        document,
        sentence,
        paragraph,
        speech,
        is_vocative,
        lower[head],
        lower[first],
        name_word,
        next_class,
        character,
        np.array([*(bool(x.bearers) for x in characters), False])[character],
        np.stack(features, axis=1) + np.cumsum([0, *_FEATURE_SIZES[:-1]]),
        np.cumsum(node_class[:, None] == np.arange(CLASSES), axis=0, dtype=np.int32),
        characters,
        dict(zip(names.tolist(), named)),
    )


def _run_starts(values: np.ndarray) -> np.ndarray:
    """For each position, where its run of equal values began."""
    return np.maximum.accumulate(np.where(np.diff(values, prepend=-1) != 0, np.arange(len(values)), 0))


def _characters(
    named: list[Named], documents: np.ndarray, is_narrated: list[bool], aliases: Aliases
) -> tuple[list[Character], np.ndarray]:
    numbers: dict[Character, int] = {}
    column: list[int] = []
    for start, end in pairwise([*np.flatnonzero(np.diff(documents, prepend=-1)).tolist(), len(named)]):
        forms = [x.form for x in named[start:end]]
        cast = {
            form: numbers.setdefault(character, len(numbers))
            for form, character in unstack(
                Counter(forms), Counter(compress(forms, is_narrated[start:end])), aliases
            ).items()
        }
        column += map(cast.__getitem__, forms)
    return list(numbers), np.array(column, int)


def _tag_ends(columns: Columns, word_class: np.ndarray) -> np.ndarray:
    """For each speech, the last token of the narration that follows it in its paragraph; -1 if there is no tag."""
    opening, closing, label = columns.speeches.T
    after = np.minimum(closing + 1, len(word_class) - 1)
    ends = np.minimum(columns.sentence_bounds[columns.sentence[after] + 1], closing + _TAG_REACH)
    ends = np.minimum(ends, np.append(opening[1:], len(word_class))) - 1
    has_pause = np.isin(word_class[closing - 1], (COMMA, STOP)) | (word_class[after] == COMMA)
    has_tag = (label < 0) & has_pause & (columns.paragraph[after] == columns.paragraph[closing])
    return np.where(has_tag, np.maximum(ends, closing), -1)


def _places(columns: Columns, heads: np.ndarray, speech: np.ndarray) -> np.ndarray:
    """0 to 3 for narration, by whether its paragraph has speech before and after; then speech, a label, and a tag."""
    opening, closing, _ = columns.speeches.T
    paragraph, following = columns.paragraph[heads], np.searchsorted(opening, heads, "right")
    has_before = np.append(columns.paragraph[closing], -1)[following - 1] == paragraph
    has_after = np.append(columns.paragraph[opening], -1)[following] == paragraph
    is_tag = has_before & (heads - np.append(closing, 0)[following - 1] <= 4)
    return np.select([speech >= 0, columns.voice[heads] == LABEL, is_tag], [4, 5, 6], has_before + 2 * has_after)
