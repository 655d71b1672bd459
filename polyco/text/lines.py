"""What line breaks mean: a paragraph, a mere wrap, or a new turn in a transcript."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from polyco import document
from polyco.text.tokens import Tokens

# Hard-wrapped prose has lines between these lengths. Project Gutenberg wraps at 60 to 75, and mail at 72 to 80.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 50, 100
_LINE = re.compile(r"[^\r\n]+")
_WRAP = re.compile(r"\n(?<=[^.?!:\n]{3}\n)[a-z]+ ")
_LABEL = re.compile(
    r"""[ \t>*-]* (?:[\[(]?\d[\d:.]+[\])]?[ \t]+)?                # a bullet, a time
    ( [^\W\d_][\w.'’-]{0,30} (?:[ ][\w.'’-]{1,30}){0,4} )
    (?:[ ]?[(\[][^()\[\]\n]{1,40}[)\]])? \** [ ]?:\** (?=\s)      # (laughing), [00:12]""",
    re.VERBOSE,
)
# Meeting software gives a name and a time a line of their own: "Dara Quill  0:03".
_TIMED_LABEL = re.compile(
    r"""( [^\W\d_][\w.'’-]{0,30} (?:,?[ ][\w.'’-]{1,30}){0,4}? )
    [ \t]+ [\[(]? \d+(?::\d\d){1,2} (?:[ ][AP]M)? [\])]? :? [ \t]* (?=[\r\n])""",
    re.VERBOSE,
)
_STOPS = ".?!:\"'”’"
# With no later label this near, a turn ends with its paragraph, as prose has taken over. A long answer is 500 words.
_LONGEST_TURN = 700


class Turn(NamedTuple):
    """Tokens: the speaker's label is [label, label_end), and what was said is [first, last]."""

    label: int
    label_end: int
    first: int
    last: int
    # The last token of the addressee's name, if the file states one.
    addressee: int = -1


class Lines(NamedTuple):
    """`paragraphs` are first tokens, then the token count. `broken` are the tokens after a line that stops short."""

    paragraphs: list[int]
    broken: list[int]
    turns: list[Turn]


def read_lines(text: str, tokens: Tokens) -> Lines:
    count = len(tokens.words)
    paragraphs = {0, count, *tokens.paragraph_starts}
    if "\n" not in text and "\r" not in text:
        return Lines(sorted(paragraphs), [], [])
    may_wrap = len(paragraphs) > 2 or bool(_WRAP.search(text))
    broken, labels, previous = [], [], ""
    for line in _LINE.finditer(text):
        token = bisect_left(tokens.starts, line.start())
        is_full = _SHORTEST_WRAPPED <= len(previous) <= _LONGEST_WRAPPED
        has_stopped = previous[-1:] in _STOPS
        if has_stopped and not (is_full and may_wrap) or len(previous) > _LONGEST_WRAPPED:
            paragraphs.add(token)
        elif not (is_full or _goes_on(previous, line[0])) and token < count:
            broken.append(token)
        if ":" in line[0] and (token in paragraphs or has_stopped or not is_full):
            label = _TIMED_LABEL.match(text, line.start(), line.end() + 1) if line[0][:1].isupper() else None
            label = label or _LABEL.match(text, line.start(), line.end() + 1)
            if label and _is_label(label[1].split()):
                offsets = (*label.span(1), label.end())
                labels.append([bisect_left(tokens.starts, offset) for offset in offsets] + [token])
        previous = line[0].strip()
    # One label alone is a heading or a caption.
    labels = labels if len(labels) > 1 else []
    ordered = sorted(paragraphs.union(label[3] for label in labels))
    turns = []
    for (start, label_end, first, _), following in zip(labels, [*(label[3] for label in labels[1:]), count]):
        if first < following and start < label_end:
            end = following if following - first < _LONGEST_TURN else ordered[bisect_right(ordered, first)]
            turns.append(Turn(start, label_end, first, end - 1))
    return Lines(ordered, broken, turns)


def stated_turns(turns: Iterable[document.Turn], tokens: Tokens) -> Iterator[Turn]:
    """The turns that a reader found in a file, as tokens."""

    def within(start: int, end: int) -> tuple[int, int]:
        return bisect_right(tokens.ends, start), bisect_left(tokens.starts, end)

    for turn in turns:
        (label, label_end), (first, end) = within(*turn.speaker), within(turn.start, turn.end)
        if label < label_end and first < end:
            yield Turn(label, label_end, first, end - 1, within(*turn.addressee)[1] - 1 if turn.addressee else -1)


def _goes_on(previous: str, line: str) -> bool:
    """A narrow column wraps short. A chat has short lines in lower case too, but no capitals before them."""
    return line.lstrip()[:1].islower() and not previous.islower()


def _is_label(words: list[str]) -> bool:
    """ "Ann van Dyke" and a chat's "ann" are labels. "Ann said" introduces a quotation."""
    return len(words) == 1 or not (words[0].islower() or words[-1].islower())
