"""Named entities from the name CRF."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from polyco.model.crf import Crf
from polyco.model.features import Sequences
from polyco.text.lexicon import Entry

LABELS = ("PERS", "ORG", "LOC", "PROD", "DATE", "TIME")


# The margins that a full name and a lone word need to be a person, and what the lexicon may add.
# Chosen on Re-DocRED, for the most precision that keeps F1 at 0.82.
_LEAST_MARGIN, _LEAST_LONE_MARGIN = 0.9, 1.2
_LEXICON_WEIGHT = 0.2
# A name that the CRF took for a person's, with too little evidence.
DOUBTFUL = "PERS?"
_FORMS_OF_ADDRESS = frozenset({"Mr", "Mrs", "Ms", "Mx", "Dr", "Prof", "Sir"})
_LOCATIVES = frozenset({"in", "at", "the", "near"})


class Name(NamedTuple):
    """Tokens [start, end). `margin` is the span's score as a person, less its best score as anything else."""

    start: int
    end: int
    label: str
    margin: float


def find_names(crf: Crf, sentences: Sequences, first_token: int = 0) -> list[Name]:
    scores = crf.scores(sentences)
    path = crf.best_path(scores, sentences)
    kind = np.array([LABELS.index(label[2:]) if label != "O" else -1 for label in crf.labels])[path]
    begins = np.array([label[0] == "B" for label in crf.labels])[path]
    begins[1:] |= kind[1:] != kind[:-1]
    begins[sentences.starts] = True
    named = np.flatnonzero(kind >= 0)
    if not len(named):
        return []
    firsts = np.flatnonzero(begins[named])
    starts, lengths = named[firsts], np.diff(firsts, append=len(named))
    named_scores = scores[named]
    person, *others = (
        _span_scores(crf, label, named_scores, firsts, lengths) for label in ("PERS", "ORG", "LOC", "PROD", "O")
    )
    labels = [LABELS[number] for number in kind[starts].tolist()]
    starts = starts + first_token
    margins = person - np.max(others, axis=0)
    return list(map(Name, starts.tolist(), (starts + lengths).tolist(), labels, margins.tolist()))


def _span_scores(crf: Crf, label: str, scores: np.ndarray, firsts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each span's score if it had this label and stood between two ordinary words."""
    outside, begin, inside = (
        crf.labels.index(name if name in crf.labels else "O") for name in ("O", f"B-{label}", f"I-{label}")
    )
    step = crf.transitions
    states = np.add.reduceat(scores[:, inside], firsts) + scores[firsts, begin] - scores[firsts, inside]
    long_way_out = step[begin, inside] + (lengths - 2) * step[inside, inside] + step[inside, outside]
    return states + step[outside, begin] + np.where(lengths > 1, long_way_out, step[begin, outside])


def agree_within_text(names: list[Name], words: list[str], entries: list[Entry]) -> list[Name]:
    """Weighs each name over all its uses in a text, since one sentence often cannot tell a person from a place.

    A lone word that begins or ends a person's full name is that person: "Ada Paris ... Paris said".
    """
    names = [_trimmed(name, words, entries) if name.label == "PERS" else name for name in names]
    margins: dict[tuple[str, ...], list[float]] = defaultdict(list)
    spellings = [tuple(words[name.start : name.end]) for name in names]
    for name, spelling in zip(names, spellings):
        margins[spelling].append(name.margin + _LEXICON_WEIGHT * _plausibility(entries[name.start : name.end]))
    mean = {spelling: sum(each) / len(each) for spelling, each in margins.items()}
    full_names = {spelling for spelling in mean if len(spelling) > 1 and mean[spelling] > _LEAST_MARGIN}
    parts = {word for spelling in full_names for word in (spelling[0], spelling[-1])}
    agreed = []
    for name, spelling in zip(names, spellings):
        if name.label in ("DATE", "TIME"):
            is_person = False
        elif words[name.start - 1].rstrip(".") in _FORMS_OF_ADDRESS:
            is_person = True
        elif len(spelling) > 1:
            is_person = spelling in full_names and name.margin > -_LEAST_MARGIN
        elif spelling[0] in parts:
            is_person = name.label == "PERS" or name.label != "PROD" and words[name.start - 1].lower() not in _LOCATIVES
        else:
            is_person = name.label == "PERS" and mean[spelling] > _LEAST_LONE_MARGIN
        label = "PERS" if is_person else DOUBTFUL if name.label == "PERS" else name.label
        agreed.append(name if label == name.label else name._replace(label=label))
    return agreed


def _trimmed(name: Name, words: list[str], entries: list[Entry]) -> Name:
    """A person's name starts with a letter and ends in a capitalised word. Stray marks are nobody."""
    start, end = name.start, name.end
    while end - start > 1 and words[end - 1].lower() == words[end - 1]:
        end -= 1
    while end - start > 1 and (not words[start][0].isalpha() or _is_function_word(entries[start])):
        start += 1
    if not words[start][0].isalpha():
        return Name(name.start, name.end, "PROD", -_LEAST_MARGIN * 2)
    return name if (start, end) == name[:2] else name._replace(start=start, end=end)


def _is_function_word(entry: Entry) -> bool:
    """Such as the "Later" that opens a sentence."""
    return entry.common == 5 and not (entry.first or entry.surname or entry.noun)


def _plausibility(entries: list[Entry]) -> int:
    """From -2 to 2. The CRF's margins level off once it is right, so the lexicon still has something to add."""
    first, last = entries[0], entries[-1]
    impersonal = max(last.place, last.org, 3 * (last.common >= 4))
    personal = max(last.surname, last.first)
    has_first_name = first.first >= max(first.place, first.org, 2) and first.common <= 3
    if len(entries) == 1:
        return 2 * ((personal > impersonal) - (personal < impersonal))
    return (1 if has_first_name else -(first.common >= 3)) + (personal > impersonal) - (personal < impersonal)
