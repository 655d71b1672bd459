"""Lays known people over a reading: joins, splits and names its entities."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from polyco.corrections.draft import Draft
from polyco.corrections.uses import Use, UseFinder
from polyco.document import Span
from polyco.hints import Person
from polyco.text.english import FEMALE, MALE, UNKNOWN

# A cast tells two people of one name apart so.
_ORDINAL = re.compile(r" \(\d+\)$")


class Overlay:
    """Changes the draft. `homes` has each person's entity, and `unsettled` the people whom this cannot put right."""

    def __init__(self, draft: Draft, finder: UseFinder, anchored: Sequence[Person]) -> None:
        self._draft = draft
        uses = list(finder(draft))
        self.found = {use.name for use in uses if use.mention or use.person.type != "person"}
        # The reading already chose which uses of a cast's name are mentions.
        self.missed = [x for x in uses if not x.mention and not (x.person._first and x.name in self.found)]
        self.homes: dict[Person, int] = {}
        self.unsettled = dict.fromkeys(use.person for use in self.missed)
        self.regendered: set[Person] = set()
        held: dict[int, list[Use]] = defaultdict(list)
        for use in uses:
            if use.mention:
                held[draft.owner[use.mention]].append(use)
        heirs = self._heirs(held, finder, anchored)
        for entity in sorted(heirs, key=lambda x: (draft.entities[x].name != heirs[x].name, x)):
            self._settle(heirs[entity], entity)
        for entity, own in held.items():
            self._move_out(entity, [use for use in own if use.person != heirs.get(entity) and self._fits(use)])
        for entity, person in heirs.items():
            draft.join(entity, self.homes[person])
        for use in uses:
            if use.mention and draft.owner[use.mention] == self.homes.get(use.person):
                draft.pin(use.mention, self.homes[use.person], "hint")
        for entity in self.homes.values():
            if not draft.is_named(entity) and (spans := draft.spans_of(entity)):
                draft.pin(spans[0], entity, "hint")

    def home(self, person: Person) -> int:
        if person not in self.homes:
            self.homes[person] = self._draft.new_entity(person.name, person.gender, person.type)
        return self.homes[person]

    def _heirs(self, held: Mapping[int, list[Use]], finder: UseFinder, anchored: Sequence[Person]) -> dict[int, Person]:
        """Who takes each entity whole: whose cast entry it was, or who has its name, or has only it to go by."""
        draft, heirs = self._draft, {}
        for person in anchored:
            if (entity := self._first_at(person, held)) is not None:
                heirs[entity] = person
                self.found.add(person.name)
        for entity in draft.entities.keys() - heirs.keys():
            name = draft.entities[entity].name
            called = finder.person_called(name) if entity in held or " " in name and draft.is_named(entity) else None
            # Two people in a cast can have the same name.
            if called and not (name == called.name and called in anchored and called in heirs.values()):
                heirs[entity] = called
        counts = Counter((use.person, entity) for entity, own in held.items() for use in own if not use.title)
        counts.update((use.person, entity) for entity, own in held.items() for use in own if self._fits(use))
        placed = set(heirs.values())
        for (person, entity), _ in counts.most_common():
            is_named_so = any(use.person == person and use.name[0].isupper() for use in held[entity])
            if person not in placed and entity not in heirs and person.type == "person" and is_named_so:
                heirs[entity] = person
                placed.add(person)
        return heirs

    def _first_at(self, person: Person, held: Mapping[int, list[Use]]) -> int | None:
        """ "His wife" and "his" start at the same offset, so the one with the person's name is preferred."""
        assert person._first
        draft, offset = self._draft, person._first[1]
        spans = [x for x in draft.within(offset, offset + 1) if draft.spans_of(draft.owner[x])[0] == x]
        owners = [draft.owner[span] for span in spans if draft.entities[draft.owner[span]].type == "person"]
        return max(owners, key=lambda x: any(use.person == person for use in held.get(x, ())), default=None)

    def _settle(self, person: Person, entity: int) -> None:
        draft = self._draft
        was = draft.entities[entity]
        if person.gender not in (UNKNOWN, was.gender):
            self.regendered.add(person)
        if person in self.regendered or person.type not in ("person", was.type):
            self.unsettled[person] = None
        if self.homes.setdefault(person, entity) == entity:
            name = was.name if _ORDINAL.sub("", person.name) == was.name else person.name
            gender = was.gender if person.gender == UNKNOWN else person.gender
            draft.describe(entity, name=name, gender=gender, type=person.type)

    def _fits(self, use: Use) -> bool:
        """ "Mrs. Reed" is no use of a man's alias "Reed", nor of a name that the cast gives to two people."""
        home = self.homes.get(use.person)
        gender = use.person.gender if home is None else self._draft.entities[home].gender
        is_shared = use.person._first and use.name == use.person.name and home is not None
        return {gender, use.gender} != {MALE, FEMALE} and not is_shared

    def _move_out(self, entity: int, uses: list[Use]) -> None:
        """Each use takes with it the pronouns and the quotations that had their name from it."""
        draft, moves = self._draft, dict[Span, int]()
        for use in uses:
            assert use.mention
            moves |= dict.fromkeys([use.mention, *draft.dependents(use.mention, entity)], self.home(use.person))
            if use.person.type != "person":
                self.unsettled[use.person] = None
        tags = draft.tags(entity) if moves else {}
        for span, home in moves.items():
            draft.put(draft.mentions[span], home)
        for index, tag in tags.items():
            if tag in moves:
                draft.give_quote(index, moves[tag])
