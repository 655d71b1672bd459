"""Whose words each mention is among: a speech's, a letter's, an inner quotation's, or the narration's."""

from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns, Gap
from polyco.core.linker.evidence import best_of, successive
from polyco.core.nodes import NodeClass, Nodes
from polyco.core.ranker import Ranked
from polyco.text.english import COMMUNICATION_VERBS, words

_SALUTATIONS = words("dear dearest darling hi hello hey")
# Tokens. "My own dearest" may open a salutation, and few letters in the training novels are longer.
_LONGEST_GREETING, _LONGEST_LETTER = 3, 3000
# The subject of an inner quotation's tag is this near to it: "Carl came in and said, '".
_TAG_REACH = 8


class Voices(NamedTuple):
    """Nodes are given by their numbers, and -1 is none."""

    # (nodes,) The node that "I" stands for in this place; -1 in the narration.
    speaker: np.ndarray
    # (nodes,) The node that the text states as "you", as a salutation or a mail's header does.
    addressee: np.ndarray
    # (nodes,) Whether the node is in a letter or an inner quotation, where the conversation around it says nothing.
    is_apart: np.ndarray
    # (speeches,) Its own node, and the name that a label, a signature or a dash gives as its source.
    node: np.ndarray
    stated: np.ndarray
    # (speeches,) The ranker's likeliest speaker in the narration of the same paragraph, and its probability.
    tag: np.ndarray
    tag_chance: np.ndarray


def read_voices(columns: Columns, nodes: Nodes, ranked: Ranked) -> Voices:
    is_speech = nodes.is_speech
    own = np.zeros(len(columns.speeches), int)
    own[nodes.speech[is_speech]] = np.flatnonzero(is_speech)
    # The mention that each token is the last of. An extra place at the end answers for token -1.
    ending = np.full(len(columns.words) + 1, -1)
    mentions = np.flatnonzero(~is_speech)
    ending[nodes.last[mentions]] = ending[nodes.head[mentions]] = mentions
    speaker, addressee = np.append(own, -1)[nodes.speech], np.append(ending[columns.addressees], -1)[nodes.speech]
    stated, is_apart = _stated_speakers(columns, nodes, own, ending), np.zeros(len(nodes), bool)

    by_place = mentions[np.argsort(nodes.head[mentions])]
    heads = nodes.head[by_place]
    for salutation, signature in _letters(columns, nodes):
        inside = by_place[slice(*np.searchsorted(heads, [nodes.last[salutation] + 1, nodes.first[signature]]))]
        inside = inside[nodes.speech[inside] == nodes.speech[salutation]]
        speaker[inside], addressee[inside], is_apart[inside] = signature, salutation, True
        if (speech := nodes.speech[signature]) >= 0 and stated[speech] < 0:
            stated[speech], addressee[own[speech]] = signature, salutation
    for (opening, closing), (start, end) in zip(columns.inner.tolist(), np.searchsorted(heads, columns.inner).tolist()):
        inside = by_place[start:end]
        selves = inside[nodes.node_class[inside] == NodeClass.ME]
        if len(selves) or (nodes.node_class[inside] == NodeClass.YOU).any():
            near = [*by_place[end : end + 1].tolist(), *by_place[max(start - 3, 0) : start][::-1].tolist()]
            tag = next((node for node in near if _is_inner_tag(columns, nodes, node, opening, closing)), -1)
            speaker[inside] = tag if tag >= 0 or not len(selves) else selves[0]
            addressee[inside], is_apart[inside] = -1, True
    return Voices(speaker, addressee, is_apart, own, stated, *_tags(columns, nodes, ranked))


