"""CoNLL-2012 and its relatives: a word a line, with coreference in the last column."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, groupby, pairwise
from typing import NamedTuple

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.annotated.chains import Brackets, bracket_marks, spaced_words, split_sentences, token_chains

Lines = list[tuple[int, str]]
_BEGIN = re.compile(r"\s*#\s*begin document\s*(.*?)\s*$")
# A line that starts with a word such as "#" or "#tag" has a tab after it.
_COMMENT = re.compile(r"\s*#(?!\S*\t)")
_HEADER = re.compile(r"\((.*)\);?\s*(?:part\s+(\d{1,9}))?")
# A label is a number, or GUM's type-number with perhaps a page name.
_MARK = re.compile(r"(\()?(?:([A-Za-z]+)-)?(\d+)(?:-[^()|]*)?(\))?\|?")
_MARKS = re.compile(r"\(.*\d.*|.*\d.*\)")
_NO_MARK = ("-", "_", "")
_STANDARD_WORD_COLUMN = 3


class _Row(NamedTuple):
    line: int
    sentence: int
    cells: list[str]


def split_documents(lines: Iterable[str]) -> Iterator[Lines]:
    block: Lines = []
    for number, line in enumerate(lines, 1):
        begins = _BEGIN.match(line)
        if begins and block:
            yield block
            block = []
        if block or begins or line.strip() and not _COMMENT.match(line):
            block.append((number, line.strip(" \r\n")))
    if block:
        yield block


def read(lines: Lines, name: str, default_id: str) -> Document:
    begin = _BEGIN.match(lines[0][1])
    if not begin:
        raise InputError(f"{name}:{lines[0][0]}: expected '#begin document', as CoNLL-2012 files have")
    if not any(re.match(r"\s*#\s*end document", line) for _, line in lines):
        raise InputError(f"{name}:{lines[-1][0]}: no '#end document'; the file may be cut short")
    sentences: list[list[list[str]]] = []
    brackets, tokens = Brackets(name), count()
    for _, rows in groupby(_rows(lines), key=lambda row: row.sentence):
        sentences.append([])
        for number, _, cells in rows:
            expected = len(sentences[-1][0]) + 1 if sentences[-1] else max(len(cells), 2)
            if len(cells) != expected:
                raise InputError(f"{name}:{number}: expected {expected} columns, found {len(cells)}")
            sentences[-1].append(cells[:-1])
            _read_marks(cells[-1], next(tokens), brackets, name, number)
    column, trees = _word_column(sentences), _trees(sentences)
    words = [[row[column] for row in rows] for rows in sentences]
    has_no_breaks = len(words) == 1 and column != _STANDARD_WORD_COLUMN and not trees
    text, spans = spaced_words(split_sentences(words[0]) if has_no_breaks else words)
    header = _HEADER.fullmatch(begin[1])
    label = begin[1] if not header else header[1] + (f"_{int(header[2])}" if int(header[2] or 0) else "")
    layout = Layout(sentences=spans, trees=trees, format="conll", extra=(lines[0][1], sentences))
    return Document(label or default_id, text, "", brackets.entities(text, spans), layout)


def _rows(lines: Lines) -> list[_Row]:
    body = [(number, line) for number, line in lines if not _COMMENT.match(line)]
    filled = [line for _, line in body if line.strip()]
    # Where tabs part the columns, a word may hold a space.
    has_tabs = 2 * sum(" " in line for line in filled) < len(filled)
    separator = re.compile(r" *\t[ \t]*" if has_tabs else r"[ \t]+")
    rows, sentence = [], 0
    for number, line in body:
        if line.strip():
            rows.append(_Row(number, sentence, separator.split(line.strip(" \t"))))
        else:
            sentence += 1
    # LitBank leaves the last column empty where it has no mark, and editors trim the tab before it.
    unmarked = [row.cells for row in rows if not _MARKS.fullmatch(row.cells[-1])]
    marked_widths = {len(row.cells) for row in rows if _MARKS.fullmatch(row.cells[-1])}
    is_one_short = {len(cells) + 1 for cells in unmarked} == marked_widths and len(marked_widths) == 1
    if is_one_short or not marked_widths and all(line.endswith("\t") for line in filled):
        for cells in unmarked:
            cells.append("")
    return rows


def _word_column(sentences: list[list[list[str]]]) -> int:
    """The word follows the column that numbers it, and comes first if none does."""
    rows = [row for sentence in sentences for row in sentence]
    width = min(map(len, rows), default=0)
    for column in reversed(range(min(width - 1, _STANDARD_WORD_COLUMN))):
        numbers = [row[column] for row in rows]
        if all(map(str.isdecimal, numbers)) and (
            len(rows) == len(sentences) or any(a != b for a, b in pairwise(numbers))
        ):
            return column + 1
    return _STANDARD_WORD_COLUMN if width > _STANDARD_WORD_COLUMN else 0


def _read_marks(cell: str, token: int, brackets: Brackets, name: str, line: int) -> None:
    if cell in _NO_MARK:
        return
    marks = _MARK.findall(cell)
    if _MARK.sub("", cell) or not all(opens or closes for opens, _, _, closes in marks):
        raise InputError(f"{name}:{line}: {cell!r} is not a coreference column such as (1, 1), (1)|(2 or -")
    for opens, kind, label, closes in marks:
        if opens:
            brackets.open(label, token, line, kind)
        if closes:
            brackets.close(label, token, line)


def _trees(sentences: list[list[list[str]]]) -> tuple[str, ...] | None:
    if not sentences or not all(len(row) > 5 and "*" in row[5] for rows in sentences for row in rows):
        return None
    return tuple("".join(row[5].replace("*", f"({row[4]} word)") for row in rows) for rows in sentences)


def write(document: Document) -> str:
    if document.layout.format == "conll":
        header, sentences = document.layout.extra
    else:
        label = "_".join(str(document.id).split()).lstrip("#") or "document"
        header = f"#begin document ({label}); part 000"
        sentences = [
            [
                [label, "0", str(i), "_".join(document.text[a:b].split()) or "_", *"-------"]
                for i, (a, b) in enumerate(spans)
            ]
            for spans in document.layout.sentences or ()
        ]
    chains = token_chains(document)
    marks = bracket_marks((span, str(entity.id), str(entity.id)) for entity, spans in chains for span in spans)
    lines, tokens = [header], count()
    for rows in sentences:
        lines += ["\t".join([*row, "|".join(marks.get(next(tokens), "-"))]) for row in rows]
        lines.append("")
    return "\n".join([*lines, "#end document\n"])
