"""Who might speak or hear each speech, and what the text shows of each such person."""

from enum import IntEnum

import numpy as np

from polyco.core.columns import Columns
from polyco.core.linker.clues import LONGEST_PAUSE, is_deictic
from polyco.core.linker.clusters import Clusters, Count
from polyco.core.linker.conversation import SEATS, Talk
from polyco.core.linker.evidence import Edges, edges, joined, summed
from polyco.core.linker.voices import Voices
from polyco.core.nodes import NodeClass, Nodes
from polyco.core.ranker import Ranked


class Sign(IntEnum):
    """Edges from a speech to a node. Where there are two in a row, the first is a subject and the second is not."""

    # The speech is joined to this person already, by a tag or a label.
    SETTLED = 0
    # The ranker's probabilities: of the speech, for a mention near, far or in another speech; of its "I"; its "you".
    LINK_NEAR = 1
    LINK_FAR = 2
    LINK_SPOKEN = 3
    LINK_OF_I = 4
    LINK_OF_YOU = 5
    CALLED = 6
    SPOKEN_OF = 7
    # The narration: in the speech's paragraph and outside it, before and after; and anywhere around.
    OWN_BEFORE = 8
    OWN_OTHER_BEFORE = 9
    OWN_AFTER = 10
    OWN_OTHER_AFTER = 11
    BEFORE = 12
    OTHER_BEFORE = 13
    AFTER = 14
    OTHER_AFTER = 15
    IN_SCENE = 16
    # The speeches around it.
    SPOKE_BEFORE = 17
    SPOKE_AFTER = 18
    CALLED_NEARBY = 19
    SPOKEN_OF_NEARBY = 20


SEAT_FEATURES, SPEECH_FEATURES = len(Sign) + 13, 31
# How many nodes of a kind are looked at, before and after a speech.
_NARRATED, _PARTIES = (14, 6), (7, 5)
# Tokens over which a mention's weight falls to half: as a cue to this speech, and as a sign of presence.
_CUE, _PRESENCE = 12, 250
_PARTY_DECAY = 0.9
# Longer conversations are cut, which bounds the steps that cannot be batched.
_LONGEST_TALK = 64


def seat(
    columns: Columns,
    nodes: Nodes,
    ranked: Ranked,
    voices: Voices,
    clusters: Clusters,
    guess: np.ndarray,
    odds: np.ndarray,
) -> Talk:
    """`guess` is (clusters,): the cluster that each would best join. `odds` is that merge's probability."""
    signs = joined([*_within(nodes, ranked, voices, clusters), *_around(columns, nodes, voices, clusters)])
    cluster, shares = clusters.of[signs.target], clusters.shares()
    signs = signs._replace(target=cluster).where(~clusters.is_waiting[cluster])
    # An unsettled "she" is a sign of the person whom she probably is, as well as of herself.
    share = odds[signs.target].astype(np.float32)
    doubled = signs._replace(target=guess[signs.target], weight=signs.weight * share).where(share > 0.05)
    sums = summed(joined([signs._replace(weight=signs.weight * (1 - share)), doubled]), len(Sign))

    speech, depth = _conversations(columns, nodes, voices)
    promise = np.sqrt(sums.table[:, : Sign.SPOKEN_OF_NEARBY]).sum(axis=1) + 5 * sums.table[:, Sign.SETTLED]
    order = np.lexsort((-promise * (1.1 - shares[sums.target, 2]), sums.source))
    place = np.arange(len(order)) - np.searchsorted(sums.source, sums.source)
    chosen, place = order[place < SEATS - 1], place[place < SEATS - 1]
    owner, person = sums.source[chosen], sums.target[chosen]
    seated, seats = np.full((len(speech), SEATS), -1), np.zeros((len(speech), SEATS, SEAT_FEATURES), np.float32)
    seated[owner, place], seats[:, -1, -1] = person, 1

    size = clusters.counts[person, Count.NODES]
    called = np.flatnonzero(nodes.is_vocative & (nodes.speech >= 0))
    hearer = np.stack(
        [np.bincount(nodes.speech[called], x, len(speech)) for x in shares[clusters.of[called]].T], axis=1
    )
    speaker = shares[clusters.of[np.where(voices.tag >= 0, voices.tag, voices.node)]]
    seats[owner, place, :-1] = np.column_stack(
        [
            np.log1p(3 * sums.table[chosen]),
            clusters.is_named[person],
            clusters.counts[person, Count.NARRATOR] > 0,
            np.log(np.minimum(size, 200)) / 3,
            np.sqrt(size / (np.bincount(nodes.document)[nodes.document[voices.node[owner]]] + 20)),
            np.sqrt(clusters.counts[person, NodeClass.QUOTATION] / size),
            np.sqrt(clusters.counts[person, Count.SPOKEN] / size),
            shares[person, 2],
            odds[person],
            *(
                (shown[owner, :2].clip(0, 1) * shares[person][:, genders]).sum(axis=1)
                for shown in (speaker, hearer)
                for genders in ([0, 1], [1, 0])
            ),
        ]
    )
    features = _speech_features(columns, nodes, ranked, voices, clusters, hearer)
    return Talk(speech, depth, seated[speech], seats[speech], features[speech])


