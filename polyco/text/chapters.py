"""A book's chapters: those that its file states, or else the numbered headings of its plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from polyco.document import Chapter, Document

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|last"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ieth)"
_SMALL = rf"\w+teen(?:th)?|{_ORDINALS}|{_UNITS}|ten|eleven|twelve"
_SPELLED = rf"(?:the[ ])?(?:{_TENS}(?:[ -](?:{_SMALL}))?|{_SMALL})"
_NUMERAL = r"(?:\d{1,3}|(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[CLXVI]))"
_HEADING = re.compile(
    rf"""[#_* \t]*
    (?: (?P<chapter>C(?i:hapter|anto)|S(?i:tave)) [ ]+ (?i:{_NUMERAL}|{_SPELLED})
      | (?P<part>B(?i:ook)|P(?i:art|hase)|V(?i:olume)|A(?i:ct)) [ ]+ (?i:{_NUMERAL}|{_SPELLED})
      | (?P<frame>P(?i:rologue|reface)|E(?i:pilogue))
      | (?P<letter>L(?i:etter)) [ ]+ {_NUMERAL}
      | (?P<number>{_NUMERAL}) )
    (?![^\W_]|['’]) (?P<rest>.*)""",
    re.VERBOSE,
)
# A line that may be a heading. It opens with a literal, so that the search runs over the other lines at C's speed.
_LINE = re.compile(r"\n[#_* \t]*(?:[\dCLXVI]{1,8}\b|(?:Ch|CH|Ca|CA|St|ST|Bo|BO|P|Vo|VO|Ac|AC|Ep|EP|Le|LE)[a-zA-Z]).*")
_SUBTITLE = re.compile(r"\s*(\S.*)\n[ \t\r]*\n")
_LONGEST_TITLE = 100
# A heading with less text than this before the next is a line of a table of contents, or a stanza's number.
_SHORTEST_CHAPTER = 400
# Numbers alone head a list's items and a report's clauses too, and few of those are this long.
_USUAL_NUMBERED_CHAPTER = 3000


class _Heading(NamedTuple):
    start: int
    kind: str
    title: str


def chapters_of(document: Document) -> tuple[Chapter, ...]:
    """Empty for a text with fewer than two. A part's heading is put before the title of its first chapter."""
    if document.layout.chapters is not None:
        return document.layout.chapters
    text = document.text
    if len(text) < 2 * _SHORTEST_CHAPTER:
        return ()
    headings = list(_headings(text))
    lengths = [two - one for one, two in pairwise([*(x.start for x in headings if x.kind == "number"), len(text)])]
    is_list = sum(length >= _USUAL_NUMBERED_CHAPTER for length in lengths) < max(len(lengths) / 3, 2)
    # Within named chapters, bare numbers are sections.
    if sum(x.kind == "chapter" for x in headings) > 1 or is_list:
        headings = [heading for heading in headings if heading.kind != "number"]
    chapters, part, was_short = list[Chapter](), None, False
    for heading, following in pairwise([*headings, _Heading(len(text), "", "")]):
        is_short = following.start - heading.start < _SHORTEST_CHAPTER
        # The last line of the contents is followed by the front matter, and then by the first heading again.
        if not is_short and not (was_short and not part and not chapters and _is_repeated(heading, headings)):
            title = f"{part.title.rstrip('.')}: {heading.title}" if part else heading.title
            chapters.append(Chapter((part or heading).start, title))
        part, was_short = heading if is_short and heading.kind == "part" else None, is_short
    return tuple(chapters) if len(chapters) > 1 else ()


def _headings(text: str) -> Iterator[_Heading]:
    for line in _LINE.finditer("\n" + text):
        found = _HEADING.match(line[0], 1)
        if not found or len(line[0].strip()) > _LONGEST_TITLE:
            continue
        start, end = line.start(), line.end() - 1
        kind = next(name for name, value in found.groupdict().items() if value)
        rest = found["rest"].strip("#_* \t\r.:-–—")
        before = text[max(start - _LONGEST_TITLE, 0) : start].rstrip(" \t\r\n")
        is_apart = not before or text.count("\n", max(start - _LONGEST_TITLE, 0) + len(before), start) > 1
        # A wrapped line of prose can open with "Part one" or "I", but follows no blank line or reads as a sentence.
        if not (is_apart or kind == "chapter" and not rest) or rest and not _is_title(rest, kind == "chapter"):
            continue
        if kind == "number" and rest and text[end : end + _LONGEST_TITLE].split("\n")[1:2] not in ([""], ["\r"]):
            continue
        title = line[0].strip("#_* \t\r\n")
        subtitle = None if rest else _SUBTITLE.match(text, end, end + 2 * _LONGEST_TITLE)
        if subtitle and _is_title(subtitle[1].strip(), False) and not _HEADING.match(subtitle[1]):
            title = f"{title.rstrip('.')}. {subtitle[1].strip().strip('_*')}"
        yield _Heading(start + len(line[0]) - len(line[0].lstrip()) - 1, kind, " ".join(title.split()))


def _is_title(words: str, is_expected: bool) -> bool:
    """Titles have capitals on their longer words, unless the word "Chapter" has announced one."""
    opening = words.lstrip("\"'“‘_")[:1]
    if is_expected:
        return opening.isupper() or opening.isdigit()
    is_speech = words[0] in "\"'“‘" and not words.isupper()
    is_lower = any(word.islower() and len(word) > 4 for word in words.split())
    return opening.isupper() and not (
        is_speech or is_lower or words[-1] in ",;:" or words[1:].islower() and " " in words
    )


def _is_repeated(heading: _Heading, headings: list[_Heading]) -> bool:
    label = heading.title.lower().replace(".", " ").split()[:2]
    return any(x.start > heading.start and x.title.lower().replace(".", " ").split()[:2] == label for x in headings)
