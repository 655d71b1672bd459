"""The words that were left in and could still be names, for a person to look through."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from polyco.document import Span
from polyco.text import lexicon
from polyco.text.english import PRONOUN_CLASSES, is_title, words
from polyco.views.pseudonyms import word_use
from polyco.views.pseudonyms.forms import ORGANISATION, OTHER, PERSON, PLACE, WORD
from polyco.views.pseudonyms.spans import masked
from polyco.views.vocabulary import A_FIRST_NAME, FREQUENT_FIRST_NAME, entries, entry, is_ordinary

# From the likeliest name to the least.
REASONS = NEXT_TO_A_NAME, ALSO_A_NAME, UNKNOWN_WORD, CAPITALISED = (
    "next to a name",
    "is also a name",
    "not a known word",
    "has a capital",
)
_NO_NAMES = words("hi hello ok okay oh ah eh um uh er erm mm hmm yeah yep god am pm cc") | PRONOUN_CLASSES.keys()
_MASK = "\0"
# Letters of other scripts count as capitals.
_WORD = r"[^\W\d_a-zß-ÿ][^\W\d_]*+"
_RUN = re.compile(rf"{_WORD}(?:(?:[ -]|['’](?![sS]\b)){_WORD}){{0,5}}")


class Doubts:
    def __init__(self) -> None:
        self._met: set[str] = set()
        self._lower_case_names: dict[str, str] = {}

    def __call__(self, text: str, names: Sequence[Span], code: Sequence[Span]) -> Iterator[tuple[Span, str]]:
        """Each with its reason. `names` are those that the roster has. `code` is passed over."""
        text = masked(masked(text, names, _MASK), code, ";")
        for run in _RUN.finditer(text):
            start, end = run.span()
            is_opener = _is_everyday(run[0]) and not word_use.is_mid_sentence(text, start)
            if not is_opener and not text[start - 1 : start].isalnum():
                parts = [x for x in WORD.finditer(text, start, end) if not _is_dull(text, x, x.start() == start)]
                if parts:
                    span = parts[0].start(), parts[-1].end()
                    yield span, _reason(text, *span)
        yield from ((span, ALSO_A_NAME) for span in self._in_lower_case(text))

    def _in_lower_case(self, text: str) -> Iterator[Span]:
        """Usual first names, as a chat has them."""
        chunks = set(text.split())
        new = {chunk: chunk.strip(".,?!:;()\"'").removesuffix("'s") for chunk in chunks - self._met}
        self._met.update(new)
        known = entries(word for word in new.values() if word.islower() and word.isalpha() and len(word) > 2)
        usual = {x for x, y in known.items() if y.first >= FREQUENT_FIRST_NAME and y.common <= 1 and not is_title(x)}
        self._lower_case_names |= {chunk: word for chunk, word in new.items() if word in usual}
        if names := {self._lower_case_names[chunk] for chunk in self._lower_case_names.keys() & chunks}:
            # A pattern that starts with its letters is found many times quicker.
            patterns = (rf"{name}\b(?<!\w{name})" for name in sorted(names))
            found = (word.span() for pattern in patterns for word in re.finditer(pattern, text))
            yield from (span for span in found if word_use.is_used_as_name(text, *span, True, True))


@lru_cache(maxsize=20_000)
def _is_everyday(word: str) -> bool:
    """Such a word has its capital from the sentence, if it opens one."""
    is_word = word.isalpha() and is_ordinary(word)
    return word.lower() in _NO_NAMES or is_word and not (entry(word).first >= A_FIRST_NAME and entry(word).noun)


def _is_dull(text: str, word: re.Match[str], is_first: bool) -> bool:
    lower = word[0].lower()
    if len(lower) == 1 and lower.isascii() or lower in _NO_NAMES or text.startswith(("'t", "’t"), word.end()):
        return True
    if is_title(lower):
        return lower not in word_use.TITLES_THAT_ARE_NAMES
    if lower in word_use.CALENDAR_WORDS:
        return entry(lower).first < FREQUENT_FIRST_NAME or word_use.is_date(text, *word.span())
    if is_first and is_ordinary(word[0]) and not word_use.is_mid_sentence(text, word.start()):
        return _is_everyday(word[0]) or not word_use.is_used_as_name(text, *word.span(), True, True)
    return False


def _reason(text: str, start: int, end: int) -> str:
    if text[max(start - 2, 0) : start] == f"{_MASK} " or text.startswith(f" {_MASK}", end):
        return NEXT_TO_A_NAME
    known = list(map(entry, WORD.findall(text, start, end)))
    if kind_of(text[start:end]) != PERSON:
        return CAPITALISED
    if any(x.first or x.surname > x.common for x in known):
        return ALSO_A_NAME
    return CAPITALISED if all(x.common or x.noun for x in known) else UNKNOWN_WORD


def kind_of(name: str) -> str:
    """A guess. It leans to a person, whose name is hidden word by word, and not only when it is whole."""
    parts = WORD.findall(name)
    first, last = entry(parts[0]), entry(parts[-1])
    if len(parts) == 1:
        if name.isupper() and not first.first:
            return ORGANISATION
        if is_ordinary(name):
            return PERSON if first.first or first.surname >= first.common else OTHER
        return PLACE if first.place > max(first.first, first.surname) else PERSON
    is_noun = is_ordinary(parts[-1]) or last.noun and not last.first and not last.surname
    if not is_noun or first.first >= A_FIRST_NAME and len(parts) == 2:
        return PERSON
    return {lexicon.GROUP: ORGANISATION, lexicon.PLACE: PLACE}.get(last.noun, OTHER)
