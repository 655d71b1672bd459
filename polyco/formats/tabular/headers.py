"""Finds the header of a CSV or TSV file, which may lie under a title, and with it the delimiter."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from polyco.formats.tabular.records import column_named

DELIMITERS = {"csv": ",;\t|", "tsv": "\t,;|"}
NUMBER = re.compile(r"\s*\d[\d.,:/ -]*")
# No text has this, so the commas in a file of one column part nothing.
_NO_DELIMITER = "\x1f"


class Header(NamedTuple):
    """`line` is its last one, since a quoted name may hold a line break."""

    line: int
    columns: list[str]
    delimiter: str
    is_spaced: bool


def find_header(opening: list[str], kind: str, text_field: str) -> Header | None:
    """Of the rows that name the text's column: one with prose under that name, then the widest, then the first."""
    candidates = list(_candidates(opening, kind, text_field))
    return max(candidates, key=lambda pair: (pair[0], width(pair[1].columns)))[1] if candidates else None


def _candidates(opening: list[str], kind: str, text_field: str) -> Iterator[tuple[bool, Header]]:
    """Each possible header, after whether prose is under it."""
    for start, line in enumerate(opening):
        for delimiter in DELIMITERS[kind]:
            columns, length = first_row(opening[start:], delimiter)
            if not (name := column_named(text_field, columns)):
                continue
            above, below = opening[:start], opening[start + length :]
            is_lone = len(columns) == 1 and kind != "tsv"
            has_prose = _is_prose(_rows(below, _NO_DELIMITER if is_lone else delimiter), columns.index(name))
            fullest_above = max((_filled(first_row([other], delimiter)[0]) for other in above), default=0)
            # Under a line that is as full, "text" is more often a row's value, such as a type of file.
            is_value = fullest_above >= max(_filled(columns), 2) and (
                not has_prose or any(map(NUMBER.fullmatch, columns))
            )
            if not is_value and not _is_title(columns, below, kind):
                chosen = _NO_DELIMITER if is_lone else delimiter
                yield has_prose, Header(start + length, columns, chosen, f"{chosen} " in line)
            break


def _is_title(cells: list[str], below: list[str], kind: str) -> bool:
    """One cell, an empty row, and then a wider one."""
    if width(cells) > 1:
        return False
    for delimiter in DELIMITERS[kind]:
        widths = list(map(width, _rows(below, delimiter)))
        if widths[:1] == [0] and next(filter(None, widths), 0) > 1:
            return True
    return False


def _is_prose(rows: list[list[str]], column: int) -> bool:
    cells = [row[column] for row in rows if column < len(row) and row[column]]
    return 2 * sum(len(cell.split(maxsplit=1)) > 1 for cell in cells) >= max(len(cells), 1)


def width(cells: list[str]) -> int:
    """Without the empty cells that a spreadsheet adds at the end."""
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def first_row(lines: list[str], delimiter: str) -> tuple[list[str], int]:
    """Its cells, and the number of lines that it takes. With quotes that make no sense, that is one."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [cell.strip() for cell in next(reader)], reader.line_num
    except csv.Error:
        return next(iter(_rows(lines[:1], delimiter)), []), 1


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            rows.append([cell.strip() for cell in row])
    return rows
