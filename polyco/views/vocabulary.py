"""What the bundled lexicon knows of a word. It is read on first use, and is the same whichever system tagged."""

from functools import cache, lru_cache

from polyco.hints import GREETINGS
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from polyco.text.lexicon import Entry, Lexicon

# On the lexicon's scale of 1 to 5, the middle: as often in lower case as not.
_ORDINARY = 3
_HARDLY_EVER_CAPITALISED = 5


@cache
def _lexicon() -> Lexicon:
    return Bundle(DEFAULT_BUNDLE).load("lexicon", Lexicon)


@lru_cache(maxsize=100_000)
def entry(word: str) -> Entry:
    return _lexicon().entries([word])[0]


def is_ordinary(word: str) -> bool:
    """Whether the word is an everyday one, such as "will" or "young", even if it is also a name."""
    return entry(word).common >= _ORDINARY


def is_never_a_name(word: str) -> bool:
    is_everyday = entry(word).common == _HARDLY_EVER_CAPITALISED or word.lower() in GREETINGS
    return is_everyday and not entry(word).first
