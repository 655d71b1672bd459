"""Goes through a text's mentions, and decides which give way to a name."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from polyco.document import Document, Entity, Mention, in_text_order
from polyco.views import passages
from polyco.views.edits import Edit
from polyco.views.names import is_named
from polyco.views.rewrite import grammar
from polyco.views.rewrite.fuller import FullNames, Replacement
from polyco.views.rewrite.labels import Labels
from polyco.views.rewrite.options import RewriteOptions
from polyco.views.rewrite.signs import Signs

_SENTENCE_OPENING = re.compile(r"""(?:^|[.!?:]["”’')]*\s|\n\s*\n|["“‘])\s*$""")
# Between a subject and its object there is room for little but the verb: "Ann had quickly given her".
_VERB_GROUP = re.compile(r"(?:\s+[a-z'’]+){1,3}\s+")


class Rewriter:
    def __init__(self, document: Document, options: RewriteOptions) -> None:
        self._document, self._text, self._options = document, document.text, options
        self._apostrophe = "’" if self._text.count("’") > self._text.count("'") else "'"
        self._labels = Labels(document, self._apostrophe, options.is_sure)
        self._verbatim = passages.verbatim_spans(self._text)
        self._is_out_of_reach = passages.out_of_reach(document)

    def edits(self) -> Iterator[Edit]:
        """In each sentence or paragraph that the options name, an entity gets at most one edit."""
        standalone = self._options.standalone
        unit = self._options.first_in or ("sentence" if standalone else None)
        find_starts = passages.sentence_starts if unit == "sentence" else passages.paragraph_starts
        starts = find_starts(self._document) if unit else []
        mentions = [
            (x, entity, (entity.id, bisect_right(starts, x.start)), last) for x, entity, last in self._mentions()
        ]
        done = {place for x, entity, place, _ in mentions if standalone and self._full_names.is_in(x, entity)}
        seen: set[tuple[int, int]] = set()
        position = 0
        for mention, entity, place, last in mentions:
            is_first = place not in seen
            seen.add(place)
            if mention.start < position or unit and place in done or not self._may_change(mention, entity, last):
                continue
            if mention.kind == "pronoun":
                found = self._for_pronoun(mention, entity, last)
            else:
                found = self._for_noun(mention, entity, is_first) if standalone else None
            if found:
                start, position, words = found
                done.add(place)
                if mention.kind != "name" and _wants_capital(self._text, mention):
                    words = words[0].upper() + words[1:]
                yield Edit(start, position, words, {"original": self._text[start:position], "entity": entity.id})

    def _mentions(self) -> Iterator[tuple[Mention, Entity, Mention | None]]:
        """Each with the one before it of the same entity. "The man who lost his hat" keeps its "his"."""
        latest: dict[int, Mention] = {}
        for mention, entity in in_text_order(self._document.entities):
            last = latest.get(entity.id)
            if not last or last.end <= mention.start:
                latest[entity.id] = mention
                yield mention, entity, last

    def _may_change(self, mention: Mention, entity: Entity, last: Mention | None) -> bool:
        if not self._options.is_sure(mention) or passages.span_at(self._verbatim, mention.start) is not None:
            return False
        if self._is_out_of_reach(mention, entity):
            return False
        wants_sign = self._options.standalone and self._options.min_confidence is None
        return not wants_sign or self._signs.confirm(mention, entity, last)

    def _for_pronoun(self, mention: Mention, entity: Entity, last: Mention | None) -> Replacement | None:
        pronoun = grammar.PERSONAL.get(mention.text.lower())
        if pronoun is None or pronoun.form == "reflexive" or pronoun.person < 3 and not self._options.speakers:
            return None
        subject = last if last and (last.role.startswith("subject") or last.text.lower() == "she") else None
        is_subjects_own = bool(subject and _VERB_GROUP.fullmatch(self._text, subject.end, mention.start))
        label = self._labels.at(entity, mention.start)
        fit = grammar.fitted(self._text, mention, entity, label, self._apostrophe, is_subjects_own) if label else None
        return fit and (mention.start, *fit)

    def _for_noun(self, mention: Mention, entity: Entity, is_first: bool) -> Replacement | None:
        """A description that is not its unit's first mention may say what the entity is: "She is the founder"."""
        if entity.members:
            return None
        if mention.kind == "name":
            return self._full_names.for_name(mention, entity, self._labels.at(entity, mention.start))
        if mention.kind == "common" and is_first and entity.id in self._named:
            return self._full_names.for_description(mention, self._labels.at(entity, mention.start))
        return None

    @cached_property
    def _full_names(self) -> FullNames:
        return FullNames(self._document)

    @cached_property
    def _signs(self) -> Signs:
        return Signs(self._document)

    @cached_property
    def _named(self) -> set[int]:
        return {entity.id for entity in self._document.entities if is_named(entity)}


def _wants_capital(text: str, mention: Mention) -> bool:
    if mention.text == "I":
        return bool(_SENTENCE_OPENING.search(text[max(mention.start - 10, 0) : mention.start]))
    return mention.text[0].isupper()
