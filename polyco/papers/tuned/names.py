"""Unstacking that knows surface forms: full names first, then each short form to the person it best fits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from polyco.papers.mentions.ref import Ref
from polyco.papers.resolvers.discourse import Chain, Discourse
from polyco.papers.resolvers.naming import name_in
from polyco.text.english import RELATIVES, UNKNOWN
from polyco.text.surface_forms import Aliases, PersonName, name_in_title

# Only the latest bearers of a word are compared, which keeps a book's cost linear.
_BEARERS = 12
# Tokens after which a person has dropped out of view.
_IN_VIEW = 400
_RENAMINGS = {
    ("born",), ("born", "as"), ("née",), ("nee",), ("né",), ("known", "as"), ("aka",), ("a.k.a.",), ("alias",),
    ("name",), ("nicknamed",), ("name", "to"), ("pseudonym",), ("(", "also"), ("(", "or"),
}  # fmt: skip


def cluster_names(aliases: Aliases, discourse: Discourse, refs: Sequence[Ref]) -> None:
    clustering = _Clustering(aliases, discourse)
    names = {ref: name_in(discourse.text, ref) for ref in refs}
    for ref, previous in zip(refs, [None, *refs]):
        if not names[ref].is_short:
            clustering.add_full_name(ref, names[ref], previous)
    clustering.adopt_title()
    for ref, previous in zip(refs, [None, *refs]):
        if names[ref].is_short:
            clustering.add_short_name(ref, names[ref], previous)
        clustering.last_seen[discourse.chain_of[ref]] = ref.head
    for chain in clustering.forms:
        chain.names.sort(key=lambda ref: ref.head)


class _Clustering:
    def __init__(self, aliases: Aliases, discourse: Discourse) -> None:
        self.aliases, self.discourse, self.text = aliases, discourse, discourse.text
        self.forms: dict[Chain, set[PersonName]] = defaultdict(set)
        self.bearers: dict[str | int, dict[Chain, None]] = defaultdict(dict)
        self.by_form: dict[PersonName, dict[Chain, None]] = defaultdict(dict)
        self.called: dict[Chain, set[str]] = defaultdict(set)
        self.last_seen: dict[Chain, int] = {}
        self.title = name_in_title(self.text.title) if self.text.title.strip() else None
        self.titular: Chain | None = None

    def add_full_name(self, ref: Ref, name: PersonName, previous: Ref | None) -> None:
        found = next(self._bearers_of_full_name(ref, name, previous), None)
        self._join(ref, name, *found or (Chain("person"), "first-mention"))

    def _bearers_of_full_name(self, ref: Ref, name: PersonName, previous: Ref | None) -> Iterator[tuple[Chain, str]]:
        for chain in self._latest(self.by_form[name], self.bearers[name.words[-1]], self.bearers[name.words[0]]):
            if self._may_be(ref, name, chain) and (rule := self._matching_rule(name, chain)):
                yield chain, rule
        if renamed := self._renamed(ref, previous):
            yield renamed, "other-name"
        yield from ((chain, "known-alias") for chain in self._with_known_alias(name))

    def _matching_rule(self, name: PersonName, chain: Chain) -> str | None:
        if name in self.forms[chain]:
            return "same-name"
        rules = {form: self.aliases.match(name, form) for form in self.forms[chain]}
        # "John Smith" may join "John A. Smith", but "John B. Smith" may not follow through it.
        if any(rule is None and min(len(form.words), len(name.words)) > 2 for form, rule in rules.items()):
            return None
        return max(filter(None, rules.values()), default=None)

    def _with_known_alias(self, name: PersonName) -> Iterable[Chain]:
        person = self.aliases.person(name)
        return () if person is None else self.bearers[person]

    def adopt_title(self) -> None:
        """The title is one more name of the article's subject: Jamie Oliver, for James Trevor Oliver."""
        title = self.title
        if title is None:
            return
        pool = dict.fromkeys(chain for word in title.words for chain in islice(self.bearers[word], _BEARERS))
        fits = [
            chain
            for chain in pool
            if chain.names[0].start < 2 or any(self.aliases.match(title, form) for form in self.forms[chain])
        ]
        self.titular = min(fits, key=lambda chain: chain.names[0].head, default=None)
        if self.titular:
            self._index(title, self.titular)

    def add_short_name(self, ref: Ref, name: PersonName, previous: Ref | None) -> None:
        word = name.words[0]
        chain, rule = next(self._bearers_of_short_name(ref, name, previous), None) or (Chain("person"), "first-mention")
        if not chain.names and self.title and not self.titular and word in self.title.words:
            self.titular = chain
            self._index(self.title, chain)
        self._join(ref, name, chain, rule)
        self.called[chain].add(word)

    def _bearers_of_short_name(self, ref: Ref, name: PersonName, previous: Ref | None) -> Iterator[tuple[Chain, str]]:
        word = name.words[0]

        def best(pool: Iterable[Chain], rule: str) -> list[tuple[Chain, str]]:
            possible = [chain for chain in pool if self._may_be(ref, name, chain)]
            if len(possible) > 1:
                possible.sort(key=lambda chain: self._fit(ref, word, chain), reverse=True)
            return [(chain, rule) for chain in possible]

        yield from best(self._latest(self.bearers[word]), "short-name")
        if renamed := self._renamed(ref, previous):
            yield renamed, "other-name"
        yield from best(self._with_known_alias(name), "known-alias")
        if ref.lean:
            formal = self._latest(*(self.bearers[first] for first in self.aliases.formal_names(word)))
            yield from best((chain for chain in formal if chain in self.last_seen), "nickname")

    def _fit(self, ref: Ref, word: str, chain: Chain) -> tuple[int, ...]:
        """Among relatives, a bare surname is the main person's, and a first name the latest one's."""
        is_surname = any(form.words[-1] == word and not form.numeral for form in self.forms[chain])
        is_first_name = any(form.words[0] == word for form in self.forms[chain])
        seen = self.last_seen.get(chain)
        is_in_view = seen is not None and ref.head - seen < _IN_VIEW
        return (
            ref.agreement == chain.likely_gender != UNKNOWN,
            is_surname and chain is self.titular,
            seen is not None,
            is_surname or is_first_name,
            is_in_view,
            is_surname and word in self.called[chain],
            -chain.names[0].head if seen is None or is_surname and is_in_view else seen,
        )

    def _may_be(self, ref: Ref, name: PersonName, chain: Chain) -> bool:
        if UNKNOWN not in (ref.agreement, chain.likely_gender) and ref.agreement != chain.likely_gender:
            return False
        first = chain.names[0]
        generations = {form.generation for form in self.forms[chain]}
        if name.generation and name.generation not in generations and (generations != {""} or name.generation == "jr"):
            return False
        if first.head > ref.head:
            # "Smith was born to John Smith": a surname used before its bearer appears is somebody else's.
            return chain is self.titular or not self._is_introduced_as_kin(first) and first.sentence - ref.sentence < 1
        # "Tom's father, Tom Smith" is another Tom Smith.
        return not (self._is_introduced_as_kin(ref) and (chain is self.titular or first.start < 2))

    def _is_introduced_as_kin(self, ref: Ref) -> bool:
        lower = self.text.lower
        noun = ref.name_start - 1 - (lower[ref.name_start - 1] == ",")
        return lower[noun] in RELATIVES and not ref.possessor and noun >= self.text.bounds_at(ref.head)[0]

    def _renamed(self, ref: Ref, previous: Ref | None) -> Chain | None:
        """ "Ann Lee (born Anna Li)", "Ann Lee, better known as Annie"."""
        if previous is None or previous.sentence != ref.sentence:
            return None
        text = self.text
        before = tuple(word for word in text.lower[max(previous.end, ref.start - 4) : ref.start] if word != '"')
        between = text.tags[previous.end : ref.start]
        if len(between) > 16 or before[-1:] not in _RENAMINGS and before[-2:] not in _RENAMINGS:
            return None
        # In "Ann hired a cook known as Annie" the other name is the cook's.
        if any(
            tag == "DT" and text.lower[previous.end + i + 1] not in ("stage", "pen", "name")
            for i, tag in enumerate(between)
        ):
            return None
        return self.discourse.chain_of.get(previous)

    def _latest(self, *indexes: dict[Chain, None]) -> list[Chain]:
        latest: list[Chain] = []
        for index in filter(None, indexes):
            latest += islice(reversed(index), _BEARERS)
        return list(dict.fromkeys(latest))

    def _join(self, ref: Ref, name: PersonName, chain: Chain, rule: str) -> None:
        self.discourse.name(ref, chain, rule)
        self._index(name, chain)

    def _index(self, name: PersonName, chain: Chain) -> None:
        self.forms[chain].add(name)
        keys: list[str | int] = [*name.words]
        for word in name.words:
            if "-" in word:
                keys += word.split("-")
        if (person := self.aliases.person(name)) is not None:
            keys.append(person)
        for index in (self.by_form[name], *map(self.bearers.__getitem__, keys)):
            index.pop(chain, None)
            index[chain] = None
