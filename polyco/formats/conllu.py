"""CorefUD: CoNLL-U with mentions in the Entity attribute of the last column."""

import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import count

from polyco.document import Document, Layout
from polyco.errors import InputError
from polyco.formats.chains import Brackets, bracket_marks, join_words, token_chains, token_spans
from polyco.formats.conll import Lines

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
_MARK = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_TYPES = {"person": "person", "group": "group", "organization": "organisation", "place": "place"}
_REPLACED_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=")
_REWRITTEN_COMMENT = re.compile(r"#\s*(?:newdoc|global\.Entity)\b")


def split_documents(lines: Iterable[str]) -> Iterator[Lines]:
    block: Lines = []
    has_tokens = False
    for number, line in enumerate(lines, 1):
        if _NEW_DOCUMENT.match(line) and has_tokens:
            yield block
            block, has_tokens = [], False
        block.append((number, line.strip(" \r\n")))
        has_tokens = has_tokens or bool(line.strip()) and not line.startswith("#")
    if has_tokens or any(_NEW_DOCUMENT.match(line) for _, line in block):
        yield block


def read(lines: Lines, name: str, default_id: str) -> Document:
    sentences: list[list[tuple[str, bool]]] = [[]]
    brackets, label, tokens = Brackets(name), default_id, 0
    joined_until, spaced_after_joined = 0, True
    for number, line in lines:
        if not line.strip():
            sentences.append([])
            joined_until = 0
        elif line.startswith("#"):
            label = match[1] or label if (match := _NEW_DOCUMENT.match(line)) else label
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
                _read_marks(value, (first, tokens - 1), brackets, name, number)
    text, spans = join_words(filter(None, sentences))
    layout = Layout(sentences=spans, format="conllu", extra=[line for _, line in lines])
    return Document(label, text, "", brackets.entities(text, spans), layout)


def _read_marks(value: str, tokens: tuple[int, int], brackets: Brackets, name: str, line: int) -> None:
    """On an empty node a mention opens at the next word and closes at the one before: `tokens` says which."""
    if _MARK.sub("", value):
        raise InputError(f"{name}:{line}: Entity={value} is not a sequence of marks such as (e1-person or e1)")
    for opening, closes_too, closing in _MARK.findall(value):
        label, _, rest = (opening or closing).partition("-")
        # Each part of a discontinuous mention, e1[1/2], is read as a mention.
        label = label.partition("[")[0]
        if opening:
            brackets.open(label, tokens[0], line, _TYPES.get(rest.partition("-")[0], "thing"))
        if closes_too or closing:
            brackets.close(label, tokens[1], line)


def write(document: Document) -> str:
    label = " ".join(str(document.id).split()) or "document"
    # udapi reads a file as one space of entity ids, so each document needs its own.
    prefix = f"d{zlib.crc32((label + document.text).encode('utf-8', 'replace')):08x}e"
    names = {"organisation": "organization", "thing": "other"}
    marks = bracket_marks(
        (span, f"{prefix}{entity.id}-{names.get(entity.type, entity.type)}", f"{prefix}{entity.id}")
        for entity, spans in token_chains(document)
        for span in spans
    )
    given = document.layout.extra if document.layout.format == "conllu" else _plain_lines(document)
    lines = [f"# newdoc id = {label}", "# global.Entity = eid-etype-head-other"]
    tokens, sentences = count(), count(1)
    for block in filter(None, re.split(r"\n\s*\n", "\n".join(given).strip("\n"))):
        rows = [row for row in block.split("\n") if row.strip() and not _REWRITTEN_COMMENT.match(row)]
        if not all(row.startswith("#") for row in rows):
            number = next(sentences)
            if not any(re.match(r"#\s*sent_id", row) for row in rows):
                rows.insert(0, f"# sent_id = {label.replace(' ', '_').replace('/', '_')}-{number}")
            rows = [row if row.startswith("#") else _with_marks(row, marks, tokens) for row in rows] + [""]
        lines += rows
    return "\n".join(lines) + "\n" if document.layout.sentences else ""


def _with_marks(row: str, marks: dict[int, list[str]], tokens: Iterator[int]) -> str:
    cells = row.split("\t")
    attributes = [x for x in cells[9].split("|") if x != "_" and not x.startswith(_REPLACED_ATTRIBUTES)]
    if cells[0].isdigit() and (here := marks.get(next(tokens))):
        attributes.insert(0, "Entity=" + "".join(here))
    return "\t".join([*cells[:9], "|".join(attributes) or "_"])


def _plain_lines(document: Document) -> Iterator[str]:
    starts = {start for start, _ in token_spans(document)}
    for spans in filter(None, document.layout.sentences or ()):
        yield "# text = " + " ".join(document.text[spans[0][0] : spans[-1][1]].split())
        for number, (start, end) in enumerate(spans, 1):
            word = " ".join(document.text[start:end].split()) or "_"
            yield "\t".join([str(number), word, *"_______", "SpaceAfter=No" if end in starts else "_"])
        yield ""
