"""Labelled texts as the columns that the network reads, with an answer for each of its choices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyco.core.arranging import arrange
from polyco.core.columns import Columns, document_ranges, read_columns
from polyco.core.network import KINDS, Kind
from polyco.core.nodes import NodeClass, Nodes, Spans
from polyco.core.pairs import PEOPLE
from polyco.core.parts import Shared
from polyco.core.vocabulary import Spellings
from polyco.text.english import PRONOUN_CLASSES
from training.core.choices import Choices, choices_of
from training.core.labelled import UNKNOWN, Labelled

MASKED = -100
# Types of names in the side task. 0 is "outside any name".
PERSON_NAME, NAME_TYPES = 1, 7


@dataclass(frozen=True)
class Batch:
    columns: Columns
    spellings: Spellings
    # For each token: its style, and answers for the kind of mention it heads, its tag, dependency and type of name.
    styles: np.ndarray
    kinds: np.ndarray
    sides: np.ndarray
    # For each mention: whether its edges are gold, and what it may agree with.
    spans: Spans
    has_edges: np.ndarray
    agreement: np.ndarray
    nodes: Nodes | None
    choices: Choices | None


def make_batch(items: Sequence[Labelled], shared: Shared) -> Batch:
    columns = read_columns([item.document for item in items], shared.tokenizer)
    spellings = shared.vocabulary(columns.spellings)
    kinds, sides = np.full(len(columns.words), MASKED), np.full((len(columns.words), 3), MASKED)
    rows, speakers = [], []
    for item, (first, end) in zip(items, document_ranges(columns)):
        starts, ends = columns.starts[first:end], columns.ends[first:end]
        own = _mention_rows(item, starts, ends)
        own[:, :3] += first
        rows.append(own)
        kinds[first:end] = 0 if item.has_all_marks else MASKED
        if item.has_all_marks:
            kinds[own[:, 0]] = own[:, 3]
        _label_sides(item, starts, ends, sides[first:end], kinds[first:end])
        speeches = columns.speeches[(columns.speeches[:, 0] >= first) & (columns.speeches[:, 0] < end)]
        speakers += [_speaker(item, columns, speech, own, number) for number, speech in enumerate(speeches.tolist())]
    table = np.concatenate(rows)
    head, first, last, kind, agreement, has_edges = table.T[:6]
    spans = Spans(head, first, last, kind)
    nodes = choices = None
    if len(head):
        nodes = arrange(columns, spellings, spans, shared.aliases)
        answers = np.concatenate([table[:, 6:], np.array([(x, UNKNOWN, 0) for x in speakers], int).reshape(-1, 3)])
        choices = choices_of(PEOPLE, nodes, answers[nodes.source], nodes.node_class != NodeClass.SPOKEN_TURN)
    styles = np.array([item.style for item in items])[columns.document]
    return Batch(columns, spellings, styles, kinds, sides, spans, has_edges > 0, agreement, nodes, choices)


def _mention_rows(item: Labelled, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    marks = [
        (
            x.head,
            x.start,
            x.end,
            KINDS.index(x.kind),
            x.agreement,
            item.has_all_marks,
            x.entity,
            x.rival,
            1000 * x.doubt,
        )
        for x in item.marks
    ]
    return in_tokens(np.array(marks, int).reshape(-1, 9), starts, ends)


def in_tokens(rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Rows that open with offsets of a head, start and end, with tokens in their place; one row for each head."""
    rows[:, :2] = np.searchsorted(ends, rows[:, :2], "right")
    rows[:, 2] = np.searchsorted(starts, rows[:, 2]) - 1
    rows = rows[(rows[:, 1] <= rows[:, 0]) & (rows[:, 0] <= rows[:, 2])]
    return rows[np.unique(rows[:, 0], return_index=True)[1]]


def _label_sides(item: Labelled, starts: np.ndarray, ends: np.ndarray, sides: np.ndarray, kinds: np.ndarray) -> None:
    if item.syntax is not None and len(item.syntax):
        # Of the teacher's words within a token, such as "well-known", the last one counts.
        row = np.maximum(np.searchsorted(item.syntax[:, 0], ends) - 1, 0)
        is_aligned = item.syntax[row, 0] >= starts
        sides[is_aligned, :2] = item.syntax[row[is_aligned], 1:3]
    if item.names is not None:
        sides[:, 2] = 0
        for start, end, label in item.names.tolist():
            first, stop = np.searchsorted(ends, start, "right"), np.searchsorted(starts, end)
            sides[first:stop, 2] = label
            if label != MASKED and not item.has_all_marks:
                kinds[first:stop] = 0
                kinds[stop - 1] = Kind.NAME if label == PERSON_NAME else 0


def _speaker(item: Labelled, columns: Columns, speech: list[int], mentions: np.ndarray, number: int) -> int:
    """By the key's list, or else by a turn's label, or else by an "I" within."""
    first, last, label = speech
    start, end = int(columns.starts[first]), int(columns.ends[last])
    for given in item.speeches:
        if 2 * (min(given.end, end) - max(given.start, start)) > min(end - start, given.end - given.start):
            return given.speaker
    low, high = np.searchsorted(mentions[:, 0], [label if label >= 0 else first, last + 1])
    for head, entity in mentions[low:high, [0, 6]].tolist():
        if head == label or PRONOUN_CLASSES.get(columns.words[head].lower()) == "I":
            return entity
    # A number that no entity has: the speech is nobody's.
    return 10**6 + number if item.has_all_speeches else UNKNOWN
