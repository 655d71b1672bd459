"""Links pronouns and descriptions to people with the learned rankers."""

from collections.abc import Callable, Sequence
from itertools import islice

from polyco.document import Candidate
from polyco.model.ranker import Ranker, Row, probabilities
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import NEW, UNRESOLVED, Chain, Discourse, Link
from polyco.papers.resolvers.factors import binding
from polyco.papers.resolvers.naming import display_name
from polyco.papers.resolvers.predication import apposed_to
from polyco.papers.resolvers.wordnet import LazyWordNet
from polyco.papers.tuned.other_features import description_rows, relative_rows
from polyco.papers.tuned.pronoun_features import pronoun_rows
from polyco.text.english import FEMALE, MALE, UNKNOWN

_MAX_CANDIDATES = 7
_CHAINS_SCANNED = 30
# Beyond this many sentences a person is a candidate only when few are nearer.
_NEAR = 1
_OTHER_LEAN = {MALE: 5, FEMALE: 1}
_FAINT = 0.15
_DEFINITE = frozenset({"the", "this", "that"})
_REASONS = 3


class Linker:
    """Training overrides `decide` to collect examples."""

    def __init__(self, ranker: Callable[[str], Ranker], wordnet: LazyWordNet, explain: bool = False) -> None:
        self.ranker, self.wordnet, self._explain = ranker, wordnet, explain

    def personal(self, discourse: Discourse, pronoun: Ref) -> Link:
        chains = candidates(discourse, pronoun, pronoun.agreement)
        if not pronoun.possessor and discourse.sites[pronoun].role != "subject":
            chains = _bound(discourse, pronoun, chains)
        rows = pronoun_rows(self.wordnet, discourse, pronoun, chains) if chains else []
        return self.decide("pronouns", discourse, pronoun, chains, rows)

    def relative(self, discourse: Discourse, pronoun: Ref) -> Link | None:
        earlier = (
            discourse.chain_of[ref]
            for ref in reversed(discourse.before(pronoun))
            if ref.likelihood > _FAINT or ref.kind == "common"
        )
        chains = [chain for chain in dict.fromkeys(earlier) if chain.type == "person"][:4]
        link = self.decide("relatives", discourse, pronoun, chains, relative_rows(discourse, pronoun, chains))
        return link if link.chain else None

    def description(self, discourse: Discourse, ref: Ref) -> Link:
        if name := apposed_to(discourse, ref):
            return Link(discourse.chain_of[name], "apposition")
        if same := _same_relation(discourse, ref):
            return Link(same, "same-relation")
        if discourse.text.lower[ref.start] not in _DEFINITE:
            return NEW
        chains = [chain for chain in candidates(discourse, ref, ref.agreement) if chain.refs]
        return self.decide(
            "descriptions", discourse, ref, chains, description_rows(self.wordnet, discourse, ref, chains)
        )

    def decide(self, task: str, discourse: Discourse, ref: Ref, chains: Sequence[Chain], rows: Sequence[Row]) -> Link:
        unlinked = UNRESOLVED if ref.pronoun else NEW
        if not chains:
            return unlinked
        ranker = self.ranker(task)
        chances = probabilities(ranker.scores(rows))
        best = chances.index(max(chances))
        options = _explained(ranker, discourse, chains, rows, chances) if self._explain else ()
        if best == len(chains):
            return Link(None, unlinked.rule, chances[best], options)
        return Link(chains[best], f"ranker:{task}", chances[best], options)


def candidates(discourse: Discourse, ref: Ref, gender: str) -> list[Chain]:
    """People not shown to be of another gender: the latest first, then the subject, then those named just ahead.

    The far, the faint and those whose first name is of the other gender only count when there are few others.
    """
    genders = (gender, UNKNOWN) if gender != UNKNOWN else (MALE, FEMALE, UNKNOWN)
    chains: list[Chain] = []
    reserve: list[Chain] = []
    for chain in islice(reversed(discourse.recent), _CHAINS_SCANNED):
        if chain.gender in genders and chain.type == "person":
            last = chain.refs[-1]
            distance = ref.sentence - last.sentence
            if len(chains) >= (_MAX_CANDIDATES if distance <= _NEAR else 2):
                break
            is_passing = last.latent and len(chain.refs) == 1
            if (
                is_passing
                and last.likelihood < _FAINT
                or chain.gender == UNKNOWN
                and chain.lean == _OTHER_LEAN.get(gender)
            ):
                reserve += [chain] * (distance <= _NEAR or not is_passing)
            elif distance <= _NEAR or not is_passing:
                chains.append(chain)
    if not chains or chains[0].refs[-1].sentence < ref.sentence - _NEAR:
        chains += reserve[:2]
    subject = discourse.subject
    if subject and subject.refs and subject.gender in genders and subject not in chains:
        chains.append(subject)
    ahead = [discourse.chain_of.get(other) for other in discourse.by_sentence[ref.sentence] if other.head > ref.head]
    for chain in [chain for chain in ahead if chain and chain.gender in genders and chain.type == "person"][:2]:
        if chain not in chains:
            chains.append(chain)
    return chains


def _bound(discourse: Discourse, pronoun: Ref, chains: list[Chain]) -> list[Chain]:
    """For "him" and "himself" binding is a filter, unless a bad tree would leave a reflexive with nobody."""
    possible = [x for x in chains if binding(discourse, pronoun, (x.refs or x.names)[-1], across_verbs=True)]
    return possible or (chains if discourse.text.lower[pronoun.head].endswith("self") else [])


def _same_relation(discourse: Discourse, ref: Ref) -> Chain | None:
    """ "his father" again, with the same "his"."""

    def relation(description: Ref) -> tuple[Chain | None, list[str]] | None:
        inner = discourse.by_sentence[description.sentence]
        owner = next(
            (x for x in inner if x.possessor and x.start == description.start and x.end <= description.head), None
        )
        return (
            (discourse.chain_of.get(owner), discourse.text.lower[owner.end : description.head + 1]) if owner else None
        )

    wanted = relation(ref)
    if wanted is None:
        return None
    earlier = (other for other in discourse.earlier(60) if other.kind == "common")
    return next((discourse.chain_of[other] for other in earlier if relation(other) == wanted), None)


def _explained(
    ranker: Ranker, discourse: Discourse, chains: Sequence[Chain], rows: Sequence[Row], chances: list[float]
) -> tuple[Candidate, ...]:
    order = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)
    return tuple(
        Candidate(
            display_name(discourse.text, chains[i]) if i < len(chains) else None,
            round(chances[i], 3),
            tuple(ranker.reasons(rows[order[0]], rows[i])[:_REASONS]) if max(i, order[0]) < len(chains) else (),
        )
        for i in order
    )
