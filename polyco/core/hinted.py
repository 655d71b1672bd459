"""Finds the user's hinted names among the tokens."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns, Gap
from polyco.core.vocabulary import Spellings, WordClass
from polyco.hints import GREETINGS, Person, by_words
from polyco.text.english import FEMALE, MALE
from polyco.text.tokens import Tokenizer

# The encoder reads one of these in place of a hinted first name, since a name's usual gender may not be this person's.
STAND_INS = {MALE: "John", FEMALE: "Mary"}


class Hinted(NamedTuple):
    """By the last token of each hinted name, its person or thing and its first token; and the names' other tokens."""

    people: dict[int, Person]
    things: dict[int, Person]
    firsts: dict[int, int]
    barred: list[int]
    # By token, an index into STAND_INS.
    stand_ins: dict[int, int]

    def disguised(self, columns: Columns) -> Columns:
        """The text for the encoder. The stand-ins are the last of the spellings."""
        if not self.stand_ins:
            return columns
        words, spelling, names = columns.words.copy(), columns.spelling.copy(), list(STAND_INS.values())
        for token, number in self.stand_ins.items():
            words[token], spelling[token] = names[number], len(columns.spellings) + number
        return replace(columns, words=words, spelling=spelling)


class HintFinder:
    def __init__(self, people: Iterable[Person], tokenizer: Tokenizer) -> None:
        self._people = by_words(people, lambda name: tokenizer(name).words)
        self._first_words = {words[0] for words in self._people if words}
        self._lengths = sorted({len(words) for words in self._people if words}, reverse=True)

    def __call__(self, columns: Columns, spellings: Spellings) -> Hinted:
        found, words, position = Hinted({}, {}, {}, [], {}), columns.words, 0
        if not self._people:
            return found
        is_part = (spellings.is_capital & (spellings.word_class == WordClass.PLAIN))[columns.spelling]
        goes_on = is_part & (columns.gap < Gap.LINE)
        opens = columns.is_spelled(self._first_words.__contains__)
        for start in np.flatnonzero(opens).tolist():
            first, stop = columns.sentence_bounds[columns.sentence[start] :][:2]
            ends = (start + length for length in self._lengths if start + length <= stop)
            end = next((end for end in ends if tuple(words[start:end]) in self._people), None)
            if start < position or end is None:
                continue
            person = self._people[tuple(words[start:end])]
            # The alias "Ada" is not a mention within "Ada Street" or "Mary Ada".
            follows_name = start > first and is_part[start - 1] and words[start - 1].lower() not in GREETINGS
            follows_name = follows_name and (start - 1 > first or spellings.female[columns.spelling[start - 1]] > 0)
            is_one_word = end - start == 1 or end - start == 2 and words[start].lower() == "the"
            if end - start == 1 and follows_name or is_one_word and end < stop and goes_on[end]:
                continue
            position = end
            found.barred.extend(range(start, end - 1))
            (found.people if person.type == "person" else found.things)[end - 1] = person
            found.firsts[end - 1] = start
            if person.type == "person" and person.gender in STAND_INS:
                name = next((token for token in range(start, end) if is_part[token]), start)
                found.stand_ins[name] = list(STAND_INS).index(person.gender)
        return found
