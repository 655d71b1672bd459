"""Schiehlen's (2004) factors of pronoun resolution, and algorithms declared in terms of them.

A filter says whether a candidate is possible. A preference gives it a cost, and lower is better.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from polyco.errors import InputError
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import UNRESOLVED, Discourse, Link
from polyco.papers.resolvers.syntax import CLAUSES

_ROLE_RANKS = {"subject": 0, "object": 1, "indirect": 2}
_ARGUMENTS = frozenset({"subject", "object", "indirect"})
_INDEFINITE = frozenset({"a", "an", "some", "any", "another"})
_OUT_OF_REACH = 9
# Candidates are taken from this many sentences back, or further only if none of those is possible.
WINDOW = 4
_FAR_MENTIONS = 60


def agreement(discourse: Discourse, pronoun: Ref, candidate: Ref) -> bool:
    return discourse.agrees(pronoun, candidate)


def binding(discourse: Discourse, pronoun: Ref, candidate: Ref, across_verbs: bool = False) -> bool:
    """ "Paul blamed himself" is Paul; "Mark defended him" is not Mark; "his son" is not his.

    In "Ann met Tom and thanked him", Tom is another verb's object, and free. `tuned` learned with `across_verbs`.
    """
    chain, here = discourse.chain_of[candidate], discourse.sites[pronoun]
    mates = [ref for ref in discourse.by_sentence[pronoun.sentence] if discourse.chain_of.get(ref) is chain]
    if pronoun.pronoun and pronoun.pronoun.form == "reflexive":
        return any(ref.head < pronoun.head for ref in mates)
    for ref in mates:
        there = discourse.sites[ref]
        if ref.start <= pronoun.head < ref.end and (pronoun.head < ref.head or there.clause is here.clause):
            return False
        shares_verb = across_verbs or here.verb == there.verb or "subject" in (here.role, there.role)
        if here.clause and there.clause is here.clause and shares_verb and {here.role, there.role} <= _ARGUMENTS:
            return False
    return True


def sentence_recency(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """This sentence, then each earlier one."""
    return pronoun.sentence - candidate.sentence


def this_or_last_sentence(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Strube (1998): this sentence, then the last; all earlier ones are alike."""
    return min(pronoun.sentence - candidate.sentence, 2)


