"""Finds mentions by their head words, a block of tokens at a time, and keeps what the ranker needs of each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns, Voice
from polyco.core.encoders import blocks
from polyco.core.hinted import Hinted
from polyco.core.network import ROLES, Kind, Network, room_around, softmax
from polyco.core.nodes import Grammar, Spans
from polyco.core.parts import Contexts, Trained
from polyco.core.vocabulary import Spellings, WordClass
from polyco.hints import GREETINGS
from polyco.model.features import code

# The probability at which a word heads a mention. Chosen on the development splits.
THRESHOLD = 0.55
# A capitalised word is kept in view down to this probability, since its other uses may show it to be a name.
_DOUBTFUL = 0.03
# The weight of a name's other uses against the one in hand, approached as they grow many.
_POOLING = 0.65
# A word is no name if so many of its uses, and this share, are below this probability. Chosen on labelled novels.
_LEAST_DENIALS, _DENIED_SHARE, _DENIED = 4, 0.3, 0.3
# Nor is a word that is exclaimed so often, in this share of its uses. A name is called in other places too.
_LEAST_EXCLAIMED, _EXCLAIMED_SHARE = 8, 0.85
_BEFORE_AN_OATH = [code(word) for word in ("by", "good", "o", "--")]


class Found(NamedTuple):
    """A row for each mention. `readings` goes on with a row for each speech, and `chances` has one for each token."""

    spans: Spans
    grammar: Grammar
    readings: np.ndarray
    chances: np.ndarray


def find_mentions(
    trained: Trained,
    contexts: Contexts | None,
    columns: Columns,
    spellings: Spellings,
    styles: np.ndarray,
    hinted: Hinted,
    onlooker: Callable[[np.ndarray, np.ndarray], None] | None = None,
) -> Found:
    """`onlooker` is shown each block's window bounds, with the transformer's vectors or else the encoder's."""
    network = trained.network
    words = network.words(spellings.vectors, spellings.features)
    word_class, is_capital = spellings.word_class[columns.spelling], spellings.is_capital[columns.spelling]
    could_be_name = is_capital & (word_class == WordClass.PLAIN)
    least = np.where(could_be_name, _DOUBTFUL, THRESHOLD)
    least[list(hinted.people)], least[[*hinted.barred, *hinted.things]] = -1, 2
    least[columns.is_skipped] = 2
    chances = np.zeros(len(columns.words), np.float32)
    speeches = np.zeros((len(columns.speeches), network.weights["mention"].shape[1]), np.float32)
    found = []
    for groups in blocks(columns):
        start, end = groups[0][0], groups[-1][-1]
        context = np.concatenate([contexts(columns, x[0], x[-1]) for x in groups]) if contexts else None
        inputs = network.inputs(words, columns, slice(start, end), context)
        bounds = np.array([*(first for x in groups for first in x[:-1]), end])
        states = trained.recurrent(inputs, bounds)
        if onlooker:
            onlooker(bounds, states if context is None else context)
        style = styles[columns.document[start:end]]
        kinds, agreement = network.heads(states, style)
        chances[start:end] = 1 - softmax(kinds)[:, 0]
        heads = np.flatnonzero(chances[start:end] > least[start:end])
        kind = np.where(word_class[heads + start] < WordClass.PLAIN, Kind.PRONOUN, kinds[heads, 1:].argmax(axis=1) + 1)
        tokens = reach(network, states, heads, kind, room_around(columns, heads + start), style)
        role = network.dense("roles", states[heads]).argmax(axis=1)
        readings = network.mentions(inputs, states, tokens)
        found.append((tokens + start, kind, softmax(agreement[heads]), role * (role < len(ROLES)), readings))
        for side, edges in zip(("first", "last"), columns.speeches.T):
            here = np.flatnonzero((edges >= start) & (edges < end))
            speeches[here] += network.speech_edge(states, edges[here] - start, side)
    tokens, kind, agreement, role, readings = map(np.concatenate, zip(*found))
    head, first, last = tokens.T
    is_kept = _pooled(columns, spellings, chances, could_be_name, head) > THRESHOLD
    is_kept |= (kind != Kind.NAME) & (chances[head] > THRESHOLD)
    join_split_names(Spans(head, first, last, kind), is_kept, chances, could_be_name)
    for row, token in zip(np.searchsorted(head, list(hinted.people)).tolist(), hinted.people):
        start = hinted.firsts[token]
        is_greeted = columns.words[start - 1].lower() in GREETINGS or start == token and could_be_name[start - 1]
        is_kept[row], kind[row], first[row] = True, Kind.NAME, start if is_greeted else min(first[row], start)
    spans = uncrossed(Spans(head[is_kept], first[is_kept], last[is_kept], kind[is_kept]))
    readings = np.concatenate([readings[is_kept], speeches])
    return Found(spans, Grammar(role[is_kept], agreement[is_kept]), readings, chances)


