"""Stage `teacher`: a spaCy pipeline tags and parses GUM and a sample of Wikipedia.

Its labels are not copied. The tagger and parser stages train a CRF on GUM with the teacher's labels as
extra features, and that CRF labels Wikipedia in GUM's conventions for the bundled models to learn from.
"""

import gzip
import json
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from polyco.model.features import Sequences, code
from polyco.text.lexicon import Lexicon
from training.core.syntax import spacy_pipeline
from training.gum import read_treebank
from training.wikipedia.articles import Wikipedia
from training.workspace import SEED, Workspace, progress

_WIKIPEDIA_TOKENS = 1_100_000
_SHARD = 6000


class Taught(NamedTuple):
    """A sentence with the teacher's tags and dependencies. Positions count from its first word."""

    words: list[str]
    tags: list[str]
    relations: list[str]
    heads: list[int]
    depths: list[int]
    lefts: list[int]
    rights: list[int]


def run(workspace: Workspace) -> None:
    if not workspace.teacher:
        return
    gum = [sentence.words for sentence in read_treebank(workspace, "train")]
    for name, sentences in (("gum", gum), ("wikipedia", list(_sample(workspace)))):
        shards = [sentences[start : start + _SHARD] for start in range(0, len(sentences), _SHARD)]
        jobs = Parallel(n_jobs=2, return_as="generator")(delayed(_teach)(workspace.teacher, x) for x in shards)
        taught = [sentence for shard in progress(jobs, f"teacher: {name}", len(shards)) for sentence in shard]
        (workspace.work / f"taught-{name}.json.gz").write_bytes(gzip.compress(json.dumps(taught).encode(), 1))


def read_taught(workspace: Workspace, name: str) -> list[Taught]:
    packed = workspace.made_by("teacher", f"taught-{name}.json.gz").read_bytes()
    return [Taught(*sentence) for sentence in json.loads(gzip.decompress(packed))]


def taught_sequences(lexicon: Lexicon, sentences: list[Taught]) -> Sequences:
    words = lexicon.sequences([sentence.words for sentence in sentences])
    first = np.repeat(words.starts, words.lengths)

    def column(field: str) -> list[Any]:
        return [value for sentence in sentences for value in getattr(sentence, field)]

    return words.adding(
        taught_tag=np.array(list(map(code, column("tags")))),
        relation=np.array(list(map(code, column("relations")))),
        depth=np.array(column("depths")),
        **{name: np.array(column(f"{name}s")) + first for name in ("head", "left", "right")},
    )


def _sample(workspace: Workspace) -> Iterator[list[str]]:
    tokenizer, chance, count = workspace.tokenizer(), random.Random(SEED), 0
    for article in Wikipedia(workspace).articles():
        sentences = [words for words in tokenizer(article.text).sentences() if 3 < len(words) <= 70]
        # Long articles are on more varied subjects than the many short ones about musicians.
        for words in chance.sample(sentences, min(len(sentences), 3 + len(sentences) // 12)):
            count += len(words)
            yield words
        if count > _WIKIPEDIA_TOKENS:
            return


def _teach(teacher: str, sentences: list[list[str]]) -> list[Taught]:
    from spacy.tokens import Doc

    nlp = spacy_pipeline(teacher)
    docs = (Doc(nlp.vocab, words, sent_starts=[True] + [False] * (len(words) - 1)) for words in sentences)
    return [
        Taught(
            [token.text for token in doc],
            [token.tag_ for token in doc],
            [token.dep_ for token in doc],
            [token.head.i for token in doc],
            [sum(1 for _ in token.ancestors) for token in doc],
            [token.left_edge.i for token in doc],
            [token.right_edge.i for token in doc],
        )
        for doc in nlp.pipe(docs, batch_size=128)
    ]
