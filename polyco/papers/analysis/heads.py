"""Head rules, after Collins (1999), as a table that the parser applies to whole columns."""

from collections.abc import Sequence

import numpy as np

_NOUNS = "NN NNP NNPS NNS FNAME PRP"
_VERBS = "VBD VBZ VBP MD VB VBN VBG"
_CLAUSE = f"VP | {_VERBS} | S SINV SQ | SBAR ADJP | NP"
# Groups in falling priority. The leftmost child of a group wins, or the rightmost after ">".
_RULES = {
    "NP": f"> {_NOUNS} | NP | > CD JJ JJS JJR $ QP ADJP DT",
    "WHNP": f"WDT WP WP$ WHNP | > {_NOUNS}",
    "VP": f"{_VERBS} TO | VP | ADJP NP",
    "PP": "IN TO | VBG VBN RP | PP",
    "WHPP": "IN TO",
    "SBAR": "WHNP WHPP WHADVP WHADJP IN | S SBAR SQ",
    "ADJP": "JJ JJR JJS VBN VBG | ADJP | NN NNS",
    "ADVP": "> RB RBR RBS | ADVP | JJ IN",
    "QP": "> CD $",
    "PRN": "NP PP S VP CD",
    "S": _CLAUSE,
    "SINV": _CLAUSE,
    "SQ": _CLAUSE,
}
# Wider than any chunk, so that priority always outweighs position.
_STEP = 1024


class HeadTable:
    """Symbols and phrases may be unary chains such as "S+VP": outermost label first."""

    def __init__(self, phrases: Sequence[str], symbols: Sequence[str]) -> None:
        self._priority = np.zeros((len(phrases), len(symbols)), np.int64)
        self._rightmost = np.zeros_like(self._priority, bool)
        for row, phrase in enumerate(phrases):
            groups = _RULES.get(phrase.split("+")[-1], "").split("|")
            for rank, group in enumerate(reversed(groups), 1):
                members = [i for i, symbol in enumerate(symbols) if symbol.split("+")[0] in group.split()]
                self._priority[row, members] = rank * _STEP
                self._rightmost[row, members] = ">" in group

    def find(self, phrases: np.ndarray, symbols: np.ndarray, firsts: np.ndarray, chunks: np.ndarray) -> np.ndarray:
        """Each chunk's head element. `chunks` gives each element's chunk, and `firsts` each chunk's start."""
        position = np.arange(len(symbols)) - firsts[chunks]
        cell = phrases[chunks], symbols
        rightmost = self._rightmost[cell]
        merit = self._priority[cell] + np.where(rightmost, position, _STEP - 1 - position)
        return np.maximum.reduceat(merit * _STEP + position, firsts) % _STEP + firsts
