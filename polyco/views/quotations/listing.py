"""Statements for a terminal."""

from collections.abc import Sequence
from textwrap import shorten, wrap

from polyco.views.quotations.table import Statement
from polyco.views.terminal import printable

_WIDEST_NAME, _NARROWEST_TEXT = 24, 30


def listing(rows: Sequence[Statement], width: int) -> str:
    """A table whose last column wraps. A heading marks each new document and chapter."""
    if not rows:
        return "No quotations to list.\n"
    names = [shorten(row.speaker or "?", _WIDEST_NAME, placeholder="...") for row in rows]
    pattern = f"{{:{max(map(len, [*names, 'Speaker']))}}}  {{:8}}  {{:>4}}  "
    indent = len(pattern.format("", "", ""))
    lines = [pattern.format("Speaker", "Kind", "Sure") + "Text"]
    has_many, heading = len({row.document for row in rows}) > 1, ""
    for row, name in zip(rows, names):
        place = ": ".join(filter(None, [str(row.document) * has_many, row.chapter]))
        if place != heading:
            lines += ["", heading := place]
        first, *rest = wrap(row.text, max(width - indent, _NARROWEST_TEXT)) or [""]
        sure = "" if row.confidence is None else f"{row.confidence:.0%}"
        lines += [pattern.format(name, row.kind, sure) + first, *(" " * indent + line for line in rest)]
    return printable("\n".join(lines)) + "\n"
