"""Poly-co's automatically annotated Wikipedia, as texts from which the encoder learns what is a person's name."""

from itertools import groupby, islice

import datasets
import numpy as np

from polyco.papers.analysis.names import LABELS
from training.core.batches import MASKED
from training.core.labelled import Labelled
from training.wikipedia.dataset import FOLDER
from training.workspace import Workspace

_SENTENCES_A_TEXT = 4
_CLINGING = frozenset({",", ".", ";", ":", ")", "'s", "'", "n't", "?", "!", "%"})


def read(workspace: Workspace) -> list[Labelled]:
    dataset = datasets.load_from_disk(workspace.made_by("annotate", FOLDER))
    tags, items = dataset.features["ner_tags"].feature.names, []
    for _, article in groupby(dataset.to_list(), key=lambda row: row["title"]):
        while sentences := list(islice(article, _SENTENCES_A_TEXT)):
            text, is_open = "", False
            names: list[list[int]] = []
            for word, number in (pair for row in sentences for pair in zip(row["tokens"], row["ner_tags"])):
                tag, closes = tags[number], word == '"' and is_open
                is_touching = not text or word in _CLINGING or closes or text[-1] == "(" or is_open and text[-1] == '"'
                text += word if is_touching else f" {word}"
                is_open ^= word == '"'
                if tag[0] == "I" and names:
                    names[-1][1] = len(text)
                elif tag != "O":
                    names.append([len(text) - len(word), len(text), LABELS.index(tag[2:]) + 1 if tag[2:] else MASKED])
            items.append(Labelled(text, has_all_marks=False, names=np.array(names, np.int32).reshape(-1, 3)))
    return items
