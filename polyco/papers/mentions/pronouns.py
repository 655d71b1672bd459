"""Poly-co's rule for pronouns: a listed word, with a pronoun's tag, outside any named entity."""

from bisect import bisect_left
from collections.abc import Container

from polyco.papers.analysis.text import Text
from polyco.papers.mentions.ref import Ref, pronoun_ref
from polyco.text.english import FEMALE, MALE, NEUTER, PLURAL, PRONOUNS, words

PERSONAL = frozenset(word for word, pronoun in PRONOUNS.items() if pronoun.agreement in (MALE, FEMALE))
RELATIVE = words("who whom whose")
FIRST_PERSON = frozenset(word for word, pronoun in PRONOUNS.items() if pronoun.person == 1)
THEY = frozenset(word for word, pronoun in PRONOUNS.items() if pronoun.agreement == PLURAL)
IMPERSONAL = THEY | {word for word, pronoun in PRONOUNS.items() if pronoun.agreement == NEUTER}
_EITHER = ({"he", "she"}, {"his", "her"}, {"him", "her"}, {"his", "hers"}, {"himself", "herself"})
_PRONOUN_TAGS = frozenset({"PRP", "PRP$", "WP", "WP$", "WDT"})


def find_pronouns(text: Text, wanted: Container[str]) -> list[Ref]:
    tokens = [token for token, word in enumerate(text.lower) if word in wanted]
    return [pronoun_ref(text, token) for token in tokens if _is_pronoun(text, token, _is_in_a_name(text, token))]


def _is_in_a_name(text: Text, token: int) -> bool:
    following = bisect_left(text.names, (token + 1,))
    name = text.names[following - 1] if following else None
    return name is not None and token < name.end and name.end - name.start > 1


def _is_generic(text: Text, token: int, step: int) -> bool:
    """ "his or her" and "he/she" are nobody in particular."""
    return text.lower[token + step] in ("or", "/") and {text.lower[token], text.lower[token + 2 * step]} in _EITHER


def _is_pronoun(text: Text, token: int, is_named: bool) -> bool:
    word = text.words[token]
    if _is_generic(text, token, 1) or _is_generic(text, token, -1):
        return False
    if word.islower() and word in PERSONAL and not (is_named and text.inside[token] % 2):
        return True
    if text.bounds_at(token)[0] == token:
        # "His Majesty" and "Her Story" are rarer than "His Requiem".
        return text.lower[token] in PERSONAL or text.tags[token] in _PRONOUN_TAGS
    if is_named or text.tags[token] not in _PRONOUN_TAGS:
        return False
    # A capital in mid-sentence marks a title that the name CRF missed: her album "She Walks Alone".
    is_title = text.words[token - 1].isalnum() or text.words[token + 1].istitle()
    return word == "I" and not text.words[token - 1].istitle() or word.islower() or not is_title or word.isupper()
