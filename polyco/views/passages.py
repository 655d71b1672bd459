"""The stretches of a text that views need: paragraphs, sentences, speech and code. A result keeps no tokens."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence

from polyco.document import Document, Entity, Mention, Quote, Span
from polyco.text.english import is_title

_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]\s*|\u2029")
_FINISHED_LINE = re.compile(r"""[.!?:"”’)][^\S\r\n]*[\r\n]+""")
_SENTENCE_END = re.compile(r"""(?<!\w)(\w*+)[.!?…]{1,4}+["”’')\]]*+\s++(?=["“‘'(\[]*+(\w))""")
_QUOTED = re.compile(r'["“](?:(?!\n\s*\n)[^"“”])*+["”]?')
_FENCE = re.compile(r"^[ \t>]*+(?:[-*+] +|\d+\. +)?(`{3,}+(?!.*`)|~{3,}+)(.*)", re.MULTILINE)
_INLINE_CODE = re.compile(r"(?<!`)(`{1,2})(?!`)[^`\n]++\1|\b(?:https?://|www\.)\S+")


def paragraph_starts(document: Document) -> list[int]:
    """Blank lines part paragraphs. A text that has none is taken to have a paragraph a line."""
    if document.layout.paragraphs:
        return [start for start, _ in document.layout.paragraphs]
    text = document.text.rstrip()
    return [0, *(match.end() for match in (_BLANK_LINE if _BLANK_LINE.search(text) else _FINISHED_LINE).finditer(text))]


def sentence_starts(document: Document) -> list[int]:
    if document.layout.sentences:
        return [tokens[0][0] for tokens in document.layout.sentences if tokens]
    ends = (
        match.end()
        for match in _SENTENCE_END.finditer(document.text)
        if not match[2].islower() and not _is_abbreviation(match[1])
    )
    return sorted({*paragraph_starts(document), *ends})


def _is_abbreviation(word: str) -> bool:
    return word.istitle() and (len(word) == 1 and word != "I" or len(word) <= 4 and is_title(word.lower()))


def speech(document: Document) -> Sequence[Quote]:
    """The quotations in order. For a system that finds none, whatever is between double quotation marks."""
    if document.quotes:
        return sorted(document.quotes, key=lambda quote: quote.start)
    return [Quote(*match.span(), None) for match in _QUOTED.finditer(document.text)]


def verbatim_spans(text: str) -> list[Span]:
    """Markdown's fenced and inline code, and web addresses, in order. A fence left open runs to the end."""
    spans, position, opening = [], 0, None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
            spans += [match.span() for match in _INLINE_CODE.finditer(text, position, fence.start())]
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            spans.append((opening.start(), fence.end()))
            position, opening = fence.end(), None
    if opening:
        return [*spans, (opening.start(), len(text))]
    return spans + [match.span() for match in _INLINE_CODE.finditer(text, position)]


def out_of_reach(document: Document) -> Callable[[Mention, Entity], bool]:
    """Tells a mention in code, or in a table's row that does not name its entity. Rows do not read on as prose does."""
    rows, skipped = document.layout.rows, document.layout.skipped
    named = {(x.id, span_at(rows, m.start)) for x in document.entities if rows for m in x.mentions if m.kind == "name"}

    def test(mention: Mention, entity: Entity) -> bool:
        row = span_at(rows, mention.start)
        return span_at(skipped, mention.start) is not None or row is not None and (entity.id, row) not in named

    return test


def span_at(spans: Sequence[Span], offset: int) -> int | None:
    """The index of the span that holds `offset`, among sorted spans that do not overlap."""
    index = bisect_right(spans, offset, key=lambda span: span[0]) - 1
    return index if index >= 0 and offset < spans[index][1] else None
