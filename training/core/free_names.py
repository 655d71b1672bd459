"""Names in unlabelled text whose type the text itself gives away."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from polyco.papers.analysis.names import LABELS
from training.core.batches import PERSON_NAME
from training.core.labelled import Labelled, edited
from training.core.name_lists import NameLists

# A capitalised word alone, in mid-sentence, with the words on each side.
_USE = re.compile(r"\b([a-z]+),?\s(?=([A-Z][a-z]{2,})\b(?!-|\.?\s[A-Z]|['’]s)\s?([a-z]*))")
_BEFORE_A_PLACE = frozenset({"at", "in", "into"})
_SPEECH_VERBS = frozenset({"said", "asked", "replied", "answered", "cried"})
# The least number and share of a word's uses that show it. A place's were chosen on the labelled novels.
_LEAST, _PLACE_SHARE, _SPEAKER_SHARE = 4, 0.25, 0.05
_PLACE_NAME = LABELS.index("LOC") + 1
_PRONOUN = re.compile(r"\b(?:[Hh]e|him|([Ss]he))(?=[ ,.?!])")
# The share of the texts that get names for pronouns, of the pronouns in those, and of the names that are full ones.
_TEXTS, _PRONOUNS, _FULL = 0.35, 0.3, 0.25


def with_names(passages: Sequence[Labelled]) -> list[Labelled]:
    """With every use marked of the names that speak, and of those that one is often at or in."""
    uses = [list(_USE.finditer(passage.text)) for passage in passages]
    every, placed, speaking = Counter[str](), Counter[str](), Counter[str]()
    for before, word, after in (use.groups() for own in uses for use in own):
        every[word] += 1
        placed[word] += before in _BEFORE_A_PLACE
        speaking[word] += before in _SPEECH_VERBS or after in _SPEECH_VERBS
    places, people = (
        {word for word, count in counts.items() if count >= max(_LEAST, share * every[word])}
        for counts, share in ((placed, _PLACE_SHARE), (speaking, _SPEAKER_SHARE))
    )
    labels = dict.fromkeys(places - people, _PLACE_NAME) | dict.fromkeys(people - places, PERSON_NAME)
    rows = ([(*use.span(2), labels[use[2]]) for use in own if use[2] in labels] for own in uses)
    return [replace(x, names=np.array(own, np.int32).reshape(-1, 3)) for x, own in zip(passages, rows)]


def pronouns_named(names: NameLists) -> Callable[[Labelled, random.Random], Labelled]:
    """Wherever "he" or "she" stands a name can, which gives names far more settings than a grammar has."""

    def vary(item: Labelled, chance: random.Random) -> Labelled:
        if chance.random() >= _TEXTS:
            return item
        edits = []
        for match in (match for match in _PRONOUN.finditer(item.text) if chance.random() < _PRONOUNS):
            name = names.first("female" if match[1] else "male", chance)
            surname = f" {chance.choice(names.surnames)}" if chance.random() < _FULL else ""
            edits.append((*match.span(), name + surname))
        known = [] if item.names is None else item.names.tolist()
        rows = np.array([*known, *((start, end, PERSON_NAME) for start, end, _ in edits)], np.int32).reshape(-1, 3)
        return edited(replace(item, names=rows), edits)

    return vary
