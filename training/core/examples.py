"""Stage `examples`: every text that the core's later stages read, in the one layout."""

import random
from itertools import islice

from training.core import corpora, store, unlabelled, wikipedia_names
from training.core.name_lists import NameLists
from training.core.scenes import Scenes
from training.core.swaps import swapped
from training.workspace import Workspace

_SCENES, _DRAFTS = 40_000, 6000


def run(workspace: Workspace) -> None:
    names, chance = NameLists(workspace), random.Random(1)
    examples = {
        "litbank": corpora.people(workspace, "litbank-train"),
        "gum": corpora.people(workspace, "gum-train"),
        "gap": corpora.gap(workspace),
        "grec": corpora.grec(workspace),
        "names": wikipedia_names.read(workspace),
    }
    # Without a GPU the transformer's vectors are computed once, so its swapped copies are fixed ones, and few.
    for name in ("litbank", "gap"):
        examples[f"{name} swapped"] = [swapped(item, names, chance, genders=True) for item in examples[name][::2]]
    examples["scenes"] = list(islice(Scenes(workspace, names).generate(seed=1), workspace.size(_SCENES, 500)))
    paragraphs = unlabelled.wikipedia_paragraphs(workspace)
    # From the far end, since a teacher without a GPU labels only the first ones.
    examples["drafts"] = corpora.drafted(workspace, paragraphs[-workspace.size(_DRAFTS, 10) :])
    store.save(workspace, "examples", examples)
    texts = {
        "novels": unlabelled.novel_passages(workspace),
        "wikipedia": paragraphs,
        "introductions": unlabelled.introductions(workspace),
        "news": unlabelled.news(workspace),
    }
    store.save(workspace, "unlabelled", texts)
