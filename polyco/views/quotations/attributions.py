"""What a sentence attributes to whom: a cue such as "said", its source, and its content."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyco.text.english import words
from polyco.views.quotations import cues
from polyco.views.quotations.clauses import CONTRASTS, clause_end, content_start, hearer_of, is_cue, is_passive
from polyco.views.quotations.outline import FINITE, QUOTED, RELATIVES, SPEECH, VERBS, Word, at, has
from polyco.views.quotations.sources import (
    AUXILIARIES,
    Phrase,
    can_speak,
    following,
    is_time,
    main_subject,
    subject,
    verb_group_start,
)

DIRECT, PARTIAL, REPORTED = KINDS = ("direct", "partial", "reported")
_OPENERS = CONTRASTS | words("and also because that ; :")
_WHEN = words("on in at during after")
# So many words can make the subject of a speech tag that has an unlisted verb.
_LONGEST_TAG = 5


class Cue(NamedTuple):
    """`source` is the speaker and then the phrases in apposition; empty if none is stated."""

    verb: str
    source: Sequence[Phrase]
    hearer: Phrase | None = None


class Attribution(NamedTuple):
    kind: str
    content: Phrase
    cue: Cue


def attributions(own: Sequence[Word]) -> list[Attribution]:
    """In order, with no overlaps: a statement inside another is part of it."""
    found = [x for index in range(len(own)) for x in _cued_by(own, index) if x.content[0] < x.content[1]]
    kept: list[Attribution] = []
    for one in sorted(found, key=lambda x: (x.content[0], -x.content[1])):
        if not kept or one.content[0] >= kept[-1].content[1]:
            kept.append(one)
    for index, word in enumerate(own):
        # Without a listed verb, speech must stand apart from the writer's words, or it is a title or a phrase.
        is_apart = word.tag == SPEECH and at(own, index - 1).text[-1:] in ("", *",:;.?!-")
        if is_apart and not any(x.content[0] <= index < x.content[1] for x in kept):
            earlier = [x.cue for x in kept if x.content[0] < index]
            kept.append(Attribution(DIRECT, (index, index + 1), earlier[-1] if earlier else _unlisted(own, index)))
    return sorted(kept, key=lambda x: x.content)


def _cued_by(own: Sequence[Word], index: int) -> Iterator[Attribution]:
    word, after = own[index], at(own, index + 1)
    if word.text == "according" and after.text == "to":
        yield from _according_to(own, index)
    elif word.text in cues.MESSAGES and after.text == "that" and after.tag != "WDT":
        yield from _clause(own, index + 2, Cue(word.text, main_subject(own[:index])))
    elif is_cue(own, index):
        tag = _closing_tag(own, index)
        yield from [tag] if tag else _opening_tag(own, index)


def _according_to(own: Sequence[Word], index: int) -> Iterator[Attribution]:
    source = following(own, index + 2)
    # "According to his custom" cites nobody.
    if not source or own[index + 2].tag == "PRP$" and not can_speak(own, source[0]):
        return
    if _is_medial(own, index, source[-1][1]):
        yield _attribution(own, 0, len(own), Cue("according to", source))
        return
    is_opening = any(word.text in _OPENERS for word in own[max(index - 2, 0) : index])
    if not is_opening and has(own[:index], FINITE | {SPEECH}):
        yield _attribution(own, 0, index, Cue("according to", source))
    elif (first := _clause_after(own, source[0][1])) is not None:
        yield from _clause(own, first, Cue("according to", [phrase for phrase in source if phrase[1] <= first]))


def _clause_after(own: Sequence[Word], end: int) -> int | None:
    """The next main clause starts after the last comma before its subject."""
    for verb in range(end, len(own)):
        if own[verb].tag == SPEECH:
            return verb
        if own[verb].tag in FINITE and own[verb_group_start(own, verb) - 1].tag not in RELATIVES:
            commas = [index + 1 for index in range(end, verb - 1) if own[index].text == ","]
            has_aside = own[verb - 1].text == "," and len(commas) > 1
            return commas[-1 - has_aside] if commas else end
    return None


def _closing_tag(own: Sequence[Word], verb: int) -> Attribution | None:
    """A tag that follows what was said: ', said Roth' or ', Roth said'."""
    start, word = verb_group_start(own, verb), own[verb].text
    if own[verb].tag == "VBG" or not start or is_passive(own, verb):
        return None
    if source := following(own, verb + 1):
        is_last = word in cues.SAY and not has(own[source[0][1] :], FINITE)
        if found := _content_before(own, start, Cue(word, source), is_last):
            return found
    source = subject(own, verb)
    if at(own, verb + 1).text == "," and len(source) > 1 and _is_medial(own, source[-1][0], verb + 1):
        source = source[-1:]
    if not source or own[start - 1].tag in RELATIVES | {"CC"}:
        return None
    hearer, rest = hearer_of(own, verb)
    after = at(own, rest)
    if word in cues.TAGGING and _is_medial(own, source[0][0], rest):
        return _attribution(own, 0, len(own), Cue(word, source, hearer))
    is_last = after.tag in ("", ".", ",", "RB") or after.text in _WHEN or is_time(after)
    reports_more = content_start(own, verb) is not None or own[-1].tag in (",", ":", SPEECH)
    is_last = is_last and word in cues.TAGGING and not reports_more
    return _content_before(own, source[0][0], Cue(word, source, hearer), is_last)


def _is_medial(own: Sequence[Word], start: int, end: int) -> bool:
    """A tag can part a subject from its verb, as in "The choice, Roth said, was hard"."""
    is_between = at(own, start - 1).text == at(own, end).text == "," and at(own, end + 1).tag in FINITE
    return is_between and not has(own[:start], FINITE | QUOTED)


def _content_before(own: Sequence[Word], tag: int, cue: Cue, is_last: bool) -> Attribution | None:
    """A clause without marks needs a comma before its tag, and nothing after the tag that it could report instead."""
    end = tag - (at(own, tag - 1).text == ",")
    if at(own, end - 1).tag not in QUOTED and not (end < tag and is_last and has(own[:end], FINITE)):
        return None
    is_whole = own[end - 1].tag == SPEECH and at(own, end - 2).tag in ("", ",", ":", "CC")
    return _attribution(own, end - 1 if is_whole else 0, end, cue)


def _opening_tag(own: Sequence[Word], verb: int) -> Iterator[Attribution]:
    word, (hearer, _) = own[verb].text, hearer_of(own, verb)
    is_quoted_as = word == "quoted" and any(x.text in ("as", "saying") for x in own[verb:])
    if is_passive(own, verb) and not is_quoted_as:
        agent = next((index + 1 for index in range(verb, len(own)) if own[index].text == "by"), len(own))
        cue = Cue(word, following(own, agent)[:1])
    else:
        cue = Cue(word, subject(own, verb) if verb else following(own, 1), hearer)
    # In "the stated aim" the word is an adjective.
    if not cue.source or own[cue.source[0][1] - 1].text in ("the", "a", "an"):
        return
    if word in cues.SHOWING and not any(can_speak(own, phrase) for phrase in cue.source):
        return
    if (first := content_start(own, verb)) is not None:
        yield from _clause(own, first, cue)
    elif word not in cues.UTTERING:
        for index in range(verb + 1, clause_end(own, verb + 1)):
            if own[index].tag in FINITE:
                break
            if own[index].tag in QUOTED:
                yield Attribution(PARTIAL, (index, index + 1), cue)


def _clause(own: Sequence[Word], first: int, cue: Cue) -> Iterator[Attribution]:
    first += at(own, first).text in (",", ":")
    end = first + 1 if at(own, first).tag == SPEECH else clause_end(own, first)
    if cue.source and (cue.verb in cues.SAY or has(own[first:end], VERBS | QUOTED)):
        yield _attribution(own, first, end, cue)


def _unlisted(own: Sequence[Word], speech: int) -> Cue:
    """The tag of '"No," grumbled Ann', or the subject of a sentence that ends in a colon and speech."""
    if speech:
        return Cue("", main_subject(own[: speech - 1]) if own[speech - 1].text == ":" else ())
    first = 1 + (at(own, 1).text == ",")
    for verb in range(first, min(first + _LONGEST_TAG, len(own))):
        if own[verb].tag in ("VBD", "VBZ"):
            source = following(own, verb + 1) if verb == first else subject(own, verb)
            return Cue(own[verb].text, source) if source and own[verb].text not in AUXILIARIES else Cue("", ())
    return Cue("", ())


def _attribution(own: Sequence[Word], first: int, end: int, cue: Cue) -> Attribution:
    while end > first and own[end - 1].tag in (",", ".", ":", "CC"):
        end -= 1
    kind = REPORTED if not has(own[first:end], QUOTED) else DIRECT if end == first + 1 else PARTIAL
    return Attribution(kind, (first, end), cue)
