"""Named entities from the name CRF."""

from typing import NamedTuple

import numpy as np

from polyco.model.crf import Crf
from polyco.model.features import Sequences

LABELS = ("PERS", "ORG", "LOC", "PROD", "DATE", "TIME")


class Name(NamedTuple):
    """Tokens [start, end). `margin` is how far the words' own scores favour a person over anything else."""

    start: int
    end: int
    label: str
    margin: float


def find_names(crf: Crf, sentences: Sequences, first_token: int = 0) -> list[Name]:
    scores = crf.scores(sentences)
    path = crf.best_path(scores, sentences)
    kinds = np.array([LABELS.index(label[2:]) if label != "O" else -1 for label in crf.labels])
    kind = kinds[path]
    begins = np.array([label[0] == "B" for label in crf.labels])[path]
    begins[1:] |= kind[1:] != kind[:-1]
    begins[sentences.starts] = True
    starts = np.flatnonzero(begins)
    ends = np.append(starts[1:], len(path))
    person = scores[:, kinds == 0].max(axis=1, initial=-99) - scores[:, kinds != 0].max(axis=1, initial=-99)
    margins = np.add.reduceat(person, starts) / (ends - starts)
    named = kind[starts] >= 0
    labels = [LABELS[number] for number in kind[starts[named]].tolist()]
    starts, ends = starts[named] + first_token, ends[named] + first_token
    return list(map(Name, starts.tolist(), ends.tolist(), labels, margins[named].tolist()))


def agree_within_text(names: list[Name], words: list[str]) -> list[Name]:
    """A lone word that elsewhere ends a person's full name is that person: "Ada Paris ... Paris said"."""
    surnames = {words[name.end - 1] for name in names if name.label == "PERS" and name.end - name.start > 1}
    return [
        name._replace(label="PERS")
        if name.end - name.start == 1
        and name.label in ("ORG", "LOC")
        and words[name.start] in surnames
        and words[name.start - 1].lower() not in ("in", "at", "the", "near")
        else name
        for name in names
    ]
