"""A name without the accidents of its spelling, and when a form of a name fits a fuller one."""

import re
from functools import lru_cache
from typing import NamedTuple

from polyco.text.english import FEMALE, HONOURS, MALE, NUMERALS, PARTICLES, TITLES, UNKNOWN, words
from polyco.text.lexicon import fold
from polyco.views.pseudonyms import contacts
from polyco.views.vocabulary import FREQUENT_FIRST_NAME, KNOWN_FIRST_NAME, entry, formal_names

WORD = re.compile(r"[^\W\d_]++(?:[\u0300-\u036f\u00ad\u200b-\u200d\u2060]++[^\W\d_]*+)*+")
# The first choice is only a quicker way to match most words.
TOKEN = re.compile(rf"([A-Za-z]++(?![^\0-\x7f])|{WORD.pattern}|\d+)")
PERSON, ORGANISATION, PLACE, OTHER = "person", "organisation", "place", "other"
KINDS = (PERSON, ORGANISATION, PLACE, contacts.ADDRESS, contacts.HANDLE, contacts.PHONE, OTHER)
# A person's name counts word by word, and a phrase only whole.
NAME, PHRASE = "name", "phrase"
GENERATIONS = words("jr sr")
# Invisible marks, and letters that Unicode does not take apart into a plain one and an accent.
_PLAINER = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060")) | str.maketrans("łŁđĐıðÐ", "lLdDidD")
_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_LINKS = words("the and of st mr mrs ms mx dr") | GENERATIONS
_SHORT_TITLES = {"mister": "mr", "doctor": "dr", "professor": "prof"}
_SURNAME_FIRST = re.compile(r"([^,]+),(?!\s*(?:[JS]r|[A-Z]{2,3}|PhD)\b)([^,]+)")
_USUAL_GENDERS = {1: MALE, 5: FEMALE}


class Form(NamedTuple):
    """`shape` is NAME, PHRASE or a kind of contact. An initial is a word of one letter.

    Only a name of one word keeps its `title`, since that may be all that tells two people apart.
    """

    shape: str
    words: tuple[str, ...]
    title: str = ""
    # The words without initials or "Jr".
    spelt_out: tuple[str, ...] = ()

    @property
    def is_full(self) -> bool:
        return self.shape == NAME and len(self.spelt_out) > 1

    @property
    def gender(self) -> str:
        if self.is_full and (first := entry(self.words[0])).first >= FREQUENT_FIRST_NAME:
            return _USUAL_GENDERS.get(first.female, UNKNOWN)
        return TITLES.get(self.title, UNKNOWN)


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    return fold(word.translate(_PLAINER))


@lru_cache(maxsize=100_000)
def form_of(spelling: str, kind: str = PERSON) -> Form:
    if shape := contacts.kind_of(spelling):
        return Form(shape, (contacts.key_of(spelling, shape),))
    if kind != PERSON or re.search(r"\d", spelling) or not telling_words(spelling):
        return Form(PHRASE, tuple(map(plain, TOKEN.findall(spelling))))
    title, parts = _parts(spelling)
    folded = tuple(map(plain, parts))
    spelt_out = tuple(word for word in folded if len(word) > 1 and word not in GENERATIONS)
    return Form(NAME, folded, _SHORT_TITLES.get(title, title) if len(parts) == 1 else "", spelt_out)


def _parts(name: str) -> tuple[str, list[str]]:
    """The title, and the words with the surname last."""
    turned = _SURNAME_FIRST.fullmatch(name.title() if name.isupper() else name)
    parts, title = WORD.findall(" ".join(reversed(name.split(","))) if turned else name), ""
    while len(parts) > 1 and parts[0].lower() in TITLES:
        title = parts.pop(0).lower()
    while len(parts) > 1 and parts[-1].lower() in HONOURS and not parts[-1].istitle():
        parts.pop()
    return title, parts


def telling_words(name: str) -> list[str]:
    """The words of a name that could give it away alone. "Al", "Das" and "Vi" do, but not "van" or "VI"."""
    parts = _parts(name)[1]

    def tells(index: int, word: str) -> bool:
        if plain(word) in PARTICLES:
            return not word.islower() and index in (0, len(parts) - 1)
        return (
            len(word) > 1 and plain(word) not in _LINKS and not (index and word.isupper() and plain(word) in NUMERALS)
        )

    return [word for index, word in enumerate(parts) if tells(index, word)]


def respellings(name: str) -> set[str]:
    """Its letters, plain and transcribed: "oneill" for "O’Neill", and both "muller" and "mueller" for "Müller"."""
    return {"".join(map(plain, WORD.findall(x))) for x in (name, name.lower().translate(_TRANSCRIBED))}


def is_initials(word: str) -> bool:
    """ "DQ" is, and "TOM" is not."""
    is_short = len(word) in (2, 3) and word.isalpha() and word.isupper()
    return is_short and max(entry(word).first, entry(word).surname) < KNOWN_FIRST_NAME


def initials_of(form: Form) -> set[str]:
    """With and without the middle names."""
    letters = "".join(word[0] for word in form.words if word not in GENERATIONS)
    return {letters, letters[0] + letters[-1]} if form.shape == NAME and len(letters) > 1 else set()


def fits(form: Form, known: Form) -> bool:
    """Whether someone who is `known` so can be called `form`: by some of their names, or by their initials.

    A full name also fits a longer one that holds it. The order of the words does not count.
    """
    if len(form.spelt_out) > len(known.spelt_out) and not known.is_full:
        return False
    short, long = sorted((form, known), key=lambda x: (len(x.words), len(x.spelt_out)))
    unmatched = [word for word in short.words if word not in long.words]
    rest = [word for word in long.words if word not in short.words]
    if not set(short.spelt_out) & set(long.spelt_out):
        return False
    for word in unmatched:
        other = next((x for x in rest if _stands_for(word, x, (word, x) == (short.words[0], long.words[0]))), None)
        if other is None:
            # The middle initial of "Ann B. Lee" need not be in "Ann Lee".
            if len(word) == 1 and short.is_full and not any(len(x) == 1 for x in rest):
                continue
            return False
        rest.remove(other)
    return True


def _stands_for(word: str, other: str, are_first: bool) -> bool:
    """ "John Adams" is not "George J. Adams": an initial only stands for a spelt-out name in first place."""
    if len(word) == 1 or len(other) == 1 and are_first:
        return word[0] == other[0]
    return are_first and (word in formal_names(other) or other in formal_names(word))
