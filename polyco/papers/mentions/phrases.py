"""Mentions by rule, for the papers' systems: names, and noun phrases read off the trees."""

from collections.abc import Iterator

from polyco.papers.analysis.names import DOUBTFUL
from polyco.papers.analysis.text import NOUN_TAGS, PROPER_TAGS, Text
from polyco.papers.analysis.trees import Node
from polyco.papers.mentions.ref import Ref, name_ref, noun_ref, with_titles
from polyco.text.english import NEUTER, PLURAL, RELATIVES
from polyco.text.lexicon import GROUP, PEOPLE, PERSON, PLACE

_LEAST_DOUBTFUL_MARGIN = 0.2
_NAME_TYPES = {"ORG": "organisation", "LOC": "place", "PROD": "thing"}
_NOUN_TYPES = {GROUP: "organisation", PLACE: "place", PEOPLE: "group"}


def person_names(text: Text) -> list[Ref]:
    """Each PERS name, with its "Mr." or "King". A doubtful name is kept in case a pronoun needs it."""
    return [
        name_ref(text, (start, end), (with_titles(text, start), end), latent=label == DOUBTFUL)
        for start, end, label, margin in text.names
        if label == "PERS" or label == DOUBTFUL and margin > _LEAST_DOUBTFUL_MARGIN
    ]


def other_names(text: Text) -> Iterator[Ref]:
    for start, end, label, _ in text.names:
        if label in _NAME_TYPES:
            first = start - (text.lower[start - 1] == "the" and text.bounds_at(start)[0] < start)
            possessor = text.has_possessive_mark(end)
            agreement = PLURAL if text.tags[end - 1] == "NNPS" and label == "PROD" else NEUTER
            sentence = text.sentence_of[start]
            yield Ref(
                first, end + possessor, end - 1, sentence, "name", _NAME_TYPES[label], agreement, possessor, start
            )


def noun_phrases(text: Text, things: bool) -> Iterator[Ref]:
    """Noun phrases with a singular person noun at their head, or with `things`, any noun.

    Only a relative ("his wife") is a mention in itself. The others wait for something to refer to them.
    """
    named = {token for name in text.names for token in range(name.start, name.end)}
    for root in text.trees.values():
        for node in root.walk():
            head = node.head
            if node.label != "NP" or head in named or text.tags[head] not in NOUN_TAGS:
                continue
            if node.parent and node.parent.label == "NP" and node.parent.head == head:
                continue
            noun = text.entries[head].noun
            is_person = noun >= PERSON and text.tags[head] not in ("NNS", "NNPS")
            if is_person or things and (text.tags[head] not in PROPER_TAGS or noun):
                end = _end_without_asides(text, node)
                is_relative = text.lower[head] in RELATIVES and text.tags[head - 1] in ("PRP$", "POS")
                kind = "person" if is_person else _NOUN_TYPES.get(noun, "thing")
                yield noun_ref(text, head, (node.start, end), kind, latent=not is_relative)
            if things and _is_coordination(text, node):
                yield _coordination(text, node)


def _end_without_asides(text: Text, node: Node) -> int:
    """Appositives, conjuncts, brackets and a possessive mark are not part of the description."""
    stops = (
        token
        for token in range(node.head + 1, node.end)
        if text.tags[token] in (",", ":", "-LRB-", ".") or text.tags[token] in ("CC", "POS") and token == node.head + 1
    )
    return next(stops, node.end)


def _is_coordination(text: Text, node: Node) -> bool:
    return (
        len(node.children) > 1 and text.lower[node.children[-1].start - 1] == "and" and node.children[-1].label == "NP"
    )


def _coordination(text: Text, node: Node) -> Ref:
    head = node.children[-1].start - 1
    return Ref(node.start, node.end, head, text.sentence_of[head], "common", "thing", PLURAL, False, latent=True)


def arrange(refs: list[Ref]) -> list[Ref]:
    """Refs in the order of their heads. Of two that share a head or span, or cross, the first given is kept."""
    kept: list[Ref] = []
    by_sentence: dict[int, list[Ref]] = {}
    for ref in refs:
        others = by_sentence.setdefault(ref.sentence, [])
        start, end = ref.start, ref.end
        for other in others:
            if (
                other.start < end
                and start < other.end
                and (
                    other.head == ref.head
                    or (other.start, other.end) == (start, end)
                    or other.start < start < other.end < end
                    or start < other.start < end < other.end
                )
            ):
                break
        else:
            others.append(ref)
            kept.append(ref)
    return sorted(kept, key=lambda ref: ref.head)
