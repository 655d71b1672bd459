"""The edges between nodes that speak for or against their being one person. The merger learns what each is worth."""

from enum import IntEnum

import numpy as np

from polyco.core.columns import Columns
from polyco.core.linker.clusters import Clusters
from polyco.core.linker.evidence import Edges, edges, first_after, joined, latest_before, successive
from polyco.core.linker.families import heads_of_families
from polyco.core.linker.voices import Voices
from polyco.core.nodes import Determiner, NodeClass, Nodes
from polyco.core.ranker import Ranked


class Clue(IntEnum):
    """An edge's source is the node that the clue is about."""

    # The ranker's probability, by what the later node is.
    PRONOUN_LINK = 0
    DESCRIPTION_LINK = 1
    NAME_LINK = 2
    DEICTIC_LINK = 3
    # "The Hatter" again; "her father" again, of the same woman; "the Major" and "Major Dunn".
    SAME_DESCRIPTION = 4
    SAME_RELATIVE = 5
    TITLE = 6
    # One of the people who answer to a shared surname, by their share of the mentions.
    BEARER = 7
    # A subject and the next mention that is not; one mention inside another, or listed with it.
    SAME_CLAUSE = 8
    SAME_PHRASE = 9
    # Two speech tags or vocatives of a conversation, if two people take turns.
    SAME_SIDE = 10
    OTHER_SIDE = 11
    # Someone who is spoken of, and the speaker.
    SPOKEN_OF = 12
    # The nearest mention of a named person of the same gender, and the nearest mention of that gender at all.
    NAMED_BEFORE = 13
    NAMED_AFTER = 14
    NEAREST = 15
    # The probabilities that the conversation gives.
    SPEAKER = 16
    ADDRESSEE = 17
    NOT_ADDRESSEE = 18
    # "Her father" and the Mr of her surname; "her father" and the last "father" before it, who was someone else's.
    HEAD_OF_FAMILY = 19
    OTHERS_RELATIVE = 20


# Tokens of narration after which a speech starts a new conversation. Longer pauses are rare within one.
LONGEST_PAUSE = 150
# What is left of the evidence of turn-taking for each further turn between, and how many mentions back it is sought.
_TURN_DECAY, _PARTIES_BACK = 0.7, 4
# Tokens over which the evidence of nearness falls to half.
_HALVING = 100
_NEARNESS = np.array([Clue.NAMED_BEFORE, Clue.NAMED_AFTER, Clue.NEAREST])
# Room for little but the verb: "had quickly given".
_LONGEST_VERB = 4


def is_deictic(nodes: Nodes, voices: Voices) -> np.ndarray:
    """(nodes,) Those that depend on who speaks to whom: speeches, and "I", "you" and "sir" within them."""
    is_address = (nodes.node_class == NodeClass.YOU) | nodes.is_address
    return nodes.is_speech | (voices.speaker >= 0) & (is_address | (nodes.node_class == NodeClass.ME))


def fixed_clues(columns: Columns, nodes: Nodes, ranked: Ranked, voices: Voices) -> Edges:
    """Those that hold whatever has been merged so far."""
    later, earlier, chance, _ = ranked
    node_class, deictic = nodes.node_class, is_deictic(nodes, voices)
    link = np.select(
        [node_class == NodeClass.NAMED, deictic | (node_class == NodeClass.WE), node_class == NodeClass.DESCRIBED],
        [Clue.NAME_LINK, Clue.DEICTIC_LINK, Clue.DESCRIPTION_LINK],
        Clue.PRONOUN_LINK,
    )
    # "My dear" in one speech says nothing of who "my dear" is in another.
    is_echo = nodes.is_address[later] & nodes.is_address[earlier] & (nodes.speech[later] != nodes.speech[earlier])
    definite = np.flatnonzero((nodes.determiner == Determiner.DEFINITE) & ~deictic)
    spoken_of = np.flatnonzero((voices.speaker >= 0) & ~deictic & ~nodes.is_vocative)
    return joined(
        [
            edges(later, earlier, link[later], chance).where(~is_echo),
            _repeats(nodes, definite, nodes.document[definite], Clue.SAME_DESCRIPTION),
            edges(spoken_of, voices.speaker[spoken_of], Clue.SPOKEN_OF),
            *_titles(nodes),
            _bearers(nodes),
            *_neighbours(nodes),
            *_sides(columns, nodes, voices),
        ]
    )


