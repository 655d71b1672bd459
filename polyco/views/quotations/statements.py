"""One document's statements, each with the entity or the words that stand for its speaker."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from polyco.document import Document, Entity, Mention, Quote, in_text_order
from polyco.views.names import is_hinted, is_named
from polyco.views.passages import span_at
from polyco.views.quotations import cues, sources
from polyco.views.quotations.attributions import DIRECT, Attribution, Cue, attributions
from polyco.views.quotations.outline import SPEECH, Sentence, Word, outline
from polyco.views.quotations.sources import Phrase

# How often a row is a statement and has the right speaker, where the sentence states the source and where it is
# carried over from an earlier one. Round figures from reading rows of tne-train; the benchmark checks them.
_STATED, _CARRIED = 0.9, 0.7
# A description is cited as it stands unless the name that it was linked to is more likely right than not.
_EVEN = 0.5
_MARKS = "\"'“”‘’«»„`-—–"
# A mention can start so many words before its phrase was taken to.
_MENTION_REACH = 3


class Party(NamedTuple):
    """Someone who speaks or is spoken to. A body or a document has no entity. `is_name` is about the words cited."""

    name: str
    entity: Entity | None
    confidence: float | None
    is_name: bool = False


class Said(NamedTuple):
    start: int
    end: int
    kind: str
    verb: str
    speaker: Party | None
    addressee: Party | None


def said_in(document: Document) -> list[Said]:
    return sorted(_Reader(document).read(), key=lambda said: said.start)


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._entities = {entity.id: entity for entity in document.entities}
        self._named = {entity.id for entity in document.entities if is_named(entity) or is_hinted(entity)}
        self._quotes = {quote.start: quote for quote in document.quotes}
        self._starting: dict[int, list[tuple[Mention, Entity]]] = defaultdict(list)
        for pair in in_text_order(document.entities):
            self._starting[pair[0].start].append(pair)
        self._last: Party | None = None
        self._last_paragraph = 0
        # The sentence before this one, if it had no statement.
        self._topic: Sentence | None = None

    def read(self) -> Iterator[Said]:
        """What a transcript's speaker reports or quotes is part of their turn."""
        text = self._document.text
        turns = [quote for quote in self._document.quotes if text[quote.start : quote.start + 1] not in _MARKS]
        spans = [(turn.start, turn.end) for turn in turns]
        for turn in turns:
            yield Said(turn.start, turn.end, DIRECT, "", self._speaker_of(turn), self._party_of(turn.addressee))
        for sentence in outline(self._document):
            own = sentence.words
            found = [x for x in self._attributions(own) if span_at(spans, own[x.content[0]].start) is None]
            for said in filter(None, (self._said(sentence, one) for one in found)):
                self._last, self._last_paragraph = said.speaker, sentence.paragraph
                yield said
            self._topic = None if found else sentence

    def _attributions(self, own: Sequence[Word]) -> list[Attribution]:
        """With any other speech to which the linker gave a speaker, and any quotation to which the user did."""
        found = attributions(own)
        covered = {index for one in found for index in range(*one.content)}
        for index, word in enumerate(own):
            quote = None if index in covered else self._quotes.get(word.start)
            if quote and quote.speaker is not None and (word.tag == SPEECH or _is_corrected(quote)):
                found.append(Attribution(DIRECT, (index, index + 1), Cue("", ())))
        return sorted(found, key=lambda one: one.content)

    def _said(self, sentence: Sentence, found: Attribution) -> Said | None:
        own, cue = sentence.words, found.cue
        content = own[slice(*found.content)]
        quote = next((self._quotes[word.start] for word in content if word.start in self._quotes), None)
        speaker = self._party(own, cue.source)
        if quote and _is_corrected(quote):
            speaker = self._speaker_of(quote)
        elif found.kind == DIRECT:
            speaker = self._direct_speaker(sentence, cue, speaker, self._speaker_of(quote) if quote else None)
        elif speaker is None:
            return None
        addressee = self._party(own, [cue.hearer]) if cue.hearer else None
        if quote and speaker and speaker.entity and speaker.entity.id == quote.speaker:
            addressee = self._party_of(quote.addressee) or addressee
        return Said(content[0].start, content[-1].end, found.kind, cue.verb, speaker, addressee)

    def _direct_speaker(self, sentence: Sentence, cue: Cue, stated: Party | None, linked: Party | None) -> Party | None:
        """The linker knows people and conversations, but not that a ministry or a report can speak."""
        if stated and linked and stated.entity is linked.entity:
            return stated if linked.confidence is None else stated._replace(confidence=linked.confidence)
        if stated:
            is_body = stated.entity is None and sources.can_speak(sentence.words, cue.source[0])
            is_plain = cue.verb in cues.ALL or cue.verb == "according to"
            return stated if not linked or is_plain and (is_body or stated.is_name) else linked
        last = self._last if sentence.paragraph == self._last_paragraph else None
        if last and not (linked and last.entity):
            return last._replace(confidence=_CARRIED)
        return linked

    def _speaker_of(self, quote: Quote) -> Party | None:
        party = self._party_of(quote.speaker)
        return party._replace(confidence=quote.confidence) if party else None

    def _party_of(self, number: int | None) -> Party | None:
        entity = None if number is None else self._entities.get(number)
        return Party(entity.name, entity, None) if entity else None

    def _party(self, own: Sequence[Word], phrases: Sequence[Phrase]) -> Party | None:
        """A name comes before a description that stands beside it. Whoever has no name is cited as the text does."""
        if not phrases:
            return None
        found = [self._mention_of(own, phrase) for phrase in phrases[:3]]
        names = [pair for pair in found if pair and pair[0].kind == "name" and pair[1].type == "person"]
        pair = min(names, key=lambda pair: " of " in pair[0].text, default=found[0])
        first, end = phrases[0]
        words = " ".join(self._document.text[own[first].start : own[end - 1].end].split())
        if own[first].text in ("it", "they") and not (pair and pair[1].id in self._named):
            return self._standing_for(pair[1] if pair else None) or Party(words, None, _STATED)
        if pair is None:
            return Party(words.strip(_MARKS) or words if end == first + 1 else words, None, _STATED)
        mention, entity = pair
        if mention.kind == "name":
            return Party(entity.name, entity, _STATED, is_name=True)
        chance = mention.confidence if mention.name_confidence is None else mention.name_confidence
        if mention.kind != "pronoun" and (entity.id not in self._named or chance < _EVEN):
            return Party(words, entity, _STATED)
        return Party(entity.name, entity, round(_STATED * chance, 3))

    def _standing_for(self, linked: Entity | None) -> Party | None:
        """ "It said" and "they added" go on from the last source, or else from the last sentence's subject."""
        last, topic = self._last, self._topic
        if last and topic is None and not (last.entity and last.entity.id in self._named):
            return last._replace(confidence=_CARRIED)
        if linked and any(mention.kind != "pronoun" for mention in linked.mentions):
            return Party(linked.name, linked, _CARRIED)
        phrases = sources.main_subject(topic.words) if topic else []
        if topic and phrases and topic.words[phrases[0][0]].tag != "PRP":
            self._topic = None
            party = self._party(topic.words, phrases)
            return party._replace(confidence=_CARRIED) if party else None
        return None

    def _mention_of(self, own: Sequence[Word], phrase: Phrase) -> tuple[Mention, Entity] | None:
        """The mention of the phrase's head; or a name that ends it, as in "Minister for Energy Ann Lee"."""
        head, inside = sources.head(own, phrase), own[slice(*phrase)]
        for before, word in pairwise(inside):
            for mention, entity in self._starting.get(word.start, ()):
                is_last = mention.kind == "name" and mention.end == inside[-1].end and entity.type == "person"
                if is_last and word.start > head.start and before.tag == "NNP":
                    return mention, entity
        starts = (word.start for word in own[max(phrase[0] - _MENTION_REACH, 0) : phrase[1]])
        near = (pair for start in starts for pair in self._starting.get(start, ()))
        over = (pair for pair in near if pair[0].start <= head.start and head.end <= pair[0].end + 1)
        return min(over, key=lambda pair: len(pair[0].text), default=None)


def _is_corrected(quote: Quote) -> bool:
    """Stored results keep no rule, so there a speaker who is certain is taken for the user's."""
    return quote.rule == "correction" or quote.rule == "given" and quote.confidence == 1 and quote.speaker is not None
