"""Names told by their look alone. Pseudonyms add these to the tagger's, since a missed name costs most."""

import re
from collections import Counter
from collections.abc import Iterator

from polyco.document import Span
from polyco.text.english import FEMALE, MALE, MONTHS, PRONOUN_CLASSES, TITLES, UNKNOWN, WEEKDAYS, is_title, words
from polyco.text.lexicon import GROUP, PEOPLE, PLACE
from polyco.views.names import without_titles
from polyco.views.pseudonyms.forms import WORD
from polyco.views.pseudonyms.word_use import CALENDAR_WORDS, is_mid_sentence
from polyco.views.vocabulary import entry, is_never_a_name, is_ordinary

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
_NEXT_AND_LAST = re.compile(rf" ({CAPITALISED})(?![\w-]|:| [A-Z])")
_PREVIOUS = re.compile(rf"(?<![\w'’-])({CAPITALISED}) \Z")
# After these, "A" is no article and "I" no pronoun.
_WITH_AN_INITIAL = re.compile(rf"(?<= )(?:from|to|by|with|for) ([A-Z] {CAPITALISED})(?![\w-]| [A-Z])")
# "Ji-woo Park", and a word or two that may be a name of which the lexicon knows nothing.
_HYPHENED = re.compile(rf"(?<![\w'’-])([A-Z][a-z]{{1,4}})-([a-z]{{2,5}})\b( {CAPITALISED})?(?!-| [A-Z])")
_BEFORE_A_PLACE = re.compile(r"\b(?:the|an?|in|at|of|from|near|on|into)\s+$", re.IGNORECASE)
_BEFORE_A_CELL = re.compile(r"(?:[|:] |\t)$")
_CONTEXT = 16
# On the lexicon's log scales. Chosen on the training parts of LitBank and GUM.
_USUAL_FIRST_NAME, _USUAL_SURNAME = 4, 2
_USUAL_GENDERS = {1: MALE, 5: FEMALE}


def likely_names(text: str) -> Iterator[tuple[str, str]]:
    """Each with a gender: the words after "Mr", a usual name, a cited author, or someone who speaks."""
    yield from ((name, UNKNOWN) for name in _WITH_AN_INITIAL.findall(text) if not is_never_a_name(name[2:]))
    yield from ((x[0], UNKNOWN) for x in _HYPHENED.finditer(text) if _are_syllables(text, x))
    runs = list(_RUN.finditer(text))
    uses = Counter(word for run in runs for word in run[0].split())
    for run in runs:
        pieces = list(WORD.finditer(run[0]))
        if _is_unheard_of(text, run, uses):
            yield run[0], UNKNOWN
            continue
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


def with_other_half(text: str, span: Span) -> Span:
    """The tagger takes half of a name whose other half is an everyday word: "Amani Were", "Lovely Bautista"."""
    start, end = span
    own = entry(text[start:end])
    if (after := _NEXT_AND_LAST.match(text, end)) and own.first >= own.surname and _may_be_half(after[1]):
        return start, after.end()
    before = _PREVIOUS.search(text, max(start - _CONTEXT, 0), start)
    if before and own.surname > own.first and entry(before[1]).first and _may_be_half(before[1]):
        return before.start(), end
    return span


def _may_be_half(word: str) -> bool:
    lower = word.lower()
    return len(word) > 1 and not (lower in CALENDAR_WORDS or lower in PRONOUN_CLASSES or is_title(lower))


def _are_syllables(text: str, word: re.Match[str]) -> bool:
    """ "Eun-ji" and "Su-bin Han", but not "Long-term" or "Kent-born"."""
    first, second, surname = word.groups()
    is_listed = all(entry(x).first or entry(x).surname for x in (first, second)) and not is_ordinary(first)
    is_name = not is_ordinary(second) or bool(surname) and entry(first).first > entry(first).place
    return is_listed and is_name and not _follows(_BEFORE_A_PLACE, text, word.start())


def _is_unheard_of(text: str, run: re.Match[str], uses: Counter[str]) -> bool:
    """A word that is in no list, or is only a name there, and comes too seldom for the tagger to have learned it."""
    own = run[0].split()
    strange = [x for x in own if x.istitle() and uses[x] == 1 and len(x) > 2 and _is_only_a_name(x)]
    rest = [x for x in own if x not in strange]
    if not strange or len(own) > 2 or _follows(_BEFORE_A_PLACE, text, run.start()):
        return False
    if len(own) == 1:
        return is_mid_sentence(text, run.start()) or _follows(_BEFORE_A_CELL, text, run.start())
    return all(len(x) > 1 and _is_usual_name(x) for x in rest)


def _is_usual_name(word: str) -> bool:
    known = entry(word)
    is_usual = known.first >= _USUAL_FIRST_NAME or known.surname >= _USUAL_SURNAME
    return is_usual and known.noun not in (PLACE, GROUP) and not is_ordinary(word)


def _is_only_a_name(word: str) -> bool:
    known = entry(word)
    is_other = known.cluster and not (known.first or known.surname)
    return not (is_other or known.common or known.noun or known.place or known.org) and word.isalpha()


def _follows(pattern: re.Pattern[str], text: str, start: int) -> bool:
    return bool(pattern.search(text, max(start - _CONTEXT, 0), start))


def _is_personal(text: str, start: int, end: int, run: list[str]) -> bool:
    first, last = entry(run[0]), entry(run[-1])
    before = text[max(start - _CONTEXT, 0) : start]
    if run[0].lower() in MONTHS | WEEKDAYS:
        return len(run) == 2 and _is_only_a_name(run[1]) and not last.first
    if is_ordinary(run[0]) or last.noun in (PLACE, GROUP, PEOPLE):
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