def current_clues(nodes: Nodes, clusters: Clusters) -> Edges:
    """Those that depend on the clusters."""
    cluster, is_third = clusters.of, nodes.is_third_person
    is_named, (is_male, is_female, _) = clusters.is_named[cluster], (clusters.shares()[cluster] > 0.5).T
    sources = np.flatnonzero(is_third & (is_male | is_female) & ~is_named)
    found = []
    for own, other in ((is_male, is_female), (is_female, is_male)):
        names = is_third & ~other & is_named
        found.append([x[sources] for x in (latest_before(names), first_after(names), latest_before(is_third & own))])
    targets = np.where(is_male[sources], *found).ravel()
    kinds, sources = np.repeat(_NEARNESS, len(sources)), np.tile(sources, len(_NEARNESS))
    weights = _HALVING / (_HALVING + np.abs(nodes.head[sources] - nodes.head[targets]))
    near = edges(sources, targets, kinds, weights).where(
        (targets >= 0) & (nodes.document[sources] == nodes.document[targets])
    )
    owned = np.flatnonzero((nodes.possessor >= 0) & ~nodes.is_address)
    owner = np.append(cluster, -1)[nodes.possessor]
    known = owned[clusters.is_named[owner[owned]]]
    others = _repeats(nodes, known, nodes.document[known], Clue.OTHERS_RELATIVE)
    clues = joined(
        [
            near,
            _repeats(nodes, owned, owner[owned], Clue.SAME_RELATIVE),
            others.where(owner[others.source] != owner[others.target]),
            edges(*heads_of_families(nodes, clusters, known), Clue.HEAD_OF_FAMILY),
        ]
    )
    return clues.where(cluster[clues.source] != cluster[clues.target])


def _repeats(nodes: Nodes, members: np.ndarray, groups: np.ndarray, kind: Clue) -> Edges:
    """Each member and the last one of its group with the same head word."""
    return edges(*successive(members, groups.astype(np.int64) << 32 | nodes.word[members] & 0xFFFFFFFF), kind)


def _titles(nodes: Nodes) -> list[Edges]:
    members = np.flatnonzero((nodes.determiner == Determiner.DEFINITE) | nodes.is_name)
    members = members[np.argsort(nodes.name_word[members], kind="stable")]
    is_name, parts = nodes.is_name[members], []
    for found in (latest_before(is_name), first_after(is_name)) if len(members) else ():
        names = members[found]
        is_title = ~is_name & (found >= 0) & (nodes.name_word[names] == nodes.name_word[members])
        parts.append(
            edges(members, names, Clue.TITLE).where(is_title & (nodes.document[names] == nodes.document[members]))
        )
    return parts


def _bearers(nodes: Nodes) -> Edges:
    numbers = {character: number for number, character in enumerate(nodes.characters)}
    rows = [
        (node, nodes.introduction[numbers[bearer]], bearer.count / sum(x.count for x in bearers))
        for node in np.flatnonzero(nodes.is_ambiguous).tolist()
        for bearers in [nodes.characters[nodes.character[node]].bearers]
        for bearer in bearers
    ]
    source, target, share = np.array(rows).reshape(-1, 3).T
    return edges(source.astype(int), target.astype(int), Clue.BEARER, share)


def _neighbours(nodes: Nodes) -> list[Edges]:
    mentions = np.flatnonzero(~nodes.is_speech)
    one, two = mentions[:-1], mentions[1:]
    gap = nodes.first[two] - nodes.last[one] - 1
    is_near = (nodes.sentence[one] == nodes.sentence[two]) & (nodes.speech[one] == nodes.speech[two])
    is_clause = (gap > 0) & (gap <= _LONGEST_VERB) & nodes.is_subject[one] & nodes.is_object[two]
    is_phrase = (gap < 0) | (gap == 1) & nodes.is_joined[one] & nodes.is_third_person[two]
    return [
        edges(two, one, Clue.SAME_CLAUSE).where(is_near & is_clause),
        edges(two, one, Clue.SAME_PHRASE).where(is_near & is_phrase),
    ]


def _sides(columns: Columns, nodes: Nodes, voices: Voices) -> list[Edges]:
    opening, closing, _ = columns.speeches.T
    starts_turn = columns.paragraph[opening] != np.append(-1, columns.paragraph[closing])[:-1]
    starts_talk = (opening - np.append(0, closing)[:-1] > LONGEST_PAUSE) | (
        np.diff(columns.document[opening], prepend=-1) > 0
    )
    turn, talk = np.cumsum(starts_turn), np.cumsum(starts_talk)
    source = np.where(voices.stated >= 0, voices.stated, voices.tag)
    tagged, called = (
        np.flatnonzero(source >= 0),
        np.flatnonzero(nodes.is_vocative & (nodes.speech >= 0) & ~voices.is_apart),
    )
    party = np.concatenate([source[tagged], called])
    speech = np.concatenate([tagged, nodes.speech[called]])
    chance = np.concatenate([np.where(voices.stated >= 0, 1, voices.tag_chance)[tagged], np.ones(len(called))])
    side = turn[speech] + (np.arange(len(party)) >= len(tagged))
    order, parts = np.argsort(speech, kind="stable"), []
    for back in range(1, _PARTIES_BACK + 1):
        one, two = order[:-back], order[back:]
        weight = chance[one] * chance[two] * _TURN_DECAY ** np.maximum(turn[speech[two]] - turn[speech[one]] - 1, 0)
        kind = np.where((side[one] - side[two]) % 2, Clue.OTHER_SIDE, Clue.SAME_SIDE)
        parts.append(edges(party[two], party[one], kind, weight).where(talk[speech[one]] == talk[speech[two]]))
    return parts
