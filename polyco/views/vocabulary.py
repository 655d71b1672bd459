"""What the bundled lexicon knows of a word. It is read on first use, and is the same whichever system tagged."""

from collections.abc import Iterable
from functools import cache

from polyco.hints import GREETINGS
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from polyco.text.lexicon import Entry, Lexicon
from polyco.text.surface_forms import Aliases

# On the lexicon's scale of 1 to 5, the middle: as often in lower case as not.
_ORDINARY = 3
_HARDLY_EVER_CAPITALISED = 5
# On the lexicon's log scale of first names: a rare one such as Blessing, a known one such as Dara, and a frequent one
# such as Patience. Below the second are many acronyms and foreign words, and most surnames.
A_FIRST_NAME, KNOWN_FIRST_NAME, FREQUENT_FIRST_NAME = 2, 3, 4
_MOST_REMEMBERED = 200_000
_entries: dict[str, Entry] = {}


@cache
def _lexicon() -> Lexicon:
    return Bundle(DEFAULT_BUNDLE).load("lexicon", Lexicon)


@cache
def _aliases() -> Aliases:
    return Bundle(DEFAULT_BUNDLE).load("aliases", Aliases)


def entries(words: Iterable[str]) -> dict[str, Entry]:
    """Many words at once take hardly longer than one."""
    found = {word: _entries.get(word) for word in words}
    new = [word for word, known in found.items() if known is None]
    looked_up = dict(zip(new, _lexicon().entries(new))) if new else {}
    if len(_entries) > _MOST_REMEMBERED:
        _entries.clear()
    _entries.update(looked_up)
    return {word: known or looked_up[word] for word, known in found.items()}


def entry(word: str) -> Entry:
    return _entries.get(word) or entries([word])[word]


def formal_names(nickname: str) -> list[str]:
    """In lower case: "thomas" for "tom"."""
    return _aliases().formal_names(nickname)


def is_ordinary(word: str) -> bool:
    """Whether the word is an everyday one, such as "will" or "young", even if it is also a name."""
    return entry(word).common >= _ORDINARY


def is_never_a_name(word: str) -> bool:
    is_everyday = entry(word).common == _HARDLY_EVER_CAPITALISED or word.lower() in GREETINGS
    return is_everyday and not entry(word).first
