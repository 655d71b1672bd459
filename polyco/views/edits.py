"""Replacements in a text, and the record that lists them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

FORMAT_VERSION = 1


class Edit(NamedTuple):
    """`notes` are further fields for the record."""

    start: int
    end: int
    replacement: str
    notes: Mapping[str, Any] = {}


def edited(text: str, edits: Iterable[Edit]) -> str:
    """`edits` are in text order, and do not overlap."""
    pieces, position = [], 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.replacement]
        position = edit.end
    return "".join(pieces) + text[position:]


def edit_record(identifier: str | int, title: str, text: str, edits: list[Edit]) -> dict[str, Any]:
    """The new text, and each edit's offsets into both the old one and the new."""
    rows, shift = [], 0
    for start, end, replacement, notes in edits:
        moved = {"new_start": start + shift, "new_end": start + shift + len(replacement)}
        rows.append({"start": start, "end": end, **moved, "replacement": replacement, **notes})
        shift += len(replacement) - (end - start)
    heading = {"title": title} if title else {}
    return {"id": identifier, **heading, "text": edited(text, edits), "edits": rows, "format_version": FORMAT_VERSION}
