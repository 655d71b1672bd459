"""Stage `examples`: every text that the core's later stages read, in the one layout."""

import random
from dataclasses import replace
from itertools import islice

from training.core import corpora, store, unlabelled, wikipedia_names
from training.core.name_lists import NameLists
from training.core.scenes import Scenes
from training.core.swaps import swapped
from training.core.syntax import parse
from training.core.workaday import Workaday
from training.core.world_names import WorldNames
from training.workspace import Workspace

_SCENES, _WORKADAY, _PARSED = 40_000, 80_000, 8000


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
    workaday = Workaday(workspace, WorldNames(workspace)).generate(seed=2)
    examples["workaday"] = list(islice(workaday, workspace.size(_WORKADAY, 500)))
    store.save(workspace, "examples", examples)
    # Wikipedia's pronouns turn most on grammar, so its first paragraphs teach the side tasks too.
    paragraphs = unlabelled.wikipedia_paragraphs(workspace)
    parses = list(parse((item.text for item in paragraphs[: workspace.size(_PARSED, 10)]), workspace.teacher))
    paragraphs[: len(parses)] = (replace(item, syntax=rows) for item, rows in zip(paragraphs, parses))
    texts = {
        "novels": unlabelled.novel_passages(workspace),
        "wikipedia": paragraphs,
        "introductions": unlabelled.introductions(workspace),
        "news": unlabelled.news(workspace),
    }
    store.save(workspace, "unlabelled", texts)
