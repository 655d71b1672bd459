"""Whether a word that is someone's name is being used as one: "Will left", but not "Will you?" or "in April"."""

import re
from functools import lru_cache

from polyco.text.english import MONTHS, PRONOUN_CLASSES, WEEKDAYS, is_title, words
from polyco.views.vocabulary import FREQUENT_FIRST_NAME, entry, is_ordinary

TITLES_THAT_ARE_NAMES = words("king prince duke earl baron pope bishop abbot marshal sheikh sultan")
CALENDAR_WORDS = MONTHS | WEEKDAYS | {word[:3] for word in MONTHS | WEEKDAYS} | {"sept"}
SURNAME_TITLES = words("mr mrs ms mx miss dr prof")
_REACH = 16
_TITLE_BEFORE = re.compile(r"(?<![\w'’])([A-Z][A-Za-z]+|mrs?|ms|dr)(\.?)(?:[ \u00a0]|\r?\n)\Z")
_LONGEST_ABBREVIATED_TITLE = 4
_MID_SENTENCE = re.compile(r"[\w,;&](?: \(?|/)\Z")
_DETERMINER = re.compile(r"\b(?:an?|the|my|your|his|its|our|their|some|any)\s+\Z", re.IGNORECASE)
_LEADS_TO_A_DATE = "in|since|until|till|during|last|next|early|late|mid|end of|start of"
_DAY = r"(?<![\w:.])\d\d?(?:st|nd|rd|th)?(?: of)?"
_BEFORE_A_DATE = re.compile(rf"(?:\b(?:{_LEADS_TO_A_DATE})|{_DAY})[ \u00a0-]\Z", re.IGNORECASE)
_AFTER_A_DATE = re.compile(r"(?: the)?[ \u00a0-]\d+(?![\d:])|, \d+(?:\d\d\d\b|\w* [A-Z])")
_NUMBER_AFTER = re.compile(r":? \d+(?![\d:])")
_AS_A_NOUN = re.compile(r":|['’]s\b")
_SUBJECT_AFTER = re.compile(r"\s+(?:I|you|he|she|it|we|they|there|this|that|the|my|your|our|be|do)\b", re.IGNORECASE)
_OBJECT_AFTER = re.compile(r"\s+(?:you|your|this|it|all|to|so)\b", re.IGNORECASE)
_MORE_OF_AN_ID = re.compile(r"\d+(?:[A-Za-z]|-\d)")
_LONGEST_BY_CHANCE = 3
_MODALS = words("will may")
_GRAMMAR_WORDS = words("can the but") | PRONOUN_CLASSES.keys()
# On the lexicon's scale: capitalised more often than not.
_OFTEN_CAPITALISED = 2
# The surname of many people who have an article in Wikipedia.
USUAL_SURNAME = 4


def title_before(text: str, start: int) -> str:
    return _title_ending(text[max(start - _REACH, 0) : start])


@lru_cache(maxsize=64)
def _title_ending(before: str) -> str:
    """Several steps ask about one name, in a row."""
    found = _TITLE_BEFORE.search(before)
    if found and is_title(found[1].lower()) and not (found[2] and len(found[1]) > _LONGEST_ABBREVIATED_TITLE):
        return found[1]
    return ""


def is_mid_sentence(text: str, start: int) -> bool:
    return bool(_MID_SENTENCE.search(text, max(start - 3, 0), start))


def opens_a_line(text: str, start: int) -> bool:
    """A time or a bullet may come before it."""
    return not any(map(str.isalpha, text[max(start - _REACH, 0) : start].rpartition("\n")[2]))


def is_numbered(text: str, end: int) -> bool:
    """As in "Ward 3" and "Ward: 3B". A time is no such number."""
    return bool(_NUMBER_AFTER.match(text, end))


def is_date(text: str, start: int, end: int) -> bool:
    return text[start:end].lower() in CALENDAR_WORDS and bool(
        _AFTER_A_DATE.match(text, end) or _BEFORE_A_DATE.search(text, max(start - _REACH, 0), start)
    )


def is_name_in_code(text: str, start: int, end: int, is_called: bool) -> bool:
    """Short words and hexadecimal ones turn up by chance among the digits of an id."""
    word = text[start:end]
    is_among_digits = text[start - 1 : start].isdigit() or _MORE_OF_AN_ID.match(text, end)
    if is_among_digits and (len(word) <= _LONGEST_BY_CHANCE or not word.lower().strip("abcdef")):
        return False
    return is_called and len(word) > 2 or not is_ordinary(word)


def is_name_in_path(path: str, start: int, end: int, is_called: bool) -> bool:
    """Letter case says nothing there, so "will_notes" is Will's."""
    word = path[start:end]
    is_likely = len(word) > 2 and (is_called or entry(word).surname >= USUAL_SURNAME)
    return not is_date(path.replace("_", " "), start, end) and (is_likely or not is_ordinary(word))


def is_used_as_name(text: str, start: int, end: int, is_called: bool, trust_capitals: bool) -> bool:
    """For one word alone. `is_called` says that it is what someone goes by, and not just their surname.

    With `trust_capitals`, a capital in mid-sentence settles it.
    """
    word = text[start:end]
    known = entry(word)
    if word.islower():
        if is_called and text.startswith(":", end) and opens_a_line(text, start):
            return True
        if is_ordinary(word):
            return title_before(text, start).lower() in SURNAME_TITLES - {"miss"}
        is_mostly_a_noun = known.common == _OFTEN_CAPITALISED and known.first <= FREQUENT_FIRST_NAME
        is_noun = known.noun and (is_mostly_a_noun or _DETERMINER.search(text, max(start - _REACH, 0), start))
        return not is_noun or bool(title_before(text, start))
    if not is_ordinary(word):
        return not is_date(text, start, end) or bool(title_before(text, start))
    if title_before(text, start):
        return True
    if is_date(text, start, end) or not is_called and is_numbered(text, end):
        return False
    if trust_capitals and (word.istitle() and is_mid_sentence(text, start) or _AS_A_NOUN.match(text, end)):
        return True
    lower = word.lower()
    if lower in _MODALS:
        return is_called and not _SUBJECT_AFTER.match(text, end)
    return is_called and len(word) > 2 and lower not in _GRAMMAR_WORDS and not _OBJECT_AFTER.match(text, end)
