"""The words that were left in and could still be names, for a person to look through."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from polyco.document import Span
from polyco.text.english import MONTHS, PRONOUN_CLASSES, WEEKDAYS, is_title, words
from polyco.text.lexicon import GROUP
from polyco.text.lexicon import PLACE as PLACE_NOUN
from polyco.views.pseudonyms.forms import ORGANISATION, OTHER, PERSON, PLACE, WORD
from polyco.views.pseudonyms.spans import masked
from polyco.views.pseudonyms.word_use import (
    TITLES_THAT_ARE_NAMES,
    USUAL_SURNAME,
    is_date,
    is_mid_sentence,
    is_used_as_name,
)
from polyco.views.vocabulary import entries, entry, is_ordinary

# From the likeliest name to the least.
REASONS = ("next to a name", "is also a name", "not a known word", "has a capital")
_NO_NAMES = (
    WEEKDAYS
    | words("mon tue wed thu fri sat feb mar apr jul aug sep sept oct nov dec am pm cc")
    | words("hi hello ok okay oh ah eh um uh er erm mm hmm yeah yep god")
)
_MASK = "\0"
# Letters of other scripts count as capitals.
_CAPITALISED = r"[^\W\d_a-zß-ÿ][^\W\d_]*+"
_RUN = re.compile(rf"{_CAPITALISED}(?:(?:[ -]|['’](?![sS]\b)){_CAPITALISED}){{0,5}}")
# On the lexicon's log scale: a first name that a few hundred have had.
_KNOWN_FIRST_NAME = 4


class Doubts:
    def __init__(self) -> None:
        self._is_name_in_lower_case: dict[str, bool] = {}

    def __call__(self, text: str, names: Sequence[Span], code: Sequence[Span]) -> Iterator[tuple[Span, str]]:
        """Each with its reason. `names` are those that the roster has. `code` is passed over."""
        text = masked(masked(text, names, _MASK), code, ";")
        for run in _RUN.finditer(text):
            is_open = not _is_never_doubtful(run[0]) and not text[run.start() - 1 : run.start()].isalnum()
            if is_open and (found := _judged(text, *run.span())):
                yield found
        parts = {word.strip(".,?!:;()\"'") for word in set(text.split())}
        for word, known in entries(x for x in parts.difference(self._is_name_in_lower_case) if x.isalpha()).items():
            is_first_name = known.first >= _KNOWN_FIRST_NAME and known.common <= 1
            self._is_name_in_lower_case[word] = (
                word.islower() and is_first_name and len(word) > 2 and not is_title(word)
            )
        if names := sorted(filter(self._is_name_in_lower_case.get, parts)):
            for word in re.finditer(rf"\b(?:{'|'.join(names)})\b", text):
                if is_used_as_name(text, *word.span(), True, True):
                    yield word.span(), REASONS[1]


@lru_cache(maxsize=20_000)
def _is_never_doubtful(word: str) -> bool:
    if len(word) == 1 or word.lower() in PRONOUN_CLASSES:
        return word.isascii()
    return word.isalpha() and is_ordinary(word) and not entry(word).first and entry(word).surname < USUAL_SURNAME


def _judged(text: str, start: int, end: int) -> tuple[Span, str] | None:
    parts = [word for word in WORD.finditer(text, start, end) if not _is_dull(text, word, word.start() == start)]
    if not parts:
        return None
    start, end = parts[0].start(), parts[-1].end()
    known = [entry(word[0]) for word in parts]
    if _is_never_doubtful(text[start:end]):
        return None
    is_next = text[max(start - 2, 0) : start] == f"{_MASK} " or text.startswith(f" {_MASK}", end)
    if is_next and not all(is_ordinary(word[0]) and not entry(word[0]).first for word in parts):
        return (start, end), REASONS[0]
    if kind_of(text[start:end]) != PERSON:
        return (start, end), REASONS[3]
    if any(x.first or x.surname > x.common for x in known):
        return (start, end), REASONS[1]
    if not all(x.common or x.noun for x in known):
        return (start, end), REASONS[2]
    return (start, end), REASONS[3]


def _is_dull(text: str, word: re.Match[str], is_first: bool) -> bool:
    """A title, a date, a letter, or a word that only has its capital from the sentence."""
    lower = word[0].lower()
    if len(lower) == 1 and lower.isascii() or lower in PRONOUN_CLASSES or lower in _NO_NAMES:
        return True
    if text.startswith(("'t", "’t"), word.end()):
        return True
    if is_title(lower):
        return lower not in TITLES_THAT_ARE_NAMES
    if lower in MONTHS and (entry(lower).first < _KNOWN_FIRST_NAME or is_date(text, *word.span())):
        return True
    if is_first and is_ordinary(word[0]) and not is_mid_sentence(text, word.start()):
        return not (
            entry(word[0]).first > 1 and entry(word[0]).noun and is_used_as_name(text, *word.span(), True, True)
        )
    return False


def kind_of(name: str) -> str:
    """A guess. It matters if the row is hidden, since a person's name is then hidden word by word."""
    known = list(map(entry, WORD.findall(name)))
    if known[0].first >= _KNOWN_FIRST_NAME and not (len(known) > 2 and known[-1].noun in (PLACE_NOUN, GROUP)):
        return PERSON
    if name.isupper() and len(known) == 1 or len(known) > 1 and known[-1].noun == GROUP:
        return ORGANISATION
    if not any(x.first for x in known) and all(map(is_ordinary, WORD.findall(name))) and len(known) > 1:
        return OTHER
    is_place = known[-1].place > max(known[-1].first, known[-1].surname) and (len(known) > 1 or not is_ordinary(name))
    return PLACE if is_place else PERSON
