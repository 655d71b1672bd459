"""Runs the linker over labelled texts, learns from the decisions that it faced, and runs it again (DAgger)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from polyco.core.layers import Layers
from polyco.core.linker.conversation import Talk
from polyco.core.linker.linking import Linker, link
from polyco.core.linker.merger import Proposals
from polyco.core.pipeline import Core
from polyco.core.ranker import Reading
from polyco.limits import BATCH_CHARACTERS
from training.core.linker.answers import Answers, Key, answers_of, judge_merges, judge_talk
from training.core.linker.model import Merges, fit_merges, fit_talk, fresh_weights

# Passes over the merges and over the conversations. Chosen on the development splits and the novels' speakers.
_PASSES, _LAST_PASSES, _RATE = (4, 14), (16, 30), 4e-3


class Lesson(NamedTuple):
    reading: Reading
    answers: Answers
    weight: float


def lessons_of(core: Core, keys: Sequence[Key], weight: float = 1.0) -> Iterator[Lesson]:
    """The network reads each text once; only the linker is run again."""
    batch_of = np.cumsum([len(key.item.text) for key in keys]) // (4 * BATCH_CHARACTERS)
    for number in np.unique(batch_of):
        batch = [keys[x] for x in np.flatnonzero(batch_of == number).tolist()]
        if reading := core.read([key.item.document for key in batch], [key.item.style for key in batch]):
            yield Lesson(reading, answers_of(batch, reading), weight)


def taught(linker: Linker, lessons: Sequence[Lesson], rounds: int, rate: float = _RATE) -> Linker:
    torch.manual_seed(0)
    for _ in range(rounds):
        linker = _fitted(linker, dict(linker.layers.weights), lessons, _PASSES, rate)
    return linker


def retaught(linker: Linker, lessons: Sequence[Lesson], seed: int) -> Linker:
    """From fresh weights, since the first rounds taught choices that only an untaught linker faces."""
    return _fitted(linker, fresh_weights(seed), lessons, _LAST_PASSES, _RATE)


def _fitted(
    linker: Linker, weights: dict[str, np.ndarray], lessons: Sequence[Lesson], passes: tuple[int, int], rate: float
) -> Linker:
    merges, talks = _decisions(linker, lessons)
    if merges:
        fit_merges(weights, Merges(*map(np.concatenate, zip(*merges))), passes[0], rate)
    if talks:
        *columns, allowed = map(np.concatenate, zip(*talks))
        fit_talk(weights, Talk(*columns), allowed, passes[1], rate)
    return replace(linker, layers=Layers(weights))


def _decisions(linker: Linker, lessons: Sequence[Lesson]) -> tuple[list[Merges], list[tuple[np.ndarray, ...]]]:
    merges, talks = [], []
    for (columns, nodes, ranked, _), answers, weight in lessons:
        if not (answers.entity >= 0).any():
            continue
        links, is_named = link(linker, columns, nodes, ranked, keep_steps=True), nodes.is_name
        for cluster, _, seen, _ in links.steps:
            if isinstance(seen, Talk):
                allowed = judge_talk(answers, cluster, seen, links.voices.node, is_named)
                conversation = np.cumsum(seen.depth == 0)
                is_keyed = np.isin(conversation, conversation[~allowed.all(axis=(1, 2))])
                talks += [tuple(column[is_keyed] for column in (*seen, allowed))] * bool(is_keyed.any())
            elif isinstance(seen, Proposals) and len(seen.mover):
                verdicts = judge_merges(answers, cluster, seen, is_named) * [1, weight]
                rows = np.flatnonzero(verdicts[:, 1])
                movers, targets = (seen.clusters[side[rows]] for side in (seen.mover, seen.target))
                merges.append(Merges(seen.pairs[rows], movers, targets, verdicts[rows]))
    return merges, talks
