"""COCKTAIL's three search orders."""

from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Discourse

# The paper's "accessible text". Each heuristic scans all of it before the next is tried.
ACCESSIBLE_SENTENCES = 2
_CHAINS_BACK = 40


def search1(discourse: Discourse, anaphor: Ref, sentences: int = ACCESSIBLE_SENTENCES) -> list[Ref]:
    """Right to left in the anaphor's sentence, then each earlier sentence left to right."""
    order = [ref for ref in reversed(discourse.before(anaphor)) if not ref.start <= anaphor.head < ref.end]
    for sentence in range(anaphor.sentence - 1, anaphor.sentence - 1 - sentences, -1):
        order += discourse.linked_in(sentence)
    return order


def search2(discourse: Discourse, anaphor: Ref, sentences: int = ACCESSIBLE_SENTENCES) -> list[Ref]:
    """Search 1, but in each sentence those followed by a relative pronoun come first."""
    order = search1(discourse, anaphor, sentences)
    return sorted(order, key=lambda ref: (-ref.sentence, not has_relative_pronoun(discourse, ref)))


def search3(discourse: Discourse, anaphor: Ref) -> list[Ref]:
    """The coreference chains, the most recently mentioned first, and then search 1."""
    chains = dict.fromkeys(discourse.chain_of[ref] for ref in discourse.earlier(_CHAINS_BACK))
    in_chains = [ref for chain in chains if len(chain.refs) > 1 for ref in (*chain.refs[:-4:-1], chain.refs[0])]
    order = dict.fromkeys(in_chains + search1(discourse, anaphor) + list(discourse.earlier(_CHAINS_BACK)))
    return [ref for ref in order if ref.end <= anaphor.start]


def has_relative_pronoun(discourse: Discourse, ref: Ref) -> bool:
    lower = discourse.text.lower
    after = ref.head + 1 + (lower[ref.head + 1] == ",")
    return lower[after] in ("who", "whom", "whose", "which")
