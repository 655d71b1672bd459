"""What a rewrite calls an entity: its name, or else a description that reads well in another place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

from polyco.document import Document, Entity, Mention
from polyco.text.english import words
from polyco.views.names import POSSESSIVE_MARK, is_named
from polyco.views.passages import sentence_starts, span_at, speech
from polyco.views.rewrite import grammar
from polyco.views.vocabulary import is_ordinary

_ASIDE = re.compile(r"[,;:(\"“—]|--|\s(?:who|whom|whose|which|that|where)\s", re.IGNORECASE)
_WITHIN_A_CLAUSE = re.compile(r",?(?:\s+[a-z]+){0,3}\s+")
_ARTICLE = re.compile(r"\bthe\s", re.IGNORECASE)
_ARTICLES = words("a an the this that these those")
# "Nobody lost his hat" is about no one in particular.
_QUANTIFIERS = words(
    "no none nobody every everyone everybody each any anyone anybody someone somebody some either neither one another "
    "so such what which whoever all most many few several both"
)
# A longer description cannot take a possessive mark and still be read.
_LONGEST_DESCRIPTION = 6
# Enough for "Omar's sister's husband".
_DEEPEST_OWNER = 2
# So many of a thing's mentions are searched for its latest description.
_NEAR = 12


class Labels:
    def __init__(self, document: Document, apostrophe: str, is_sure: Callable[[Mention], bool]) -> None:
        self._document = document
        self._apostrophe = apostrophe
        self._is_sure = is_sure
        self._entities = {entity.id: entity for entity in document.entities}
        self._named = {entity.id for entity in document.entities if is_named(entity)}
        self._names: dict[int, str] = {}
        self._found: dict[tuple[int, object, int], str] = {}
        quotes = speech(document)
        self._quoted = [(quote.start, quote.end) for quote in quotes]
        self._voices = [quote if quote.speaker is None else quote.speaker for quote in quotes]

    def at(self, entity: Entity, offset: int) -> str:
        """Empty for one who is only ever a pronoun. The place matters, since "my aunt" depends on who speaks."""
        voice = self._voice(offset)
        return self._nearest(entity, offset, voice) or self._label(entity, voice, _DEEPEST_OWNER)

    def _nearest(self, entity: Entity, offset: int, voice: object) -> str:
        """A thing's descriptions drift, as from "interest groups" to "a group", so the latest one is the safest."""
        if entity.id in self._named or entity.type in ("person", "group"):
            return ""
        before = bisect_left(entity.mentions, offset, key=lambda mention: mention.start)
        described = (m for m in reversed(entity.mentions[max(before - _NEAR, 0) : before]) if m.kind == "common")
        return next(filter(None, (self._reworded(m, entity, voice, _DEEPEST_OWNER) for m in described)), "")

    def _voice(self, offset: int) -> object:
        index = span_at(self._quoted, offset)
        return None if index is None else self._voices[index]

    def _label(self, entity: Entity, voice: object, depth: int) -> str:
        if entity.id in self._named and not entity.members:
            return self._name(entity)
        if (entity.id, voice, depth) not in self._found:
            if entity.members:
                label = self._list(entity, voice, depth)
            else:
                described = (self._reworded(m, entity, voice, depth) for m in entity.mentions if m.kind == "common")
                label = next(filter(None, described), "")
            self._found[entity.id, voice, depth] = label
        return self._found[entity.id, voice, depth]

    def _name(self, entity: Entity) -> str:
        """ "The Hague" and "the United States" keep their article, in lower case."""
        if entity.id not in self._names:
            name, text = " ".join(entity.name.split()), self._document.text
            whole = [m for m in entity.mentions if m.kind == "name" and name in " ".join(m.text.split())]
            is_within = any(re.match(rf"[Tt]he\s+{re.escape(name.split()[0])}", m.text) for m in whole)
            has_article = entity.type != "person" and whole and (is_within or all(_has_article(text, m) for m in whole))
            bare = re.sub("^[Tt]he ", "", name)
            self._names[entity.id] = f"the {bare}" if has_article or bare != name else name
        return self._names[entity.id]

    def _list(self, group: Entity, voice: object, depth: int) -> str:
        members = [self._entities.get(number) for number in group.members]
        if not self._are_together(group, list(filter(None, members))):
            return ""
        *others, last = (self._label(x, voice, depth) if x and not x.members else "" for x in members)
        return f"{', '.join(others)} and {last}" if others and all(others) and last else ""

    def _are_together(self, group: Entity, members: list[Entity]) -> bool:
        """The members behind a bare "they" are a guess, unless it directly follows a clause like "Ann met Tom"."""
        first = group.mentions[0]
        if first.kind != "pronoun":
            return True
        counts = [bisect_right(x.mentions, first.start, key=lambda mention: mention.start) for x in members]
        if not members or not all(counts):
            return False
        latest = sorted((x.mentions[count - 1] for x, count in zip(members, counts)), key=lambda x: x.start)
        text = self._document.text
        return (
            all(_WITHIN_A_CLAUSE.fullmatch(text, one.end, other.start) for one, other in pairwise(latest))
            and not any(
                x.role.startswith("possessor") or self._voice(x.start) != self._voice(first.start) for x in latest
            )
            and bisect_right(self._sentences, first.start) - bisect_right(self._sentences, latest[0].start) <= 1
        )

    @cached_property
    def _sentences(self) -> list[int]:
        return sentence_starts(self._document)

    def _reworded(self, description: Mention, entity: Entity, voice: object, depth: int) -> str:
        """ "A nurse who knew him" becomes "the nurse", and "his wife" becomes "Omar's wife"."""
        phrase = POSSESSIVE_MARK.sub("", _ASIDE.split(description.text)[0].strip()).split()
        if not 0 < len(phrase) <= _LONGEST_DESCRIPTION or any(word.lower() in grammar.PERSONAL for word in phrase[1:]):
            return ""
        first, *rest = phrase
        opener = first.lower()
        pronoun = grammar.PERSONAL.get(opener)
        if opener in _QUANTIFIERS or pronoun and pronoun.form != "possessive" and opener != "her":
            return ""
        if opener in _ARTICLES:
            first = "the"
        elif pronoun:
            if pronoun.person < 3 and self._voice(description.start) == voice:
                first = opener
            else:
                first = self._owner(description, entity, voice, depth)
        elif not rest and opener == first and not opener.endswith(("s", "men", "people", "children")):
            return ""  # A form of address, such as "sir".
        else:
            return " ".join([opener if first.istitle() and is_ordinary(first) else first, *rest])
        return " ".join([first, *rest]) if first and rest else ""

    def _owner(self, description: Mention, entity: Entity, voice: object, depth: int) -> str:
        pronoun, owner = self._pronouns.get(description.start, (None, entity))
        if pronoun is None or owner is entity or not depth or not self._is_sure(pronoun):
            return ""
        label = self._label(owner, voice, depth - 1)
        return label and grammar.possessive(label, pronoun, owner, self._apostrophe)

    @cached_property
    def _pronouns(self) -> dict[int, tuple[Mention, Entity]]:
        return {m.start: (m, x) for x in self._document.entities for m in x.mentions if m.kind == "pronoun"}


def _has_article(text: str, name: Mention) -> bool:
    """Systems differ on whether it lies inside the mention."""
    return any(_ARTICLE.match(text, start) for start in (name.start, max(name.start - len("the "), 0)))
