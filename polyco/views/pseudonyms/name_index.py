"""The words of known names, and which of them a single token holds."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from polyco.views.pseudonyms import contacts
from polyco.views.pseudonyms.forms import NAME, TOKEN, WORD, form_of, is_initials, plain, respellings, telling_words
from polyco.views.pseudonyms.word_use import SURNAME_TITLES
from polyco.views.vocabulary import A_FIRST_NAME, entries, entry, is_ordinary

_CAMEL_PART = re.compile(r"[A-ZÀ-Þ]+(?![a-zß-ÿ])|.[^A-ZÀ-Þ]*")
# Shorter names turn up by chance inside the other words of an address.
_SHORTEST_INSIDE, _SHORTEST_AT_AN_EDGE, _LONGEST_GLUED = 5, 3, 40


class Piece(NamedTuple):
    """A stretch that holds these `words` of names, as the roster spells them."""

    start: int
    end: int
    words: tuple[str, ...]


class NameIndex:
    """Its keys are plain words. `people` holds each one's spellings, with their kinds."""

    def __init__(self, people: Sequence[Sequence[tuple[str, str]]]) -> None:
        names = [[x for x, kind in spellings if form_of(x, kind).shape == NAME] for spellings in people]
        self.holders: dict[str, set[int]] = {}
        # Each person's words, and the first letter of each.
        self.letters = [{x for name in own for word in form_of(name).words for x in (word, word[0])} for own in names]
        self.called = _what_people_are_called(names)
        # The user has written these in lower case, to have even the everyday word hidden.
        self.always = {plain(name) for name in chain.from_iterable(names) if name.islower()}
        # A phrase's first tokens lead to None, and all of them to its spelling and kind.
        self.phrases: dict[tuple[str, ...], tuple[str, str] | None] = {}
        self._spelt: dict[str, str] = {}
        self._variants: dict[str, tuple[str, ...]] = {}
        for person, name in ((person, name) for person, own in enumerate(names) for name in own):
            self._add_name(person, name)
        for spelling, kind in chain.from_iterable(people):
            if form_of(spelling, kind).shape != NAME:
                self.add_phrase(spelling, kind)

    def _add_name(self, person: int, name: str) -> None:
        words = telling_words(name)
        for word in words:
            self.holders.setdefault(plain(word), set()).add(person)
            if plain(word) not in self._spelt or self._spelt[plain(word)].isupper():
                self._spelt[plain(word)] = word if is_initials(name) else word.capitalize()
        for part in name.split():
            if told := [word for word in WORD.findall(part) if word in words]:
                self._variants |= dict.fromkeys(respellings(part), (max(told, key=len),))
        first, last = words[0], words[-1]
        for pair in ((first, last), (first[0], last), (first, last[0])) if len(words) > 1 else ():
            for glued in ("".join(pair), "".join(reversed(pair))):
                self._variants.setdefault(plain(glued), pair)

    def add_phrase(self, spelling: str, kind: str) -> None:
        """A handle or a mailbox also counts without its "@", unless it is short, or just a name or a word."""
        shape = form_of(spelling, kind).shape
        bare = spelling.lstrip("@").partition("@")[0] if shape in (contacts.ADDRESS, contacts.HANDLE) else spelling
        tokens = tuple(map(plain, TOKEN.findall(bare)))
        if bare != spelling and (
            bare.isdigit()
            or len(bare) <= _SHORTEST_AT_AN_EDGE
            or all(x in self.holders or _is_known(x) for x in tokens)
        ):
            return
        for length in range(1, len(tokens)):
            self.phrases.setdefault(tokens[:length], None)
        self.phrases[tokens] = spelling, kind

    def is_contact(self, spelling: str, kind: str) -> bool:
        """In "info@kovacs.example" it is the name that tells, and so it is in "@Ilse Kovács"."""
        box, _, rest = spelling.partition("@")
        if kind == contacts.ADDRESS:
            return not (contacts.is_role(box) and self.name_within(rest))
        return not (rest.istitle() and plain(rest) in self.holders)

    def name_within(self, piece: str) -> str:
        """The name that a mailbox or handle is made from, as in "i.kovacs82", or ""."""
        words: list[str] = []
        for word in WORD.findall(piece):
            found = [x for part in self.pieces(word) for x in part.words] or self.words_inside(word)
            words += found or [word.upper()] * (len(word) == 1)
        return " ".join(words) if any(len(word) > 1 for word in words) else ""

    def pieces(self, token: str) -> list[Piece]:
        """The name in "Lee", "the Lees", "Mueller", "jlee" and "JoLeeCV"."""
        key = plain(token)
        if key in self.holders:
            spelt = self._spelt[key]
            return [Piece(0, len(token), (spelt,))] if token.isupper() or not spelt.isupper() else []
        if (
            key in self._variants
            and len(key) > 3
            and (token.istitle() and len(self._variants[key]) == 1 or not _is_known(token))
        ):
            return [Piece(0, len(token), self._variants[key])]
        if token[0].isupper() and key[-1:] == "s":
            for stem in (token[:-1], token[:-2] if key[-2:] == "es" else ""):
                is_name = len(stem) >= _SHORTEST_AT_AN_EDGE and plain(stem) in self.holders
                if is_name and not is_ordinary(token) and self.pieces(stem):
                    return self.pieces(stem)
        if not _is_camel(token):
            return []
        parts = list(_CAMEL_PART.finditer(token))
        pieces = [Piece(*x.span(), (self._spelt[plain(x[0])],)) for x in parts if plain(x[0]) in self.holders]
        # Random letters, as in an id, make many short parts.
        length = sum(piece.end - piece.start for piece in pieces) + (len(parts) <= 3 and token[0].isupper())
        is_telling = length > _SHORTEST_AT_AN_EDGE
        return pieces if is_telling and not _is_known(token) else []

    def words_inside(self, token: str) -> tuple[str, ...]:
        """The longest name in a word such as "kovacslaw", with the initial of "ikovacs"."""
        key = plain(token)
        shortest = _SHORTEST_INSIDE if _is_camel(token) else _SHORTEST_AT_AN_EDGE
        for length in range(len(key) - 1, shortest - 1, -1) if len(key) <= _LONGEST_GLUED else ():
            last = len(key) - length
            for start in range(last + 1) if length >= _SHORTEST_INSIDE else (0, last):
                name, rest = key[start : start + length], key[:start] + key[start + length :]
                if name not in self.holders or len(rest) > 1 and (is_ordinary(name) or self._spelt[name].isupper()):
                    continue
                if _is_known(token):
                    return ()
                if len(rest) == 1 or rest in self.holders:
                    return (rest.title(), self._spelt[name])[:: 1 if start else -1]
                if length > _SHORTEST_AT_AN_EDGE or _is_known(rest):
                    return (self._spelt[name],)
        return ()


def _what_people_are_called(people: Sequence[Sequence[str]]) -> set[str]:
    """First names and nicknames, as against surnames and the "Old" of "Old Patsy".

    The short forms that a run adds to the roster change nothing here, so the next run hides the same words.
    """
    forms = [form_of(name) for names in people for name in names]
    entries(word for form in forms for word in form.words)
    in_longer = {word for form in forms if form.is_full or form.title in SURNAME_TITLES for word in form.words}
    alone = {form.spelt_out[0] for form in forms if not form.is_full} - in_longer
    given = {word for form in forms for word in form.spelt_out if entry(word).first > entry(word).surname}
    given |= {form.words[0] for form in (form_of(names[0]) for names in people if names) if form.is_full}
    return alone | {word for word in given if entry(word).first >= A_FIRST_NAME or not is_ordinary(word)}


def _is_known(word: str) -> bool:
    """Whether it is a word or a name in its own right, as "smart" is beside S. Mart."""
    known = entry(word)
    return bool(known.common or known.noun or known.first or known.surname)


def _is_camel(token: str) -> bool:
    return token[1:] != token[1:].lower() and not token.isupper()
