"""The state of one pass through a text: its mentions, and the chains built so far."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from polyco.document import Candidate
from polyco.papers.analysis.text import Text
from polyco.papers.analysis.trees import Node
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.syntax import Site, site_of
from polyco.text.english import FEMALE, MALE, NEUTER, PLURAL, UNKNOWN

# Lappin and Leass (1994): recency 100, head noun 80 and non-adverbial 50, plus the role's own weight.
_SALIENCE = {"subject": 310, "predicate": 230, "object": 280, "indirect": 270, "oblique": 220}
_EMBEDDED_SALIENCE = 150
_USUAL_GENDERS = {1: MALE, 2: MALE, 4: FEMALE, 5: FEMALE}


@dataclass(slots=True, eq=False)
class Chain:
    """An entity. `refs` has its mentions up to the current one; `names` has all its names, later ones too."""

    type: str
    gender: str = UNKNOWN
    lean: int = 0
    name: str = ""
    refs: list[Ref] = field(default_factory=list)
    names: list[Ref] = field(default_factory=list)
    nouns: set[str] = field(default_factory=set)
    members: tuple["Chain", ...] = ()
    pronouns: int = 0
    subjects: int = 0
    salience: float = 0.0

    @property
    def likely_gender(self) -> str:
        """The text overrides a name's usual gender."""
        return _USUAL_GENDERS.get(self.lean, UNKNOWN) if self.gender == UNKNOWN else self.gender

    def salience_at(self, sentence: int) -> float:
        return self.salience * 0.5 ** (sentence - self.refs[-1].sentence) if self.refs else 0.0


class Link(NamedTuple):
    """Without a `chain` the mention starts one. Without a `confidence`, its rule's measured precision is used."""

    chain: Chain | None
    rule: str
    confidence: float | None = None
    candidates: tuple[Candidate, ...] = ()


NEW = Link(None, "first-mention")
UNRESOLVED = Link(None, "no-antecedent")


class Discourse:
    def __init__(self, text: Text, refs: Sequence[Ref]) -> None:
        self.text = text
        self.refs = refs
        self.sites: dict[Ref, Site] = {ref: site_of(text, ref) for ref in refs}
        self.by_node: dict[Node, Ref] = {site.node: ref for ref, site in reversed(self.sites.items()) if site.node}
        self.by_sentence: list[list[Ref]] = [[] for _ in text.tokens.bounds]
        for ref in refs:
            self.by_sentence[ref.sentence].append(ref)
        # Names have their chain before the pass starts; other mentions get theirs as it reaches them.
        self.chain_of: dict[Ref, Chain] = {}
        self.links: dict[Ref, Link] = {}
        self.passed: list[Ref] = []
        self.confirmed: set[Ref] = set()
        self.subject: Chain | None = None
        self.groups: dict[frozenset[Chain], Chain] = {}
        # The most recently mentioned chain is last.
        self.recent: dict[Chain, None] = {}
        self.search_orders: dict[int, list[Ref]] = {}

    def name(self, ref: Ref, chain: Chain, rule: str) -> None:
        """Give a name its chain ahead of the pass."""
        self.chain_of[ref] = chain
        self.links[ref] = Link(chain, rule)
        chain.names.append(ref)
        chain.lean = chain.lean or ref.lean
        if chain.gender == UNKNOWN:
            chain.gender = ref.agreement

    def attach(self, ref: Ref, link: Link) -> None:
        chain = link.chain or Chain(ref.type)
        role = self.sites[ref].role
        if link.chain and (ref.kind != "name" or ref.type != "person"):
            self._confirm(ref, chain)
        chain.salience = chain.salience_at(ref.sentence) + _SALIENCE.get(role, _EMBEDDED_SALIENCE)
        chain.refs.append(ref)
        chain.pronouns += ref.kind == "pronoun"
        chain.subjects += role == "subject"
        if chain.gender == UNKNOWN:
            chain.gender = ref.agreement
        if ref.kind == "common":
            chain.nouns.add(self.text.lower[ref.head])
        elif ref.kind == "name":
            chain.nouns.update(self.text.lower[ref.start : ref.name_start])
        self.chain_of[ref] = chain
        self.links[ref] = link
        self.passed.append(ref)
        self.recent.pop(chain, None)
        self.recent[chain] = None

    def _confirm(self, anaphor: Ref, chain: Chain) -> None:
        """Both ends of a link are mentions after all, except for "a poet" in "she is a poet"."""
        antecedent = (chain.refs or chain.names or [anaphor])[-1 if chain.refs else 0]
        for ref in (anaphor, antecedent):
            is_predicate = ref.kind == "common" and ref.type == "person" and self.sites[ref].role == "predicate"
            if not (is_predicate and (chain.names or chain.pronouns)):
                self.confirmed.add(ref)
        if antecedent.latent and not chain.pronouns and all(name.latent for name in chain.names):
            self.confirmed.update(chain.names)

    def before(self, ref: Ref) -> list[Ref]:
        """The linked mentions earlier in the ref's sentence."""
        return [other for other in self.by_sentence[ref.sentence] if other.head < ref.head and other in self.chain_of]

    def linked_in(self, sentence: int) -> list[Ref]:
        return [ref for ref in self.by_sentence[sentence] if ref in self.chain_of] if sentence >= 0 else []

    def earlier(self, limit: int) -> Iterator[Ref]:
        """Up to `limit` mentions, from the nearest back. The limit keeps a book's cost linear."""
        return reversed(self.passed[-limit:])

    def agrees(self, pronoun: Ref, candidate: Ref) -> bool:
        """In gender and number, by all that the candidate's chain has shown so far."""
        chain = self.chain_of[candidate]
        if pronoun.agreement == PLURAL:
            return chain.gender == PLURAL or chain.type == "organisation" and not chain.pronouns
        if pronoun.agreement == NEUTER:
            return chain.gender == NEUTER
        if chain.type != "person" or chain.gender == PLURAL:
            return False
        return UNKNOWN in (pronoun.agreement, chain.likely_gender) or chain.likely_gender == pronoun.agreement
