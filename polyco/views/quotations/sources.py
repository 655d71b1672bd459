"""Finds who speaks in a sentence: the subject of a verb of saying, or the phrase after it."""

from collections.abc import Sequence
from itertools import pairwise

from polyco.text.english import BE, MONTHS, WEEKDAYS, words
from polyco.text.lexicon import GROUP
from polyco.views.quotations.cues import WRITINGS
from polyco.views.quotations.outline import FINITE, NOUNS, QUOTED, RELATIVES, TITLE, VERBS, Word, at, has
from polyco.views.vocabulary import entry

# The index of the first word, and of the one after the last.
Phrase = tuple[int, int]
CONJUNCTIONS = words("but although though while whereas because when if that however ; : -- so until")
AUXILIARIES = BE | words("has have had having did does do 'd 've")
_TIMES = WEEKDAYS | words(
    "today yesterday tonight earlier later morning afternoon evening night day week month year weekend time"
)
_MODIFIERS = frozenset({"DT", "PRP$", "JJ", "JJR", "JJS", "CD", "POS", "HYPH", "PDT", "$"})
_NOMINAL = NOUNS | _MODIFIERS | {"PRP", "FW"}
# These join a noun to its own modifier, as in "a spokesman for the bank", and seldom the verb to a time or a place.
_WITHIN_A_SOURCE = words("of for from with by and &")
# A relative pronoun is this near its verb in "who has also said".
_RELATIVE_REACH = 4


def is_time(word: Word) -> bool:
    return word.text in _TIMES or word.text in MONTHS and word.tag == "NNP"


def can_speak(own: Sequence[Word], phrase: Phrase) -> bool:
    """Whether the phrase is people, a body or a piece of writing."""
    word = head(own, phrase)
    is_known = word.text.removesuffix("s") in WRITINGS or bool(word.text) and entry(word.text).noun >= GROUP
    return is_known or word.tag in ("NNP", "NNPS", TITLE) or word.text in ("he", "she", "they", "we", "i", "it")


def head(own: Sequence[Word], phrase: Phrase) -> Word:
    """The last noun before the first preposition."""
    inside = own[phrase[0] : phrase[1]]
    return next((one for one, two in pairwise(inside) if two.tag in ("IN", "TO") and one.tag != "DT"), inside[-1])


def verb_group_start(own: Sequence[Word], verb: int) -> int:
    """Where "has also been saying" starts."""
    while verb and (own[verb - 1].tag in ("RB", "MD") or own[verb - 1].text in AUXILIARIES):
        verb -= 1
    return verb


def subject(own: Sequence[Word], verb: int) -> list[Phrase]:
    """The subject of a verb, and then the phrases in apposition to it."""
    end = verb_group_start(own, verb)
    before = at(own, end - 1)
    if before.text in ("who", "which") or before.tag == "WDT":
        end -= 1 + (at(own, end - 2).text == ",")
        # In "Ann Lee, a doctor in Leeds, who says" the name is further back.
        return _ending_at(own, end) + _ending_at(own, _segment_start(own, end) - 1)
    is_participle = own[end].tag == "VBG" or own[verb].tag == "VBG" and own[end].tag == "RB"
    if is_participle and before.tag in NOUNS and not is_time(before) and can_speak(own, (end - 1, end)):
        return _ending_at(own, end)
    if is_participle or before.tag in ("CC", "TO"):
        return main_subject(own[:end])
    return _clause_subject(own, end)


def main_subject(own: Sequence[Word]) -> list[Phrase]:
    """The subject of the first verb that is in no relative clause."""
    is_relative = False
    for index, word in enumerate(own):
        if word.tag in FINITE and not is_relative and (found := _clause_subject(own, verb_group_start(own, index))):
            return found
        is_relative = word.tag in RELATIVES or is_relative and word.text != ","
    return _phrases(own, 0, len(own))[:2]


def following(own: Sequence[Word], start: int) -> list[Phrase]:
    """The source after "said" or "according to", and a phrase in apposition to it."""
    end = phrase_end(own, start, len(own))
    if end <= start:
        return []
    comma = next((i for i in range(end, len(own)) if own[i].text == "," or own[i].tag in FINITE), len(own))
    after = phrase_end(own, comma + 1, len(own))
    is_apposed = at(own, comma).text == "," and after > comma + 1 and at(own, after).tag not in FINITE
    return [(start, end), (comma + 1, after)] if is_apposed else [(start, end)]


