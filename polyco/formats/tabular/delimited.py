"""Reads CSV and TSV, as programs and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from polyco.errors import InputError
from polyco.formats.tabular.headers import DELIMITERS, NUMBER, Header, find_header, first_row, width
from polyco.formats.tabular.records import Fields
from polyco.formats.text import OVERLONG_LINE
from polyco.limits import MAX_LINE_CHARACTERS

# A spreadsheet may have a title, notes or a "sep=;" line above its header.
_LINES_ABOVE_HEADER = 20
_AMBIGUOUS = (
    'a " here and one on line {last} may enclose one cell, or be text in separate rows; '
    "save the table as CSV or JSON Lines"
)


class Row(NamedTuple):
    line: int
    cells: list[str]
    failure: str = ""


def opening_lines(lines: Iterator[str]) -> list[str]:
    return list(islice(lines, _LINES_ABOVE_HEADER + 1))


def read_table(
    lines: Iterator[str], name: str, kind: str, fields: Fields
) -> tuple[Fields, Iterator[tuple[int, dict[str, str] | InputError]]]:
    """The fields as the header spells them, and each row with the line on which it starts."""
    # Well over a document's limit, so that a text which is too long fails alone, and the rows after it are read.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    opening = opening_lines(lines)
    header = find_header(opening, kind, fields.text)
    if header is None:
        first = next((line for line in opening if line.strip()), "")
        if not first:
            raise InputError(f"{name}: is empty, where a header line was expected")
        columns = max((first_row([first], delimiter)[0] for delimiter in DELIMITERS[kind]), key=len)
        raise InputError(f'{name}: no "{fields.text}" column, only {columns}; name the text field')
    names = [column or f"column_{number}" for number, column in enumerate(header.columns, 1)]
    rows = _rows(chain(opening[header.line :], lines), header, name)
    return fields.in_table(names, name), _records(rows, header, names, name)


def _records(
    rows: Iterable[Row], header: Header, names: list[str], name: str
) -> Iterator[tuple[int, dict[str, str] | InputError]]:
    # Spreadsheets add empty columns and rows, and files that were joined repeat the header.
    named = width(header.columns)
    for line, cells, failure in rows:
        if failure:
            yield line, InputError(f"{name}:{line}: {failure}")
            continue
        if cells == header.columns or not any(map(str.strip, cells)) and (not cells or len(names) > 1):
            continue
        if len(cells) < named or any(map(str.strip, cells[len(names) :])):
            advice = "put double quotes round a cell that holds the delimiter or a line break"
            yield line, InputError(f"{name}:{line}: expected {len(names)} cells, found {len(cells)}; {advice}")
        else:
            yield line, {key: cell for at, (key, cell) in enumerate(zip(names, cells)) if at < named or cell}


def _rows(lines: Iterator[str], header: Header, name: str) -> Iterator[Row]:
    """Many programs write tabs with no quoting, so such a line is taken as it is if its quotes make no sense."""
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(returned.popleft() if returned else next(lines, ""))
        if taken[-1] == OVERLONG_LINE:  # Where its quotes end is not known, so neither is the next row.
            raise InputError(f"{name}:{number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a row; split it")
        return taken[-1]

    number = header.line + 1
    while True:
        taken.clear()
        reader = csv.reader(iter(take, ""), delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True)
        is_unquoted, failure = False, ""
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if header.delimiter != "\t":
                raise InputError(f"{name}:{number}: {_cause(error)}") from error
            is_unquoted = True
        if not is_unquoted and len(taken) > 1 and _is_whole_row(taken[0], header) and _is_whole_row(taken[-1], header):
            is_unquoted = _has_column_of_numbers(taken)
            failure = "" if is_unquoted else _AMBIGUOUS.format(last=number + len(taken) - 1)
        if is_unquoted:
            cells = _between_tabs(taken[0])
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
        if cells is None:
            return
        yield Row(number, cells, failure)
        number += len(taken)


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f'a cell is over the limit of {MAX_LINE_CHARACTERS:,} characters, or its " is never closed'
    return f'not CSV ({error}); a cell that starts with " must end with one, and double any inside it'


def _between_tabs(line: str) -> list[str]:
    return line.removesuffix("\n").removesuffix("\r").split("\t")


def _is_whole_row(line: str, header: Header) -> bool:
    """Whether a line of tabs would be a row if its quotes were plain text. An indented paragraph is none."""
    cells = _between_tabs(line)
    is_indented = len(cells) == 2 and not cells[0]
    return (
        header.delimiter == "\t" and 1 < width(header.columns) <= len(cells) <= len(header.columns) and not is_indented
    )


def _has_column_of_numbers(lines: list[str]) -> bool:
    """The lines of one quoted text seldom do."""
    columns = zip(*(_between_tabs(line) for line in lines if line.strip()))
    return any(all(map(NUMBER.fullmatch, column)) for column in columns)
