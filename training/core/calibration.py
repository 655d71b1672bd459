"""Stage `calibrate`: turns the core's own probabilities into ones that hold, on the development splits.

A model is all but sure of the texts that it was trained on, so those cannot serve.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from sklearn.linear_model import LogisticRegression

from polyco.core.confidence import Chances, log_odds
from polyco.document import Document, Mention
from polyco.settings import LEARNED, Settings
from polyco.tagger import Tagger
from training.benchmark.people import SETS, Alignment
from training.core.contexts import CachingModels
from training.core.corpora import rows
from training.core.linker.stage import UNCALIBRATED, to_part
from training.workspace import Workspace

# The rules whose confidence is the linker's.
_RANKED = ("ranker:", "speaker", "narrator", "description", "addressee", "later-name", "other-name")
# A rule with fewer links than this takes the precision of all the cast's rules together.
_LEAST_LINKS = 15


def run(workspace: Workspace) -> None:
    models = CachingModels(workspace.out, workspace.work)
    linker, calibration = models.linker, dict.fromkeys(LEARNED, UNCALIBRATED)
    keys = [key for name in SETS for key in rows(workspace, name)]
    for system in filter(models.bundle.has, LEARNED):
        settings, runs = Settings(system, device=workspace.device if system == "accurate" else "cpu"), []
        # Each run shows one of the linker's chances, as it is, in `name_confidence`.
        for weights in np.eye(len(Chances._fields), len(Chances._fields) + 1).tolist():
            models.linker = replace(linker, calibration={system: UNCALIBRATED | {"name": weights}})
            results = Tagger(settings, models).run([Document(key["id"], key["text"]) for key in keys])
            runs.append(list(map(Alignment, keys, results)))
        calibration[system] = _calibrate_links(runs[0]) | {"name": _calibrate_names(runs)}
    workspace.save("linker", to_part(replace(linker, calibration=calibration)))


def judge_links(alignment: Alignment) -> Iterator[tuple[Mention, bool]]:
    """Each mention but an entity's first, and whether the key puts it with the one before. Both must be in the key."""
    chains = defaultdict(list)
    for span in sorted(span for span in alignment.ours if span in alignment.matched):
        chains[alignment.ours[span][1]].append(span)
    for earlier, later in (pair for chain in chains.values() for pair in pairwise(chain)):
        yield alignment.ours[later][0], alignment.owner(earlier) == alignment.owner(later)


def _calibrate_names(runs: Sequence[Sequence[Alignment]]) -> list[float]:
    judged = (
        [(x.name_confidence, is_right) for one in run for x, is_right in one.pronouns() if x and x.name_confidence]
        for run in runs
    )
    return platt([([chance for chance, _ in each], each[0][1]) for each in zip(*judged)]) or UNCALIBRATED["name"]


def _calibrate_links(alignments: Sequence[Alignment]) -> dict[str, list[float]]:
    links = [pair for alignment in alignments for pair in judge_links(alignment)]
    ranked = [([x.confidence], is_right) for x, is_right in links if x.rule.startswith(_RANKED)]
    by_rule: dict[str, list[bool]] = defaultdict(list, {"surface form": []})
    for mention, is_right in links:
        if mention.kind == "name" and not mention.rule.startswith(_RANKED):
            by_rule[mention.rule].append(is_right)
            by_rule["surface form"].append(is_right)
    precision = {
        rule: [round((sum(each) + 1) / (len(each) + 2), 3)]
        for rule, each in by_rule.items()
        if len(each) >= _LEAST_LINKS or rule in UNCALIBRATED
    }
    return precision | {"link": platt(ranked) or UNCALIBRATED["link"]}


def platt(judged: Sequence[tuple[list[float], bool]]) -> list[float]:
    """Empty if all are right or all wrong."""
    if len({is_right for _, is_right in judged}) < 2:
        return []
    inputs, answers = zip(*judged)
    fitted = LogisticRegression().fit(log_odds(inputs), answers)
    return np.round([*fitted.coef_[0], *fitted.intercept_], 3).tolist()
