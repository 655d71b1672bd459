"""Scores on LitBank and GUM from raw text: of people or of things, whatever a system's conventions for spans."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from polyco.document import Document, Mention, Span
from polyco.scoring.metrics import Counts, b_cubed, ceaf_e, muc
from polyco.text.english import PRONOUN_CLASSES
from polyco.views.names import POSSESSIVE_MARK

Key = dict[str, Any]
SETS = ("litbank-dev", "gum-dev")
PEOPLE, THINGS = ("person", "group"), ("organisation", "place", "thing")
# A name that is in no key mention only counts where an entity has no other.
_UNALIGNED_VOTE = 0.01


class PeopleScores(NamedTuple):
    """Percentages. `right` and `wrong` are of named people's he and she; the rest of those are left unnamed."""

    conll: float
    right: float
    wrong: float
    names_found: float
    speaker: float


class Alignment:
    """A response mention stands for the key mention of the same span, or else the one whose head it covers best.

    Possessive marks do not count, and a pronoun stands only for itself.
    """

    def __init__(self, key: Key, response: Document, types: Sequence[str] = PEOPLE) -> None:
        self._key, self._response = key, response
        self.theirs: dict[Span, tuple[dict[str, Any], Hashable]] = {}
        self.ours: dict[Span, tuple[Mention, Hashable]] = {}
        for row in (row for row in key["entities"] if row["type"] in types):
            for m in row["mentions"]:
                self.theirs.setdefault(self._bare(m["start"], m["end"]), (m, row["id"]))
        for entity in (entity for entity in response.entities if entity.type in types):
            for mention in (mention for mention in entity.mentions if mention.kind != "empty"):
                self.ours.setdefault(self._bare(mention.start, mention.end), (mention, entity.id))
        self.matched = {span: span for span in self.ours if span in self.theirs}
        by_head = defaultdict(list)
        for span in (span for span in self.theirs if span not in self.matched and not self._class(span)):
            by_head[self.theirs[span][0]["head"]].append(span)
        loose = [span for span in self.ours if span not in self.matched and not self._class(span)]
        options = [(_overlap(x, y), x, y) for x in loose for offset in range(*x) for y in by_head.get(offset, ())]
        taken = set()
        for _, own, other in sorted(options, reverse=True):
            if own not in self.matched and other not in taken:
                self.matched[own] = other
                taken.add(other)

    def _bare(self, start: int, end: int) -> Span:
        return start, start + len(POSSESSIVE_MARK.sub("", self._key["text"][start:end]))

    def _class(self, span: Span) -> str | None:
        return PRONOUN_CLASSES.get(self._key["text"][slice(*span)].lower())

    def owner(self, span: Span) -> Hashable:
        """The key's entity for a response mention, or None."""
        return self.theirs[self.matched[span]][1] if span in self.matched else None

    @cached_property
    def named_after(self) -> dict[Hashable, Hashable]:
        """For each response entity with a name, the key entity that most of its names belong to."""
        votes: dict[Hashable, dict[Hashable, float]] = defaultdict(lambda: defaultdict(float))
        for span, (mention, entity) in self.ours.items():
            if mention.kind == "name":
                votes[entity][self.owner(span)] += 1 if span in self.matched else _UNALIGNED_VOTE
        return {entity: max(each, key=each.__getitem__) for entity, each in votes.items()}

    def chains(self) -> list[list[frozenset[Hashable]]]:
        """The key's and the response's, without those of one mention, as in CRAC."""
        sides: list[dict[Hashable, set[Hashable]]] = [defaultdict(set), defaultdict(set)]
        for span, (_, entity) in self.theirs.items():
            sides[0][entity].add(span)
        for span, (_, entity) in self.ours.items():
            sides[1][entity].add(self.matched.get(span, (span,)))
        return [[frozenset(chain) for chain in side.values() if len(chain) > 1] for side in sides]

    def pronouns(self) -> Iterator[tuple[Mention | None, bool]]:
        """For each he or she of a named person: the response's mention if it gives a name, and whether rightly."""
        named = {entity for mention, entity in self.theirs.values() if mention["kind"] == "name"}
        for span, (_, entity) in self.theirs.items():
            if entity in named and self._class(span) in ("he", "she"):
                mention, ours = self.ours.get(span, (None, None))
                yield (mention, self.named_after[ours] == entity) if ours in self.named_after else (None, False)

    def names_found(self) -> list[bool]:
        covered = {x for span, (mention, _) in self.ours.items() if mention.kind != "pronoun" for x in range(*span)}
        return [mention["head"] in covered for mention, _ in self.theirs.values() if mention["kind"] == "name"]

    def speakers(self) -> Iterator[bool]:
        """A speaker is right if most of its mentions are the key speaker's."""
        owners: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
        for span in (span for span in self.ours if span in self.matched):
            owners[self.ours[span][1]][self.owner(span)] += 1
        for quote in self._key.get("quotes", ()):
            start, end = quote["start"], quote["end"]
            over = (x for x in self._response.quotes if 2 * (min(x.end, end) - max(x.start, start)) > end - start)
            speaker = next((x.speaker for x in over), None)
            yield speaker in owners and owners[speaker].most_common(1)[0][0] == quote["speaker"]


def _overlap(one: Span, other: Span) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0])) / (max(one[1], other[1]) - min(one[0], other[0]))


def _percent(outcomes: Sequence[bool]) -> float:
    return 100 * sum(outcomes) / max(len(outcomes), 1)


def conll(alignments: Sequence[Alignment]) -> float:
    chains = [alignment.chains() for alignment in alignments]
    totals = [Counts(*np.sum([metric(*sides) for sides in chains], axis=0)) for metric in (muc, b_cubed, ceaf_e)]
    return float(100 * sum(counts.f1 for counts in totals) / len(totals))


def score_people(keys: Sequence[Key], responses: Sequence[Document]) -> PeopleScores:
    alignments = [Alignment(*pair) for pair in zip(keys, responses, strict=True)]
    pronouns = [outcome for alignment in alignments for outcome in alignment.pronouns()]
    return PeopleScores(
        conll(alignments),
        _percent([is_right for _, is_right in pronouns]),
        _percent([mention is not None and not is_right for mention, is_right in pronouns]),
        _percent([is_found for alignment in alignments for is_found in alignment.names_found()]),
        _percent([is_right for alignment in alignments for is_right in alignment.speakers()]),
    )
