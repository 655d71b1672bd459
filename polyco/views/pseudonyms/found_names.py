"""The first stage of pseudonymising: who is named in a document, and where. It wants recall."""

from typing import Any

from polyco.document import Document, Entity, Span
from polyco.text.english import is_title, words
from polyco.text.lexicon import PEOPLE
from polyco.views import names
from polyco.views.pseudonyms.likely_names import likely_names
from polyco.views.pseudonyms.name_search import WORD, name_words
from polyco.views.vocabulary import entry, is_ordinary

_TITLES_THAT_ARE_NAMES = words("king prince duke earl baron pope bishop abbot marshal sheikh sultan")


def find_names(document: Document) -> dict[str, Any]:
    """The text with its named people, as plain data that a worker can hand back."""
    people = [_person(document.text, entity) for entity in document.entities if _has_personal_name(entity)]
    people = [person for person in people if person["names"]]
    found = {word for person in people for name in person["names"] for word in name_words(name)}
    others = {name for x in document.entities if x.type not in ("person", "group") for name in names.spellings(x)}
    for name, gender in dict.fromkeys(likely_names(f"{document.title}\n{document.text}")):
        if not found.issuperset(name_words(name)) and name not in others:
            people.append({"name": name, "names": [name], "gender": gender, "hinted": False, "spans": []})
            found.update(name_words(name))
    ordinary = sorted(word for word in found if is_ordinary(word))
    return {"id": document.id, "title": document.title, "text": document.text, "people": people, "ordinary": ordinary}


def _has_personal_name(entity: Entity) -> bool:
    """ "The Bennets" has one, and "the Americans" has not."""
    if entity.type == "group" and not entity.members and names.is_named(entity):
        return all(entry(word).noun != PEOPLE for word in WORD.findall(entity.name)[-1:])
    return entity.type == "person" and names.is_named(entity)


def _person(text: str, entity: Entity) -> dict[str, Any]:
    found = (names.name_span(mention, entity) for mention in entity.mentions if mention.kind == "name")
    spans = [names.without_titles(text, span) for span in found if span and not _is_bare_title(text, span)]
    spelt = [" ".join(text[start:end].split()) for start, end in spans]
    if names.is_hinted(entity):
        spelt.append(entity.name[slice(*names.without_titles(entity.name, (0, len(entity.name))))])
    return {
        "name": entity.name,
        "names": list(dict.fromkeys(spelt)),
        "gender": entity.gender,
        "hinted": names.is_hinted(entity),
        "spans": [list(span) for span in spans],
    }


def _is_bare_title(text: str, span: Span) -> bool:
    """ "The Colonel" gives no name away."""
    word = text[slice(*span)].lower()
    return is_title(word) and word not in _TITLES_THAT_ARE_NAMES