def is_utterance(columns: Columns, nodes: Nodes, voices: Voices) -> np.ndarray:
    """(speeches,) Those that end or stand as speech does, unlike a title or a scare quote."""
    opening, _, label = columns.speeches.T
    opens_sentence = columns.sentence_bounds[columns.sentence[opening]] == opening
    return (label >= 0) | nodes.ends_with_pause[voices.node] | opens_sentence & (voices.tag_chance > 0.5)


def _conversations(columns: Columns, nodes: Nodes, voices: Voices) -> tuple[np.ndarray, np.ndarray]:
    opening, closing, label = columns.speeches.T
    # A transcript's turns, the quotations and the rest each follow one another, however they are interleaved.
    level = np.where(label >= 0, 0, 2 - is_utterance(columns, nodes, voices))
    speech = np.argsort(level, kind="stable")
    chapter = np.searchsorted(columns.chapter_bounds, opening[speech], "right")
    starts = (np.diff(chapter, prepend=-1) != 0) | (np.diff(level[speech], prepend=-1) != 0) | (level[speech] == 2)
    starts |= opening[speech] - np.roll(closing[speech], 1) > 2 * LONGEST_PAUSE
    rows = np.arange(len(speech))
    return speech, (rows - np.maximum.accumulate(rows * starts)) % _LONGEST_TALK


def _within(nodes: Nodes, ranked: Ranked, voices: Voices, clusters: Clusters) -> list[Edges]:
    later, earlier, chance, _ = ranked
    deictic, is_own = is_deictic(nodes, voices), (nodes.speech >= 0) & ~voices.is_apart
    later_class = nodes.node_class[later]
    kind = np.select(
        [
            later_class == NodeClass.ME,
            ~nodes.is_speech[later],
            nodes.speech[earlier] >= 0,
            nodes.paragraph[earlier] == nodes.paragraph[later],
        ],
        [Sign.LINK_OF_I, Sign.LINK_OF_YOU, Sign.LINK_SPOKEN, Sign.LINK_NEAR],
        Sign.LINK_FAR,
    )
    links = edges(nodes.speech[later], earlier, kind, chance).where((deictic & is_own)[later])
    # "I am Ann" and "you, Ann": the name comes later, and links back.
    is_back = (deictic & is_own)[earlier] & ~deictic[later] & ~nodes.is_speech[earlier]
    back = np.where(nodes.node_class[earlier] == NodeClass.ME, Sign.LINK_OF_I, Sign.LINK_OF_YOU)
    inside = np.flatnonzero(is_own & ~deictic & nodes.is_third_person)
    return [
        edges(np.arange(len(voices.node)), voices.node, Sign.SETTLED),
        links,
        edges(nodes.speech[earlier], later, back, chance).where(is_back),
        edges(nodes.speech[inside], inside, np.where(nodes.is_vocative[inside], Sign.CALLED, Sign.SPOKEN_OF)),
    ]


