"""Part-of-speech tags (Penn Treebank), with first names retagged FNAME."""

import numpy as np

from polyco.model.crf import Crf
from polyco.model.features import Sequences

# A closed list, so that tag numbers mean the same in every model. Number 0 is padding.
TAGS = (
    "", "$", "''", ",", "-LRB-", "-RRB-", ".", ":", "``", "CC", "CD", "DT", "EX", "FW", "HYPH", "IN", "JJ",
    "JJR", "JJS", "LS", "MD", "NN", "NNP", "NNPS", "NNS", "PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP",
    "SYM", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB", "FNAME",
)  # fmt: skip
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
# Rarer first names are as often surnames or places.
_USUAL_FIRST_NAME = 3


def tag(crf: Crf, sentences: Sequences) -> np.ndarray:
    """The number in `TAGS` of each token's tag."""
    return np.array([TAG_NUMBERS[label] for label in crf.labels])[crf.decode(sentences)]


def mark_first_names(tags: np.ndarray, sentences: Sequences) -> np.ndarray:
    is_first_name = (tags == TAG_NUMBERS["NNP"]) & (sentences.column("first") >= _USUAL_FIRST_NAME)
    return np.where(is_first_name, TAG_NUMBERS["FNAME"], tags)
