"""Poly-co's clustering of names by unstacking."""

from collections.abc import Sequence

from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Chain, Discourse


def unstack(names: Sequence[frozenset[str]]) -> list[int]:
    """For each name, the position of the name that opened its cluster.

    The paper pops the top of the stack to open a cluster, moves in every later name whose words are all
    in the cluster, and repeats. No name that joins adds a word, so a name ends up with the earliest opener
    that has all its words. An index of openers by word finds that one without the quadratic scan.
    """
    openers_with: dict[str, list[int]] = {}
    settled: dict[frozenset[str], int] = {}
    for position, words in enumerate(names):
        if words not in settled:
            fewest = min((openers_with.get(word, []) for word in words), key=len, default=[0])
            settled[words] = next((opener for opener in fewest if words <= names[opener]), position)
            if settled[words] == position:
                for word in words:
                    openers_with.setdefault(word, []).append(position)
    return [settled[words] for words in names]


def cluster_by_unstacking(discourse: Discourse, refs: Sequence[Ref]) -> None:
    """Names of different types never share a cluster."""
    lower = discourse.text.lower
    names = [frozenset([f"<{ref.type}>", *lower[ref.name_start : ref.head + 1]]) for ref in refs]
    for position, (ref, opener) in enumerate(zip(refs, unstack(names))):
        if opener == position:
            discourse.name(ref, Chain(ref.type), "first-mention")
        else:
            discourse.name(ref, discourse.chain_of[refs[opener]], "unstacking")