def _window(
    columns: Columns, nodes: Nodes, wanted: np.ndarray, reach: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a speech and a wanted node near it, in the same document."""
    members, opening = np.flatnonzero(wanted), columns.speeches[:, 0]
    members = members[np.argsort(nodes.head[members], kind="stable")]
    places = np.searchsorted(nodes.head[members], opening)[:, None] + np.arange(-reach[0], reach[1])
    speech, slot = np.nonzero((places >= 0) & (places < len(members)))
    node = members[places[speech, slot]]
    is_near = (nodes.document[node] == columns.document[opening[speech]]) & (nodes.speech[node] != speech)
    return speech[is_near], node[is_near]


def _around(columns: Columns, nodes: Nodes, voices: Voices, clusters: Clusters) -> list[Edges]:
    opening, closing, _ = columns.speeches.T
    is_one = clusters.shares()[clusters.of, 2] < 0.5
    speech, node = _window(columns, nodes, (nodes.speech < 0) & is_one, _NARRATED)
    is_after = nodes.head[node] > opening[speech]
    edge = np.where(is_after, closing[speech], opening[speech])
    distance = np.abs(nodes.head[node] - edge)
    # What is said in between does not take a person out of the scene.
    narration = np.cumsum(columns.speech < 0)
    narrated_distance = np.abs(narration[nodes.head[node]] - narration[edge])
    is_own = columns.paragraph[edge] == nodes.paragraph[node]
    kind = np.where(is_own, Sign.OWN_BEFORE, Sign.BEFORE) + 2 * is_after + ~nodes.is_subject[node]
    parts = [
        edges(speech, node, kind, 0.5 ** (distance / _CUE / (2 - is_own))).where(distance < 8 * _CUE),
        edges(speech, node, Sign.IN_SCENE, 0.5 ** (narrated_distance / _PRESENCE) / 3),
    ]
    is_settled = nodes.is_speech & ~clusters.is_waiting[clusters.of]
    is_name = (nodes.speech >= 0) & nodes.is_name & ~voices.is_apart
    for wanted, before, after in (
        (is_settled, Sign.SPOKE_BEFORE, Sign.SPOKE_AFTER),
        (is_name & nodes.is_vocative, Sign.CALLED_NEARBY, Sign.CALLED_NEARBY),
        (is_name & ~nodes.is_vocative, Sign.SPOKEN_OF_NEARBY, Sign.SPOKEN_OF_NEARBY),
    ):
        speech, node = _window(columns, nodes, wanted, _PARTIES if wanted is is_settled else (3, 3))
        steps = nodes.speech[node] - speech
        pause = np.abs(narration[nodes.head[node]] - narration[opening[speech]])
        weight = _PARTY_DECAY ** np.abs(steps) * 0.5 ** (pause / _PRESENCE)
        parts.append(edges(speech, node, np.where(steps < 0, before, after), weight).where(weight > 0.01))
    return parts


def _speech_features(
    columns: Columns, nodes: Nodes, ranked: Ranked, voices: Voices, clusters: Clusters, hearer: np.ndarray
) -> np.ndarray:
    """(speeches, SPEECH_FEATURES) Its own form, and how it follows the speech before."""
    opening, closing, _ = columns.speeches.T
    count, words = len(opening), columns.words
    starts = np.flatnonzero(np.diff(columns.paragraph, prepend=-1))
    paragraph, last_paragraph = columns.paragraph[opening], columns.paragraph[closing]
    before = opening - starts[paragraph]
    after = np.append(starts, len(words))[last_paragraph + 1] - closing - 1
    ending = np.array([words[token - 1] for token in closing.tolist()], object)
    is_link = nodes.is_speech[ranked.later]
    later, earlier, chance = (x[is_link] for x in ranked[:3])
    back = np.where(nodes.speech[earlier] >= 0, nodes.speech[later] - nodes.speech[earlier], 0)
    is_spoken = nodes.is_speech[earlier] | (nodes.node_class[earlier] == NodeClass.ME)
    own = np.column_stack(
        [
            np.log(closing - opening + 1) / 3,
            voices.tag_chance,
            ending == "?",
            ending == ",",
            ending == "--",
            np.log1p(after) / 3,
            np.bincount(nodes.speech[nodes.is_vocative] + 1, minlength=count + 1)[1:] > 0,
        ]
    )
    has_you = np.bincount(nodes.speech[nodes.node_class == NodeClass.YOU] + 1, minlength=count + 1)[1:] > 0
    # The first speech of a document has none before it.
    follows = np.diff(columns.document[opening], prepend=-1) == 0
    paragraphs_between = np.where(follows, paragraph - np.roll(last_paragraph, 1), 2)
    features = [
        own,
        np.roll(own, 1, axis=0) * follows[:, None],
        paragraphs_between == 0,
        paragraphs_between > 1,
        np.log1p((opening - np.roll(closing, 1) - 1).clip(0, 2 * LONGEST_PAUSE)) / 3 * follows,
        np.log1p(before) / 3,
        before == 0,
        *(np.bincount(nodes.speech[later], chance * is_spoken * (back == steps), count) for steps in (1, 2)),
        ranked.nobody[voices.node],
        nodes.node_class[voices.node] == NodeClass.SPOKEN_TURN,
        is_utterance(columns, nodes, voices),
        ~clusters.is_waiting[clusters.of[voices.node]],
        has_you,
        hearer[:, 2].clip(0, 1),
        np.bincount(nodes.speech[nodes.node_class == NodeClass.ME] + 1, minlength=count + 1)[1:] > 0,
        last_paragraph > paragraph,
        # People who converse ask questions and say "you". Those whom a report quotes seldom do.
        *(_share_nearby(sign, columns.document[opening]) for sign in (has_you, ending == "?")),
    ]
    return np.column_stack(features).astype(np.float32)


def _share_nearby(sign: np.ndarray, document: np.ndarray) -> np.ndarray:
    """(speeches,) The share of the speeches around each, in its document, that have the sign."""
    rows, sums = np.arange(len(sign)), np.append(0, np.cumsum(sign))
    first = np.maximum(rows - _PARTIES[0], np.searchsorted(document, document))
    end = np.minimum(rows + _PARTIES[1], np.searchsorted(document, document, "right"))
    return (sums[end] - sums[first]) / (end - first)
