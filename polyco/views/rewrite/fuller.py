"""The full name for "Lee" or "the company", so that a sentence or paragraph can be read alone."""

import re
from collections import defaultdict

from polyco.document import Document, Entity, Mention, Span
from polyco.text.english import BE, words
from polyco.text.surface_forms import parse_name
from polyco.views.names import POSSESSIVE_MARK, is_named, name_span, without_titles
from polyco.views.passages import span_at, speech

# A longer description says something that the name would not.
_DESCRIPTION = re.compile(r"(?:the|this)(?:\s+[^\W\d_]+){1,2}", re.IGNORECASE)
_ARTICLE = re.compile(r"^the ", re.IGNORECASE)
# "The company that grew" and "the company Norvane" go on after the mention.
_GOES_ON = re.compile(r"-\w|[ \t]+(?:(?:of|that|which|who|whom|whose|where)\b|[A-Z])")
# After these a description says what someone is, and not who.
_BEFORE_PREDICATES = BE | words("as become becomes became remain remains remained called named")
_PREPOSITIONS = words("about at by for from in into of on to with")
_SENTENCE_END = re.compile(r"(?:[.!?]\s|\n)\s*$")
_LAST_WORD = re.compile(r"([\w'’]+)\s+$")
_REACH = 30
Replacement = tuple[int, int, str]


class FullNames:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._spoken = [(quote.start, quote.end) for quote in speech(document)]
        self._bearers: dict[str, set[int]] = defaultdict(set)
        self._named = set[int]()
        for entity in filter(is_named, document.entities):
            self._named.add(entity.id)
            for word in _words(entity.name):
                self._bearers[word].add(entity.id)

    def is_in(self, mention: Mention, entity: Entity) -> bool:
        """Whether the mention has every word of the entity's name, or describes one that has none."""
        if entity.id not in self._named:
            return mention.kind == "common" and not entity.members
        return mention.kind == "name" and set(_words(entity.name)) <= set(_words(mention.text))

    def for_name(self, mention: Mention, entity: Entity, label: str) -> Replacement | None:
        """Titles stay: "Dr Lee" becomes "Dr Ann Lee". What somebody was called in speech stays too."""
        span = name_span(mention, entity)
        if span is None or span_at(self._spoken, mention.start) is not None:
            return None
        full = _ARTICLE.sub("", " ".join(entity.name.split()))
        if entity.type == "person":
            span, full = without_titles(self._text, span), full[slice(*without_titles(full, (0, len(full))))]
        start, end = span[0], span[1] - self._text.endswith(".", *span)
        short = self._text[start:end]
        if self._text[end : end + 1] in ("'", "’"):
            full = POSSESSIVE_MARK.sub("", full)
        is_initials = short == "".join(word[0] for word in full.split() if word[0].isupper())
        # A surname that two people have is too easily given to the wrong one.
        is_own = set.intersection(*(self._bearers[word] for word in _words(short))) == {entity.id}
        is_modifier = entity.type == "person" and self._previous_word(span) in ("the", "a", "an")
        if not (is_own or is_initials and len(short) > 1) or is_modifier or _GOES_ON.match(self._text, end):
            return None
        # "Gaza" becomes "the Gaza Strip" where a phrase is sure to start.
        opens_sentence = _SENTENCE_END.search(self._text, max(start - _REACH, 0), start)
        if entity.type != "person" and start == mention.start and _ARTICLE.match(label):
            full = "The " * bool(opens_sentence) + "the " * (self._previous_word(span) in _PREPOSITIONS) + full
        return start, end, full

    def for_description(self, mention: Mention, label: str) -> Replacement | None:
        phrase = POSSESSIVE_MARK.sub("", mention.text)
        start, end = mention.start, mention.start + len(phrase)
        adds_nothing = set(_words(label)) <= set(_words(phrase))
        if not _DESCRIPTION.fullmatch(phrase) or adds_nothing or _GOES_ON.match(self._text, end):
            return None
        # "The workers' pay" would leave the name with a bare apostrophe.
        has_bare_mark = self._text[end : end + 1] in ("'", "’") and self._text[end + 1 : end + 2] != "s"
        return None if has_bare_mark or self._previous_word((start, end)) in _BEFORE_PREDICATES else (start, end, label)

    def _previous_word(self, span: Span) -> str:
        match = _LAST_WORD.search(self._text[max(span[0] - _REACH, 0) : span[0]])
        return match[1].lower() if match else ""


def _words(name: str) -> tuple[str, ...]:
    return parse_name(POSSESSIVE_MARK.sub("", name).replace("’", "'")).words
