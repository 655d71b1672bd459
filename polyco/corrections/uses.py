"""Where hinted names stand in a text, and which mention each use is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyco.corrections.draft import Draft
from polyco.document import Span
from polyco.hints import GREETINGS, Person, as_written, by_words
from polyco.text.english import TITLES, UNKNOWN, is_title
from polyco.text.tokens import Tokenizer
from polyco.views.names import POSSESSIVE_MARK, name_span


class Use(NamedTuple):
    """`name` is as the hint has it. `mention` is None where the reading found none. `title` stands before the name."""

    person: Person
    name: str
    last_word: int
    end: int
    mention: Span | None
    title: str = ""

    @property
    def gender(self) -> str:
        return TITLES.get(self.title.lower().rstrip("."), UNKNOWN)


class UseFinder:
    def __init__(self, people: Sequence[Person], tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._people = by_words(people, self._words)
        self._names = {
            words: name for x in people for name in (x.name, *x.aliases) for words in as_written(name, self._words)
        }
        self._first_words = {words[0] for words in self._people if words}
        self._lengths = sorted({len(words) for words in self._people if words}, reverse=True)

    def _words(self, name: str) -> tuple[str, ...]:
        return tuple(self._tokenizer(name).words)

    def person_called(self, name: str) -> Person | None:
        return self._people.get(self._words(name))

    def __call__(self, draft: Draft) -> Iterator[Use]:
        if not self._people:
            return
        tokens, position = self._tokenizer(draft.document.text), 0
        words = tokens.words
        for first in [index for index, word in enumerate(words) if word in self._first_words]:
            keys = (tuple(words[first : first + length]) for length in self._lengths)
            key = next((key for key in keys if key in self._people), None)
            if first < position or key is None:
                continue
            person, name, position = self._people[key], self._names.get(key, " ".join(key)), first + len(key)
            use = Use(person, name, tokens.starts[position - 1], tokens.ends[position - 1], None)
            if placed := _placed(draft, use, tokens.starts[first]):
                yield placed


def _placed(draft: Draft, use: Use, start: int) -> Use | None:
    """The use with its mention. None if it is only a part of another name, as "Ada" is of "Ada Byron"."""
    text, person = draft.document.text, use.person
    span = next((x for x in draft.around(use.last_word) if x[0] <= start and x[1] >= use.end - 1), None)
    if span is None:
        return use
    mention = draft.mentions[span]
    if POSSESSIVE_MARK.sub("", mention.text).rstrip(".") == text[start : use.end].rstrip("."):
        return use._replace(mention=span)
    name = name_span(mention, draft.entities[draft.owner[span]]) if mention.kind == "name" else None
    if name is None or not name[0] < use.end <= name[1] + 1:
        return use
    leading, rest = text[name[0] : start].split(), text[use.end : name[1]].strip(".")
    if rest:
        return use if "\n" in rest and not person._first else None
    # A cast lists a name again with each word that goes with it.
    if person._first:
        return None if leading else use._replace(mention=span)
    if GREETINGS.intersection(text[span[0] : start].lower().split()[:1]) and text[span[0]].isupper():
        return use
    if not leading:
        return use._replace(mention=span)
    if person.type != "person":
        return None
    is_whole = is_title(leading[-1].lower()) or " " in use.name
    return use._replace(mention=span, title=leading[-1]) if is_whole else use
