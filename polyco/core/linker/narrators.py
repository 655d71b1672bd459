"""Who the narration's "I" is, section by section: whom the others call by name, and the narration seldom names."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.habits import LEAST_USES
from polyco.core.linker.clues import Clue
from polyco.core.linker.evidence import Edges
from polyco.core.nodes import Nodes

_WRITING = "(?i:diary|journal|narrative|letter|memorandum|notebook|log|memoir|account|statement|story)"
_HEADING = re.compile(
    rf"""\W* (?:(?i:chapter|letter)[ ]\w+\W+)? (?i:(?:extracts?[ ])?from[ ])? (?i:the[ ])?
    (?: NAME[ ]'[sS][ ]{_WRITING} (?![ ][a-z]+[ ][a-z]+[ ])
      | {_WRITING} \W+ (?i:(?:of|from|by|left[ ]by)[ ])? NAME \W* (?:$|(?i:to|in)\b)
      | NAME[ ](?:TO[ ]|to[ ](?:the[ ])?[A-Z]\S*(?:[ ][^a-z]\S*)*$|(?i:in[ ]continuation)) )""",
    re.VERBOSE,
)
# Tokens: "Letter from Miss Mina Murray to Miss Lucy Westenra, kept in shorthand."
_LONGEST_HEADING = 20
# Of one node, so that a single stray word does not name a book's narrator.
_MOST_VOTES = 1.5
# Another name is the chief narrator's too ("Pip", "Handel") if it is narrated at most so often for each vote, and has
# this share of its score in sections that could be the chief narrator's. Chosen on the training novels.
_NARRATED_ALIAS, _SHARED_SECTIONS = 0.1, 0.8
# A narrator's names get about one vote for two uses. Someone who is only spoken of gets far fewer.
_VOTED_USES = 0.3


class NarratorWeights(NamedTuple):
    """A name's score in a section is the log of its net votes there."""

    # The votes lost by each use in the section's narration, and by each sign of its being the other party.
    narrated: float
    other_side: float
    # The vote of a vocative, whoever it seems to be spoken to.
    called: float
    # The gain when a heading gives the section to it, and the cost of a new narrator where there is no heading.
    heading: float
    change: float
    # What having no name scores, times the log of the count of "I": a long book has more stray votes.
    nameless: float
    # The least share of the leading name's score that another name needs to be tried.
    rival: float


class _Signs(NamedTuple):
    """(nodes,) each. All but `section` are 0 where the node is no name."""

    section: np.ndarray
    votes: np.ndarray
    narrated: np.ndarray
    headed: np.ndarray


