"""What the core knows of each spelling before it reads the text around it."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from polyco.model.bundle import Part
from polyco.model.features import KeyIndex, code
from polyco.text.english import PARTICLES, PRONOUN_CLASSES, TITLES, words
from polyco.text.lexicon import PEOPLE, Lexicon

# The number of values of each feature. Only frequent words have a learned vector besides their pretrained one.
FEATURES = {
    "frequent": 3000,
    "suffix3": 1024,
    "prefix3": 256,
    "shape": 128,
    "common": 8,
    "first": 16,
    "female": 8,
    "surname": 16,
    "org": 16,
    "place": 16,
    "noun": 8,
}
_HASHED = ("suffix3", "prefix3", "shape")
_OFFSETS = np.cumsum([0, *FEATURES.values()])[:-1]


class WordClass(IntEnum):
    """The personal pronouns come first, with the numbers that NodeClass gives them."""

    HE = 0
    SHE = 1
    ME = 2
    YOU = 3
    WE = 4
    THEY = 5
    PLAIN = 6
    TITLE = 7
    PARTICLE = 8
    COMMA = 9
    STOP = 10
    AND = 11


_CLASSES = (
    dict.fromkeys(TITLES, WordClass.TITLE)
    | dict.fromkeys(PARTICLES, WordClass.PARTICLE)
    | dict.fromkeys((",", "--", "("), WordClass.COMMA)
    | dict.fromkeys((".", "!", "?", '"', "'", ";", ":"), WordClass.STOP)
    | dict.fromkeys(words("and or &"), WordClass.AND)
    | {word: ("he", "she", "I", "you", "we", "they").index(name) for word, name in PRONOUN_CLASSES.items()}
)
# By the code of the word in lower case, with or without a stop after it.
_CODES, _CLASS_OF = np.array(sorted((code(word + stop), x) for word, x in _CLASSES.items() for stop in ("", "."))).T
_CLASS_INDEX, _CLASS_OF = KeyIndex(_CODES.astype(np.uint32)), np.append(WordClass.PLAIN, _CLASS_OF).astype(np.int8)


class Spellings(NamedTuple):
    """A row for each spelling. `features` are rows of one table. `lower` is a code that ignores letter case."""

    vectors: np.ndarray
    features: np.ndarray
    lower: np.ndarray
    word_class: np.ndarray
    is_capital: np.ndarray
    is_namelike: np.ndarray
    female: np.ndarray


class Vocabulary:
    def __init__(self, part: Part, lexicon: Lexicon) -> None:
        """Row 0 of the vectors is for unknown words, and the rest are in order of frequency."""
        order = np.argsort(part["codes"])
        self._index, self._rows = KeyIndex(part["codes"][order]), np.concatenate([[0], order + 1])
        self._vectors, self._unit = part["vectors"].reshape(len(self._rows), -1), np.float32(part["unit"])
        self._lexicon = lexicon

    def __call__(self, spellings: Sequence[str]) -> Spellings:
        known = {name: values[1:] for name, values in self._lexicon.describe(spellings).items()}
        cased, lower = (self._rows[self._index.rows(known[name])] for name in ("word", "lower"))
        known["frequent"] = np.where(lower < FEATURES["frequent"], lower, 0)
        features = [known[x] % size if x in _HASHED else np.minimum(known[x], size - 1) for x, size in FEATURES.items()]
        # "Biologist" and "Poor" are ordinary words that stand before a name. "Will" and "Rose" are first names too.
        is_ordinary = (known["common"] >= 3) | (known["noun"] >= PEOPLE) & (known["surname"] < 3)
        return Spellings(
            self._vectors[np.where(cased > 0, cased, lower)] * self._unit,
            np.stack(features, axis=1) + _OFFSETS,
            known["lower"],
            # A run of dots can have any length, so the table cannot list it.
            np.where(
                known["prefix3"] == code("..."), np.int8(WordClass.STOP), _CLASS_OF[_CLASS_INDEX.rows(known["lower"])]
            ),
            known["capital"] == 2,
            ~is_ordinary | (known["first"] > np.maximum(known["common"], 3)),
            known["female"],
        )
