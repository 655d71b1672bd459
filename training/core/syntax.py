"""Tags and dependency labels from a spaCy pipeline: a side task, and the heads that some corpora lack."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from polyco.errors import InputError

TAGS = (
    "X CC CD DT EX IN JJ JJR JJS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RP TO UH VB VBD VBG VBN VBP VBZ WDT WP WRB , ."
).split()
# The first four are the roles that `polyco.core.network` reads.
DEPENDENCIES = (
    "dep nsubj nsubjpass poss dobj dative pobj attr appos conj compound npadvmod ROOT ccomp xcomp advcl relcl acl "
    "amod det prep agent aux auxpass mark cc punct intj oprd nmod advmod parataxis"
).split()
_TAG, _DEPENDENCY = ({name: number for number, name in enumerate(names)} for names in (TAGS, DEPENDENCIES))
_ONE_LINE = str.maketrans("\n\r_", "   ")


@cache
def spacy_pipeline(name: str) -> Any:
    try:
        import spacy

        return spacy.load(name, exclude=["ner", "lemmatizer", "attribute_ruler"])
    except (ImportError, OSError) as error:
        advice = "`python -m training.fetch teacher` gets the default one; install any other, or give --teacher none"
        raise InputError(f"cannot load the spaCy pipeline {name}: {advice}") from error


def parse(texts: Iterable[str], teacher: str | None) -> Iterator[np.ndarray | None]:
    """For each text, rows of a word's offset, tag, dependency label and governor's offset."""
    if teacher is None:
        yield from (None for _ in texts)
        return
    for doc in spacy_pipeline(teacher).pipe((text.translate(_ONE_LINE) for text in texts), batch_size=8):
        rows = [(x.idx, _TAG.get(x.tag_, 0), _DEPENDENCY.get(x.dep_, 0), x.head.idx) for x in doc if not x.is_space]
        yield np.array(rows, np.int32).reshape(-1, 4)
