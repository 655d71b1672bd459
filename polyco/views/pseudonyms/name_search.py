"""Finds every trace of known names in a text: in any letter case, without accents, and inside addresses."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from polyco.text.english import GENERATIONS, HONOURS, NUMERALS, PARTICLES, words
from polyco.text.lexicon import fold

WORD = re.compile(r"[^\W\d_]++(?:[\u0300-\u036f\u00ad\u200b-\u200d\u2060]++[^\W\d_]*+)*+")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060"))
_ADDRESS = re.compile(r"(?<![\w.+%-])(?:[\w.+%-]*+@[\w.-]*\w|(?:https?://|www\.)[^\s<>\"]+)|#\w+")
# What may stand between two words of one name: spaces, a mark, initials and particles.
_BETWEEN = re.compile(
    r"""(?:["”]?(?:[ \u00a0]*+\r?\n)?[ \u00a0]*+["“]?|[-_.'’])"""
    rf"(?:(?:[A-Z]\.?|{'|'.join(sorted(PARTICLES))})[ \u00a0'’_])*"
)
_INITIALS_BEFORE = re.compile(r"(?<![\w.])(?:[A-Z]\. ?)+$|\b[OD]['’]$")
_NEGATION = ("'t", "’t")
_NO_NAME_ALONE = PARTICLES | NUMERALS | HONOURS | GENERATIONS.keys() | words("the and of mr mrs ms mx dr st")
_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
# Shorter names turn up by chance inside the other words of an address.
_SHORTEST_INSIDE, _SHORTEST_AT_AN_EDGE = 5, 3


class Hit(NamedTuple):
    """`people` are the indices of those whose name it may be, the likeliest first."""

    start: int
    end: int
    people: tuple[int, ...]
    in_address: bool = False


@lru_cache(maxsize=100_000)
def plain(word: str) -> str:
    return fold(word.translate(_INVISIBLE))


def name_words(name: str) -> list[str]:
    """The words of a name that could give it away, folded."""
    every = [word for word in map(plain, WORD.findall(name)) if len(word) > 1]
    # "Al" and "Le" are particles only inside a name, or in lower case.
    kept = {plain(word) for word in WORD.findall(name)[:1] if word.istitle() and plain(word) in PARTICLES}
    return [word for word in every if word not in _NO_NAME_ALONE or word in kept]


class NameSearch:
    def __init__(self, people: Sequence[Iterable[str]], ordinary: Container[str]) -> None:
        """`people` holds each one's names. An `ordinary` word, such as "will", is no name alone in lower case."""
        self._ordinary = ordinary
        self._holders: dict[str, tuple[int, ...]] = {}
        for person, spellings in enumerate(people):
            for word in {form for name in spellings for form in _forms(name)}:
                self._holders[word] = (*self._holders.get(word, ()), person)

    def __call__(self, text: str) -> list[Hit]:
        """In text order. The words of one name make one hit."""
        addresses = (
            list(self._in_addresses(text)) if "@" in text or "#" in text or "/" in text or "www." in text else []
        )
        covered = {offset for hit in addresses for offset in range(hit.start, hit.end)}
        runs: list[tuple[Hit, bool]] = []
        for hit, is_sure in self._words(text):
            if hit.start in covered:
                continue
            last = runs[-1][0] if runs else None
            shared = tuple(person for person in last.people if person in hit.people) if last else ()
            if last and shared and _is_one_name(text, last, hit):
                runs[-1] = Hit(last.start, hit.end, shared), True
            else:
                floor = max(last.end if last else 0, hit.start - 12)
                initials = _INITIALS_BEFORE.search(text, floor, hit.start)
                runs.append((hit._replace(start=initials.start()) if initials else hit, is_sure))
        return sorted([*addresses, *(hit for hit, is_sure in runs if is_sure)])

    def _words(self, text: str) -> Iterator[tuple[Hit, bool]]:
        stems = {word: stem for word in set(WORD.findall(text)) if (stem := self._stem(word))}
        for match in WORD.finditer(text) if stems else ():
            if (stem := stems.get(match[0], "")) and not text.startswith(_NEGATION, match.end()):
                is_sure = not match[0].islower() or plain(stem) not in self._ordinary
                yield Hit(match.start(), match.start() + len(stem), self._holders[plain(stem)]), is_sure

    def _stem(self, word: str) -> str:
        """The name in "Lee", and in "the Lees"."""
        if plain(word) in self._holders:
            return word
        if word[0].isupper() and word[-1] in "sS":
            for stem in (word[:-1], word[:-2] if word[-2:].lower() == "es" else ""):
                if len(stem) >= _SHORTEST_AT_AN_EDGE and plain(stem) in self._holders:
                    return stem
        return ""

    def _in_addresses(self, text: str) -> Iterator[Hit]:
        """All of a mailbox or handle goes, since "lf.fischer82" says more than its name. Elsewhere one word goes."""
        for address in _ADDRESS.finditer(text):
            start, end = address.span()
            if "/" not in address[0] and "@" in address[0]:
                at = text.index("@", start)
                box = (start, at) if at > start else (at + 1, end)
                if people := self._holders_within(text[slice(*box)]):
                    yield Hit(*box, people, True)
                start = box[1]
            for word in WORD.finditer(text, start, end):
                if people := self._holders_within(word[0]):
                    yield Hit(*word.span(), people, True)

    def _holders_within(self, piece: str) -> tuple[int, ...]:
        """Those with the most name words in the piece."""
        votes: dict[int, int] = {}
        for word in map(plain, WORD.findall(piece)):
            for name, people in self._holders.items():
                at_edge = len(name) >= _SHORTEST_AT_AN_EDGE and (word.startswith(name) or word.endswith(name))
                if name == word or at_edge or len(name) >= _SHORTEST_INSIDE and name in word:
                    votes |= {person: votes.get(person, 0) + 1 for person in people}
        return tuple(sorted(person for person, count in votes.items() if count == max(votes.values())))


def _forms(name: str) -> Iterator[str]:
    """ "Jo Müller" is also "Mueller" and "JoMuller"."""
    for spelling in {name, name.lower().translate(_TRANSCRIBED)}:
        parts = name_words(spelling)
        yield from parts
        if len(parts) > 1:
            yield from (parts[0] + parts[-1], parts[-1] + parts[0])


def _is_one_name(text: str, first: Hit, second: Hit) -> bool:
    """In "told Ann Ann was late" the same word twice is two names."""
    is_repeat = plain(text[second.start : second.end]) in map(plain, WORD.findall(text, first.start, first.end))
    return not is_repeat and bool(_BETWEEN.fullmatch(text, first.end, second.start))
