"""What each stage of `--system polyco` loses on GREC dev, found by giving it the key's answers."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from polyco.document import Document
from polyco.papers.analysis.text import Text
from polyco.papers.loaded_model import Model
from polyco.papers.mentions.phrases import arrange
from polyco.papers.mentions.pronouns import PERSONAL
from polyco.papers.mentions.ref import Ref, name_ref, pronoun_ref
from polyco.papers.pipeline import Pipeline, Prepared
from polyco.papers.resolvers.discourse import UNRESOLVED, Chain, Discourse, Link
from polyco.papers.resolvers.parse_needs import every_sentence
from polyco.papers.resolvers.unstacking import cluster_by_unstacking
from polyco.papers.systems import Step, polyco_system
from polyco.scoring.comparison import Comparison
from polyco.scoring.metrics import METRICS, without_repeats
from polyco.scoring.summary import scores_of, summarise
from polyco.settings import Settings
from polyco.text.english import PARTICLES
from training import gold
from training.benchmark.tables import compare, table
from training.gold import Answers, Marked
from training.workspace import Workspace

STAGES = ("names", "pronoun rules", "unstacking", "Hobbs")
_REPORTED = ("bcub", "ceafm", "muc")


def measure(workspace: Workspace) -> str:
    model, keys = Model(workspace.out), gold.grec(workspace, "dev/key")
    plain = compare(keys, with_gold(model, keys, ()))

    def b_cubed(stages: Sequence[str]) -> float:
        return summarise(compare(keys, with_gold(model, keys, stages)))["bcub"]["f1"]

    own = summarise(plain)["bcub"]["f1"]
    rows: list[list[object]] = [["none", own, "", own]]
    for count, stage in enumerate(STAGES, 1):
        alone = b_cubed([stage])
        rows.append([stage, alone, alone - own, b_cubed(STAGES[:count]) if count > 1 else alone])
    matched = np.sum([matched_counts(comparison) for comparison in plain], axis=0)
    scorings = {"all mentions": summarise(plain), "matched mentions only": scores_of(matched)}
    return "\n\n".join(
        [
            table(["Stage given the key's answers", "B³, this stage alone", "Gain", "B³, with those above"], rows),
            table(
                ["polyco on GREC dev, F1", "B³", "CEAF-m", "MUC"],
                ([name, *(scores[metric]["f1"] for metric in _REPORTED)] for name, scores in scorings.items()),
            ),
        ]
    )


def matched_counts(comparison: Comparison) -> np.ndarray:
    """The metrics' counts after dropping every mention that only one side has."""
    key, response = (without_repeats(chains) for chains in comparison.chains)
    shared = frozenset().union(*key) & frozenset().union(*response)
    sides = [[chain & shared for chain in side if chain & shared] for side in (key, response)]
    return np.array([metric(*sides) for metric in METRICS.values()], float)


def with_gold(model: Model, keys: Sequence[Document], stages: Collection[str]) -> list[Document]:
    """Poly-co's output when the key answers for these stages."""
    settings, own = Settings("polyco"), replace(polyco_system(), to_parse=every_sentence)
    responses = []
    for key, prepared in zip(keys, Pipeline(settings, model, own).prepare(keys)):
        answers, system = Answers(key, prepared.text), own
        if "unstacking" in stages:
            system = replace(system, cluster_names=partial(_cluster_by_key, answers))
        if "Hobbs" in stages:
            system = replace(system, personal=partial(_link_by_key, answers, own.personal))
        responses.append(Pipeline(settings, model, system).finish(key, _with_key_mentions(prepared, answers, stages)))
    return responses


def _with_key_mentions(prepared: Prepared, answers: Answers, stages: Collection[str]) -> Prepared:
    text = prepared.text
    names, pronouns = ([ref for ref in prepared.refs if ref.kind == kind] for kind in ("name", "pronoun"))
    if "names" in stages:
        names = [_name(text, marked) for marked in answers.marked if marked.mention.kind == "name"]
    if "pronoun rules" in stages:
        words = (marked.start for marked in answers.marked if marked.end - marked.start == 1)
        pronouns = [pronoun_ref(text, token) for token in words if text.lower[token] in PERSONAL]
    return prepared._replace(refs=arrange(pronouns + names))


def _name(text: Text, marked: Marked) -> Ref:
    """The key's span. Its name is the last run of capitals before any comma: "the composer Ann Lee, OBE"."""
    stop = next((token for token in range(marked.start + 1, marked.end) if text.words[token] == ","), marked.end)
    start = last = next((x for x in reversed(range(marked.start, stop)) if text.words[x][0].isupper()), stop - 1)
    while start > marked.start and (not text.words[start - 1].islower() or text.lower[start - 1] in PARTICLES | {"of"}):
        start -= 1
    return name_ref(text, (start, last + 1), (marked.start, marked.end))


def _cluster_by_key(answers: Answers, discourse: Discourse, refs: Sequence[Ref]) -> None:
    """Names that the key lacks are unstacked among themselves."""
    chains: dict[int, Chain] = {}
    for ref in refs:
        if entity := answers.entity_of(ref):
            discourse.name(ref, chains.setdefault(entity.id, Chain(ref.type)), "key")
    cluster_by_unstacking(discourse, [ref for ref in refs if ref not in discourse.chain_of])


def _link_by_key(answers: Answers, otherwise: Step, discourse: Discourse, pronoun: Ref) -> Link | None:
    """To the first mention found of the pronoun's key entity."""
    entity = answers.entity_of(pronoun)
    if entity is None:
        return otherwise(discourse, pronoun)
    same = (ref for ref in discourse.refs if ref in discourse.chain_of and answers.entity_of(ref) is entity)
    return next((Link(discourse.chain_of[ref], "key") for ref in same), UNRESOLVED)
