"""Stage `names`: the name CRF, from annotated Wikipedia and any labelled data of the user's."""

import numpy as np

from polyco.analysis.lexicon import Entry
from polyco.analysis.tagger import mark_first_names, tag
from polyco.model.features import Sequences, window
from training.crf import Examples, compile_crf, fit
from training.labelled import Labelled, read_labelled
from training.wikipedia.annotation import UNTYPED
from training.wikipedia.dataset import FOLDER
from training.workspace import SEED, Workspace, progress

TEMPLATES = [
    *window("lower", -2, -1, 0, 1, 2),
    *window("shape", -1, 0, 1),
    *window("cluster", -1, 0, 1),
    *window("broad", -2, -1, 0, 1, 2),
    *window("tag", -1, 0, 1),
    *(f"capital[{i}] first[{i}] surname[{i}]" for i in (-1, 0, 1)),
    *(f"capital[{i}] org[{i}] place[{i}] surname[{i}]" for i in (-1, 0, 1)),
    *(f"capital[{i}] common[{i}] noun[{i}]" for i in (-1, 0, 1)),
    "capital[0] suffix2[0]",
    "capital[0] suffix3[0]",
    "capital[0] prefix3[0]",
    "capital[0] first[0] female[0] place[0]",
    "capital[0] inside[0]",
    "shape[-1] shape[0] shape[1]",
    "lower[-1] capital[0] capital[1]",
    "capital[-1] capital[0] lower[1]",
    "lower[-2] capital[-1] capital[0]",
    "capital[0] capital[1] lower[2]",
    "lower[-2] lower[-1] capital[0]",
    "capital[0] lower[1] lower[2]",
    "tag[-1] capital[0] tag[1]",
]
_BATCH = 5000
# The share of capitalised word types hidden in each batch. The lexicon knows more of the names that could be
# typed than of names at large, so without this the CRF would not learn to read context.
_HIDDEN = 0.15
# The share of lower-case stretches, far from any name, that is kept. They teach little and cost as much.
_PLAIN_KEPT = 0.1


def run(workspace: Workspace) -> None:
    sources = [str(workspace.made_by("annotate", FOLDER)), *workspace.labelled]
    sentences = [sentence for source in sources for sentence in read_labelled(source)]
    lexicon, tagger, chance = workspace.lexicon(), workspace.crf("tagger"), np.random.default_rng(SEED)
    examples = []
    for start in progress(range(0, len(sentences), _BATCH), "names: tagging"):
        batch = sentences[start : start + _BATCH]
        words = _hide_some_names(lexicon.sequences([sentence.words for sentence in batch]), chance)
        examples.append(_examples(words.adding(tag=mark_first_names(tag(tagger, words), words)), batch, chance))
    crf = fit(Examples.joined(examples), "name CRF", 3, algorithm="l2sgd", c2=2.0, max_iterations=workspace.size(8, 4))
    workspace.save("names", compile_crf(crf, TEMPLATES, min_weight=0.01))


def _hide_some_names(words: Sequences, chance: np.random.Generator) -> Sequences:
    columns = dict(words.word_columns)
    is_name = (columns["capital"] == 2) & (columns["common"] <= 1)
    hidden = is_name & (chance.random(len(is_name)) < _HIDDEN)
    columns |= {name: np.where(hidden, 0, columns[name]).astype(np.uint32) for name in Entry._fields}
    for name in ("word", "lower"):
        columns[name] = np.where(hidden, chance.integers(1 << 32, size=len(hidden)), columns[name]).astype(np.uint32)
    return Sequences(words.lengths, words.columns, columns)


def _examples(words: Sequences, sentences: list[Labelled], chance: np.random.Generator) -> Examples:
    labels = np.array([label for sentence in sentences for label in sentence.labels])
    notable = (labels != "O") | (words.column("capital") == 2)
    near = np.convolve(notable, np.ones(3))[1:-1] > 0
    whole = np.repeat(chance.random(len(sentences)) < _PLAIN_KEPT, words.lengths)
    return Examples.of(words, labels, TEMPLATES).keeping((near | whole) & (labels != UNTYPED))
