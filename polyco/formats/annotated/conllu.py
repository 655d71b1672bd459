"""Reads CorefUD: CoNLL-U with mentions in the Entity attribute of the last column."""

import re
from collections.abc import Iterable, Iterator

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.annotated.chains import Brackets, join_words
from polyco.formats.annotated.conll import Lines

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
DECLARATION = re.compile(r"#\s*global\.Entity\s*=\s*(.*)")
_MARK = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
# The first releases of GUM declare nothing, and write (person-1.
_TYPE_THEN_NUMBER = re.compile(r"[a-z]+-\d+(?:-|$)")


def split_documents(lines: Iterable[str]) -> Iterator[Lines]:
    """A file need only declare its fields once, so each later document is given that line."""
    block: Lines = []
    declared: Lines = []
    has_tokens = False
    for number, line in enumerate(lines, 1):
        line = line.strip(" \r\n")
        if NEW_DOCUMENT.match(line) and has_tokens:
            yield block
            block, has_tokens = [*declared], False
        if DECLARATION.match(line):
            declared = [(number, line)]
        block.append((number, line))
        has_tokens = has_tokens or bool(line.strip()) and not line.startswith("#")
    if has_tokens or any(NEW_DOCUMENT.match(line) for _, line in block):
        yield block


def read(lines: Lines, name: str, default_id: str) -> Document:
    sentences: list[list[tuple[str, bool]]] = [[]]
    brackets, label, tokens = Brackets(name), default_id, 0
    joined_until, spaced_after_joined = 0, True
    fields: list[str] = []
    for number, line in lines:
        if not line.strip():
            sentences.append([])
            joined_until = 0
        elif line.startswith("#"):
            label = match[1] or label if (match := NEW_DOCUMENT.match(line)) else label
            fields = match[1].split("-") if (match := DECLARATION.match(line)) else fields
        else:
            cells = line.split("\t")
            word_id = _ID.fullmatch(cells[0])
            if len(cells) != 10 or not word_id or not cells[1]:
                raise InputError(f"{name}:{number}: expected 10 tab-separated columns, from a word number and a word")
            attributes = cells[9].split("|")
            spaced = "SpaceAfter=No" not in attributes
            if word_id[2] == "-":
                joined_until, spaced_after_joined = int(word_id[3]), spaced
                continue
            first = tokens
            if not word_id[2]:
                inside = int(word_id[1]) - joined_until
                sentences[-1].append((cells[1], spaced if inside > 0 else inside == 0 and spaced_after_joined))
                tokens += 1
            for value in (x.removeprefix("Entity=") for x in attributes if x.startswith("Entity=")):
                _read_marks(value, fields, (first, tokens - 1), brackets, name, number)
    text, spans = join_words(filter(None, sentences))
    layout = Layout(sentences=spans, format="conllu", extra=[line for _, line in lines])
    return Document(label, text, "", brackets.entities(text, spans), layout)


def _read_marks(
    value: str, fields: list[str], tokens: tuple[int, int], brackets: Brackets, name: str, line: int
) -> None:
    """On an empty node a mention opens at the next word and closes at the one before: `tokens` says which."""
    if _MARK.sub("", value):
        raise InputError(f"{name}:{line}: Entity={value} is not a sequence of marks such as (e1-person or e1)")
    for opening, closes_too, closing in _MARK.findall(value):
        label, kind = _label_and_type(opening or closing, fields)
        # Each part of a discontinuous mention, e1[1/2], is read as a mention.
        label = label.partition("[")[0]
        if opening:
            brackets.open(label, tokens[0], line, kind)
        if closes_too or closing:
            brackets.close(label, tokens[1], line)


def _label_and_type(mark: str, fields: list[str]) -> tuple[str, str]:
    values = mark.split("-")
    if len(values) == 1:
        return mark, ""
    named = dict(zip(fields or (["etype", "eid"] if _TYPE_THEN_NUMBER.match(mark) else ["eid", "etype"]), values))
    return named.get("eid") or named.get("GRP") or values[0], named.get("etype") or named.get("entity", "")
