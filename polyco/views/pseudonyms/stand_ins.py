"""The second stage of pseudonymising: each person gets a stand-in, which replaces every trace of their names."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from polyco.views.edits import FORMAT_VERSION, Edit, edit_record, edited
from polyco.views.names import Register
from polyco.views.pseudonyms.invented_names import invented_name
from polyco.views.pseudonyms.name_search import WORD, Hit, NameSearch, name_words, plain

Found = Mapping[str, Any]
_NUMBERED = re.compile(r"\bPerson \d+")


class Assignment:
    """Who has which stand-in. One serves a document, or a whole run."""

    def __init__(self, invented: bool) -> None:
        self._invented = invented
        self._register = Register()
        self._stand_ins: dict[int, str] = {}
        self._count = 0
        self._by_full_name: dict[tuple[str, str], Found] = {}
        self._ordinary: set[str] = set()

    def apply(self, found: Found) -> tuple[dict[str, Any], dict[str, Any]]:
        """The document's record, and its part of the key."""
        text, title = found["text"], found["title"]
        identifier = unquote(found["id"]) if isinstance(found["id"], str) else ""
        everything = f"{identifier}\n{title}\n{text}"
        # The most mentioned come first, to take a surname that several share.
        people = sorted(found["people"], key=lambda person: -len(person["spans"]))
        people += self._met_before(everything, people)
        self._ordinary.update(found["ordinary"])
        search = NameSearch([person["names"] for person in people], self._ordinary)
        taken = self._words_in_use(everything)
        given: dict[int, str] = {}

        def edit(hit: Hit) -> Edit:
            index = hit.people[0]
            stand_in = given[index] = given.get(index) or self._stand_in(people[index], taken)
            return Edit(hit.start, hit.end, stand_in.lower().replace(" ", "") if hit.in_address else stand_in)

        tagged = [Hit(start, end, (index,)) for index, person in enumerate(people) for start, end in person["spans"]]
        edits = list(map(edit, _joined(tagged, search(text))))
        new_title, new_id = (edited(other, map(edit, _joined([], search(other)))) for other in (title, identifier))
        kept_id = found["id"] if new_id == identifier else new_id
        self._remember(people)
        names: dict[str, list[str]] = {}
        for index, stand_in in given.items():
            names.setdefault(stand_in, []).extend(people[index]["names"])
        listed = [{"stand_in": stand_in, "names": list(dict.fromkeys(each))} for stand_in, each in names.items()]
        key = {"id": found["id"], "new_id": kept_id, "people": listed, "format_version": FORMAT_VERSION}
        return edit_record(kept_id, new_title, text, edits), key

    def _words_in_use(self, text: str) -> Callable[[str], bool]:
        """Tells whether a stand-in could be mistaken for something in the text."""
        if not self._invented:
            return set(_NUMBERED.findall(text)).__contains__
        words = set(map(plain, set(WORD.findall(text))))
        return lambda stand_in: name_words(stand_in)[-1] in words

    def _stand_in(self, person: Found, is_taken: Callable[[str], bool]) -> str:
        number = self._register.number(person["name"], person["names"], person["gender"], person["hinted"], None)
        while number not in self._stand_ins:
            self._count += 1
            stand_in = invented_name(self._count, person["gender"]) if self._invented else f"Person {self._count}"
            if not is_taken(stand_in):
                self._stand_ins[number] = stand_in
        return self._stand_ins[number]

    def _remember(self, people: Iterable[Found]) -> None:
        for person in people:
            for parts in map(name_words, person["names"]):
                if len(parts) > 1:
                    self._by_full_name.setdefault((parts[0], parts[-1]), {**person, "spans": []})

    def _met_before(self, text: str, people: Iterable[Found]) -> list[Found]:
        """People of earlier documents whose full name is here, though it was not tagged.

        Lone words are not carried over: in a long run nearly every word is somebody's name somewhere.
        """
        if not self._by_full_name:
            return []
        here = {(x[0], x[-1]) for person in people for x in map(name_words, person["names"]) if x}
        pairs = self._by_full_name.keys() & pairwise(map(plain, WORD.findall(text)))
        return [self._by_full_name[pair] for pair in sorted(pairs - here)]


def _joined(tagged: list[Hit], searched: list[Hit]) -> list[Hit]:
    """Hits that overlap become one. The tagger's word on whose name it is beats the search's."""
    joined: list[tuple[Hit, bool]] = []
    for hit, is_tagged in sorted([*((hit, True) for hit in tagged), *((hit, False) for hit in searched)]):
        if joined and hit.start < joined[-1][0].end:
            last, was_tagged = joined.pop()
            people = hit.people if is_tagged and not was_tagged else last.people
            hit = Hit(last.start, max(last.end, hit.end), people, last.in_address or hit.in_address)
            is_tagged |= was_tagged
        joined.append((hit, is_tagged))
    return [hit for hit, _ in joined]
