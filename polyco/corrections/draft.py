"""A tagged document that can be changed: mentions and quotations move between entities."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from polyco.document import Document, Entity, Mention, Quote, Span
from polyco.text.english import PRONOUN_CLASSES, UNKNOWN

# A speech tag's subject starts within this many characters of the closing mark: '," cried poor Ann'.
_TAG_REACH = 25
# So many mentions can start within a long description.
_MOST_NESTED = 30


def pronoun_class(mention: Mention) -> str:
    return PRONOUN_CLASSES.get(mention.text.lower(), "") if mention.kind == "pronoun" else ""


class Draft:
    """Mentions are known by their spans, quotations by their indices, and entities by their ids."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.entities = {entity.id: entity for entity in document.entities}
        self.quotes = list(document.quotes)
        self.mentions = {(x.start, x.end): x for entity in document.entities for x in entity.mentions}
        self.owner = {(x.start, x.end): entity.id for entity in document.entities for x in entity.mentions}
        self._spans = sorted(self.mentions)
        self._quote_starts = [quote.start for quote in self.quotes]
        self._ordered: dict[int | None, list[Span]] = {}
        self._joined: dict[int, int] = {}
        self._own: dict[int, set[Span]] = defaultdict(set)
        for span, entity in self.owner.items():
            self._own[entity].add(span)

    def spans_of(self, entity: int) -> list[Span]:
        if entity not in self._ordered:
            self._ordered[entity] = sorted(self._own[entity])
        return self._ordered[entity]

    def is_named(self, entity: int) -> bool:
        return any(self.mentions[x].kind == "name" or self.mentions[x].rule == "hint" for x in self._own[entity])

    def called(self, name: str) -> int | None:
        """The most mentioned entity with that name. A new speaker has no mention yet."""
        speakers = {quote.speaker for quote in self.quotes}
        alike = (x.id for x in self.entities.values() if x.name == name and (self._own[x.id] or x.id in speakers))
        return max(alike, key=lambda entity: len(self._own[entity]), default=None)

    def within(self, start: int, end: int) -> list[Span]:
        """The mentions that start in that stretch."""
        spans = self._spans[bisect_left(self._spans, (start, start)) : bisect_left(self._spans, (end, end))]
        return [span for span in spans if span in self.owner]

    def around(self, offset: int) -> list[Span]:
        """The mentions that hold a character, the smallest first."""
        last = bisect_left(self._spans, (offset + 1, 0))
        near = self._spans[max(last - _MOST_NESTED, 0) : last]
        return sorted((x for x in near if x[1] > offset and x in self.owner), key=lambda x: x[1] - x[0])

    def is_quoted(self, span: Span) -> bool:
        index = bisect_right(self._quote_starts, span[0]) - 1
        return index >= 0 and span[0] < self.quotes[index].end

    def narrating(self) -> list[Span]:
        """Every "I" outside quotations."""
        return [x for x in self.owner if pronoun_class(self.mentions[x]) == "I" and not self.is_quoted(x)]

    def dependents(self, span: Span, entity: int) -> Iterator[Span]:
        """The mentions of an entity that take their name from this one: those up to the next that is as definite."""
        ends = ("name",) if self.mentions[span].kind == "name" else ("name", "common")
        spans = self.spans_of(entity)
        for other in map(spans.__getitem__, range(bisect_right(spans, span), len(spans))):
            if self.mentions[other].kind in ends:
                return
            if pronoun_class(self.mentions[other]) not in ("I", "you", "we"):
                yield other

    def tags(self, entity: int) -> dict[int, Span]:
        """For each of an entity's quotations, the mention that says who speaks: its tag, or the last before it."""
        spans, found = [span for span in self.spans_of(entity) if not self.is_quoted(span)], {}
        for index, quote in enumerate(self.quotes):
            if quote.speaker == entity and spans:
                after = bisect_left(spans, (quote.end, quote.end))
                gap = self.document.text[quote.end : spans[after][0]] if after < len(spans) else "."
                is_tag = len(gap) <= _TAG_REACH and "." not in gap and gap.count("\n") < 2
                found[index] = spans[after if is_tag else max(after - 1, 0)]
        return found

    def new_entity(self, name: str, gender: str = UNKNOWN, kind: str = "person") -> int:
        number = max(self.entities, default=-1) + 1
        self.entities[number] = Entity(number, name, gender, (), kind)
        return number

    def describe(self, entity: int, **changes: Any) -> None:
        self.entities[entity] = replace(self.entities[entity], **changes)

    def put(self, mention: Mention, entity: int | None) -> None:
        """Adds the mention, or moves it. None removes it."""
        span = mention.start, mention.end
        for changed in (self.owner.get(span), entity):
            self._ordered.pop(changed, None)
        if span in self.owner:
            self._own[self.owner.pop(span)].remove(span)
        if span not in self.mentions:
            self._spans.insert(bisect_left(self._spans, span), span)
        self.mentions[span] = mention
        if entity is not None:
            self.owner[span] = entity
            self._own[entity].add(span)

    def pin(self, span: Span, entity: int | None, rule: str) -> None:
        """Moves a mention on the user's word, which is certain."""
        mention = self.mentions[span]
        certainty = None if mention.kind == "name" else 1.0
        plain = replace(mention, candidates=(), antecedent=None)
        self.put(replace(plain, rule=rule, confidence=1.0, name_confidence=certainty), entity)

    def give_quote(self, index: int, speaker: int | None) -> None:
        """Its "I" goes with it. Someone who was taken for the hearer changes places with the speaker."""
        quote = self.quotes[index]
        if speaker == quote.speaker:
            return
        is_swap = speaker is not None and speaker == quote.addressee
        self.quotes[index] = replace(quote, speaker=speaker, addressee=quote.speaker if is_swap else quote.addressee)
        for span in self.within(quote.start, quote.end):
            mention, owner = self.mentions[span], self.owner[span]
            # With no speaker, the "I" was an entity of its own.
            is_speaker = owner == quote.speaker or quote.speaker is None and not self.is_named(owner)
            if pronoun_class(mention) == "I" and is_speaker:
                self.put(mention, speaker)
            elif pronoun_class(mention) == "you" and is_swap and owner == speaker:
                self.put(mention, quote.speaker)

    def join(self, entity: int, other: int | None) -> None:
        """Everything of `entity` goes to `other`. None removes it."""
        if entity == other:
            return
        gains_name = other is not None and self.is_named(other) and not self.is_named(entity)
        for mention in map(self.mentions.__getitem__, self.spans_of(entity)):
            self.put(replace(mention, name_confidence=mention.confidence) if gains_name else mention, other)
        for index, quote in enumerate(self.quotes):
            if entity in (quote.speaker, quote.addressee):
                speaker, addressee = (other if x == entity else x for x in (quote.speaker, quote.addressee))
                self.quotes[index] = replace(quote, speaker=speaker, addressee=addressee)
        if other is not None:
            self._joined[entity] = other
            if self.entities[other].gender == UNKNOWN:
                self.describe(other, gender=self.entities[entity].gender)

    def narrate(self, entity: int, rule: str) -> None:
        """Whoever had the narration's "I" and no name was this person all along."""
        spans = [span for span in self.narrating() if self.owner[span] != entity]
        nameless = {other for other in {self.owner[span] for span in spans} if not self.is_named(other)}
        for span in spans:
            self.pin(span, entity, rule)
        for other in sorted(nameless):
            self.join(other, entity)

    def finished(self) -> Document:
        """Ids close up over those who have nothing left."""
        speakers = {quote.speaker for quote in self.quotes}
        is_new = self.entities.keys() - {entity.id for entity in self.document.entities}
        kept = [x for x in self.entities if self._own[x] or x in speakers and x in is_new]
        numbers: dict[int | None, int] = {entity: number for number, entity in enumerate(kept)}
        members = numbers | {x: numbers[y] for x, y in self._joined.items() if y in numbers and x not in numbers}
        entities = [
            replace(
                self.entities[x],
                id=numbers[x],
                mentions=tuple(map(self.mentions.__getitem__, self.spans_of(x))),
                members=tuple(sorted({members[y] for y in self.entities[x].members if y in members})),
            )
            for x in kept
        ]
        return replace(
            self.document, entities=tuple(entities), quotes=tuple(_renumbered(x, numbers) for x in self.quotes)
        )


def _renumbered(quote: Quote, numbers: dict[int | None, int]) -> Quote:
    speaker, addressee = numbers.get(quote.speaker), numbers.get(quote.addressee)
    confidence = None if speaker is None else quote.confidence
    return replace(quote, speaker=speaker, addressee=None if addressee == speaker else addressee, confidence=confidence)
