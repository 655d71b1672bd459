"""GREC's ways of marking, laid over a result of the learned core."""

import re
from dataclasses import replace

from polyco.document import Document, Entity, Mention, in_text_order
from polyco.text.english import PRONOUN_CLASSES

# The core learns each corpus's choice of mentions under a number. This is GREC's.
GREC_STYLE = 1
_POSSESSIVE = re.compile(r"['’]s\b|(?<=s)['’](?= )")
_OWNED = re.compile(r"^(?:[Hh]is|[Hh]er|[Tt]heir) |['’]s ")
_RELATIVES = ("who", "whom", "whose")


def in_grec_spans(document: Document) -> Document:
    """Only particular people stay, a possessor takes in its 's, and appositives and relatives get their roles."""

    def adjusted(mention: Mention, previous: Mention | None) -> Mention:
        if mention.kind != "pronoun" and (mark := _POSSESSIVE.match(document.text, mention.end)):
            return replace(mention, end=mark.end(), text=mention.text + mark[0], role="possessor")
        if mention.text.lower() in _RELATIVES:
            return replace(mention, role=f"{mention.role} relative")
        is_beside = previous and previous.end <= mention.start <= previous.end + len(", ")
        return replace(mention, role="appositive") if is_beside and mention.kind != "pronoun" else mention

    kept = list(filter(_is_particular, document.entities))
    numbers: dict[int | None, int] = {entity.id: number for number, entity in enumerate(kept)}
    entities = (
        replace(
            entity,
            id=numbers[entity.id],
            mentions=tuple(map(adjusted, entity.mentions, (None, *entity.mentions))),
            members=tuple(numbers[x] for x in entity.members if x in numbers),
        )
        for entity in kept
    )
    quotes = (replace(x, speaker=numbers.get(x.speaker), addressee=numbers.get(x.addressee)) for x in document.quotes)
    return replace(document, entities=tuple(entities), quotes=tuple(quotes))


def _is_particular(entity: Entity) -> bool:
    """GREC leaves out people in general. Whoever has no name needs an owner, as "her husband" has, or a he or she."""
    is_thing = entity.type not in ("person", "group")
    return (
        is_thing
        or bool(entity.members)
        or any(
            mention.kind == "name"
            or mention.kind == "common"
            and entity.type == "person"
            and _OWNED.search(mention.text)
            or len(entity.mentions) > 1
            and PRONOUN_CLASSES.get(mention.text.lower()) in ("he", "she")
            for mention in entity.mentions
        )
    )


def with_empty_subjects(document: Document, parsed: Document) -> Document:
    """Only a parser finds the gaps. Each goes to whoever `document` has where `parsed` has the spoken subject."""
    owners = {mention.end: entity.id for mention, entity in in_text_order(document.entities)}
    inside = {offset for x in document.entities for m in x.mentions for offset in range(m.start + 1, m.end)}
    gaps: dict[int | None, list[Mention]] = {}
    for entity in parsed.entities:
        owner = None
        for mention in entity.mentions:
            if mention.kind == "empty" and mention.start not in inside:
                gaps.setdefault(owner, []).append(mention)
            elif mention.role == "subject":
                owner = owners.get(mention.end)

    def filled(entity: Entity) -> Entity:
        mentions = sorted([*entity.mentions, *gaps.get(entity.id, ())], key=lambda x: (x.start, x.end))
        return replace(entity, mentions=tuple(mentions))

    return replace(document, entities=tuple(map(filled, document.entities)))