def _stated_speakers(columns: Columns, nodes: Nodes, own: np.ndarray, ending: np.ndarray) -> np.ndarray:
    _, closing, label = columns.speeches.T
    stated = ending[label]
    # A label that is no mention, such as "Q", is still the same speaker each time.
    bare = np.flatnonzero((nodes.node_class[own] == NodeClass.SPOKEN_TURN) & (stated < 0))
    later, earlier = successive(
        bare, columns.document[label[bare]].astype(np.int64) << 32 | columns.spelling[label[bare]]
    )
    stated[later] = own[earlier]
    names = np.flatnonzero(nodes.is_name)
    names = names[np.isin(nodes.first[names] - 2, closing[label < 0])]
    names = names[columns.document[nodes.first[names] - 2] == nodes.document[names]]
    for name, first, last in zip(names.tolist(), nodes.first[names].tolist(), nodes.last[names].tolist()):
        if columns.words[first - 1] in ("--", "-") and (_ends_line(columns, last) or columns.words[last + 1] in ",("):
            stated[columns.speech[first - 2]] = name
    return stated


def _ends_line(columns: Columns, token: int) -> bool:
    """Whether nothing but punctuation follows on the token's line."""
    for after in range(token + 1, min(token + 4, len(columns.words))):
        if columns.gap[after] >= Gap.LINE:
            return True
        if columns.words[after][0].isalnum():
            return False
    return token + 4 > len(columns.words)


def _letters(columns: Columns, nodes: Nodes) -> list[tuple[int, int]]:
    """The salutation and the signature of each letter: "Dear Ann," at the head of a line, and a name alone on one."""
    words, opens_line = columns.words, np.append(columns.gap >= Gap.LINE, [True] * 3)
    near = np.flatnonzero(nodes.is_vocative | nodes.is_name)
    near = near[opens_line[nodes.last[near, None] + [1, 2, 3]].any(axis=1)]
    letters, salutation = [], -1
    for node in near[np.argsort(nodes.head[near])].tolist():
        first, last = int(nodes.first[node]), int(nodes.last[node])
        start = next((x for x in range(first, max(first - _LONGEST_GREETING, 0) - 1, -1) if opens_line[x]), None)
        if start is None or not _ends_line(columns, last):
            continue
        before = [word.lower() for word in words[start : nodes.head[node]]]
        if (
            _SALUTATIONS.intersection(before)
            and words[last + 1 : last + 2] not in (["."], ["?"])
            and '"' not in words[last + 1 : last + 3]
        ):
            salutation = node
        elif salutation >= 0 and nodes.is_name[node] and not any(x.isalpha() for x in words[start:first]):
            is_near = (
                nodes.document[node] == nodes.document[salutation] and first - nodes.last[salutation] < _LONGEST_LETTER
            )
            if is_near and nodes.character[node] != nodes.character[salutation] and words[last + 1 : last + 2] != [":"]:
                letters.append((salutation, node))
            salutation = -1
    return letters


def _is_inner_tag(columns: Columns, nodes: Nodes, node: int, opening: int, closing: int) -> bool:
    first, last = int(nodes.first[node]), int(nodes.last[node])
    if nodes.document[node] != columns.document[opening]:
        return False
    if first > closing:
        around = columns.words[closing + 1 : last + 2]
        return (
            first - closing <= 3
            and columns.words[closing - 1] != "."
            and bool(COMMUNICATION_VERBS.intersection(around))
        )
    is_near = opening - last <= _TAG_REACH and nodes.is_subject[node] and nodes.speech[node] == columns.speech[opening]
    return bool(is_near and COMMUNICATION_VERBS.intersection(columns.words[last:opening]))


def _tags(columns: Columns, nodes: Nodes, ranked: Ranked) -> tuple[np.ndarray, np.ndarray]:
    later, earlier, chance, _ = ranked
    rows = np.flatnonzero((nodes.node_class[later] == NodeClass.QUOTATION) & (nodes.speech[earlier] < 0))
    paragraph = nodes.paragraph[earlier[rows]]
    rows = rows[(paragraph == nodes.paragraph[later[rows]]) | (paragraph == columns.paragraph[nodes.last[later[rows]]])]
    best = np.append(rows, -1)[best_of(nodes.speech[later[rows]], chance[rows], len(columns.speeches))]
    return np.append(earlier, -1)[best], np.append(chance, 0)[best]
