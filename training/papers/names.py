"""Stage `names`: the name CRF, from annotated Wikipedia and any labelled data of the user's."""

import numpy as np

from polyco.model.features import Sequences, window
from polyco.papers.analysis.tagger import mark_first_names, tag
from polyco.text.lexicon import Entry
from training.lexicon import read_table
from training.papers.crf import Examples, compile_crf, fit
from training.papers.labelled import Labelled, read_labelled
from training.wikipedia.annotation import UNTYPED
from training.wikipedia.articles import listed_titles
from training.wikipedia.dataset import FOLDER
from training.wikipedia.pages import bare_title, type_of_title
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
_HIDDEN = 0.08
# The share of lower-case stretches, far from any name, that is kept. They teach little and cost as much.
_PLAIN_KEPT = 0.05
# Biographies repeat their subject's surname so often that the CRF would take any lone word for a person.
_LONE_SURNAMES_KEPT = 0.35
# For the same reason, this share of places and organisations is swapped for an obscure one from the title list.
# Stories use bare first names and encyclopedias hardly do, so some lone surnames are swapped for those.
_SWAPPED = {"B-LOC": 0.35, "B-ORG": 0.2, "B-PERS": 0.25}


def run(workspace: Workspace) -> None:
    lexicon, tagger, chance = workspace.lexicon(), workspace.crf("tagger"), np.random.default_rng(SEED)
    obscure = _listed_names(workspace)
    sentences = [_swap_some(x, obscure, chance) for x in read_labelled(str(workspace.made_by("annotate", FOLDER)))]
    automatic = len(sentences)
    sentences += [sentence for source in workspace.labelled for sentence in read_labelled(source)]
    examples = []
    for start in progress(range(0, len(sentences), _BATCH), "names: tagging"):
        batch = sentences[start : start + _BATCH]
        words = _hide_some_names(lexicon.sequences([sentence.words for sentence in batch]), chance)
        words = words.adding(tag=mark_first_names(tag(tagger, words), words))
        labels = np.array([label for sentence in batch for label in sentence.labels])
        is_users = np.repeat(np.arange(start, start + len(batch)) >= automatic, words.lengths)
        kept = (is_users | _worth_keeping(words, labels, chance)) & (labels != UNTYPED)
        examples.append(Examples.of(words, labels, TEMPLATES).keeping(kept))
    crf = fit(Examples.joined(examples), "name CRF", 3, algorithm="pa", c=0.01, max_iterations=workspace.size(6, 4))
    workspace.save("names", compile_crf(crf, TEMPLATES, min_weight=0.001 if workspace.quick else 0.01))


def _listed_names(workspace: Workspace) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {label: [] for label in _SWAPPED}
    for title, kind in listed_titles(workspace):
        name = bare_title(title).partition(",")[0]
        # The list's one-word organisations are seldom people by mistake; longer ones need a telling head word.
        is_sure = kind == "LOC" or kind == "ORG" and (" " not in name or type_of_title(name) == "ORG")
        if is_sure and name.replace(" ", "").isalpha() and name[0].isupper() and name.count(" ") < 4:
            names[f"B-{kind}"].append(name)
    births = ((row["name"], int(row["female"]) + int(row["male"])) for row in read_table(workspace, "first-names"))
    names["B-PERS"] = [name for name, count in births if count >= 2000]
    return names


def _swap_some(sentence: Labelled, obscure: dict[str, list[str]], chance: np.random.Generator) -> Labelled:
    swapped, skipping = Labelled([], []), False
    for word, label, following in zip(*sentence, [*sentence.labels[1:], "O"]):
        if skipping and label.startswith("I-"):
            continue
        skipping = bool(obscure.get(label)) and following != "I-PERS" and chance.random() < _SWAPPED[label]
        words = obscure[label][chance.integers(len(obscure[label]))].split() if skipping else [word]
        swapped.words.extend(words)
        swapped.labels.extend([label, *[f"I{label[1:]}"] * (len(words) - 1)])
    return swapped


def _hide_some_names(words: Sequences, chance: np.random.Generator) -> Sequences:
    columns = dict(words.word_columns)
    is_name = (columns["capital"] == 2) & (columns["common"] <= 1)
    hidden = is_name & (chance.random(len(is_name)) < _HIDDEN)
    columns |= {name: np.where(hidden, 0, columns[name]).astype(np.uint32) for name in Entry._fields}
    for name in ("word", "lower"):
        columns[name] = np.where(hidden, chance.integers(1 << 32, size=len(hidden)), columns[name]).astype(np.uint32)
    return Sequences(words.lengths, words.columns, columns)


def _worth_keeping(words: Sequences, labels: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    is_lone_name = (labels == "B-PERS") & (np.roll(labels, -1) != "I-PERS")
    skipped = is_lone_name & (chance.random(len(labels)) > _LONE_SURNAMES_KEPT)
    notable = ((labels != "O") | (words.column("capital") == 2)) & ~skipped & (labels != UNTYPED)
    near = np.convolve(notable, np.ones(3))[1:-1] > 0
    whole = np.repeat(chance.random(len(words.lengths)) < _PLAIN_KEPT, words.lengths)
    return (near | whole) & ~skipped
