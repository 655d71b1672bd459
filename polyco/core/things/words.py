"""What is compared of each spelling, since things are mostly known again by their words."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyco.model.features import code
from polyco.text.english import PRONOUN_CLASSES, words


class Phrase(IntEnum):
    """The form of a mention: four kinds of pronoun, a name, or a description by how it opens."""

    IT = 0
    THEY = 1
    WE = 2
    THIS = 3
    NAME = 4
    DEFINITE = 5
    DEMONSTRATIVE = 6
    POSSESSED = 7
    INDEFINITE = 8
    BARE = 9


_PRONOUNS = dict.fromkeys(words("it its itself"), Phrase.IT) | {
    word: Phrase[name.upper()] for word, name in PRONOUN_CLASSES.items() if name in ("they", "we")
}
_OPENERS = {
    "the": Phrase.DEFINITE,
    **dict.fromkeys(words("this that these those such both"), Phrase.DEMONSTRATIVE),
    **dict.fromkeys(words("my your his her its our their 's"), Phrase.POSSESSED),
    **dict.fromkeys(words("a an some any no every each another other one many several"), Phrase.INDEFINITE),
}
_LINKING = words("of in on at to for from by with and or")
# So many letters at one end show a shared root: "explode" and "explosion", "quake" and "earthquake".
_ROOT = 5
_LONGEST_ACRONYM = 7


class Wording(NamedTuple):
    """Each column is (spellings,)."""

    # Codes of the word without a plural ending, and of its first and last letters.
    stem: np.ndarray
    opening: np.ndarray
    ending: np.ndarray
    # Two of 63 bits, so that a phrase's words are a set in one number. None for a word such as "the".
    bits: np.ndarray
    # The code of a capital initial, and for an acronym the sum of its letters' codes; else 0.
    initial: np.ndarray
    acronym: np.ndarray
    # The Phrase that it is as a pronoun, and that it opens.
    pronoun: np.ndarray
    opens: np.ndarray


_ROW = struct.Struct(f"={len(Wording._fields)}q")


def wording_of(spellings: Sequence[str]) -> Wording:
    return Wording(*np.frombuffer(b"".join(map(_row, spellings)), np.int64).reshape(-1, len(Wording._fields)).T.copy())


@lru_cache(maxsize=100_000)
def _row(word: str) -> bytes:
    lower, letters = word.lower(), word.replace(".", "")
    is_acronym = letters.isupper() and 1 < len(letters) <= _LONGEST_ACRONYM
    pronoun = Phrase.THIS if is_acronym else _PRONOUNS.get(lower, Phrase.THIS)
    root = _singular(lower.replace(".", ""))
    stem = code(root if pronoun == Phrase.THIS else pronoun.name)
    is_content = word[0].isalnum() and lower not in _OPENERS and lower not in _LINKING
    return _ROW.pack(
        stem,
        code(root[:_ROOT]),
        code(root[-_ROOT:]),
        (1 << stem % 63 | 1 << stem // 63 % 63) * is_content,
        code(word[0]) * (is_content and word[0].isupper()),
        sum(map(code, letters)) * is_acronym,
        pronoun,
        _OPENERS.get(lower, Phrase.BARE),
    )


def _singular(word: str) -> str:
    """Not always a real word, but the same for both numbers."""
    if len(word) <= 3 or word.endswith("ss"):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s").removesuffix("e")
