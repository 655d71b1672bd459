"""Marks hinted names as names, ahead of the mention finders."""

from collections.abc import Iterable
from dataclasses import replace

from polyco.errors import InputError
from polyco.hints import Person
from polyco.papers.analysis.names import Name
from polyco.papers.analysis.text import Text
from polyco.text.tokens import Tokenizer

# The margin of a name that a hint gave.
HINTED = 1000.0


class Hints:
    def __init__(self, people: Iterable[Person], tokenizer: Tokenizer) -> None:
        self._people: dict[tuple[str, ...], Person] = {}
        for person in people:
            for name in (person.name, *person.aliases):
                other = self._people.setdefault(tuple(tokenizer(name).words), person)
                if other != person:
                    raise InputError(f"hints: {name!r} is given for both {other.name} and {person.name}")
        self._first_words = {words[0] for words in self._people if words}
        self._lengths = sorted({len(words) for words in self._people if words}, reverse=True)

    def mark(self, text: Text) -> tuple[Text, dict[int, Person]]:
        """The text with the hinted names as PERS names, and the person at the last token of each."""
        if not self._people:
            return text, {}
        around = {token: name for name in text.names for token in range(name.start, name.end)}
        found, people, position = [], {}, 0
        for start, word in enumerate(text.tokens.words):
            if start < position or word not in self._first_words:
                continue
            for end in (start + length for length in self._lengths if start + length <= text.bounds_at(start)[1]):
                # The alias "Ada" is not a mention within "Ada Byron" or "Ada Street".
                is_part = end - start == 1 and start in around and around[start].end - around[start].start > 1
                if tuple(text.words[start:end]) in self._people and not is_part:
                    found.append(Name(start, end, "PERS", HINTED))
                    people[end - 1] = self._people[tuple(text.words[start:end])]
                    position = end
                    break
        replaced = {around[token] for name in found for token in range(name.start, name.end) if token in around}
        return replace(text, names=sorted({*text.names, *found} - replaced)), people
