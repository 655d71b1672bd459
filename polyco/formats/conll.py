"""CoNLL-2012: the word is the fourth column (the first, in files with under five), and coreference the last."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.chains import Brackets, bracket_marks, join_words, token_chains

Lines = list[tuple[int, str]]
_BEGIN = re.compile(r"#\s*begin document\s*(.*)")
_HEADER = re.compile(r"\((.*)\);?\s*(?:part\s+(\d{1,9}))?")
_MARK = re.compile(r"(\()?(\d+)(\))?\|?")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "/.": ".", "/?": "?"}


def split_documents(lines: Iterable[str]) -> Iterator[Lines]:
    block: Lines = []
    for number, line in enumerate(lines, 1):
        if _BEGIN.match(line) and block:
            yield block
            block = []
        if block or line.strip() and (_BEGIN.match(line) or not line.startswith("#")):
            block.append((number, line.strip()))
    if block:
        yield block


def read(lines: Lines, name: str) -> Document:
    begin = _BEGIN.match(lines[0][1])
    if not begin:
        raise InputError(f"{name}:{lines[0][0]}: expected '#begin document', as CoNLL-2012 files have")
    if not any(re.match(r"#\s*end document", line) for _, line in lines):
        raise InputError(f"{name}:{lines[-1][0]}: no '#end document'; the file may be cut short")
    sentences: list[list[list[str]]] = [[]]
    brackets, tokens = Brackets(name), count()
    for number, line in lines:
        cells = line.split()
        if not cells:
            sentences.append([])
        elif not line.startswith("#"):
            expected = len(sentences[-1][0]) + 1 if sentences[-1] else max(len(cells), 2)
            if len(cells) != expected:
                raise InputError(f"{name}:{number}: expected {expected} columns, found {len(cells)}")
            sentences[-1].append(cells[:-1])
            _read_marks(cells[-1], next(tokens), brackets, name, number)
    sentences = [rows for rows in sentences if rows]
    words = ([row[3] if len(row) > 3 else row[0] for row in rows] for rows in sentences)
    text, spans = join_words([(_ESCAPES.get(word, word), True) for word in each] for each in words)
    header = _HEADER.fullmatch(begin[1])
    label = begin[1] if not header else header[1] + (f"_{int(header[2])}" if int(header[2] or 0) else "")
    layout = Layout(sentences=spans, trees=_trees(sentences), format="conll", extra=(lines[0][1], sentences))
    return Document(label, text, "", brackets.entities(text, spans), layout)


def _read_marks(cell: str, token: int, brackets: Brackets, name: str, line: int) -> None:
    if cell in ("-", "_"):
        return
    marks = _MARK.findall(cell)
    if _MARK.sub("", cell) or not all(opens or closes for opens, _, closes in marks):
        raise InputError(f"{name}:{line}: {cell!r} is not a coreference column such as (1, 1), (1)|(2 or -")
    for opens, label, closes in marks:
        if opens:
            brackets.open(label, token, line)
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
