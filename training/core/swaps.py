"""Copies of labelled texts with other names, the other gender or no capitals, so that a model cannot lean on them."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from polyco.text.english import PARTICLES, TITLES
from training.core.labelled import MAN, WOMAN, Labelled, edited
from training.core.name_lists import NameLists

_PAIRS = (
    "he/she himself/herself mr/mrs sir/lady lord/lady man/woman men/women boy/girl boys/girls father/mother "
    "fathers/mothers son/daughter sons/daughters brother/sister brothers/sisters husband/wife husbands/wives "
    "uncle/aunt nephew/niece king/queen prince/princess duke/duchess gentleman/lady gentlemen/ladies papa/mamma "
    "dad/mom grandfather/grandmother grandson/granddaughter master/mistress actor/actress boyfriend/girlfriend "
    "widower/widow lad/lass emperor/empress monsieur/madame spokesman/spokeswoman chairman/chairwoman guy/girl"
)
_OPPOSITE = {a: b for pair in reversed(_PAIRS.split()) for a, b in (pair.split("/"), pair.split("/")[::-1])}
_OPPOSITE |= {"him": "her", "his": "her", "hers": "his", "miss": "mister", "ms": "mr", "madam": "sir", "lady": "lord"}
_WORD = re.compile(r"[^\W\d_]+")
# Without a parse, "her" is an object when one of these follows.
_NO_NOUNS = "to a an the in on at as and that with for from by up of so into his her my their some if when about"
_AFTER_OBJECT = re.compile(rf"\s*(?:[^\w\s]|$|(?:{_NO_NOUNS.replace(' ', '|')})\b)")
# The shares of texts that get other names, other genders as well, and no capitals.
_RENAMED, _REGENDERED, _LOWERED = 0.5, 0.25, 0.04


def varied(names: NameLists) -> Callable[[Labelled, random.Random], Labelled]:
    def vary(item: Labelled, chance: random.Random) -> Labelled:
        if (draw := chance.random()) < _RENAMED:
            item = swapped(item, names, chance, genders=draw < _REGENDERED)
        return lowered(item) if chance.random() < _LOWERED else item

    return vary


def swapped(item: Labelled, names: NameLists, chance: random.Random, genders: bool) -> Labelled:
    """Every word of a name is replaced, the same way throughout. A first name keeps its gender, or not."""
    new_names: dict[str, str] = {}
    for mark in (mark for mark in item.marks if mark.kind == "name"):
        parts = _WORD.findall(item.text[mark.start : mark.head] + item.text[mark.head : mark.end].partition(" ")[0])
        for position, word in list(enumerate(parts))[-2:]:
            if word.istitle() and len(word) > 2 and word.lower() not in {*TITLES, *PARTICLES, "the"}:
                is_surname = 0 < position == len(parts) - 1
                gender = None if is_surname else names.gender_of(word)
                if gender:
                    gender = gender if not genders else "male" if gender == "female" else "female"
                    new_names.setdefault(word, names.first(gender, chance))
                elif position == len(parts) - 1:
                    new_names.setdefault(word, chance.choice(names.surnames))
    edits = []
    for match in _WORD.finditer(item.text):
        word, lower = match[0], match[0].lower()
        new = new_names.get(word) or new_names.get(word.title(), "").upper() * word.isupper()
        if genders and not new and word != "miss":
            is_object = lower == "her" and _AFTER_OBJECT.match(item.text, match.end())
            new = "him" if is_object else "his" if lower == "her" else _OPPOSITE.get(lower, "")
            new = new.title() if word[0].isupper() else new
        if new:
            edits.append((*match.span(), new))
    item = edited(item, edits)
    if not genders:
        return item
    other = {MAN: WOMAN, WOMAN: MAN}
    return replace(item, marks=[x._replace(agreement=other.get(x.agreement, x.agreement)) for x in item.marks])


def lowered(item: Labelled) -> Labelled:
    text = item.text.lower()
    return replace(item, text=text) if len(text) == len(item.text) else item
