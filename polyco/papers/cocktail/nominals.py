"""COCKTAIL's nine heuristics for nouns, with their WordNet checks."""

from collections.abc import Iterator

from polyco.papers.analysis.text import NOUN_TAGS
from polyco.papers.cocktail.pronouns import Heuristics
from polyco.papers.cocktail.search import search3
from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import NEW, Discourse, Link
from polyco.papers.resolvers.predication import apposed_to, predicated_of
from polyco.papers.resolvers.wordnet import WordNet
from polyco.text.english import PLURAL, UNKNOWN
from polyco.text.lexicon import GROUP, PERSON, PLACE

_CATEGORIES = {"person": PERSON, "organisation": GROUP, "place": PLACE}
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
# The information content that two nouns must share to count as consistent; "person" has about 2.
_CONSISTENT = 7.0


def resolve(wordnet: WordNet, discourse: Discourse, ref: Ref) -> Link:
    for name, candidates in _Nominal(wordnet, discourse, ref).heuristics():
        for candidate in candidates:
            chain = discourse.chain_of[candidate]
            is_compatible = ref.agreement == chain.gender or (
                UNKNOWN in (ref.agreement, chain.gender) and ref.type == chain.type
            )
            if is_compatible and (ref.type == "person") == (chain.type == "person"):
                return Link(chain, name)
    return NEW


class _Nominal:
    def __init__(self, wordnet: WordNet, discourse: Discourse, ref: Ref) -> None:
        self.wordnet, self.discourse, self.text, self.ref = wordnet, discourse, discourse.text, ref
        self.noun = self._lemma(ref)

    def heuristics(self) -> Heuristics:
        discourse, ref, wordnet, noun = self.discourse, self.ref, self.wordnet, self.noun
        yield "H1Nom", filter(None, [apposed_to(discourse, ref)])
        if discourse.sites[ref].role == "predicate":
            yield "predicate", filter(None, [predicated_of(discourse, ref)])
            return
        order = search3(discourse, ref)
        nouns = [other for other in order if other.kind == "common"]
        is_definite = self.text.lower[ref.start] in _DEFINITE
        if is_definite or self.text.tags[ref.start] not in ("DT", "CD"):
            yield ("H2Nom", (other for other in nouns if self._lemma(other) == noun and self._adds_nothing_to(other)))
        # The paper sets no such limit, but "the king of Spain" and "kings" are mostly new: see docs/papers.md.
        if not is_definite or ref.core_end > ref.head + 1:
            yield "H8Nom", self._adjuncts_of_source_verb(order)
            return
        names = [other for other in order if other.kind == "name"]
        yield "H3Nom", (name for name in names if noun in self._head_words(name))
        # A modifier can call up a rarer sense: "the wounded computer giant" is an organisation.
        categories = wordnet.categories(noun)[: None if self._modifiers(ref) else 1]
        yield "H4Nom", (name for name in names if _CATEGORIES.get(name.type) in categories and self._fits(name))
        alike = [other for other in nouns if not self._contrasts_with(other)]
        yield "H5Nom", (other for other in alike if wordnet.is_kind_of(self._lemma(other), noun))
        yield "H6Nom", (other for other in alike if self._is_anchored(other) and self._is_consistent(other))
        yield "H7Nom", (x for x in order if discourse.sites[x].role == "object" and self._is_verb_of(noun, x))
        yield "H8Nom", self._adjuncts_of_source_verb(order)
        yield "H9Nom", (x for x in nouns if ref.type in _CATEGORIES and wordnet.is_coercion(self._lemma(x), noun))

    def _lemma(self, ref: Ref) -> str:
        return self.wordnet.lemma(self.text.lower[ref.head], ref.agreement == PLURAL)

    def _modifiers(self, ref: Ref) -> set[str]:
        tags, lower = self.text.tags, self.text.lower
        tokens = (token for token in range(ref.start, ref.end) if token != ref.head)
        return {lower[i] for i in tokens if tags[i] in NOUN_TAGS or tags[i] in ("JJ", "CD", "PRP$")}

    def _adds_nothing_to(self, other: Ref) -> bool:
        """The anaphor's adjuncts must be the antecedent's, or less specific."""
        return self._modifiers(self.ref) <= self._modifiers(other)

    def _head_words(self, name: Ref) -> list[str]:
        """ "Commission" in "the Commission on Trade", and a person's titles. Never "Steel" in "Reardon Steel Co."."""
        lower, tags = self.text.lower, self.text.tags
        if name.type == "person":
            return lower[name.start : name.name_start]
        end = next((token for token in range(name.name_start + 1, name.head) if tags[token] == "IN"), name.head + 1)
        return [lower[end - 1]]

    def _contrasts_with(self, other: Ref) -> bool:
        """ "The old vehicle" may be "a truck", but not "a new truck"."""
        return bool(self._modifiers(other)) and not self._adds_nothing_to(other)

    def _is_consistent(self, other: Ref) -> bool:
        return self.wordnet.resnik(self._lemma(other), self.noun) >= _CONSISTENT

    def _fits(self, name: Ref) -> bool:
        """Every person noun has the category of every person, so the text must have tied the two."""
        nouns = self.discourse.chain_of[name].nouns
        return name.type != "person" or any(self.wordnet.is_kind_of(noun, self.noun) for noun in nouns)

    def _is_anchored(self, other: Ref) -> bool:
        """A definite, or a phrase with an adjunct that is in a chain."""
        chain_of, inner = self.discourse.chain_of, self.discourse.linked_in(other.sentence)
        return self.text.lower[other.start] in _DEFINITE or any(
            other.start <= x.start and x.end <= other.end and x is not other and len(chain_of[x].refs) > 1
            for x in inner
        )

    def _is_verb_of(self, noun: str, argument: Ref) -> bool:
        """Whether the argument's verb is one that the noun derives from."""
        word = self.text.lower[self.discourse.sites[argument].verb]
        stems = (
            {word, word[:-1], word[:-2], word[:-3], word[:-3] + "e"} if word.endswith(("ed", "ing", "s")) else {word}
        )
        return not stems.isdisjoint(self.wordnet.verbs(noun))

    def _adjuncts_of_source_verb(self, order: list[Ref]) -> Iterator[Ref]:
        """ "They sold a mill. The sale of the factory ...": an argument of "sell" of the same category."""
        text, start = self.text, self.ref.start
        if text.tags[start - 1] == "IN" and text.tags[start - 2] in ("NN", "NNS") and text.lower[start] in _DEFINITE:
            nominalisation = self.wordnet.lemma(text.lower[start - 2], text.tags[start - 2] == "NNS")
            for other in order:
                is_argument = self.discourse.sites[other].role in ("object", "oblique")
                if is_argument and other.type == self.ref.type and self._is_verb_of(nominalisation, other):
                    yield other