def reach(
    network: Network,
    states: np.ndarray,
    heads: np.ndarray,
    kind: np.ndarray,
    room: dict[str, np.ndarray],
    styles: np.ndarray,
) -> np.ndarray:
    """Each mention's head, first and last token."""
    tokens = np.repeat(heads[:, None], 3, axis=1)
    wide = np.flatnonzero(kind != Kind.PRONOUN)
    for column, side, sign in ((1, "left", -1), (2, "right", 1)):
        scores = network.edges(states, heads[wide], room[side][wide], styles[heads[wide]], side)
        tokens[wide, column] += sign * scores.argmax(axis=1)
    return tokens


def _pooled(
    columns: Columns, spellings: Spellings, chances: np.ndarray, could_be_name: np.ndarray, heads: np.ndarray
) -> np.ndarray:
    """What a name is, is decided from all its uses: every place where that word ends a run of capitalised ones."""
    goes_on = np.append(could_be_name[1:] & (np.diff(columns.sentence) == 0), False)
    uses = np.flatnonzero(could_be_name & ~goes_on)
    keys = columns.document[uses].astype(np.int64) << 32 | spellings.lower[columns.spelling[uses]]
    _, word, counts = np.unique(keys, return_inverse=True, return_counts=True)
    weight = (_POOLING * (counts - 1) / counts)[word]
    pooled = chances.copy()
    pooled[uses] = (1 - weight) * chances[uses] + weight * (np.bincount(word, chances[uses]) / counts)[word]
    # One sure use as a person, as in "Ashby smiled in the sun", does not outweigh many sure uses as none.
    # A capital that opens a sentence shows nothing, so "Will you" does not count against Will.
    is_inside = (columns.sentence[uses - 1] == columns.sentence[uses]) & (columns.voice[uses - 1] != Voice.OPENING)
    denials = np.bincount(word, (chances[uses] < _DENIED) & is_inside & (uses > 0))
    pooled[uses[(denials >= np.maximum(_LEAST_DENIALS, _DENIED_SHARE * counts))[word]]] = 0
    exclaimed = np.bincount(word, _is_exclaimed(columns, spellings, uses))
    pooled[uses[(exclaimed >= np.maximum(_LEAST_EXCLAIMED, _EXCLAIMED_SHARE * counts))[word]]] = 0
    return pooled[heads]


def _is_exclaimed(columns: Columns, spellings: Spellings, tokens: np.ndarray) -> np.ndarray:
    """A pause follows, and the word opens a quoted sentence or an oath: "Wal, I reckon", "by Jove!"."""
    before, after = (columns.spelling.take(tokens + step, mode="clip") for step in (-1, 1))
    opens = (spellings.word_class[before] == WordClass.STOP) | np.isin(spellings.lower[before], _BEFORE_AN_OATH)
    has_pause = (spellings.word_class[after] == WordClass.COMMA) | (spellings.word_class[after] == WordClass.STOP)
    return (columns.voice[tokens] == Voice.QUOTED) & opens & has_pause


def join_split_names(spans: Spans, is_kept: np.ndarray, chances: np.ndarray, could_be_name: np.ndarray) -> None:
    """Two words of one name, as in "Henry Cole Sr.", can both seem to head it. The likelier one takes all of it."""
    head, first, last, kind = spans
    names = np.flatnonzero(is_kept & (kind == Kind.NAME))
    a, b = names[:-1], names[1:]
    is_split = (head[b] == head[a] + 1) & could_be_name[head[a]] & ((first[b] <= head[a]) | (last[a] >= head[b]))
    for one, two in zip(a[is_split].tolist(), b[is_split].tolist()):
        first[[one, two]], last[[one, two]] = min(first[one], first[two]), max(last[one], last[two])
        is_kept[one if chances[head[one]] <= chances[head[two]] or not is_kept[one] else two] = False


def uncrossed(spans: Spans) -> Spans:
    """Edges are predicted one by one, but mentions must nest, and no two may be the same span."""
    head, first, last = spans.head, spans.first.copy(), spans.last.copy()
    while True:
        before = first.sum() - last.sum()
        # Only mentions whose heads are near enough can overlap.
        for step in range(1, len(head)):
            a = np.flatnonzero(last[:-step] >= first[step:])
            if not len(a) and (head[step:] - head[:-step]).min() > (last - head).max() + (head - first).max():
                break
            b = a + step
            is_nested = (first[a] - first[b]) * (last[a] - last[b]) <= 0
            is_wrong = ~is_nested | (first[a] == first[b]) & (last[a] == last[b])
            a, b = a[is_wrong], b[is_wrong]
            first[b] = np.maximum(first[b], head[a] + 1)
            last[a] = np.minimum(last[a], first[b] - 1)
        if first.sum() - last.sum() == before:
            return Spans(head, first, last, spans.kind)
