"""The first stage of pseudonymising: who is named in a document, and where. It wants recall."""

import re
from collections.abc import Iterator
from typing import Any

from polyco.document import Document, Entity, Span
from polyco.text.english import FEMALE, MALE, MONTHS, TITLES, UNKNOWN, WEEKDAYS, is_title, words
from polyco.text.lexicon import PEOPLE
from polyco.views import names
from polyco.views.name_search import WORD, name_words
from polyco.views.vocabulary import entry, is_ordinary

_LEADING_WORD = re.compile(r"([^\W\d_]+)\.?\s*")
_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*+(?:['’-][A-ZÀ-ÖØ-Þ][^\W\d_]*+)*+"
_CAPITALISED_RUN = re.compile(
    rf"(?<![\w'’-])(?:(?:Mrs?|Ms|Mx|Dr|Prof|[A-Z])\.\s?)*+{_CAPITALISED}(?: {_CAPITALISED})*+"
)
_FORMS_OF_ADDRESS = words("mr mrs ms mx miss dr prof sir madame mme mlle monsieur")
_BEFORE_A_THING = re.compile(r"\b(?:the|an?|in|at)\s+$", re.IGNORECASE)
# On the lexicon's log scales. Chosen on the training parts of LitBank and GUM.
_USUAL_FIRST_NAME = 4
_USUAL_GENDERS = {1: MALE, 5: FEMALE}


def find_names(document: Document) -> dict[str, Any]:
    """The text with its named people, as plain data that a worker can hand back."""
    people = [_person(document.text, entity) for entity in document.entities if _has_personal_name(entity)]
    people = [person for person in people if person["names"]]
    found = {word for person in people for name in person["names"] for word in name_words(name)}
    others = {name for x in document.entities if x.type not in ("person", "group") for name in names.spellings(x)}
    for name, gender in dict.fromkeys(_missed(f"{document.title}\n{document.text}")):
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
    spans = [_without_titles(text, span) for span in found if span]
    spelt = [" ".join(text[start:end].split()) for start, end in spans]
    if names.is_hinted(entity):
        spelt.append(entity.name[slice(*_without_titles(entity.name, (0, len(entity.name))))])
    return {
        "name": entity.name,
        "names": list(dict.fromkeys(spelt)),
        "gender": entity.gender,
        "hinted": names.is_hinted(entity),
        "spans": [list(span) for span in spans],
    }


def _without_titles(text: str, span: Span) -> Span:
    """The last word is a name even if it could be a title, as in "Mr King"."""
    start, end = span
    while (word := _LEADING_WORD.match(text, start, end)) and word.end() < end and is_title(word[1].lower()):
        if word.end() == word.end(1):
            break
        start = word.end()
    return start, end


def _missed(text: str) -> Iterator[tuple[str, str]]:
    """Names by their look alone, with a gender: those after "Mr", and those that open with a usual first name."""
    for run in _CAPITALISED_RUN.finditer(text):
        pieces = list(WORD.finditer(run[0]))
        for index, piece in enumerate(pieces):
            word, is_last = piece[0].lower(), index + 1 == len(pieces)
            if word in _FORMS_OF_ADDRESS and not is_last:
                yield text[slice(*_without_titles(text, (run.start() + piece.start(), run.end())))], TITLES[word]
                break
            if is_title(word) or index == 0 and is_ordinary(word):
                continue
            is_after_article = index == 0 and _BEFORE_A_THING.search(text[max(run.start() - 8, 0) : run.start()])
            if not is_after_article and _looks_personal([piece[0] for piece in pieces[index:]]):
                yield run[0][piece.start() :], _USUAL_GENDERS.get(entry(word).female, UNKNOWN)
            break


def _looks_personal(run: list[str]) -> bool:
    first, last = entry(run[0]), entry(run[-1])
    if run[0].lower() in MONTHS | WEEKDAYS or first.first < _USUAL_FIRST_NAME or is_ordinary(run[0]):
        return False
    if len(run) == 1:
        return first.first > first.place
    return not any(map(is_ordinary, run[1:])) and last.surname >= max(last.place, last.org)
