"""Stage `examples`: the annotated corpora, swapped copies, generated scenes and drafts, in the one layout."""

import random
from itertools import islice

import joblib

from polyco.atomic import atomic_file
from training.core import corpora
from training.core.labelled import Labelled
from training.core.name_lists import NameLists
from training.core.scenes import Scenes
from training.core.swaps import swapped
from training.core.unlabelled import wikipedia_paragraphs
from training.workspace import Workspace

Examples = dict[str, list[Labelled]]


def run(workspace: Workspace) -> None:
    names, chance = NameLists(workspace), random.Random(1)
    examples = {
        "litbank": corpora.people(workspace, "litbank-train"),
        "gum": corpora.people(workspace, "gum-train"),
        "gap": corpora.gap(workspace),
        "grec": corpora.grec(workspace),
    }
    # The transformer's vectors are computed once, so its swapped copies are fixed ones, and few.
    for name in ("litbank", "gap"):
        examples[f"{name} swapped"] = [swapped(item, names, chance, genders=True) for item in examples[name][::2]]
    examples["scenes"] = list(islice(Scenes(workspace, names).generate(seed=1), workspace.size(40_000, 500)))
    # From the far end, since the transformer labels the first ones.
    examples["drafts"] = corpora.drafted(workspace, wikipedia_paragraphs(workspace)[-workspace.size(6000, 10) :])
    save(workspace, "examples", examples)


def save(workspace: Workspace, stage: str, examples: Examples) -> None:
    with atomic_file(workspace.work / f"{stage}.joblib") as stream:
        joblib.dump(examples, stream)


def load(workspace: Workspace, stage: str) -> Examples:
    return joblib.load(workspace.made_by(stage, f"{stage}.joblib"))
