"""A run with hints: read without them, lay them over the result, and read again only where that is not enough."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from polyco.corrections.draft import Draft
from polyco.corrections.people import Overlay
from polyco.corrections.pins import correct
from polyco.corrections.rereading import Rereading
from polyco.corrections.uses import UseFinder
from polyco.document import Document, Heeded
from polyco.errors import InputError
from polyco.hints import Correction, Hint, Person, numbered, to_json
from polyco.text.tokens import Tokenizer
from polyco.views.names import full_name

Read = Callable[[Sequence[Document], tuple[Person, ...]], list[Document]]


class Heeder:
    def __init__(self, hints: Sequence[Hint], tokenizer: Tokenizer) -> None:
        people = [hint for hint in hints if isinstance(hint, Person) and not hint._is_unedited]
        unedited = (hint for hint in hints if isinstance(hint, Person) and hint._is_unedited)
        self._lenders = {name: person for person in unedited for name in person.aliases if not full_name(name)}
        self._file, self._finder = to_json(hints), UseFinder(people, tokenizer)
        self._narrator = next((person for person in people if person.narrator), None)
        self._anchored: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            if person._first:
                self._anchored[_file_name(person._first[0])].append(person)
        self._corrections: dict[str | None, list[tuple[int, Correction]]] = defaultdict(list)
        for number, correction in numbered(hints):
            self._corrections[correction.document and _file_name(correction.document)].append((number, correction))

    def run(self, documents: Sequence[Document], read: Read) -> list[Document]:
        """`read` tags documents, knowing of the people that it is given."""
        drafts = list(map(Draft, read(documents, ())))
        overlays = list(map(self._overlay, drafts))
        groups = defaultdict(list)
        for index, overlay in enumerate(overlays):
            if overlay.unsettled:
                groups[tuple(overlay.unsettled)].append(index)
        for people, indices in groups.items():
            for index, second in zip(indices, read([documents[index] for index in indices], people)):
                Rereading(drafts[index], overlays[index], second).apply()
        return list(map(self._finished, drafts, overlays))

    def _overlay(self, draft: Draft) -> Overlay:
        name = str(draft.document.id)
        anchored = [x for x in self._anchored.get(_file_name(name), ()) if x._first and _is_same(x._first[0], name)]
        overlay = Overlay(draft, self._finder, anchored)
        self._lend_names(draft, set(overlay.homes.values()))
        if self._narrator and any(draft.owner[x] != overlay.homes.get(self._narrator) for x in draft.narrating()):
            overlay.unsettled[self._narrator] = None
        return overlay

    def _lend_names(self, draft: Draft, hinted: set[int]) -> None:
        """A cast's unedited entry says nothing new of its own texts. In others, it lends its name to a short alias."""
        for entity in list(draft.entities.values()):
            person = self._lenders.get(entity.name)
            if person is None or entity.id in hinted or entity.type != "person" or not draft.spans_of(entity.id):
                continue
            known = draft.called(person.name)
            if known is None:
                draft.describe(entity.id, name=person.name)
            else:
                draft.join(entity.id, known)

    def _finished(self, draft: Draft, overlay: Overlay) -> Document:
        if self._narrator and draft.narrating():
            draft.narrate(overlay.home(self._narrator), "hint")
            overlay.found.add(self._narrator.name)
        outcomes: list[tuple[str | int, str]] = [(name, "") for name in sorted(overlay.found)]
        name = str(draft.document.id)
        keys = {None, _file_name(name)} if name else self._corrections.keys()
        for number, correction in sorted(x for key in keys for x in self._corrections.get(key, ())):
            # A text given in Python has no id, so it may be any correction's.
            if correction.document is None or not name or _is_same(correction.document, name):
                try:
                    correct(draft, correction)
                    outcomes.append((number, ""))
                except InputError as error:
                    outcomes.append((number, f"{name}: {error}" if name else str(error)))
        return replace(draft.finished(), heeded=Heeded(self._file, tuple(outcomes)))


def _file_name(document: str) -> str:
    return re.split(r"[\\/]", document)[-1]


def _is_same(one: str, other: str) -> bool:
    """A file's id depends on the folder that the command was given, so one path may be the end of the other."""
    short, long = sorted((f"/{x}".replace("\\", "/").replace("/./", "/") for x in (one, other)), key=len)
    return long.endswith(short)
