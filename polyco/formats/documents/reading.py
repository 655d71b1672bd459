"""A file's text as a reader builds it, with the place that each piece came from, so that edits can go back."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from polyco.document import Chapter, Span, Turn
from polyco.views.edits import Edit

Escape = Callable[[str], str]
# A letter, or enough digits for a telephone number.
_MAY_IDENTIFY = re.compile(r"[^\W\d_]|(?:\d\W{0,2}){7}")
_WORD = re.compile(r"\w+")


class Slot:
    """One string of a file, such as an element's text or a page's source. `store` puts a changed one back."""

    __slots__ = ("splices", "store", "value")

    def __init__(self, value: str, store: Callable[[str], object] | None = None) -> None:
        self.value, self.store = value, store
        self.splices: list[tuple[int, int, str]] = []

    def piece(self, start: int = 0, end: int | None = None, escape: Escape = str) -> "Piece":
        end = len(self.value) if end is None else end
        return Piece(self.value[start:end], self, start, end, escape)

    def spliced(self) -> str:
        """A place that was read twice may be edited twice. The first replacement stands for both."""
        parts, position = [], 0
        for start, end, replacement in sorted(dict.fromkeys(self.splices), key=lambda splice: splice[0]):
            if start >= position:
                parts += [self.value[position:start], replacement]
            position = max(position, end)
        return "".join(parts) + self.value[position:]


class Piece(NamedTuple):
    """Text that stands for `slot.value[start:end]`, or that the reader added, if there is no slot.

    If the two differ in length, as "&amp;" and "&" do, the piece is replaced whole or not at all.
    """

    text: str
    slot: Slot | None = None
    start: int = 0
    end: int = 0
    escape: Escape = str

    def cut(self, start: int, end: int) -> "Piece":
        """Part of a piece that reads as it is written."""
        return Piece(self.text[start:end], self.slot, self.start + start, self.start + end, self.escape)


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join([piece.text for piece in pieces])


def decoded(piece: Piece, codes: re.Pattern[str], decode: Callable[[str], str]) -> list[Piece]:
    """A piece cut at each match of `codes`, which reads as `decode` has it."""
    if not codes.search(piece.text):
        return [piece]
    text, slot, offset, _, escape = piece
    pieces, position = [], 0
    for code in codes.finditer(text):
        start, end = code.span()
        if position < start:
            pieces.append(Piece(text[position:start], slot, offset + position, offset + start, escape))
        pieces.append(Piece(decode(code[0]), slot, offset + start, offset + end, escape))
        position = end
    if position < len(text):
        pieces.append(Piece(text[position:], slot, offset + position, piece.end, escape))
    return pieces


class Reading:
    """With `everything`, `finish` puts the text that nobody sees after the rest.

    The reader sets `save`, which gives the file's bytes from what its slots have stored.
    """

    save: Callable[[], bytes]

    def __init__(self, name: str, encoding: str, everything: bool) -> None:
        self.name, self.encoding, self.everything = name, encoding, everything
        self.length = 0
        self.paragraph_break = "\n\n"
        self.paragraphs: list[Span] = []
        self.turns: list[Turn] = []
        self.chapters: list[Chapter] = []
        self.headings: list[tuple[int, Chapter]] = []
        self.skipped: list[Span] = []
        # By whatever tells a table's row from the others.
        self.rows: dict[object, Span] = {}
        self.names: list[Span] = []
        self.unsearchable: list[str] = []
        # For pseudonyms: a removal takes out something unsearchable, and a cleaning what nobody will miss.
        self.removals: list[Callable[[], object]] = []
        self.cleanings: list[Callable[[], object]] = []
        self.pieces: list[Piece] = []
        self._slots: list[Slot] = []
        self._open: int | None = None
        self._repeats: list[tuple[int, Sequence[Piece]]] = []
        self._hidden: list[tuple[Sequence[Piece], str]] = []
        self._copies: list[tuple[Span, Sequence[Piece]]] = []

    def slot(self, value: str, store: Callable[[str], object]) -> Slot:
        """A slot that is stored if an edit reaches it."""
        self._slots.append(Slot(value, store))
        return self._slots[-1]

    @property
    def text(self) -> str:
        return text_of(self.pieces)

    @property
    def next_offset(self) -> int:
        return self.length + len(self.paragraph_break) * (self._open is None and self.length > 0)

    def add(self, pieces: Sequence[Piece]) -> Span:
        """Goes on with the paragraph, or opens one."""
        start = self.next_offset
        if self._open is None:
            self.pieces.append(Piece(self.paragraph_break[: start - self.length]))
            self._open = start
        self.pieces += pieces
        self.length = start + sum([len(piece.text) for piece in pieces])
        return start, self.length

    def end_paragraph(self) -> None:
        if self._open is not None:
            self.paragraphs.append((self._open, self.length))
            self._open = None

    def paragraph(self, pieces: Sequence[Piece]) -> Span:
        self.end_paragraph()
        span = self.add(pieces)
        self.end_paragraph()
        return span

    def extend_row(self, row: object, span: Span) -> None:
        self.rows[row] = self.rows.get(row, span)[0], span[1]

    def repeat(self, pieces: Sequence[Piece], offset: int) -> None:
        """The text at `offset` stands in these places too, and they change with it."""
        self._repeats.append((offset, pieces))

    def copy(self, pieces: Sequence[Piece], of: Span) -> None:
        """Another version of a stretch, in nearly the same words, such as the HTML of a mail."""
        if self.everything:
            self.hide(pieces, "prose")
        else:
            self._copies.append((of, pieces))

    def hide(self, pieces: Sequence[Piece], role: str) -> None:
        """Text that nobody sees. It is "prose", the "name" of a person, or "code", which is searched but not tagged."""
        if self.everything:
            self._hidden.append((pieces, role))

    def leave_out(self, description: str, remove: Callable[[], object]) -> None:
        if self.everything:
            self.unsearchable.append(description)
            self.removals.append(remove)

    def hidden_prose(self) -> list[Piece]:
        return [piece for pieces, role in self._hidden if role != "code" for piece in pieces]

    def finish(self) -> None:
        """Equal hidden strings are read once, so a link and its target cannot come to differ."""
        self.end_paragraph()
        text = self.text
        placed = {(text[start:end], "name"): start for start, end in self.names}
        for pieces, role in sorted(self._hidden, key=lambda hidden: hidden[1] == "code"):
            key = text_of(pieces), role
            if key in placed:
                self.repeat(pieces, placed[key])
            elif _MAY_IDENTIFY.search(key[0]):
                span = self.paragraph(pieces)
                placed[key] = span[0]
                {"name": self.names, "code": self.skipped}.get(role, []).append(span)
        # A heading that is alone at its level is the title of the whole.
        counts = Counter(level for level, _ in self.headings)
        top = min((level for level in counts if counts[level] > 1), default=None)
        self.chapters = self.chapters or [chapter for level, chapter in self.headings if level == top]

    def apply(self, edits: Sequence[Edit]) -> None:
        """`edits` are in text order, and do not overlap."""
        for offset, pieces in [(0, self.pieces), *self._repeats]:
            _splice(pieces, offset, edits)
        text = self.text
        for span, pieces in self._copies:
            _splice(pieces, 0, list(_carried(edits, text, span, text_of(pieces))))
        for slot in self._slots:
            if slot.splices and slot.store:
                slot.store(slot.spliced())


def _splice(pieces: Sequence[Piece], offset: int, edits: Sequence[Edit]) -> None:
    """A replacement goes where its first character was, and so takes that character's formatting."""
    index, written = bisect_right(edits, offset, key=lambda edit: edit.end), -1
    for text, slot, start, end, escape in pieces:
        after = offset + len(text)
        while index < len(edits) and edits[index].start < after:
            edit = edits[index]
            if slot and text:
                span = start + max(edit.start - offset, 0), start + min(edit.end - offset, len(text))
                replacement = escape(edit.replacement) if written < index else ""
                slot.splices.append((*(span if len(text) == end - start else (start, end)), replacement))
                written = index
            if edit.end > after:
                break
            index += 1
        offset = after


def _carried(edits: Sequence[Edit], text: str, span: Span, copy: str) -> Iterator[Edit]:
    """The edits of `span`, moved to the same words in `copy`."""
    from difflib import SequenceMatcher

    first, last = (bisect_right(edits, offset, key=lambda edit: edit.end) for offset in span)
    if first == last:
        return
    ours, theirs = list(_WORD.finditer(text, *span)), list(_WORD.finditer(copy))
    blocks = SequenceMatcher(None, [word[0] for word in ours], [word[0] for word in theirs]).get_matching_blocks()
    pairs = [(ours[a + step], theirs[b + step]) for a, b, size in blocks for step in range(size)]
    starts, ends = {a.start(): b.start() for a, b in pairs}, {a.end(): b.end() for a, b in pairs}
    for edit in edits[first:last]:
        if edit.start in starts and edit.end in ends:
            yield Edit(starts[edit.start], ends[edit.end], edit.replacement)
