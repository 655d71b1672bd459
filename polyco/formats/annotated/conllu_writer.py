"""Writes CorefUD that UD's validator accepts."""

import re
import unicodedata
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, count, groupby

from polyco.document import Document, Span
from polyco.formats.annotated.chains import bracket_marks, token_chains, token_spans
from polyco.formats.annotated.conllu import DECLARATION, NEW_DOCUMENT
from polyco.formats.annotated.heads import head_by_tree, head_by_words

_DECLARATION = "# global.Entity = eid-etype-head-other"
# The validator has a closed list of types. A group is a group of people.
_TYPES = {"person": "person", "group": "person", "organisation": "organization", "place": "place"}
_REPLACED_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=")
# UD's labels for "unspecified". The format demands a tree, so a text that has none gets a flat one of these.
_ANY_TAG, _ANY_RELATION = "X", "dep"
_SENTENCE_ID = re.compile(r"^(#\s*sent_id\s*=\s*)(\S+)", re.MULTILINE)
_ENTITY_PREFIX = re.compile(r"(?<=\tEntity=\()d[0-9a-f]{8}(?=e\d)")


class UniqueIds:
    """The ids in one file. Documents are written apart, so two may have the same id, or given sentence ids."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._documents = 0

    def applied(self, written: str, document: Document) -> str:
        """A document whose ids are taken gets its place in the file as part of them."""
        self._documents += 1
        # Ids that `write` made count up from the first, so only that one need be remembered.
        kept = None if document.layout.format == "conllu" else 1
        while not self._seen.isdisjoint(ids := [match[2] for match in _SENTENCE_ID.finditer(written)][:kept]):
            written = _SENTENCE_ID.sub(rf"\g<1>doc{self._documents}.\2", written)
        self._seen.update(ids)
        if prefix := _ENTITY_PREFIX.search(written):
            if prefix[0] in self._seen:
                written = written.replace(f"{prefix[0]}e", f"{prefix[0]}n{self._documents}e")
            self._seen.add(prefix[0])
        return written


def write(document: Document) -> str:
    if not document.layout.sentences:
        return ""
    label = " ".join(str(document.id).split()) or "document"
    given = document.layout.extra if document.layout.format == "conllu" else list(_plain_lines(document))
    blocks = [list(rows) for is_filled, rows in groupby(given, key=lambda row: bool(row.strip())) if is_filled]
    sentences = [nodes for rows in blocks if (nodes := [row.split("\t") for row in rows if not row.startswith("#")])]
    marks = bracket_marks(_mentions(document, label, sentences))
    lines = [row for row in given if row.startswith("# global.columns")][:1]
    lines += [next(filter(NEW_DOCUMENT.match, given), f"# newdoc id = {label}"), _DECLARATION]
    written, tokens, numbers = set(lines), count(), count(1)
    for block in blocks:
        rows = [row for row in block if not (row in written or NEW_DOCUMENT.match(row) or DECLARATION.match(row))]
        if not all(row.startswith("#") for row in rows):
            number = next(numbers)
            if not any(re.match(r"#\s*sent_id", row) for row in rows):
                rows.insert(0, f"# sent_id = {label.replace(' ', '_').replace('/', '_')}-{number}")
            rows = [row if row.startswith("#") else _with_marks(row, marks, tokens) for row in rows] + [""]
        lines += rows
    return "\n".join(lines).rstrip("\n") + "\n\n"


def _mentions(document: Document, label: str, sentences: list[list[list[str]]]) -> Iterator[tuple[Span, str, str]]:
    """The validator lets no mention cross a sentence's end, and no two share a span."""
    # udapi reads a file as one space of entity ids, so each document needs its own.
    prefix = f"d{zlib.crc32((label + document.text).encode('utf-8', 'replace')):08x}e"
    bounds = [0, *accumulate(sum(cells[0].isdigit() for cells in nodes) for nodes in sentences)]
    taken = set()
    for entity, spans in token_chains(document):
        for first, last in spans:
            sentence = bisect_right(bounds, first) - 1
            span = first, min(last, bounds[sentence + 1] - 1)
            if span not in taken:
                taken.add(span)
                head = _head(sentences[sentence], span[0] - bounds[sentence], span[1] - bounds[sentence])
                yield span, f"{prefix}{entity.id}-{_TYPES.get(entity.type, 'other')}-{head}", f"{prefix}{entity.id}"


def _head(nodes: list[list[str]], first: int, last: int) -> int:
    """The head's place in the mention, from 1. Empty nodes inside a mention count too."""
    nodes = [cells for cells in nodes if "-" not in cells[0]]
    places = [place for place, cells in enumerate(nodes) if cells[0].isdigit()]
    words = [nodes[place] for place in places]
    is_placeholder = all(cells[3] == _ANY_TAG and cells[7] in ("root", _ANY_RELATION) for cells in words)
    if is_placeholder or not all(cells[6].isdecimal() for cells in words):
        head = first + head_by_words([cells[1] for cells in words[first : last + 1]])
    else:
        head = head_by_tree([int(cells[6]) - 1 for cells in words], [cells[7] for cells in words], first, last)
    return places[head] - places[first] + 1


def _with_marks(row: str, marks: dict[int, list[str]], tokens: Iterator[int]) -> str:
    cells = row.split("\t")
    attributes = [x for x in cells[9].split("|") if x != "_" and not x.startswith(_REPLACED_ATTRIBUTES)]
    if cells[0].isdigit() and (here := marks.get(next(tokens))):
        attributes.insert(0, "Entity=" + "".join(here))
    return "\t".join([*cells[:9], "|".join(attributes) or "_"])


def _plain_lines(document: Document) -> Iterator[str]:
    starts = {start for start, _ in token_spans(document)}
    for spans in filter(None, document.layout.sentences or ()):
        words = [unicodedata.normalize("NFC", " ".join(document.text[a:b].split())) or "_" for a, b in spans]
        spaces = ["" if end in starts else " " for _, end in spans]
        yield "# text = " + "".join(map(str.__add__, words, spaces)).rstrip()
        for number, (word, space) in enumerate(zip(words, spaces), 1):
            tree = ("0", "root") if number == 1 else ("1", _ANY_RELATION)
            yield "\t".join([str(number), word, "_", _ANY_TAG, "_", "_", *tree, "_", "_" if space else "SpaceAfter=No"])
        yield ""
