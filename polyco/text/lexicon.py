"""What is known about each word type, from its spelling and from the bundled lexicon."""

import hashlib
import re
import struct
import unicodedata
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from polyco.model.bundle import Part
from polyco.model.features import Sequences, code

SPELLING = ("word", "lower", "shape", "suffix1", "suffix2", "suffix3", "suffix4", "prefix3", "capital")
# `noun` is one of these. The person classes come last, so `noun >= PERSON` means any of them.
OTHER, THING, PLACE, GROUP, PEOPLE, PERSON, MAN, WOMAN = range(8)


class Entry(NamedTuple):
    """A word's lexicon row. Counts are on a log scale, and 0 always means unknown."""

    cluster: int  # of 1,000 classes of similar words
    broad: int  # of 100
    lowered: int  # `broad` of the lower-case spelling
    common: int  # 1 (always capitalised in mid-sentence) to 5 (hardly ever)
    first: int  # count as a first name
    female: int  # 1 (a man's name) to 5 (a woman's)
    surname: int  # count as the last word of a person's article title
    org: int  # count in titles of organisations
    place: int  # count in titles of places
    noun: int


def fold(word: str) -> str:
    """Lower case, without accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).replace("ø", "o")


def word_key(word: str) -> int:
    """The lexicon stores 48-bit digests, not words: it loads several times faster."""
    return int.from_bytes(hashlib.blake2b(fold(word).encode("utf-8", "replace"), digest_size=6).digest())


_SHAPES = str.maketrans(
    dict.fromkeys("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "X")
    | dict.fromkeys("abcdefghijklmnopqrstuvwxyz", "x")
    | dict.fromkeys("0123456789", "d")
)
_LONG_RUN = re.compile(r"(?<=xx)x+|(?<=XX)X+|(?<=dddd)d+")
_ROW = struct.Struct(f"={len(SPELLING) + 1}q")


def shape(word: str) -> str:
    if len(word) > 2 and word.isascii() and word.isalpha() and word[1:].islower():
        return "Xxx" if word[0].isupper() else "xx"
    if not word.isascii():
        word = "".join("X" if c.isupper() else "x" if c.isalpha() else c for c in word)
    return _LONG_RUN.sub("", word.translate(_SHAPES))


@lru_cache(maxsize=100_000)
def _spell(word: str) -> bytes:
    lower = word.lower()
    parts = (word, lower, shape(word), lower[-1:], lower[-2:], lower[-3:], lower[-4:], lower[:3])
    # The same codes either way; the first spares a Python call for each.
    codes = map(zlib.crc32, map(str.encode, parts)) if word.isascii() else map(code, parts)
    return _ROW.pack(*codes, 2 if word[0].isupper() else 1, word_key(word))


class Lexicon:
    def __init__(self, part: Part) -> None:
        self._keys = np.cumsum(part["key_steps"], dtype=np.int64)
        self._columns = {name: part[name].reshape(self._keys.shape) for name in part["columns"]}

    def describe(self, words: Sequence[str]) -> dict[str, np.ndarray]:
        """A column for each of `SPELLING` and `Entry`. Row 0 is padding; row i + 1 is `words[i]`."""
        packed = bytes(_ROW.size) + b"".join(map(_spell, words))
        *spelling, keys = np.frombuffer(packed, np.int64).reshape(len(words) + 1, -1).T
        columns = {name: values.astype(np.uint32) for name, values in zip(SPELLING, spelling)}
        # Looked up in order, which keeps the search in the processor's cache.
        order, rows = np.argsort(keys), np.empty(len(keys), np.intp)
        rows[order] = np.minimum(np.searchsorted(self._keys, keys[order]), len(self._keys) - 1)
        known = self._keys[rows] == keys
        stored = {name: (values[rows] * known).astype(np.uint32) for name, values in self._columns.items()}
        capital = columns["capital"] == 2
        for name, lower_name in (("cluster", "lowered_cluster"), ("broad", "lowered")):
            stored[name] = np.where(capital & (stored[name] > 0), stored[name], stored[lower_name])
        return columns | {name: stored[name] for name in Entry._fields}

    def entries(self, words: Sequence[str]) -> list[Entry]:
        return entries_of(self.describe(words))[1:]

    def sequences(self, sentences: Sequence[Sequence[str]]) -> Sequences:
        """Sentences as CRF input. The `inside` column is 1 within quotes, 2 within brackets, 3 within both."""
        words = list(chain.from_iterable(sentences))
        rows = {word: row for row, word in enumerate(dict.fromkeys(words), 1)}
        types = np.fromiter(map(rows.__getitem__, words), np.intp, len(words))
        lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        first = np.repeat(np.cumsum(lengths) - lengths, lengths)

        def seen(mark: str) -> np.ndarray:
            here = types == rows.get(mark, -1)
            before = np.cumsum(here) - here
            return before - before[first]

        inside = seen('"') % 2 + 2 * (seen("(") > seen(")"))
        return Sequences(lengths, {"type": types, "inside": inside}, self.describe(list(rows)))


def entries_of(word_columns: Mapping[str, np.ndarray]) -> list[Entry]:
    rows = zip(*(word_columns[name].tolist() for name in Entry._fields))
    # Entry._make, without its Python frame for each word.
    return list(map(tuple.__new__, repeat(Entry), rows))  # type: ignore[arg-type]
