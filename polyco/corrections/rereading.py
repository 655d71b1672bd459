"""Takes from a second reading, made with hints, only what those hints bear on."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from polyco.corrections.draft import Draft, pronoun_class
from polyco.corrections.people import Overlay
from polyco.document import Document, Span
from polyco.hints import Person
from polyco.text.english import FEMALE, MALE

_PRONOUNS = {MALE: ("he", "she"), FEMALE: ("she", "he")}


class Rereading:
    def __init__(self, draft: Draft, overlay: Overlay, second: Document) -> None:
        self._draft, self._overlay, self._second = draft, overlay, Draft(second)
        self._theirs = {x: self._second.called(x.name) for x in overlay.unsettled}
        self._counterparts = {y: overlay.home(x) for x, y in self._theirs.items() if y is not None}

    def apply(self) -> None:
        draft, second, taken = self._draft, self._second, {}
        for person, theirs in self._theirs.items():
            for span in self._bears_on(person, self._overlay.home(person), theirs):
                taken[span] = self._counterpart(second.owner.get(span))
        tags = {x: draft.tags(x) for x in {draft.owner.get(span) for span in taken} if x is not None}
        for span, entity in taken.items():
            if span not in draft.owner and entity is not None:
                self._make_room(span)
            draft.put((second if span in second.owner else draft).mentions[span], entity)
        moved = {draft.quotes[index].start for own in tags.values() for index, tag in own.items() if tag in taken}
        for person, theirs in self._theirs.items():
            for index, tag in ({} if theirs is None else second.tags(theirs)).items():
                if tag in taken or person.narrator:
                    moved.add(second.quotes[index].start)
        self._take_quotes(moved)

    def _bears_on(self, person: Person, home: int, theirs: int | None) -> Iterable[Span]:
        draft, second = self._draft, self._second
        ours, own = draft.spans_of(home), [] if theirs is None else second.spans_of(theirs)
        for use in (use for use in self._overlay.missed if use.person == person):
            hinted = (x for x in second.around(use.last_word) if second.mentions[x].rule == "hint")
            # A hint makes its name the head of "Mr. and Mrs. Lee", which is still two people.
            alone = (x for x in hinted if "and" in use.name.split() or "and" not in second.mentions[x].text.split())
            for span in [x for x in alone if second.owner[x] == theirs][:1]:
                self._overlay.found.add(use.name)
                yield from (span, *second.dependents(span, second.owner[span]))
        if person.type != "person" or not ours:
            yield from (*ours, *own)
        elif person in self._overlay.regendered:
            right, wrong = _PRONOUNS[person.gender]
            yield from (span for span in ours if pronoun_class(draft.mentions[span]) == wrong)
            names = (span for span in own if second.mentions[span].kind == "name" and draft.owner.get(span) == home)
            following = (x for span in names for x in second.dependents(span, second.owner[span]))
            yield from (span for span in following if pronoun_class(second.mentions[span]) == right)
        if person.narrator:
            yield from (span for span in own if pronoun_class(second.mentions[span]) == "you")

    def _counterpart(self, entity: int | None) -> int | None:
        """The draft's entity that shares most with one of the second reading, names first; or else a new one."""
        if entity is None:
            return None
        if entity not in self._counterparts:
            draft, second, shared = self._draft, self._second, defaultdict[bool, Counter[int]](Counter)
            barred = set(map(self._overlay.home, self._theirs))
            for span in second.spans_of(entity):
                if span in draft.owner and draft.owner[span] not in barred:
                    shared[second.mentions[span].kind == "name"][draft.owner[span]] += 1
            best, was = (shared[True] or shared[False]).most_common(1), second.entities[entity]
            self._counterparts[entity] = best[0][0] if best else draft.new_entity(was.name, was.gender, was.type)
        return self._counterparts[entity]

    def _make_room(self, span: Span) -> None:
        """A new mention replaces the names that it overlaps and whatever it crosses, unless both readings have them."""
        draft = self._draft
        for other in {*draft.around(span[0]), *draft.within(*span)} - self._second.owner.keys():
            is_nested = (other[0] - span[0]) * (other[1] - span[1]) <= 0
            if draft.mentions[other].kind == "name" or not is_nested:
                draft.put(draft.mentions[other], None)

    def _take_quotes(self, starts: set[int]) -> None:
        draft = self._draft
        ours = {quote.start: index for index, quote in enumerate(draft.quotes)}
        for quote in self._second.quotes:
            if quote.start in starts:
                speaker = self._counterpart(quote.speaker)
                if quote.start in ours:
                    draft.give_quote(ours[quote.start], speaker)