def phrase_end(own: Sequence[Word], start: int, end: int) -> int:
    """The end of the noun phrase that starts here, with its "of" and its "issued by"."""
    has_noun = False
    for index in range(start, end):
        word, before, after = own[index], at(own, index - 1), at(own, index + 1 if index + 1 < end else -1)
        if word.tag == "PRP":
            return index + (index == start)
        opens_time = is_time(word) and word.text != "time" or word.text in ("one", "last", "next") and is_time(after)
        if has_noun and (word.tag in ("DT", "PRP$") or opens_time) and (before.tag in NOUNS or before.tag == "CD"):
            return index
        is_more = after.tag in _NOMINAL and after.tag != "PRP"
        # "Said the driver with a grin" does not describe the driver.
        is_more = is_more and not (word.text == "with" and after.tag != "NNP" and after.text != "the")
        is_link = has_noun and (is_more and word.text in _WITHIN_A_SOURCE or word.tag == "VBN" and after.text == "by")
        is_adjective = word.tag in ("VBN", "VBG", "RB") and is_more and index > start and before.tag in _MODIFIERS
        if not (word.tag in _NOMINAL or is_link or is_adjective):
            return index
        has_noun = has_noun or word.tag in NOUNS or word.tag == "CD"
    return max(start, end)


def _clause_subject(own: Sequence[Word], end: int) -> list[Phrase]:
    """The subject of the clause whose verb starts at `end`. A comma just before the verb closes an aside."""
    is_aside = at(own, end - 1).text == ","
    for start in range(end - is_aside, 0, -1):
        word = own[start - 1]
        if word.text == ",":
            first = _segment_start(own, start - 1)
            is_clause = has(own[first : start - 1], FINITE | QUOTED) and own[first].tag not in RELATIVES
            if is_clause and not (is_aside and own[start].tag in RELATIVES):
                is_whole = is_aside or at(own, start - 2).tag in QUOTED
                return _phrases(own, start if is_whole else _segment_start(own, end), end)
            # Writers drop the second comma of "Ann Lee, the chair said".
            is_apposed = (own[first].tag in _NOMINAL or own[first].text == "of") and not is_time(own[first])
            if not (is_aside or is_apposed):
                return _phrases(own, start, end)
        elif _opens_clause(own, start, end):
            return _phrases(own, start, end)
        elif word.tag in FINITE and not _is_in_relative(own, start):
            joins = [index for index in range(start, end) if own[index].tag == "CC"]
            return _phrases(own, joins[0] + 1, end) if joins else _ending_at(own, end - is_aside)
    return _phrases(own, 0, end)


def _opens_clause(own: Sequence[Word], start: int, verb: int) -> bool:
    """In "which the police said", the relative pronoun is not the subject."""
    word = own[start - 1]
    if word.tag in RELATIVES or word.tag == "WRB":
        return phrase_end(own, start, verb) == verb or word.text == "when"
    return word.tag in QUOTED or word.text in CONJUNCTIONS or word.text == "-" and word.tag != "HYPH"


def _is_in_relative(own: Sequence[Word], end: int) -> bool:
    return own[_segment_start(own, end)].tag in RELATIVES or has(own[max(end - _RELATIVE_REACH, 0) : end], RELATIVES)


def _segment_start(own: Sequence[Word], end: int) -> int:
    return next((index for index in range(end, 0, -1) if own[index - 1].text == ","), 0)


def _phrases(own: Sequence[Word], start: int, end: int) -> list[Phrase]:
    """The noun phrases that are nothing's object and no time, as "the bank" in "On Monday the bank"."""
    found, index, is_object = list[Phrase](), start, False
    while index < end:
        word, last = own[index], phrase_end(own, index, end)
        if last == index:
            is_preposition = word.tag in ("IN", "TO") and word.text not in CONJUNCTIONS and word.text != "with"
            is_object = is_preposition or word.tag in VERBS or word.tag == "-LRB-" or word.tag == "RB" and is_object
        elif is_object and is_time(word) and not found:
            last, is_object = index + 1, False
        else:
            found += [] if is_object or is_time(own[last - 1]) else [(index, last)]
            is_object = False
        index = max(last, index + 1)
    return found or _ending_at(own, end, start)


def _ending_at(own: Sequence[Word], end: int, least: int = 0) -> list[Phrase]:
    """The longest noun phrase that ends here."""
    if end <= least or is_time(own[end - 1]):
        return []
    return next(([(start, end)] for start in range(least, end) if phrase_end(own, start, end) == end), [])
