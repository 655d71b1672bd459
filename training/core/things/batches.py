"""Labelled texts as the columns that the layers for things read, with what the key says of each token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns, document_ranges, read_columns
from polyco.core.network import KINDS, Kind
from polyco.core.nodes import Spans
from polyco.core.parts import Shared
from polyco.core.things.mentions import is_personal, opens_a_name
from polyco.core.things.phrases import PERSON, TYPES, Phrases
from polyco.core.things.words import Phrase, Wording, wording_of
from polyco.core.vocabulary import Spellings
from training.core.batches import MASKED, in_tokens
from training.core.labelled import UNKNOWN, Labelled

# The kind of a mark whose key gives none.
ANY_KIND = len(KINDS)
# Beyond the number of any key's entity.
_UNMARKED = 1 << 24


class ThingBatch(NamedTuple):
    columns: Columns
    spellings: Spellings
    wording: Wording
    # (documents,) As in Labelled.
    styles: np.ndarray
    has_all_marks: np.ndarray
    has_all_chains: np.ndarray
    # (tokens,) The kind and type of the mention that each heads; and (tokens, 3) its entity, rival and doubt.
    kinds: np.ndarray
    types: np.ndarray
    answers: np.ndarray
    # The marks whose edges follow our convention.
    spans: Spans


def make_batch(items: Sequence[Labelled], shared: Shared) -> ThingBatch:
    columns = read_columns([item.document for item in items], shared.tokenizer)
    spellings = shared.vocabulary(columns.spellings)
    rows, is_decided = [], np.ones(len(columns.words), bool)
    for item, (first, end) in zip(items, document_ranges(columns)):
        marks = [
            (x.head, x.start, x.end, _number(KINDS, x.kind, ANY_KIND), _number(TYPES, x.type, MASKED))
            + (x.entity, x.rival, 1000 * x.doubt)
            for x in item.marks
        ]
        rows.append(in_tokens(np.array(marks, int).reshape(-1, 8), columns.starts[first:end], columns.ends[first:end]))
        rows[-1][:, :3] += first
        if not item.has_all_marks:
            is_decided[first:end] = ~np.isin(columns.starts[first:end], item.nouns)
    personal, table = is_personal(columns, spellings), np.concatenate(rows)
    table = table[np.argsort(table[:, 0])]
    table = table[~personal[table[:, 0]]]
    table = table[~opens_a_name(columns.words, Spans(*table.T[:4]), table[:, 4] > PERSON)]
    head, size = table[:, 0], len(columns.words)
    styles, has_all_marks, has_all_chains = np.array([(x.style, x.has_all_marks, x.has_all_chains) for x in items]).T
    kinds = np.where(is_decided & ~personal, Kind.NOTHING, MASKED)
    types, answers = np.full(size, MASKED), np.tile([UNKNOWN, UNKNOWN, 0], (size, 1))
    kinds[head], types[head], answers[head] = table[:, 3], table[:, 4], table[:, 5:]
    spans = Spans(*table[has_all_chains[columns.document[head]] > 0, :4].T)
    wording = wording_of(columns.spellings)
    return ThingBatch(
        columns, spellings, wording, styles, has_all_marks > 0, has_all_chains > 0, kinds, types, answers, spans
    )


def _number(names: Sequence[str], name: str, otherwise: int) -> int:
    return names.index(name) if name else otherwise


def answers_for(batch: ThingBatch, nodes: Phrases) -> np.ndarray:
    """(nodes, 3) A phrase that the key lacks is mentioned once, if the key has all the chains.

    But one that marks nothing else overlooks repeated nouns, so there a word that comes again is unknown.
    """
    answers, document = batch.answers[nodes.head], nodes.document
    keys = document.astype(np.int64) << 32 | nodes.wording.stem
    is_repeated = np.isin(keys, keys[nodes.repeats > 0]) & (nodes.phrase >= Phrase.NAME)
    is_single = batch.has_all_marks[document] | batch.has_all_chains[document] & ~is_repeated
    is_single &= answers[:, 0] == UNKNOWN
    answers[is_single, 0] = _UNMARKED + np.flatnonzero(is_single)
    return answers
