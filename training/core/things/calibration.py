"""Fits the confidence of things' links and names, for each type, on GUM's development split and the held-out texts."""

from collections.abc import Sequence

import numpy as np

from polyco.core.things.results import FORMS, Signs
from polyco.document import Document, Mention
from polyco.settings import Settings
from polyco.tagger import Tagger
from training.benchmark.people import THINGS, Alignment, Key
from training.benchmark.things import IT_OR_THEY, judge_names, keys_of, tagged
from training.core.calibration import judge_links, platt
from training.core.contexts import CachingModels
from training.workspace import Workspace

# Each shows one of the signs as it is, in `name_confidence`.
_SHOWING = [
    {"link": [1.0, 0.0], **dict.fromkeys(FORMS, weights)}
    for weights in np.eye(len(Signs._fields), len(Signs._fields) + 1).tolist()
]
# The model-written texts have ten times as many pronouns as GUM's, and easier ones.
_WEIGHTS = {"gum-dev": 5, "model-written": 1}
UNCALIBRATED = _SHOWING[Signs._fields.index("walk")]


def calibrate(workspace: Workspace, system: str) -> None:
    models, keys = (
        CachingModels(workspace.out, workspace.work),
        [key for name, x in keys_of(workspace).items() for key in x * _WEIGHTS[name]],
    )
    settings = Settings(system, entities="all", device=workspace.device if system == "accurate" else "cpu")
    tagger, runs = Tagger(settings, models), []
    for weights in _SHOWING:
        models.things(system).calibration.update(weights)
        runs.append(tagged(tagger, keys))
    workspace.save(f"{system}-things", workspace.part(f"{system}-things") | {"calibration": _fitted(keys, runs)})


def _fitted(keys: Sequence[Key], runs: Sequence[Sequence[Document]]) -> dict[str, list[float]]:
    links = (pair for key, response in zip(keys, runs[0]) for pair in judge_links(Alignment(key, response, THINGS)))
    judged: dict[str, list[tuple[list[float], bool]]] = {name: [] for name in FORMS}
    judged["link"] = [([x.confidence], is_right) for x, is_right in links]
    for each in zip(*((x for pair in zip(keys, run) for x in judge_names(*pair)) for run in runs)):
        signs, (mention, is_right) = [x.name_confidence or 0 for x, _ in each], each[0]
        # No other mention can be rewritten. Most are GUM's repeated nouns, which are linked by convention.
        if _form(mention) == "it or they" or round(signs[Signs._fields.index("is_named")]):
            judged[_form(mention)].append((signs, is_right))
    return {name: platt(each) or UNCALIBRATED[name] for name, each in judged.items()}


def _form(mention: Mention) -> str:
    first, *rest = mention.text.lower().split()
    if mention.kind == "name" or first in IT_OR_THEY and not rest:
        return "name" if mention.kind == "name" else "it or they"
    return "the company" if first == "the" and len(rest) == 1 else "other"
