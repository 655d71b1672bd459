"""Which verbs report something, and where the clause that they report starts and ends."""

from collections.abc import Sequence

from polyco.text.english import BE, words
from polyco.views.quotations import cues
from polyco.views.quotations.outline import FINITE, FRAGMENT, NOUNS, QUOTED, RELATIVES, SPEECH, VERBS, Word, at, has
from polyco.views.quotations.sources import (
    AUXILIARIES,
    CONJUNCTIONS,
    Phrase,
    is_time,
    phrase_end,
    subject,
    verb_group_start,
)

CONTRASTS = words("but although though while whereas however")
# These open the clause itself, where another preposition would say when or where it was said.
_CLAUSE_OPENERS = CONTRASTS | words("if because when only about at as there")
_BREAKS = CONJUNCTIONS | words("after as before ,")
_NEGATIONS = words("not n't never")
_OBJECTS = words("something anything nothing little so enough all no goodbye good-bye")
# So many words can say when and where between a verb and its "that".
_LONGEST_SETTING = 22
_SHORTEST_CLAUSE = 5


def is_cue(own: Sequence[Word], index: int) -> bool:
    word, before, after = at(own, index), at(own, index - 1), at(own, index + 1)
    if word.text not in cues.ALL or any(x.text in _NEGATIONS for x in own[verb_group_start(own, index) : index]):
        return False
    if word.tag == "VB":
        # "Refused to say" and "will announce" report nothing, but "does say" and "went on to say" do.
        goes_on = (at(own, index - 2).text, before.text) == ("on", "to")
        return before.tag in NOUNS or before.text in ("do", "does", "did") or goes_on
    if word.tag in VERBS or word.text in cues.SAY:
        return True
    # The tagger takes the verb for a noun in "the report states that" and in ", the BBC reports."
    is_first_verb = before.tag in NOUNS and after.text == "that" and not has(own[:index], FINITE)
    return is_first_verb or word.text in cues.TAGGING and word.tag == "NNS" and before.tag == "NNP" and after.tag == "."


def is_passive(own: Sequence[Word], verb: int) -> bool:
    group = own[verb_group_start(own, verb) : verb]
    if own[verb].tag == "VBN" and not group and at(own, verb + 1).text in ("by", "as", "to"):
        return True
    return not own[verb].text.endswith("ing") and any(word.text in BE for word in group)


def hearer_of(own: Sequence[Word], verb: int) -> tuple[Phrase | None, int]:
    """Who is told, and the word after them."""
    first = verb + 1 + (at(own, verb + 1).text == "to")
    if own[verb].text not in cues.TELLING and first == verb + 1:
        return None, first
    end = phrase_end(own, first, len(own))
    if at(own, end).tag in FINITE and end - first > 1:
        # In "told reporters police had come" the last noun is the next subject.
        end = next((i + 1 for i in range(first, end - 1) if own[i].tag == "NNS"), end - 1)
    return ((first, end), end) if end > first else (None, verb + 1)


def content_start(own: Sequence[Word], verb: int) -> int | None:
    """Where the clause or the whole quotation starts that a verb reports, after any words that say when and where."""
    cue, (_, rest) = own[verb].text, hearer_of(own, verb)
    first = at(own, rest)
    has_setting = first.tag in ("IN", "RB", "RP", "TO", ",", ":") or is_time(first) or first.text == "last"
    if first.tag in RELATIVES and first.text != "that" or first.tag in ("WRB", "CC", "-LRB-"):
        return None
    # "Said nothing more, and left" reports no clause, but "said nothing was lost" does.
    is_object = first.text in _OBJECTS and at(own, rest + 1).tag not in FINITE | NOUNS | {"CD"}
    if is_object and not has(own[rest:], QUOTED):
        return None
    for index in range(rest, min(rest + _LONGEST_SETTING, len(own))):
        word, before = own[index], own[index - 1]
        is_next = index == rest or has_setting
        if word.tag == SPEECH and (before.tag in (",", ":") or is_next and cue not in cues.DESCRIBING):
            return index
        is_relative = index > rest and at(own, index + 1).tag in FINITE
        if word.text == "that" and is_next and cue in cues.SAYING_THAT and not is_relative:
            return index + 1
        # The verb may be inside the marks, as in 'said the police "broke the law"'.
        if word.tag in FINITE or word.tag == FRAGMENT and index > rest and before.tag in NOUNS | {"PRP"}:
            return _start_without_that(own, cue, rest, index, has_setting)
        if word.text == ";":
            return None
    # Little but a clause follows "said", even where the tagger saw no verb in it.
    is_clause = len(own) - rest > _SHORTEST_CLAUSE and phrase_end(own, rest, len(own)) > rest
    return rest if cue in cues.SAY and is_clause and not has_setting else None


def _start_without_that(own: Sequence[Word], cue: str, rest: int, verb: int, has_setting: bool) -> int | None:
    """Such a clause is told by its `verb`, which must not be the next one of the writer's own sentence."""
    start, is_say = verb_group_start(own, verb), cue in cues.SAY
    between, before = [word.text for word in own[rest:start]], own[start - 1]
    if cue not in cues.SAYING or not between or before.tag == "CC":
        return None
    if before.tag in RELATIVES or before.text == "that":
        return rest if is_say and not has_setting and has(own[verb + 1 :], FINITE) else None
    if has_setting and between[0] not in _CLAUSE_OPENERS:
        first = next((phrase[0] for phrase in subject(own, verb)), rest)
        is_own = first > rest and CONJUNCTIONS.isdisjoint(between) and own[first - 1].text not in ("as", "for", "and")
        return first if is_own and (is_say or own[first - 1].text != ",") else None
    return rest if is_say or _BREAKS.isdisjoint(between[1:]) else None


def clause_end(own: Sequence[Word], first: int) -> int:
    """A clause runs to the sentence's end, or to where another statement starts."""
    for index in range(first + 1, len(own)):
        word, before = own[index], own[index - 1]
        if word.tag == SPEECH and before.tag in (":", ",") and not is_cue(own, index - 2):
            return index - 1
        is_joint = before.text in (",", ";") or before.tag == "CC" or word.text in CONTRASTS
        if is_joint and index > first + 2 and _starts_statement(own, index):
            return index
        if word.tag == "VBG" and word.text in cues.SAYING and at(own, index + 1).text == ",":
            return index
    return len(own)


def _starts_statement(own: Sequence[Word], index: int) -> bool:
    """Whether the next verb reports something."""
    for verb in range(index, len(own)):
        word = own[verb]
        if word.text in (",", "that") or word.tag in RELATIVES or word.tag in QUOTED:
            return False
        if word.tag in VERBS and word.tag != "MD" and word.text not in AUXILIARIES:
            is_reporting = word.text in cues.SAYING or word.text in cues.DESCRIBING
            is_active = is_reporting and is_cue(own, verb) and not is_passive(own, verb)
            return is_active and (has(own[verb:], QUOTED) or content_start(own, verb) is not None)
    return False
