"""Names told by their look alone. Pseudonyms add these to the tagger's, since a missed name costs most."""

import re
from collections.abc import Iterable, Iterator

from polyco.document import Span
from polyco.text.english import FEMALE, MALE, MONTHS, TITLES, UNKNOWN, WEEKDAYS, is_title, words
from polyco.text.lexicon import GROUP, PEOPLE, PLACE
from polyco.views.names import without_titles
from polyco.views.pseudonyms.forms import WORD
from polyco.views.vocabulary import entry, is_ordinary

_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]*+(?:['’-][A-ZÀ-ÖØ-Þ][^\W\d_]*+)*+"
# The repeats are bounded so that a page of initials is not scanned again from each one.
_RUN = re.compile(
    rf"(?<![\w'’-])(?:(?:Mrs?|Ms|Mx|Dr|Prof|[A-Z])\.\s?){{0,5}}+{_CAPITALISED}(?: {_CAPITALISED}){{0,8}}+"
)
_FORMS_OF_ADDRESS = words("mr mrs ms mx miss dr prof sir madame mme mlle monsieur")
_BEFORE_A_THING = re.compile(r"\b(?:the|an?|in|at)\s+$", re.IGNORECASE)
_SPEECH_VERBS = r"(?:said|says|asked|replied|answered|cried)"
_BEFORE_A_SPEAKER = re.compile(rf"""["”’']\s+{_SPEECH_VERBS}\s+$""")
# What follows an author in a citation: "et al.", or a year that a bracket closes.
_AFTER_AN_AUTHOR = re.compile(
    rf"(?:(?:,|,? and|,? &) {_CAPITALISED}){{0,5}}(?: et al\b|,? \(?(?:19|20)\d\d[a-z]?[);])|\s+{_SPEECH_VERBS}\b"
)
_WORDS = rf"{_CAPITALISED}\.?(?: (?:[a-z]{{2,3}} )?{_CAPITALISED}\.?){{0,3}}"
_BEFORE_AN_ADDRESS = re.compile(rf"""(?<![\w'’-])({_CAPITALISED}, {_WORDS}|{_WORDS})["']? ?<\Z""")
_SURNAME_FIRST = re.compile(rf"(?:^|: |<v )({_CAPITALISED}), ({_CAPITALISED})(?= ?(?:[:>(\r\n]|\Z))", re.MULTILINE)
_LONGEST_DISPLAY_NAME = 80
_MAILBOX_NAME = re.compile(r"([^\W\d_]{2,})[._](?:\w[._])?([^\W\d_]{2,}(?:-[^\W\d_]+)?)\d*@")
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
                if name.lower() not in _FORMS_OF_ADDRESS:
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


def names_in_fields(text: str, contacts: Iterable[Span]) -> Iterator[Span]:
    """The name before an address in angle brackets, and a "Surname, Given" that fills a line, a field or a label."""
    for start, _ in contacts:
        if name := _BEFORE_AN_ADDRESS.search(text, max(start - _LONGEST_DISPLAY_NAME, 0), start):
            surname, comma, given = name[1].partition(", ")
            is_one = not comma or " " not in given.rstrip(".ABCDEFGHIJKLMNOPQRSTUVWXYZ").strip()
            yield name.start(1) + (0 if is_one else len(surname + comma)), name.end(1)
    for name in _SURNAME_FIRST.finditer(text):
        surname, given = entry(name[1]), entry(name[2])
        is_surname = (
            not is_ordinary(name[1]) and surname.first <= max(surname.surname, 1) and not is_title(name[1].lower())
        )
        if is_surname and given.first and given.first >= given.place and name[2].lower() not in MONTHS | WEEKDAYS:
            yield name.start(1), name.end(2)


def names_of_mailboxes(text: str, contacts: Iterable[Span]) -> Iterator[tuple[str, str]]:
    """ "xiaoling.zhou@" tells a name that the text may use elsewhere."""
    for span in contacts:
        if (name := _MAILBOX_NAME.match(text, *span)) and all(map(_may_be_personal, name.groups())):
            yield " ".join(name.groups()).title(), UNKNOWN


def _may_be_personal(word: str) -> bool:
    known = entry(word)
    return not is_ordinary(word) and max(known.first, known.surname) >= max(known.place, known.org, bool(known.noun))
