"""The header and the licence that Project Gutenberg puts around a book."""

import re

from polyco.document import Span

_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]*\*\*\*(?:\s*(?:Produced|E-text prepared) by(?:.*\S.*\n)+)?"
)
_END = re.compile(r"\n(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the )?Project Gutenberg)")
# Characters. The header takes under 3,000, and the licence about 20,000.
_LONGEST = 30_000


def boilerplate(text: str) -> list[Span]:
    start, end = _START.search(text, 0, _LONGEST), _END.search(text, max(len(text) - _LONGEST, 0))
    spans = [(0, start.end())] if start else []
    return [*spans, (end.start(), len(text))] if end else spans
