"""The part of WordNet's nouns that COCKTAIL's semantic checks need."""

from collections.abc import Callable
from functools import lru_cache

from polyco.model.bundle import Part

_ENDINGS = (("ies", "y"), ("ses", "s"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("men", "man"), ("s", ""))
# Lists of numbers, by noun ("senses", "verbs") or by sense (the rest).
RELATIONS = ("senses", "verbs", "hypernyms", "wholes", "parts", "members", "gloss")


class WordNet:
    """Nouns are given by their lemma. Only a noun's most frequent senses are known, as the paper asks."""

    def __init__(self, part: Part) -> None:
        self._nouns = {noun: number for number, noun in enumerate(part["nouns"].split())}
        self._verbs: list[str] = part["verb_names"].split()
        self._irregular: dict[str, str] = part["irregular"]
        self._relations = {name: (part[f"{name}_counts"].cumsum(), part[name]) for name in RELATIONS}
        self._information = part["information"]
        self._categories = part["categories"]
        self._threshold = float(part["possessive_threshold"])
        self.ancestors = lru_cache(maxsize=20_000)(self._ancestors)
        self.same_possessor = lru_cache(maxsize=20_000)(self._same_possessor)

    def lemma(self, word: str, plural: bool) -> str:
        word = word.lower()
        if not plural:
            return word
        stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
        return self._irregular.get(word) or next((stem for stem in stems if stem in self._nouns), word)

    def senses(self, noun: str) -> list[int]:
        return self._related("senses", self._nouns[noun]) if noun in self._nouns else []

    def categories(self, noun: str) -> list[int]:
        """The class (PERSON, GROUP, PLACE or THING) of each sense."""
        return [int(self._categories[sense]) for sense in self.senses(noun)]

    def resnik(self, one: str, other: str) -> float:
        """The information content of the most specific concept above both nouns (Resnik 1995)."""
        shared = self.ancestors(one) & self.ancestors(other)
        return max((float(self._information[sense]) for sense in shared), default=0.0)

    def is_kind_of(self, noun: str, general: str) -> bool:
        """Whether `noun` is a synonym or hyponym of `general` in its first sense."""
        return not self.ancestors(noun).isdisjoint(self.senses(general)[:1])

    def is_coercion(self, one: str, other: str) -> bool:
        """Whether a part-whole link leads from one noun to the other, or to a direct hypernym of it."""
        targets = self._with(self.senses(other)[:1], "hypernyms")
        near = self.senses(one)[:1]
        return not targets.isdisjoint(self._with(near, "wholes", "parts").difference(near))

    def verbs(self, noun: str) -> set[str]:
        """The verbs (with synonyms) from which the noun, a direct hypernym or a holonym of it derives."""
        if noun not in self._nouns:
            return set()
        return {self._verbs[verb] for verb in self._related("verbs", self._nouns[noun])}

    def _same_possessor(self, one: str, other: str) -> bool:
        """The paper's three cases in which [X's one] makes [X's other] plausible."""
        if one == other:
            return True
        senses = self.senses(one), self.senses(other)
        glosses = [self._gather(each, "gloss") for each in senses]
        synonyms = [self._gather(self._with(each, "hypernyms"), "members") for each in senses]
        linked = synonyms[0] & glosses[1] or synonyms[1] & glosses[0] or glosses[0] & glosses[1]
        return bool(linked) and self.resnik(one, other) >= self._threshold

    def _ancestors(self, noun: str) -> frozenset[int]:
        found, pending = set(), self.senses(noun)
        while pending:
            sense = pending.pop()
            if sense not in found:
                found.add(sense)
                pending += self._related("hypernyms", sense)
        return frozenset(found)

    def _with(self, senses: list[int], *relations: str) -> set[int]:
        return set(senses).union(*(self._gather(senses, relation) for relation in relations))

    def _gather(self, senses: list[int] | set[int], relation: str) -> set[int]:
        return {item for sense in senses for item in self._related(relation, sense)}

    def _related(self, relation: str, number: int) -> list[int]:
        ends, values = self._relations[relation]
        return values[ends[number - 1] if number else 0 : ends[number]].tolist()


# Many short texts never need WordNet, so pronoun resolvers are handed a way to get it.
LazyWordNet = Callable[[], WordNet]
