"""Two markings of one text in two columns, cut into rows at the same words so that they stay level."""

import re
from collections.abc import Mapping

from polyco.document import Document, Mention
from polyco.views.page.facts import facts
from polyco.views.page.html import block
from polyco.views.page.marks import Part, cut_test, marked_parts

# A row ends with the first sentence or line after this many characters, or else anywhere after the second figure.
_SHORTEST_ROW, _LONGEST_ROW = 200, 600
_WORD = re.compile(r"\S+")
# A GREC file may or may not have "_" for an empty subject.
_LETTER = re.compile(r"[^\s_]")
_BREAK = re.compile(r"""(?:[.!?]["”’)]?\s|\n\s*\n)\s*$""")
_LOOK_BACK = 8


def columns(
    key: Document, response: Document, in_key: Mapping[Mention, str], in_response: Mapping[Mention, str]
) -> str:
    """`in_key` and `in_response` give each mistaken mention's kind of error."""
    sides = map(marked_parts, (key, response), zip(*_row_starts(key, response)))
    rows = "".join(
        block(Part(left.start, left.end, max(left.lines, right.lines), _cells(left.markup, right.markup)), "pair")
        for left, right in zip(*sides)
    )
    heads = f'<div class="pair">{_cells("<h3>Key</h3>", "<h3>Response</h3>")}</div>'
    return f'<div class="text">{heads}{rows}</div>{facts(key, (), in_key)}{facts(response, (), in_response)}'


def _cells(key: str, response: str) -> str:
    return f'<div class="key">{key}</div><div class="response">{response}</div>'


def _row_starts(key: Document, response: Document) -> list[tuple[int, int]]:
    """The texts may differ in their spaces, or, if they are tokens, in how each is spelt."""
    is_same = _LETTER.findall(key.text) == _LETTER.findall(response.text)
    units = [[x.start() for x in (_LETTER if is_same else _WORD).finditer(side.text)] for side in (key, response)]
    can_cut_key, can_cut_response = cut_test(key), cut_test(response)
    starts = [(0, 0)]
    for left, right in zip(*units):
        length = left - starts[-1][0]
        if length < _SHORTEST_ROW or not (key.text[left - 1].isspace() and response.text[right - 1].isspace()):
            continue
        is_wanted = length > _LONGEST_ROW or _BREAK.search(key.text, left - _LOOK_BACK, left)
        if is_wanted and can_cut_key(left) and can_cut_response(right):
            starts.append((left, right))
    return starts
