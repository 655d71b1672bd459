"""Unstacking that knows surface forms: full names first, then each short form to the person it best fits."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from polyco.english import RELATIVES, TITLES, UNKNOWN
from polyco.mentions.ref import Ref
from polyco.resolvers.discourse import Chain, Discourse
from polyco.resolvers.surface_forms import Aliases, PersonName, parse_name

# Only the latest bearers of a word are compared, which keeps a book's cost linear.
_BEARERS = 12
_RENAMINGS = (
    ("born",), ("born", "as"), ("née",), ("nee",), ("né",), ("known", "as"), ("aka",), ("a.k.a.",), ("alias",),
    ("name",), ("nicknamed",), ("name", "to"), ("pseudonym",), ("(", "also"), ("(", "or"),
)  # fmt: skip


def cluster_names(aliases: Aliases, discourse: Discourse, refs: Sequence[Ref]) -> None:
    clustering = _Clustering(aliases, discourse)
    words = discourse.text.words
    names = {ref: parse_name(" ".join(words[ref.name_start : ref.head + 1])) for ref in refs}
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
        self.title = parse_name(self.text.title.partition("(")[0]) if self.text.title.strip() else None
        self.titular: Chain | None = None

    def add_full_name(self, ref: Ref, name: PersonName, previous: Ref | None) -> None:
        person = self.aliases.person(name)
        pool = self._latest(self.by_form[name], self.bearers[name.words[-1]], self.bearers[name.words[0]])
        for chain in pool:
            if self._may_be(ref, name, chain):
                rules = [self.aliases.match(name, form) for form in self.forms[chain]]
                # "John Smith" may join "John A. Smith", but "John B. Smith" may not follow through it.
                is_shared_short_form = any(
                    len(form.words) >= len(name.words) > 2 and not rule for form, rule in zip(self.forms[chain], rules)
                )
                if any(rules) and (name in self.forms[chain] or not is_shared_short_form):
                    return self._join(
                        ref, name, chain, "same-name" if "same-name" in rules else max(filter(None, rules))
                    )
        if renamed := self._renamed(ref, previous):
            return self._join(ref, name, renamed, "other-name")
        if person is not None and self.bearers[person]:
            return self._join(ref, name, next(iter(self.bearers[person])), "known-alias")
        return self._join(ref, name, Chain("person"), "first-mention")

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
        person = self.aliases.person(name)
        formal = (self.bearers[formal] for formal in self.aliases.formal_names(word))
        searches: tuple[tuple[str, Iterable[Chain]], ...] = (
            ("short-name", self._latest(self.bearers[word])),
            ("other-name", filter(None, [self._renamed(ref, previous)])),
            ("known-alias", () if person is None else self.bearers[person]),
            ("nickname", (x for x in self._latest(*formal) if x in self.last_seen and ref.lean)),
        )
        for rule, pool in searches:
            if possible := [chain for chain in pool if self._may_be(ref, name, chain)]:
                chain = max(possible, key=lambda chain: self._fit(ref, word, chain))
                break
        else:
            rule, chain = "first-mention", Chain("person")
            if self.title and not self.titular and word in self.title.words:
                self.titular = chain
                self._index(self.title, chain)
        self._join(ref, name, chain, rule)
        self.called[chain].add(word)

    def _fit(self, ref: Ref, word: str, chain: Chain) -> tuple[int, ...]:
        """Among relatives, a bare surname is the main person's, and a first name the latest one's."""
        is_surname = any(form.words[-1] == word and not form.numeral for form in self.forms[chain])
        is_first_name = any(form.words[0] == word for form in self.forms[chain])
        seen = self.last_seen.get(chain)
        title = self.text.lower[ref.name_start - 1].rstrip(".")
        return (
            title in TITLES and ref.agreement == chain.likely_gender != UNKNOWN,
            is_surname and chain is self.titular,
            seen is not None,
            is_surname or is_first_name,
            is_surname and word in self.called[chain],
            (-chain.names[0].head if is_surname and ref.head - seen < 400 else seen - 10**9 * is_surname)
            if seen is not None
            else -chain.names[0].head,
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
        if len(between) > 16 or not any(before[-len(cue) :] == cue for cue in _RENAMINGS):
            return None
        # In "Ann hired a cook known as Annie" the other name is the cook's.
        if any(
            tag == "DT" and text.lower[previous.end + i + 1] not in ("stage", "pen", "name")
            for i, tag in enumerate(between)
        ):
            return None
        if previous not in self.discourse.chain_of:
            return None
        return self.discourse.chain_of[previous]

    def _latest(self, *indexes: dict[Chain, None]) -> list[Chain]:
        return list(dict.fromkeys(chain for index in indexes for chain in islice(reversed(index), _BEARERS)))

    def _join(self, ref: Ref, name: PersonName, chain: Chain, rule: str) -> None:
        self.discourse.name(ref, chain, rule)
        self._index(name, chain)

    def _index(self, name: PersonName, chain: Chain) -> None:
        self.forms[chain].add(name)
        person = self.aliases.person(name)
        parts = [part for word in name.words if "-" in word for part in word.split("-")]
        keys = (*name.words, *parts, *(() if person is None else (person,)))
        for index in (self.by_form[name], *(self.bearers[key] for key in keys)):
            index.pop(chain, None)
            index[chain] = None
