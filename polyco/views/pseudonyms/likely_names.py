"""Names told by their look alone. Pseudonyms add these to the tagger's, since a missed name costs most."""

import re
from collections.abc import Iterator

from polyco.text.english import FEMALE, MALE, MONTHS, TITLES, UNKNOWN, WEEKDAYS, is_title, words
from polyco.text.lexicon import GROUP, PEOPLE, PLACE
from polyco.views.names import without_titles
from polyco.views.pseudonyms.forms import WORD
from polyco.views.vocabulary import entry, is_ordinary

CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*+(?:['’-][A-ZÀ-ÖØ-Þ][^\W\d_]*+)*+"
# The repeats are bounded so that a page of initials is not scanned again from each one.
_RUN = re.compile(
    rf"(?=[A-ZÀ-Þ])(?<![\w'’-])(?:(?:Mrs?|Ms|Mx|Dr|Prof|[A-Z])\.\s?){{0,5}}+{CAPITALISED}(?: {CAPITALISED}){{0,8}}+"
)
_FORMS_OF_ADDRESS = words("mr mrs ms mx miss dr prof sir madame mme mlle monsieur")
_BEFORE_A_THING = re.compile(r"\b(?:the|an?|in|at)\s+$", re.IGNORECASE)
_SPEECH_VERBS = r"(?:said|says|asked|replied|answered|cried)"
_BEFORE_A_SPEAKER = re.compile(rf"""["”’']\s+{_SPEECH_VERBS}\s+$""")
# What follows an author in a citation: "et al.", or a year that a bracket closes.
_AFTER_AN_AUTHOR = re.compile(
    rf"(?:(?:,|,? and|,? &) {CAPITALISED}){{0,5}}(?: et al\b|,? \(?(?:19|20)\d\d[a-z]?[);])|\s+{_SPEECH_VERBS}\b"
)
_CONTEXT = 16
# On the lexicon's log scales. Chosen on the training parts of LitBank and GUM.
_USUAL_FIRST_NAME, _USUAL_SURNAME = 4, 2
_USUAL_GENDERS = {1: MALE, 5: FEMALE}


def likely_names(text: str) -> Iterator[tuple[str, str]]:
    """Each with a gender: the words after "Mr", a usual name, a cited author, or someone who speaks."""
    for run in _RUN.finditer(text):
        pieces = list(WORD.finditer(run[0]))
        for index, piece in enumerate(pieces):
            word, start = piece[0].lower(), run.start() + piece.start()
            if word in _FORMS_OF_ADDRESS and index + 1 < len(pieces):
                name = text[slice(*without_titles(text, (start, run.end())))]
                if len(name) > 1 and name.lower() not in _FORMS_OF_ADDRESS:
                    yield name if " " in name else f"{piece[0]} {name}", TITLES[word]
                break
            if is_title(word) or index == 0 and is_ordinary(word):
                continue
            if _is_personal(text, start, run.end(), [piece[0] for piece in pieces[index:]]):
                yield text[start : run.end()], _USUAL_GENDERS.get(entry(word).female, UNKNOWN)
            break


def _is_personal(text: str, start: int, end: int, run: list[str]) -> bool:
    first, last = entry(run[0]), entry(run[-1])
    before = text[max(start - _CONTEXT, 0) : start]
    if run[0].lower() in MONTHS | WEEKDAYS or is_ordinary(run[0]) or last.noun in (PLACE, GROUP, PEOPLE):
        return False
    if _BEFORE_A_THING.search(before) or len(run[-1]) == 1:
        return False
    is_surname = last.surname >= max(last.place, last.org)
    if _BEFORE_A_SPEAKER.search(before) or _AFTER_AN_AUTHOR.match(text, end) and is_surname and not run[-1].isupper():
        return True
    if len(run) > 1:
        return first.first >= _USUAL_FIRST_NAME and (is_surname or last.first > last.place)
    is_known = first.first >= _USUAL_FIRST_NAME or first.surname >= _USUAL_SURNAME
    return is_known and max(first.first, first.surname) > first.place and first.surname + first.first > first.org
