""" "they" as two or more known people."""

from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Chain, Discourse, Link
from polyco.text.english import PLURAL, words
from polyco.text.lexicon import PEOPLE

# "Ann married Tom. They ..." needs no "and".
_PAIRING_WORDS = words("married marry marrying marries met meet with wife husband partner dated divorced joined wed")


def resolve_group(discourse: Discourse, pronoun: Ref) -> Link | None:
    """The people joined in this sentence or the last, unless a plural noun is the nearer antecedent."""
    for sentence in range(pronoun.sentence, max(pronoun.sentence - 2, -1), -1):
        refs = [ref for ref in discourse.linked_in(sentence) if ref.head < pronoun.head and not ref.latent]
        earlier = [ref for ref in refs if discourse.chain_of[ref].members]
        if earlier:
            return Link(discourse.chain_of[earlier[-1]], "group")
        people = [ref for ref in refs if ref.type == "person"]
        members = _coordinated(discourse, people) or _paired(discourse, people)
        start = members[-1].end if members else discourse.text.tokens.bounds[sentence]
        if _has_rival(discourse, start, min(pronoun.start, discourse.text.tokens.bounds[sentence + 1]), members):
            return None
        chains = tuple(dict.fromkeys(discourse.chain_of[ref] for ref in members))
        if len(chains) > 1:
            discourse.confirmed.update(members)
            return Link(discourse.groups.setdefault(frozenset(chains), Chain("group", PLURAL, members=chains)), "group")
    return None


def _coordinated(discourse: Discourse, people: list[Ref]) -> list[Ref]:
    """ "Ann and Tom", "Ann, Bo and Tom", "Ann and her husband"."""
    lower = discourse.text.lower
    outer = [ref for ref in people if not ref.possessor]
    for index in reversed(range(1, len(outer))):
        if lower[outer[index - 1].end : outer[index].start] in (["and"], [",", "and"]):
            first = index - 1
            while first and lower[outer[first - 1].end : outer[first].start] == [","] and outer[first].kind == "name":
                first -= 1
            return outer[first : index + 1]
    return []


def _paired(discourse: Discourse, people: list[Ref]) -> list[Ref]:
    outer = [ref for ref in people if not ref.possessor] or people
    by_chain = {discourse.chain_of[ref]: ref for ref in outer}
    if len(by_chain) != 2:
        return []
    first, last = discourse.text.bounds_at(outer[0].head)
    return (
        []
        if _PAIRING_WORDS.isdisjoint(discourse.text.lower[first:last])
        else sorted(by_chain.values(), key=lambda x: x.head)
    )


def _has_rival(discourse: Discourse, start: int, end: int, members: list[Ref]) -> bool:
    """People who are the subject only lose to other people; otherwise any plural noun is a rival."""
    text = discourse.text
    is_subject = bool(members) and discourse.sites[members[0]].role == "subject"
    return any(
        text.tags[token] in ("NNS", "NNPS") and (not is_subject or text.entries[token].noun == PEOPLE)
        for token in range(start, end)
    )
