"""Names as mail programs and forms write them: before an address, inside one, and with the surname first."""

import re
from collections.abc import Iterable, Iterator, Mapping

from polyco.document import Span
from polyco.text.english import MONTHS, WEEKDAYS, is_title
from polyco.views.pseudonyms.likely_names import CAPITALISED
from polyco.views.vocabulary import A_FIRST_NAME, KNOWN_FIRST_NAME, entry, is_ordinary

_WORDS = rf"{CAPITALISED}\.?(?: (?:[a-z]{{2,3}} )?{CAPITALISED}\.?){{0,3}}"
_DISPLAY_NAME = re.compile(rf"""(?<![\w'’-])({CAPITALISED}, {CAPITALISED}(?: [A-Z]\.?)?|{_WORDS})["']? ?<\Z""")
_LONGEST_DISPLAY_NAME = 80
_MAILBOX = re.compile(r"([^\W\d_]{2,})[._](?:\w[._])?([^\W\d_]{2,}(?:-[^\W\d_]+)?)\d*@")
_AFTER_A_COMMA = re.compile(rf", ({CAPITALISED})(?![\w'’]|,? (?:and |or |& )?[A-Z]\w)")
_BEFORE_A_COMMA = re.compile(rf"(?<![\w'’-])({CAPITALISED},? )?({CAPITALISED})\Z")
_OPENS_A_FIELD = re.compile(r"(?:^|\n|: |\t|<v )\Z")
_ENDS_A_FIELD = re.compile(r" ?(?:[:>(\t\r\n]|\Z)")
_LONGEST_SURNAME = 40


def display_names(text: str, contacts: Iterable[Span]) -> Iterator[Span]:
    for start, _ in contacts:
        if name := _DISPLAY_NAME.search(text, max(start - _LONGEST_DISPLAY_NAME, 0), start):
            yield name.span(1)


def mailbox_names(text: str, contacts: Iterable[Span]) -> Iterator[str]:
    """ "xiaoling.zhou@" tells a name that the text may use elsewhere."""
    for span in contacts:
        if (name := _MAILBOX.match(text, *span)) and all(map(_may_be_personal, name.groups())):
            yield " ".join(name.groups()).title()


def _may_be_personal(word: str) -> bool:
    known = entry(word)
    return not is_ordinary(word) and max(known.first, known.surname) >= max(known.place, known.org, bool(known.noun))


def turned_names(text: str, tagged: Mapping[Span, int]) -> Iterator[Span]:
    """ "Lee, Ann", where it is no part of a list. `tagged` has the entity of each name that the tagger found."""
    for given in _AFTER_A_COMMA.finditer(text):
        surname = _BEFORE_A_COMMA.search(text, max(given.start() - _LONGEST_SURNAME, 0), given.start())
        if not surname or surname[1] or surname[0].casefold() == given[1].casefold() or is_title(surname[0].lower()):
            continue
        start, end, last, first = surname.start(), given.end(), entry(surname[0]), entry(given[1])
        people = tagged.get(surname.span()), tagged.get(given.span(1))
        is_field = bool(_OPENS_A_FIELD.search(text[max(start - 3, 0) : start]) and _ENDS_A_FIELD.match(text, end))
        if None in people:
            is_given = first.first >= max(first.place, 1) and given[1].lower() not in MONTHS | WEEKDAYS
            is_name = is_field and is_given and not is_ordinary(surname[0])
        else:
            is_name = people[0] == people[1] or is_field or first.first > first.surname
        if is_name and last.first <= max(last.surname, KNOWN_FIRST_NAME if is_field else A_FIRST_NAME):
            yield start, end
