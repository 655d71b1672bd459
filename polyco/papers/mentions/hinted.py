"""Marks hinted names as names, ahead of the mention finders."""

from collections.abc import Iterable
from dataclasses import replace

from polyco.hints import GREETINGS, Person, by_words
from polyco.papers.analysis.names import Name
from polyco.papers.analysis.text import Text
from polyco.papers.mentions.ref import Ref, name_ref
from polyco.text.english import is_title, words
from polyco.text.tokens import Tokenizer

# The margin of a name that a hint gave: positive for a person's, and negative for any other.
HINTED = 1000.0
_LABELS = {"person": "PERS", "place": "LOC", "organisation": "ORG", "thing": "PROD"}
_AFTER_A_NAME = words("and or i the") | GREETINGS


class Hints:
    def __init__(self, people: Iterable[Person], tokenizer: Tokenizer) -> None:
        self._people = by_words(people, lambda name: tokenizer(name).words)
        self._first_words = {words[0] for words in self._people if words}
        self._lengths = sorted({len(words) for words in self._people if words}, reverse=True)

    def mark(self, text: Text, source: str) -> tuple[Text, dict[int, Person]]:
        """The text with the hinted names among its names, and the entry at the last token of each."""
        if not self._people:
            return text, {}
        around = {token: name for name in text.names for token in range(name.start, name.end)}
        found, people, position = [], {}, 0
        for start, word in enumerate(text.tokens.words):
            if start < position or word not in self._first_words:
                continue
            for end in (start + length for length in self._lengths if start + length <= text.bounds_at(start)[1]):
                person = self._people.get(tuple(text.words[start:end]))
                if person is None:
                    continue
                is_person = person.type == "person"
                # A person's full name is that person wherever it stands. "New York" is no place in "New York Times".
                if is_person and end - start > 1 or not _is_part(text, source, start, end, around.get(start)):
                    found.append(Name(start, end, _LABELS[person.type], HINTED if is_person else -HINTED))
                    people[end - 1] = person
                    position = end
                    break
        replaced = {around[token] for name in found for token in range(name.start, name.end) if token in around}
        return replace(text, names=sorted({*text.names, *found} - replaced)), people


def as_hinted(text: Text, refs: list[Ref]) -> list[Ref]:
    """A mention finder may take any name for a person's, whatever its label, and may take a greeting into it."""
    hinted = {token: name for name in text.names if abs(name.margin) == HINTED for token in range(name.start, name.end)}
    kept = []
    for ref in refs:
        if ref.head in hinted and hinted[ref.head].margin < 0:
            continue
        name = next((hinted[token] for token in range(ref.start, ref.head + 1) if token in hinted), None)
        if ref.kind == "name" and name and name.margin > 0:
            greetings = [token for token in range(ref.start, name.start) if _is_greeting(text, token, name.end)]
            if greetings and ref.name_start < name.end:
                ref = name_ref(text, (name.start, name.end), (greetings[-1] + 1, name.end))
        kept.append(ref)
    return kept


def _is_part(text: Text, source: str, start: int, end: int, name: Name | None) -> bool:
    """ "Ada" is part of "Ada Byron" and of "Port Ada", but not of "Dear Ada", which the name CRF takes for a song."""
    if name is None:
        return False
    is_greeted = _is_greeting(text, start - 1, end)
    if name.start < start and _is_name_word(text, start - 1) and not (is_greeted or is_title(text.lower[start - 1])):
        return True
    if name.end <= end or not _is_name_word(text, end) or text.lower[end] in _AFTER_A_NAME:
        return False
    return not (is_greeted and "\n" in source[text.tokens.ends[end - 1] : text.tokens.starts[end]])


def _is_name_word(text: Text, token: int) -> bool:
    return text.lower[token] not in ("and", "or") and any(map(str.isalnum, text.words[token]))


def _is_greeting(text: Text, token: int, after_name: int) -> bool:
    """One that is not listed is told by its place, and by being no known name: "Moin Ada!"."""
    if text.lower[token] in GREETINGS:
        return True
    entry = text.entries[token]
    is_unknown = not (entry.first > 1 or entry.surname > 1 or entry.place > 1)
    return is_unknown and token == text.bounds_at(after_name - 1)[0] and text.words[after_name] in (",", "!")
