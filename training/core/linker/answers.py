"""What a key says of the nodes that the network found, and so of each decision that the linker faced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyco.core.columns import document_ranges
from polyco.core.linker.conversation import SEATS, Talk
from polyco.core.linker.merger import Proposals
from polyco.core.linker.voices import read_voices
from polyco.core.nodes import NodeClass
from polyco.core.ranker import Reading
from training.core.labelled import NOBODY, UNKNOWN, Labelled

# Entities' numbers are made distinct between documents in steps of this.
_PER_DOCUMENT = 1 << 20


@dataclass(frozen=True)
class Key:
    """A labelled text, with what a passage's key adds: by name or description, who it is wherever it stands."""

    item: Labelled
    names: Mapping[str, int] = field(default_factory=dict)
    narrator: int = UNKNOWN
    # By a speech's start. NOBODY is several people, or none.
    addressees: Mapping[int, int] = field(default_factory=dict)


class Answers(NamedTuple):
    """An entity's number, or UNKNOWN. Someone who is nobody else has a number of their own."""

    # (nodes,) and (speeches,).
    entity: np.ndarray
    addressee: np.ndarray


def answers_of(keys: Sequence[Key], reading: Reading) -> Answers:
    columns, nodes, ranked, _ = reading
    voices = read_voices(columns, nodes, ranked)
    entity, addressee = np.full(len(nodes), UNKNOWN), np.full(len(voices.node), UNKNOWN)
    for number, key in enumerate(keys):
        own = np.flatnonzero(nodes.document == number)
        found = _entities(key, reading, own, *document_ranges(columns)[number])
        entity[own] = np.where(found == NOBODY, _PER_DOCUMENT - 1 - np.arange(len(own)), found)
        entity[own] += (found != UNKNOWN) * number * _PER_DOCUMENT
        for node in own[nodes.is_speech[own]].tolist():
            hearer = key.addressees.get(int(columns.starts[nodes.first[node]]), UNKNOWN)
            addressee[nodes.speech[node]] = hearer + (hearer >= 0) * number * _PER_DOCUMENT
        if key.narrator != UNKNOWN:
            is_narrator = (nodes.node_class[own] == NodeClass.ME) & (voices.speaker[own] < 0)
            entity[own[is_narrator]] = key.narrator + number * _PER_DOCUMENT
    # Each of a speech, its "I", its "you" and its addressee is known if its counterpart is.
    is_own = (nodes.speech >= 0) & ~voices.is_apart
    selves = np.flatnonzero(is_own & (nodes.node_class == NodeClass.ME))[::-1]
    hearers = np.flatnonzero(is_own & (nodes.node_class == NodeClass.YOU) & (nodes.agreement[:, 2] < 0.5))[::-1]
    speakers = voices.node[nodes.speech[selves]]
    _fill(entity, speakers, entity[selves])
    _fill(entity, selves, entity[speakers])
    is_linked = np.isin(entity[hearers], entity[(nodes.node_class != NodeClass.YOU)])
    _fill(addressee, nodes.speech[hearers[is_linked]], entity[hearers[is_linked]])
    _fill(entity, hearers, addressee[nodes.speech[hearers]])
    return Answers(entity, addressee)


def _fill(column: np.ndarray, places: np.ndarray, values: np.ndarray) -> None:
    is_news = (column[places] == UNKNOWN) & (values >= 0)
    column[places[is_news]] = values[is_news]


def _entities(key: Key, reading: Reading, own: np.ndarray, first: int, end: int) -> np.ndarray:
    columns, nodes, item = reading.columns, reading.nodes, key.item
    ends = columns.ends[first:end]
    by_head = {first + int(np.searchsorted(ends, x.head, "right")): x.entity for x in item.marks if x.head >= 0}
    by_span = {(x.start, x.end): x.entity for x in item.marks}
    by_end = {x.end: x.entity for x in item.marks if x.kind == "name"}
    found = []
    for node in own.tolist():
        start, stop = int(columns.starts[nodes.first[node]]), int(columns.ends[nodes.last[node]])
        if nodes.is_speech[node]:
            over = (x for x in item.speeches if x.start < stop and start < x.end or x.start == start)
            found.append(next((x.speaker for x in over), NOBODY if item.has_all_speeches else UNKNOWN))
            continue
        answer = by_span.get((start, stop), by_head.get(nodes.head[node]))
        if answer is None and nodes.is_name[node]:
            name = nodes.named[node]
            stop, written = int(columns.ends[name.end - 1]), " ".join(columns.words[name.first : name.end])
            answer = by_end.get(stop, key.names.get(plain(written)))
        if answer is None:
            answer = key.names.get(plain(item.text[start:stop]))
        found.append(UNKNOWN if answer is None else answer)
    return np.array(found, int)


def plain(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))


def _mixtures(answers: Answers, cluster: np.ndarray) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """(clusters, entities) shares; each cluster's count of answered nodes; and the entities' numbers."""
    known = np.flatnonzero(answers.entity >= 0)
    numbers, column = np.unique(answers.entity[known], return_inverse=True)
    counts = np.bincount(cluster[known], minlength=cluster.max() + 1)
    shares = 1 / counts[cluster[known]]
    return sparse.csr_array((shares, (cluster[known], column)), shape=(len(counts), len(numbers))), counts, numbers


def judge_merges(answers: Answers, cluster: np.ndarray, proposals: Proposals, is_named: np.ndarray) -> np.ndarray:
    """(pairs, 2) How far each merge is right, and its weight. The weight is 0 where the key does not say."""
    shares, counts, _ = _mixtures(answers, cluster)
    mover, target = proposals.mover, proposals.target
    usual = sparse.csr_array(
        (counts > 0, shares.argmax(axis=1).ravel(), np.arange(len(counts) + 1)), shape=shares.shape
    )
    # A target that is mostly one person is that person.
    right = shares[mover].multiply(usual[target]).sum(axis=1)
    # A key lists all the names of the people that it has, so a name that it lacks is someone else's.
    is_known = (counts[target] > 0) | (np.bincount(cluster[is_named], minlength=len(counts))[target] > 0)
    return np.column_stack([right, is_known * np.minimum(counts[mover], 16) ** 0.5])


def judge_talk(
    answers: Answers, cluster: np.ndarray, talk: Talk, speakers: np.ndarray, is_named: np.ndarray
) -> np.ndarray:
    """(rows, SEATS, 2) Which seats may be the speaker, and the addressee. All may, where the key does not say."""
    shares, counts, numbers = _mixtures(answers, cluster)
    usual = np.append(np.where(counts > 0, numbers[shares.argmax(axis=1).ravel()], UNKNOWN), UNKNOWN)[talk.seated]
    names = np.append(np.bincount(cluster[is_named], minlength=len(counts)) > 0, False)[talk.seated]
    allowed = []
    for wanted in (answers.entity[speakers[talk.speech]], answers.addressee[talk.speech]):
        is_right = (usual == wanted[:, None]) & (usual >= 0)
        # Of several pieces of one person, the one with the name is the answer.
        is_right &= names | ~(is_right & names).any(axis=1, keepdims=True)
        is_right[:, SEATS - 1] = ~is_right.any(axis=1)
        allowed.append(is_right | (wanted == UNKNOWN)[:, None])
    return np.stack(allowed, axis=2)
