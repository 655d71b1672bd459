"""The roster as one sheet: written for Excel to open, and read as a spreadsheet saves it."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from polyco.atomic import private_file
from polyco.errors import InputError
from polyco.formats.tabular.table_writers import write_delimited
from polyco.formats.text import read_text
from polyco.views.pseudonyms import contacts
from polyco.views.pseudonyms.forms import KINDS, PERSON, TOKEN
from polyco.views.pseudonyms.roster import DOUBTFUL, HIDE, KEEP, Row

FORMAT_VERSION = 1
COLUMNS = ("stand-in", "name", "other forms", "action", "kind", "count", "files", "example", "check", "format_version")
_ACTIONS = (HIDE, KEEP, DOUBTFUL)
_DELIMITERS = ",;\t"
# Not a semicolon, at which Excel parts cells in much of Europe.
_BETWEEN = " | "
# Excel holds 32,767 characters in a cell.
_LONGEST_CELL = 32_000
# Written before whatever a spreadsheet would take for a formula, a number or a date.
_GUARD = re.compile(r"^'(?=\s*[-=+@－＝＋＠(\d])")
_NUMBER_OR_DATE = re.compile(r"[+(\d-]")


class Sheet(NamedTuple):
    rows: list[Row]
    delimiter: str = ","


def read_roster(path: Path, encoding: str = "utf-8") -> Sheet:
    try:
        text = read_text(path, encoding)
    except InputError as error:
        cause = str(error).replace("--encoding", "--roster-encoding")
        raise InputError(f'{cause}; or save the roster from Excel as "CSV UTF-8"') from error
    if not text.strip():
        return Sheet([])
    lines = io.StringIO(text, newline="").readlines()
    for number, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            if {"standin", "name"} <= set(map(_key, line.split(delimiter))):
                return Sheet(list(_rows(_cells_of(lines[number:], number + 1, delimiter, path), path)), delimiter)
    raise InputError(f'{path}: not a roster, since no line has the columns "stand-in" and "name"')


def _key(column: str) -> str:
    return re.sub(r"[\W_]", "", column).lower()


def _cells_of(lines: list[str], first: int, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """With the number of each row in a spreadsheet. A stray quote must not swallow the rows below it."""
    number = first - 1
    try:
        for number, cells in enumerate(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), first
        ):
            yield number, cells
    except csv.Error as error:
        raise InputError(f'{path}: row {number + 1}: not CSV ({error}); is a closing " missing?') from error


def _rows(lines: Iterator[tuple[int, list[str]]], path: Path) -> Iterator[Row]:
    _, header = next(lines)
    ours = {_key(column): column for column in COLUMNS}
    columns = [ours.get(_key(x), x.strip()) or f"column {number}" for number, x in enumerate(header, 1)]
    if twice := [column for column in columns if columns.count(column) > 1]:
        raise InputError(f'{path}: two columns are named "{twice[0]}"; rename one')
    unnamed = {column for column, heading in zip(columns, header) if not heading.strip()}
    for number, cells in lines:
        place = f"{path}: row {number}"
        if any(map(str.strip, cells[len(columns) :])):
            raise InputError(f"{place}: has more cells than the header; put double quotes round a cell with a comma")
        named = {column: _GUARD.sub("", cell.strip()) for column, cell in zip(columns, cells)}
        if any(named.values()) and cells != header:
            own = {x: cell for x, cell in named.items() if x not in COLUMNS and (cell or x not in unnamed)}
            yield _row(dict.fromkeys(COLUMNS, "") | named, own, place)


def _row(cells: dict[str, str], own: dict[str, str], place: str) -> Row:
    if not re.fullmatch(rf"(?:{FORMAT_VERSION}(?:[.,]0+)?)?", cells["format_version"]):
        raise InputError(f"{place}: roster format {cells['format_version']!r} is not one that this polyco reads")
    name, *others = [" ".join(x.split()) for x in re.split(r"[|;\n]", f"{cells['name']}|{cells['other forms']}")]
    if not TOKEN.search(name):
        raise InputError(f'{place}: has no name; write one under "name", or delete the row')
    stand_in, action = " ".join(cells["stand-in"].split()), cells["action"].lower() or HIDE
    kind = cells["kind"].lower().replace("organiz", "organis") or contacts.kind_of(name) or PERSON
    for column, value, allowed in (("action", action, _ACTIONS), ("kind", kind, KINDS)):
        if value not in allowed:
            raise InputError(f"{place}: {column} must be one of {', '.join(allowed)}, not {cells[column]!r}")
    if stand_in.lower() in _ACTIONS:
        raise InputError(f'{place}: {stand_in!r} belongs under "action", not under "stand-in"')
    if stand_in and not TOKEN.search(stand_in):
        raise InputError(f"{place}: a stand-in needs a letter or a digit, as in [removed]")
    others = list(filter(TOKEN.search, others))
    files = dict.fromkeys(filter(None, map(str.strip, cells["files"].split("|"))))
    # Whoever gives a doubtful word a stand-in wants it hidden.
    return Row(
        name, kind, HIDE if action == DOUBTFUL and (stand_in or others) else action, stand_in, others, files, own
    )


def write_roster(path: Path, sheet: Sheet) -> None:
    """The byte-order mark tells Excel that it is UTF-8."""
    own = list(dict.fromkeys(column for row in sheet.rows for column in row.own))
    with private_file(path) as stream:
        stream.write(BOM_UTF8)
        write_delimited(stream, [(*COLUMNS, *own), *(_cells(row, own) for row in sheet.rows)], sheet.delimiter)


def _cells(row: Row, own: Sequence[str]) -> list[object]:
    texts = (row.stand_in, row.name, _BETWEEN.join(row.others))
    stand_in, name, others = ("'" * bool(_NUMBER_OR_DATE.match(text)) + text for text in texts)
    files = _BETWEEN.join(row.files)
    files = files if len(files) <= _LONGEST_CELL else files[:_LONGEST_CELL].rpartition(_BETWEEN)[0] + f"{_BETWEEN}…"
    ours = (stand_in, name, others, row.action, row.kind, row.count, files, row.example, _BETWEEN.join(row.notes))
    return [*ours, FORMAT_VERSION, *(row.own.get(column, "") for column in own)]
