"""The name within a phrase: "Bank of Ghana" in "the troubled Bank of Ghana in Accra"."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.things.phrases import Phrases
from polyco.core.things.words import Phrase
from polyco.text.english import MONTHS, PARTICLES, WEEKDAYS, words

_WITHIN = words("of for and on the & - . 's '") | PARTICLES
# These do not tell one name from another.
_IDLE = words("the & and - . , ( ) 's ' inc ltd llc llp plc corp co gmbh ag sa limited com")
_FORM = r"(?:inc|ltd|llc|llp|plc|p\.l\.c|gmbh)\.?"
# What follows the head in "Norvale plc", "Norvale, Inc.", "Norvale (UK) Limited" and "Norvale.com", as spaced tokens.
_TAIL = re.compile(rf"(?:{_FORM}|, (?i:{_FORM})|\( [A-Z]\S* \) (?:(?i:{_FORM})|Limited|LIMITED)|\. com) ")
TAIL_END, LONGEST_TAIL = re.compile(rf"{_FORM}|limited|com", re.IGNORECASE), 4
_VERBS = words("is was are were has had have does did would could should said says")
# The phrase that a name owns has its head within so many phrases.
_OWNED = 5


class Name(NamedTuple):
    """Its tokens [first, end), without its article; and the words that count, in lower case."""

    first: int
    end: int
    words: tuple[str, ...]

    @property
    def is_date(self) -> bool:
        return all(word in MONTHS or word in WEEKDAYS or not word[0].isalpha() for word in self.words)

    def is_short_for(self, other: "Name") -> bool:
        if set(self.words) <= set(other.words):
            return True
        initials = "".join(word[0] for word in other.words if word not in _WITHIN)
        return len(self.words) == 1 and self.words[0] == initials

    def spells_out(self, other: "Name") -> bool:
        """ "Corvid Systems" does so for "Corvid". A word in front makes another name: "Old Athens"."""
        is_longer = len(self.words) > len(other.words)
        return is_longer and other.is_short_for(self) and other.words[0] not in self.words[1:]


def read_names(columns: Columns, nodes: Phrases) -> dict[int, Name]:
    """By node."""
    words, names = columns.words, {}
    named = np.flatnonzero(nodes.phrase == Phrase.NAME)
    for node, head, first, last in np.stack(
        [named, nodes.head[named], nodes.first[named], nodes.last[named]], 1
    ).tolist():
        first, end = _edge(words, head, first, -1), _edge(words, head, last, 1) + 1
        end += tail_length(words[end : last + 1]) if end <= last else 0
        own = [word.lower().replace(".", "") or word for word in words[first:end]]
        names[node] = Name(first, end, tuple([word for word in own if word not in _IDLE] or own))
    return names


def tail_length(following: list[str]) -> int:
    """How many of these tokens are a firm's legal form, with its marks."""
    tail = _TAIL.match(" ".join(following[:LONGEST_TAIL]) + " ")
    return tail[0].count(" ") if tail else 0


def ends_in_a_mark(words: list[str], nodes: Phrases, uses: Mapping[int, Name]) -> bool:
    """Whether the "'s" is part of a name, as in "Moody's": every use has it, and some own nothing.

    One such use may be "Acme's late" or "better than Acme's", so it counts only before a verb.
    """
    if any(words[name.end : name.end + 1] != ["'s"] for name in uses.values()):
        return False
    free = [x for x in uses if not (nodes.first[x + 1 : x + _OWNED] <= nodes.head[x]).any()]
    return len(free) > 1 or any(_VERBS.intersection(words[name.end + 1 : name.end + 2]) for name in uses.values())


def _edge(words: list[str], head: int, limit: int, step: int) -> int:
    """The furthest word with a capital or a digit that only such words and small ones part from the head."""
    edge = head
    for token in range(head + step, limit + step, step):
        word = words[token]
        if word != word.lower() and word != "The" or word[0].isdigit() and step > 0:
            edge = token
        elif word not in _WITHIN:
            break
    return edge