def last_sentence_first(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Strube and Hahn (1999): the last sentence, then this one, then each earlier one."""
    distance = pronoun.sentence - candidate.sentence
    return 1 - distance if distance < 2 else distance


def last_sentence_only(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Brennan, Friedman and Pollard (1987): the last sentence; all others are alike."""
    return pronoun.sentence - candidate.sentence != 1


def grammatical_role(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    return _ROLE_RANKS.get(discourse.sites[candidate].role, len(_ROLE_RANKS))


def role_parallelism(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Does not apply to possessives."""
    return not pronoun.possessor and discourse.sites[candidate].role != discourse.sites[pronoun].role


def left_to_right(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Sentence by sentence backward, and from the left within each. A phrase comes before those inside it."""
    first, last = discourse.text.bounds_at(candidate.head)
    within = candidate.start - first + 1 / (1 + candidate.end - candidate.start)
    return pronoun.sentence - candidate.sentence + within / (last - first)


def right_to_left(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    return math.log(max(pronoun.start - candidate.end, 0) + 1 + 1 / (1 + candidate.end - candidate.start))


def depth_of_embedding(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    return discourse.sites[candidate].depth


def common_path(discourse: Discourse, pronoun: Ref, candidate: Ref) -> int:
    """The NP and S nodes above the pronoun that are not above the candidate. Only within a sentence."""
    node = discourse.sites[pronoun].node
    if candidate.sentence != pronoun.sentence:
        return _OUT_OF_REACH
    steps = 0
    while node and not node.start <= candidate.head < node.end:
        steps += node.label == "NP" or node.label in CLAUSES
        node = node.parent
    return min(steps, _OUT_OF_REACH)


def equivalence_class(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Lappin and Leass's salience of the whole chain, halved at each sentence, in hundreds."""
    return -discourse.chain_of[candidate].salience_at(pronoun.sentence) / 100


def mention_count(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Counts earlier sentences only, as the paper does."""
    refs = discourse.chain_of[candidate].refs
    count = len(refs)
    while count and refs[count - 1].sentence == pronoun.sentence:
        count -= 1
    return -math.log2(1 + count)


def information_status(discourse: Discourse, pronoun: Ref, candidate: Ref) -> int:
    """Known to the hearer, then related to something known ("his car", "the door"), then new."""
    refs = discourse.chain_of[candidate].refs
    if candidate.kind != "common" or refs and refs[0] is not candidate:
        return 0
    text = discourse.text
    is_anchored = text.lower[candidate.start] == "the" or not {"PRP$", "POS"}.isdisjoint(
        text.tags[candidate.start : candidate.head]
    )
    return 1 if is_anchored else 2


def noun_phrase_form(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Pronouns and names, then other phrases, then indefinites."""
    return 0 if candidate.kind != "common" else 2 if discourse.text.lower[candidate.start] in _INDEFINITE else 1


def pronoun_form(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    return candidate.kind != "pronoun"


def centre_continuity(discourse: Discourse, pronoun: Ref, candidate: Ref) -> float:
    """Centering's transitions: keeping the last sentence's backward-looking centre beats shifting it."""
    last = {discourse.chain_of[ref] for ref in discourse.linked_in(pronoun.sentence - 1)}
    realised = [ref for ref in discourse.linked_in(pronoun.sentence - 2) if discourse.chain_of[ref] in last]
    centre = min(realised, key=lambda ref: grammatical_role(discourse, pronoun, ref), default=None)
    return centre is None or discourse.chain_of[centre] is not discourse.chain_of[candidate]


FILTERS: dict[str, Callable[[Discourse, Ref, Ref], bool]] = {"agreement": agreement, "binding": binding}
PREFERENCES: dict[str, Callable[[Discourse, Ref, Ref], float]] = {
    "SR": sentence_recency,
    "SR1": last_sentence_only,
    "SR2": this_or_last_sentence,
    "SR3": last_sentence_first,
    "GR": grammatical_role,
    "RP": role_parallelism,
    "LR": left_to_right,
    "RL": right_to_left,
    "DE": depth_of_embedding,
    "CP": common_path,
    "EQ": equivalence_class,
    "MC": mention_count,
    "IS": information_status,
    "NF": noun_phrase_form,
    "NP": pronoun_form,
    "CB": centre_continuity,
}
# A comma means "then, among those still tied"; a plus adds weighted costs.
ALGORITHMS = {
    "hobbs": "SR,CP,DE,LR",
    "lappin-leass": "EQ+0.35*RP,RL",
    "bfp": "SR1,CB,GR,LR",
    "s-list": "SR2,IS,LR",
    "left-right": "SR,GR,LR",
}


@dataclass(frozen=True)
class Algorithm:
    """Steps in order, each a weighted sum of preferences."""

    name: str
    steps: tuple[tuple[tuple[str, float], ...], ...]

    def best(self, discourse: Discourse, pronoun: Ref, candidates: Sequence[Ref]) -> list[Ref]:
        left = list(candidates)
        for step in self.steps:
            if len(left) > 1:
                costs = [sum(weight * PREFERENCES[x](discourse, pronoun, ref) for x, weight in step) for ref in left]
                lowest = min(costs)
                left = [ref for ref, cost in zip(left, costs) if cost == lowest]
        return left

    def resolve(self, discourse: Discourse, pronoun: Ref) -> Link:
        for pool in (candidates_for(discourse, pronoun), discourse.passed[-_FAR_MENTIONS:]):
            if possible := filtered(discourse, pronoun, pool):
                return Link(discourse.chain_of[self.best(discourse, pronoun, possible)[-1]], f"factors:{self.name}")
        return UNRESOLVED


def filtered(discourse: Discourse, pronoun: Ref, candidates: Sequence[Ref]) -> list[Ref]:
    return [ref for ref in candidates if all(keep(discourse, pronoun, ref) for keep in FILTERS.values())]


def candidates_for(discourse: Discourse, pronoun: Ref) -> list[Ref]:
    """In text order. Like the paper, this leaves cataphora out."""
    earlier = range(pronoun.sentence - WINDOW, pronoun.sentence)
    return [ref for sentence in earlier for ref in discourse.linked_in(sentence)] + discourse.before(pronoun)


def parse_algorithm(declaration: str, name: str = "searched") -> Algorithm:
    """From a name in `ALGORITHMS`, or a declaration such as "SR,2*GR+EQ,LR"."""
    steps = []
    for step in ALGORITHMS.get(declaration, declaration).replace(" ", "").split(","):
        terms = [term.rpartition("*") for term in step.split("+")]
        try:
            weights = {factor.upper(): float(weight or 1) for weight, _, factor in terms}
        except ValueError:
            weights = {}
        if not weights or not weights.keys() <= PREFERENCES.keys() or not all(map(math.isfinite, weights.values())):
            raise InputError(
                f"unknown algorithm {declaration!r}: give searched, {', '.join(ALGORITHMS)}, "
                f"or a declaration such as SR,2*GR+EQ,LR over {' '.join(PREFERENCES)}"
            )
        steps.append(tuple(weights.items()))
    return Algorithm(declaration if declaration in ALGORITHMS else name, tuple(steps))
