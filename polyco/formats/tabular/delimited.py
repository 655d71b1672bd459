"""Reads CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from polyco.errors import InputError
from polyco.formats.tabular.records import Fields, column_named
from polyco.limits import MAX_DOCUMENT_CHARACTERS

_DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;|"}
# No text has this, so the commas in a file of one column part nothing.
_NO_DELIMITER = "\x1f"
# A spreadsheet may have a title, notes or a "sep=;" line above its header.
_LINES_ABOVE_HEADER = 20


class Header(NamedTuple):
    line: int
    columns: list[str]
    delimiter: str
    is_spaced: bool


class Row(NamedTuple):
    line: int
    cells: list[str]


def find_header(opening: list[str], kind: str, text_field: str) -> Header | None:
    """The first line that names the text's column. That also shows the delimiter."""
    for number, line in enumerate(opening, 1):
        for delimiter in _DELIMITERS[kind]:
            columns = _columns(line, delimiter)
            if column_named(text_field, columns):
                # Below a line that is as full, this is a row with "text" as a value.
                above = (_filled(_columns(other, delimiter)) for other in opening[: number - 1])
                if max(above, default=0) >= max(_filled(columns), 2):
                    return None
                delimiter = delimiter if len(columns) > 1 or kind == "tsv" else _NO_DELIMITER
                return Header(number, columns, delimiter, f"{delimiter} " in line)
    return None


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _columns(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return []


def opening_lines(lines: Iterator[str]) -> list[str]:
    return list(islice(lines, _LINES_ABOVE_HEADER + 1))


def read_table(
    lines: Iterator[str], name: str, kind: str, fields: Fields
) -> tuple[Fields, Iterator[tuple[int, dict[str, str] | InputError]]]:
    """The fields as the header spells them, and each row with the line on which it starts."""
    opening = opening_lines(lines)
    header = find_header(opening, kind, fields.text)
    if header is None:
        first = next((line for line in opening if line.strip()), "")
        if not first:
            raise InputError(f"{name}: is empty, where a header line was expected")
        columns = max((_columns(first, delimiter) for delimiter in _DELIMITERS[kind]), key=len)
        raise InputError(f'{name}: no "{fields.text}" column, only {columns}; name the text field')
    names = [column or f"column_{number}" for number, column in enumerate(header.columns, 1)]
    rows = _rows(chain(opening[header.line :], lines), header, name)
    return fields.in_table(names, name), _records(rows, header, names, name)


def _records(
    rows: Iterable[Row], header: Header, names: list[str], name: str
) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    # Spreadsheets add empty columns and rows, and files that were joined repeat the header.
    named = max(number for number, column in enumerate(header.columns, 1) if column)
    for line, cells in rows:
        if cells == header.columns or not any(map(str.strip, cells)) and (not cells or len(names) > 1):
            continue
        if len(cells) < named or any(map(str.strip, cells[len(names) :])):
            advice = "put double quotes round a cell that holds the delimiter or a line break"
            yield line, InputError(f"{name}:{line}: expected {len(names)} cells, found {len(cells)}; {advice}")
        else:
            yield line, {key: cell for at, (key, cell) in enumerate(zip(names, cells)) if at < named or cell}


def _rows(lines: Iterator[str], header: Header, name: str) -> Iterator[Row]:
    """Many programs write tabs with no quoting, so such a line is taken as it is if its quotes make no sense."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS + 1))
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(returned.popleft() if returned else next(lines, ""))
        return taken[-1]

    number = header.line + 1
    while True:
        taken.clear()
        reader = csv.reader(iter(take, ""), delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True)
        try:
            cells = next(reader, None)
        except csv.Error as error:
            cells = re.sub(r"\r?\n?\Z", "", taken[0], count=1).split(header.delimiter)
            if header.delimiter != "\t":
                advice = 'a cell that starts with " must end with one, and double any inside it'
                raise InputError(f"{name}:{number}: not CSV ({error}); {advice}") from error
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
        if cells is None:
            return
        yield Row(number, cells)
        number += len(taken)
