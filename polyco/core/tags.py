"""Quotations whose speech tag names no person, as in '"We regret it," the bank said'."""

import numpy as np

from polyco.core.columns import Columns
from polyco.core.nodes import Nodes
from polyco.text.english import COMMUNICATION_VERBS, is_title, words

# Tokens: the longest subject of a tag, and the most that come between its verb and a quotation that follows.
_SUBJECT, _BETWEEN = 8, 5
# A tag with one of these is a person's, though no mention may be found in it.
_UNMARKED_PEOPLE = words("voice other latter former one first second third another all both who")
# The column of `Nodes.agreement`.
_PLURAL = 2
_ENDS_SUBJECT = words(', . ; : " in on at to with as when')


def impersonal_tags(columns: Columns, nodes: Nodes) -> dict[int, range]:
    """By the first token of such a quotation, or of a later one in its paragraph, the tokens of the tag's subject."""
    words, sentence = columns.words, columns.sentence
    quotations = columns.speeches[columns.speeches[:, 2] < 0, :2]
    if not len(quotations):
        return {}
    is_verb = columns.is_spelled(COMMUNICATION_VERBS.__contains__)
    verbs = np.concatenate([[-_SUBJECT], np.flatnonzero(is_verb & (columns.voice == 0)), [len(words) + 2 * _SUBJECT]])
    heads = nodes.head[~nodes.is_speech & ~_is_a_body(words, nodes)]
    people = np.append(0, np.cumsum(np.bincount(heads, minlength=len(words))))
    place = np.searchsorted(verbs, quotations[:, 0])
    rows = np.column_stack([quotations, verbs[place - 1], verbs[place], columns.paragraph[quotations[:, 0]]])
    tags: dict[int, range] = {}
    subject, previous, latest = range(0), -1, -1
    for opening, closing, before, after, paragraph in rows.tolist():
        has_pause = words[closing - 1] in ",?!" or words[closing + 1 : closing + 2] == [","]
        if (
            has_pause
            and after - closing <= _SUBJECT + 1
            and after < len(words)
            and sentence[after] == sentence[closing]
        ):
            first = closing + 1 + (words[closing + 1] == ",")
            subject = range(first, after) if first < after else _after(words, after + 1)
        elif opening - before <= _BETWEEN + 1 and before > previous and words[opening - 1] in (",", ":", words[before]):
            subject = range(max(columns.sentence_bounds[sentence[before]], previous + 1), before)
            subject = subject if columns.document[before] == columns.document[opening] else range(0)
        elif paragraph != latest or people[opening] > people[previous]:
            subject = range(0)
        if subject and people[subject.stop] == people[subject.start]:
            own = words[subject.start : subject.stop]
            if _UNMARKED_PEOPLE.isdisjoint(own) and (
                own[0].lower() in ("the", "a", "an", "it") or own[-1][0].isupper()
            ):
                tags[opening] = subject
        previous, latest = closing, paragraph
    return tags


def _is_a_body(words: list[str], nodes: Nodes) -> np.ndarray:
    """(nodes,) "The United Auto Workers" reads as a group of people, but speaks as one organisation."""
    is_body = nodes.is_capital & (nodes.head - nodes.first > 1) & (nodes.agreement.argmax(axis=1) == _PLURAL)
    for node in np.flatnonzero(is_body).tolist():
        article, *rest = words[nodes.first[node] : nodes.head[node] + 1]
        is_body[node] = article.lower() == "the" and all(x.istitle() and not is_title(x.lower()) for x in rest)
    return is_body


def _after(words: list[str], first: int) -> range:
    end = min(first + _SUBJECT, len(words))
    return range(first, next((x for x in range(first, end) if words[x] in _ENDS_SUBJECT), end))
