"""Text with names in place of pronouns."""

import re

from polyco.document import Document, Entity, Mention, in_text_order
from polyco.text.english import PRONOUNS

_CONTRACTION = re.compile(r"['’](re|ve|ll)\b", re.IGNORECASE)
_EXPANDED = {"re": " are", "ve": " have", "ll": " will"}
_POSSESSIVE_MARK = re.compile(r"\s*['’]s?$")
_DETERMINER = re.compile(r"^(?:A|An|The|This|That|a|an)\b")


def resolved_text(document: Document) -> str:
    """Only pronouns are replaced, each once. Reflexive, relative and first-person ones read best as they are."""
    mentions = in_text_order(document.entities)
    owners = {mention.start: entity for mention, entity in mentions if mention.kind == "pronoun"}
    apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"
    names = {entity.id: _plain_name(entity, owners, apostrophe) for entity in document.entities}
    pieces, position = [], 0
    for mention, entity in mentions:
        name = names[entity.id]
        if not name or not _is_replaced(mention):
            continue
        if _is_possessive(mention):
            name += f"{apostrophe}s"
        if mention.text[0].isupper():
            name = name[0].upper() + name[1:]
        pieces += [document.text[position : mention.start], name]
        position = mention.end
        if contraction := _CONTRACTION.match(document.text, position):
            pieces.append(_EXPANDED[contraction[1].lower()])
            position = contraction.end()
    return "".join(pieces) + document.text[position:]


def write(document: Document) -> str:
    return resolved_text(document).removesuffix("\n") + "\n"


def _is_replaced(mention: Mention) -> bool:
    pronoun = PRONOUNS.get(mention.text.lower()) if mention.kind == "pronoun" else None
    return pronoun is not None and pronoun.person == 3 and pronoun.form not in ("reflexive", "relative")


def _is_possessive(mention: Mention) -> bool:
    return mention.role.startswith("possessor") or PRONOUNS[mention.text.lower()].form == "possessive"


def _plain_name(entity: Entity, owners: dict[int, Entity], apostrophe: str) -> str:
    """An unnamed person is "the nurse" or "Omar's wife". One who is only ever a pronoun has no name."""
    if entity.members or any(mention.kind == "name" for mention in entity.mentions):
        return entity.name
    description = next((mention for mention in entity.mentions if mention.kind == "common"), None)
    if description is None:
        return ""
    words = _POSSESSIVE_MARK.sub("", description.text).split()
    owner = owners.get(description.start)
    if owner and any(mention.kind == "name" for mention in owner.mentions):
        words[0] = f"{owner.name}{apostrophe}s"
    elif owner:
        words[0] = words[0].lower()
    return _DETERMINER.sub("the", " ".join(words))