def find_narrators(
    columns: Columns, nodes: Nodes, clues: Edges, is_narrator: np.ndarray, weights: NarratorWeights
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each "I" of the narration and each further name of a narrator, the node that it joins, and the probability."""
    selves = np.flatnonzero(is_narrator)
    parents, chances = selves.copy(), np.ones(len(selves))
    if not len(selves):
        return selves, parents, chances
    is_name = nodes.is_name & ~nodes.is_ambiguous
    votes, headed = _votes(nodes, clues, is_narrator, weights) * is_name, _headed(columns, nodes, is_name)
    section = np.searchsorted(np.union1d(columns.chapter_bounds, nodes.first[headed]), nodes.head, "right")
    # "My name is Ida" does not make Ida a third person.
    narrated = (is_name & (nodes.speech < 0) & ~nodes.is_vocative & ~headed) * (1 - votes.clip(0, 1))
    signs, names = _Signs(section, votes, narrated, headed), np.flatnonzero(is_name)
    starts = np.flatnonzero(np.diff(nodes.document[selves], prepend=-1)).tolist()
    aliases: dict[int, int] = {}
    name_documents = nodes.document[names]
    for start, end in pairwise([*starts, len(selves)]):
        own = names[slice(*np.searchsorted(name_documents, nodes.document[selves[start]] + np.arange(2)))]
        parents[start:end], chances[start:end] = _narrators_of(nodes, selves[start:end], own, signs, weights, aliases)
    others, chiefs = np.array(list(aliases.items()), int).reshape(-1, 2).T
    return (
        np.append(selves, others),
        np.append(parents, chiefs),
        np.append(chances, np.full(len(others), _SHARED_SECTIONS)),
    )


def _narrators_of(
    nodes: Nodes,
    selves: np.ndarray,
    names: np.ndarray,
    signs: _Signs,
    weights: NarratorWeights,
    aliases: dict[int, int],
) -> tuple[np.ndarray | int, np.ndarray | float]:
    """For the "I" and the names of one document. Adds the narrator's other names to `aliases`."""
    cast, character = np.unique(nodes.character[names], return_inverse=True)
    is_hinted = np.array([bool((hint := nodes.characters[x].hint) and hint.narrator) for x in cast.tolist()], bool)
    sections, place = np.unique(signs.section[selves], return_inverse=True)
    row = np.searchsorted(sections, signs.section[names]).clip(max=len(sections) - 1)
    cell, is_told = row * len(cast) + character, sections[row] == signs.section[names]
    # (sections, names) each.
    votes, narrated, headed = (
        np.bincount(cell, sign[names] * is_told, len(sections) * len(cast)).reshape(len(sections), len(cast))
        for sign in signs[1:]
    )
    net = votes - weights.narrated * narrated
    scores = np.sign(net) * np.log1p(np.abs(net))
    promise = scores.clip(0).sum(axis=0)
    is_promising = (promise > weights.rival * promise.max(initial=0)) | headed.any(axis=0)
    tried = np.flatnonzero(is_hinted if is_hinted.any() else is_promising)
    if not len(tried):
        return selves[0], 1.0
    leader = tried[promise[tried].argmax()]
    people = [nodes.characters[x] for x in cast[[leader, *tried]].tolist()]
    is_alias = (narrated[:, tried].sum(axis=0) <= _NARRATED_ALIAS * votes[:, tried].sum(axis=0)) & (tried != leader)
    is_alias &= scores[scores[:, leader] >= 0][:, tried].clip(0).sum(axis=0) > _SHARED_SECTIONS * promise[tried]
    is_alias &= [not people[0].conflicts_with(x) and x.count >= LEAST_USES for x in people[1:]]
    is_alias &= votes[:, tried].sum(axis=0) >= _VOTED_USES * np.bincount(character)[tried]
    aliases.update(dict.fromkeys(nodes.introduction[cast[tried[is_alias]]].tolist(), nodes.introduction[cast[leader]]))
    scores[:, leader] = scores[:, [leader, *tried[is_alias]]].max(axis=1)
    tried = tried[~is_alias]
    scores, is_headed = scores[:, tried], headed[:, tried] > 0
    nameless = -np.inf if is_hinted.any() else weights.nameless * np.log1p(len(selves)) / len(sections)
    scores = np.column_stack([scores + weights.heading * is_headed, np.full(len(sections), nameless)])
    state = best_path(scores, np.where(is_headed.any(axis=1), 0, weights.change))
    # The odds of a name are the exponent of its lead over having none, in all its sections together.
    lead = np.bincount(state, scores[np.arange(len(state)), state] - max(nameless, 0), len(tried) + 1)
    chance = 1.0 if is_hinted.any() else np.append(1 / (1 + np.exp(-1 - lead[:-1].clip(0))), 1)[state[place]]
    first_nameless = selves[(state[place] == len(tried)).argmax()]
    return np.append(nodes.introduction[cast[tried]], first_nameless)[state[place]], chance


def _votes(nodes: Nodes, clues: Edges, is_narrator: np.ndarray, weights: NarratorWeights) -> np.ndarray:
    """(nodes,) How far the clues make each node the narrator: the ranker's links, and vocatives spoken to "I"."""
    clues = clues.where(is_narrator[clues.source] != is_narrator[clues.target])
    other = np.where(is_narrator[clues.source], clues.target, clues.source)
    worth = np.zeros(len(Clue))
    worth[[Clue.NAME_LINK, Clue.PRONOUN_LINK, Clue.SAME_SIDE, Clue.OTHER_SIDE]] = 1, 1, 1, -weights.other_side
    # A name in a speech tag is a third person, whichever turn it has.
    is_tag = (clues.kind == Clue.SAME_SIDE) & (nodes.speech[other] < 0)
    votes = np.bincount(other, worth[clues.kind] * clues.weight * ~is_tag, len(nodes))
    return votes.clip(max=_MOST_VOTES) + weights.called * (nodes.is_vocative & (nodes.speech >= 0))


def _headed(columns: Columns, nodes: Nodes, is_name: np.ndarray) -> np.ndarray:
    """(nodes,) The writer's name in a heading: "Ann's Diary", "Letter from Ann to Tom", "ANN TO TOM"."""
    bounds = np.append(np.flatnonzero(np.diff(columns.paragraph, prepend=-1)), len(columns.words))
    names = np.flatnonzero(is_name & (np.diff(bounds)[nodes.paragraph] <= _LONGEST_HEADING) & (nodes.speech < 0))
    headed = np.zeros(len(nodes), bool)
    for node in names.tolist():
        start, end = bounds[nodes.paragraph[node] :][:2].tolist()
        before, after = (
            " ".join(columns.words[a:b]) for a, b in ((start, nodes.first[node]), (nodes.last[node] + 1, end))
        )
        is_numeral = not columns.words[nodes.head[node]].strip("IVXLC.")
        headed[node] = not is_numeral and bool(_HEADING.match(f"{before} NAME {after}"))
    return headed


def best_path(scores: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Viterbi over the rows of `scores`. `costs` are those of entering each row in another column."""
    totals = [scores[0]]
    for row, cost in zip(scores[1:], costs[1:]):
        totals.append(row + np.maximum(totals[-1], totals[-1].max() - cost))
    path = [int(totals[-1].argmax())]
    for total, cost in zip(totals[-2::-1], costs[::-1]):
        path.append(path[-1] if total[path[-1]] >= total.max() - cost else int(total.argmax()))
    return np.array(path[::-1])
