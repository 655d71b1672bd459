"""Stage `tagger`: the part-of-speech CRF, from GUM and from Wikipedia labelled with the teacher's help."""

import numpy as np

from polyco.model.crf import Crf
from polyco.model.features import window
from polyco.papers.analysis.tagger import TAGS, tag
from training.gum import known_tags, read_treebank
from training.papers.crf import Examples, compile_crf, fit
from training.papers.teacher import read_taught, taught_sequences
from training.workspace import Workspace

TEMPLATES = [
    *window("lower", -2, -1, 0, 1, 2),
    *window("cluster", -1, 0, 1),
    *window("broad", -2, -1, 0, 1, 2),
    *window("shape", -1, 0, 1),
    *window("suffix2", -1, 0, 1),
    *"word[0] suffix1[0] suffix3[0] suffix4[0] prefix3[0] suffix3[1] noun[0]".split(),
    "common[0] capital[0]",
    "lowered[0] capital[0]",
    "capital[-1] capital[0] capital[1] common[0]",
    "lower[-1] lower[0]",
    "lower[0] lower[1]",
    "lower[0] broad[1]",
    "lower[-1] suffix2[0]",
    "suffix2[0] lower[1]",
    "lower[-2] lower[-1] suffix2[0]",
    "shape[0] inside[0]",
]
_TEACHER_TEMPLATES = [
    *window("taught_tag", -1, 0, 1),
    "taught_tag[0] relation[0]",
    "taught_tag[0] lower[0]",
    "taught_tag[0] capital[-1] capital[0] capital[1]",
    "shape[0] inside[0]",
]
_GUM_REPEATS = 3


def run(workspace: Workspace) -> None:
    lexicon, gum = workspace.lexicon(), read_treebank(workspace, "train")
    gold = [label for sentence in gum for label in known_tags(sentence.tags)]
    examples = [Examples.of(lexicon.sequences([sentence.words for sentence in gum]), gold, TEMPLATES)]
    if workspace.teacher:
        stacked = Examples.of(taught_sequences(lexicon, read_taught(workspace, "gum")), gold, _TEACHER_TEMPLATES)
        teacher = Crf(compile_crf(fit(stacked, "teacher's tagger", c2=1.0, max_iterations=40), _TEACHER_TEMPLATES))
        wikipedia = taught_sequences(lexicon, read_taught(workspace, "wikipedia"))
        labels = np.array(TAGS)[tag(teacher, wikipedia)]
        examples = examples * _GUM_REPEATS + [Examples.of(wikipedia, labels, TEMPLATES)]
    crf = fit(Examples.joined(examples), "tagger", 2, algorithm="pa", c=0.02, max_iterations=workspace.size(8, 3))
    workspace.save("tagger", compile_crf(crf, TEMPLATES, min_weight=0.03 if workspace.teacher else 0.001))
