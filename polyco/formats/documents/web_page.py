"""HTML. No parser tells where each word and attribute stood, so the source is scanned here, and kept as it is."""

import codecs
import html
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from polyco.formats.documents.blocks import Block, show
from polyco.formats.documents.code import (
    KEYWORD_ATTRIBUTES,
    as_code,
    between,
    hide_link,
    hide_style,
    without_embedded_files,
)
from polyco.formats.documents.reading import Piece, Reading, Slot, decoded
from polyco.formats.text import decode

_MARKUP = re.compile(
    r"""<!--(?P<comment>.*?)(?:--!?>|\Z) | <!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z) | <[!?](?P<declaration>[^>]*+)>?
    | <(?P<closes>/?)(?P<tag>[a-zA-Z][^\s/>]*+) (?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+) >?""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]++)\s*+(?:=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_ANY_TAG = re.compile(r"<[^<>]*>")
_CHARACTER = r"&#\d+;?|&#[xX][\da-fA-F]+;?|&\w{1,32};?|[\xad\u200b\u2060]"
_CHARACTERS = re.compile(_CHARACTER)
_CHARACTERS_AND_SPACES = re.compile(rf"{_CHARACTER}|[ \t\r\n\f]{{2,}}|[\t\r\n\f]")
_SPACES = " \t\r\n\f"
_DECLARED = re.compile(rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_DECLARED_WITHIN = 2048
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_NOTE_NUMBER = re.compile(r"\d{1,3}")
_WHITE_SPACE = re.compile(r"\s+")
_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table td text "
    "textarea th tr ul".split()
)
_EMPTY = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_ENDS_ITS_SIBLING = frozenset(("p", "li", "dd", "dt", "td", "th", "tr", "option"))
_RAW = {tag: re.compile(rf"</{tag}\b|\Z", re.IGNORECASE) for tag in ("script", "style", "title")}
_PROSE_ATTRIBUTES = frozenset("alt title content value placeholder label summary aria-label abbr srcdoc".split())
_AUTHOR = re.compile(r"(?:dc\.|dcterms\.|data-)?(?:author|creator)", re.IGNORECASE)


def read(data: bytes, reading: Reading) -> None:
    saved = [data]
    show(blocks_of(source_of(data, reading, saved.append), reading), reading)
    reading.save = saved.pop


def source_of(data: bytes, reading: Reading, store: Callable[[bytes], object]) -> Slot:
    """A page that declares its encoding is written in it again, and any other in UTF-8."""
    declared = "utf-8"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)):
        declared = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-16"
    elif (found := _DECLARED.search(data, 0, _DECLARED_WITHIN)) and b"16" not in found[1]:
        declared = as_browsers_read(found[1].decode())
    text = decode(data, reading.name, declared if reading.encoding == "utf-8" else reading.encoding)
    store(text.encode(declared, "xmlcharrefreplace"))
    return reading.slot(text, lambda changed: store(changed.encode(declared, "xmlcharrefreplace")))


def as_browsers_read(charset: str) -> str:
    """Text that claims to be Latin-1 has Windows's curly quotes in it. ASCII and unknown names are read as UTF-8."""
    with suppress(LookupError, ValueError):
        "".encode(charset)
        name = codecs.lookup(charset).name
        return {"iso8859-1": "cp1252", "ascii": "utf-8", "gb2312": "gbk"}.get(name, name)
    return "utf-8"


def blocks_of(source: Slot, reading: Reading) -> list[Block]:
    """The paragraphs that a browser shows. All other text goes to `reading` as hidden."""
    return _Scanner(source, reading).scan()


class _Open(NamedTuple):
    """An element that is not closed yet, with what holds for all that is inside it."""

    tag: str = ""
    depth: int = 0
    heading: int = 0
    row: object = None
    is_hidden: bool = False
    is_code: bool = False
    keeps_spaces: bool = False


class _Scanner:
    def __init__(self, source: Slot, reading: Reading) -> None:
        self._source, self._reading = source, reading
        self._open, self._counts = [_Open()], Counter[str]()
        self._blocks: list[Block] = []
        self._block, self._length = Block(), 0
        # White space counts only between words.
        self._gap: Piece | None = None
        self._unseen: list[Piece] = []

    def scan(self) -> list[Block]:
        source, position = self._source, 0
        while markup := _MARKUP.search(source.value, position):
            self._text(position, markup.start())
            position = markup.end()
            tag = (markup["tag"] or "").lower()
            if not tag:
                self._hide_remark(source.piece(*markup.span(markup.lastgroup or 0), html.escape), markup.lastgroup)
            elif markup["closes"]:
                self._close(tag)
            else:
                position = self._start(tag, markup)
        self._text(position, len(source.value))
        self._end_block()
        return self._blocks

    def _start(self, tag: str, markup: re.Match[str]) -> int:
        """Gives the offset at which to go on."""
        if tag in _BLOCKS:
            self._end_block()
            if self._open[-1].tag == "p" or self._open[-1].tag == tag and tag in _ENDS_ITS_SIBLING:
                self._close(self._open[-1].tag)
        values = self._attributes(tag, *markup.span("attributes"))
        if tag == "br":
            self._break_line()
        if tag in _EMPTY or markup["attributes"].endswith("/"):
            return markup.end()
        if tag in _RAW and (end := _RAW[tag].search(self._source.value, markup.end())):
            self._hide_raw(tag, self._source.piece(markup.end(), end.start(), html.escape), values.get("type", ""))
            return end.start()
        outer = self._open[-1]
        is_unseen = "hidden" in values or bool(_UNSEEN_STYLE.search(values.get("style", "")))
        opened = _Open(
            tag,
            depth=outer.depth + (tag == "blockquote"),
            heading=int(tag[1]) if tag in _BLOCKS and tag[1:].isdigit() else outer.heading,
            row=object() if tag == "tr" else outer.row,
            is_hidden=outer.is_hidden or is_unseen or tag in ("template", "noscript", "desc", "metadata"),
            is_code=outer.is_code or tag in ("code", "kbd", "samp"),
            keeps_spaces=outer.keeps_spaces or tag in ("pre", "textarea"),
        )
        self._open.append(opened)
        self._counts[tag] += 1
        return markup.end()

    def _close(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_block()
        while self._counts[tag]:
            closed = self._open.pop().tag
            self._counts[closed] -= 1
            if closed == tag:
                break

    def _attributes(self, tag: str, start: int, end: int) -> dict[str, str]:
        found = list(_ATTRIBUTE.finditer(self._source.value, start, end))
        values = {match[1].lower(): match[2] or match[3] or match[4] or "" for match in found}
        self._block.ids += [values[key] for key in ("id", "name") if key in values]
        for match in found if self._reading.everything else ():
            key, group = match[1].lower(), match.lastindex or 1
            if group == 1 or key in KEYWORD_ATTRIBUTES or key.startswith("xmlns"):
                continue
            piece = self._source.piece(*match.span(group), _unquoted_value if match[4] else html.escape)
            if key == "style":
                hide_style(piece, self._reading)
                continue
            for part in without_embedded_files(piece, self._reading):
                if key in _PROSE_ATTRIBUTES and "://" not in part.text or key.startswith("data-") and " " in part.text:
                    is_author = _AUTHOR.fullmatch(values.get("name", "") if key == "content" else key)
                    self._reading.hide(decoded(part, _CHARACTERS, _character), "name" if is_author else "prose")
                else:
                    for word in between(part, _WHITE_SPACE) if key == "class" else [part]:
                        hide_link(word, self._reading)
        return values

    def _hide_raw(self, tag: str, piece: Piece, kind: str) -> None:
        if tag == "title":
            self._reading.hide(decoded(piece, _CHARACTERS, _character), "prose")
        elif tag == "style":
            hide_style(piece, self._reading)
        else:
            for part in without_embedded_files(piece, self._reading):
                self._reading.hide(as_code(part), "prose" if "ld+json" in kind else "code")

    def _hide_remark(self, piece: Piece, kind: str | None) -> None:
        """Word keeps a page's author and other properties as markup in a comment."""
        if kind == "declaration":
            is_standard = piece.text.lower().startswith(("doctype", "xml ")) and "[" not in piece.text
            self._reading.hide([] if is_standard else as_code(piece), "code")
            return
        for tag in _ANY_TAG.finditer(piece.text):
            if "=" in tag[0]:
                hide_style(piece.cut(*tag.span()), self._reading)
        for text in between(piece, _ANY_TAG):
            for part in without_embedded_files(text, self._reading):
                self._reading.hide(decoded(part, _CHARACTERS, _character), "prose")

    def _text(self, start: int, end: int) -> None:
        state, raw = self._open[-1], self._source.piece(start, end, _escape_text)
        if state.is_hidden:
            self._unseen += decoded(raw, _CHARACTERS_AND_SPACES, _character)
            return
        if self._unseen and raw.text:
            self._unseen.append(Piece(" "))
        first, last = len(raw.text) - len(raw.text.lstrip(_SPACES)), len(raw.text.rstrip(_SPACES))
        if first and not self._gap:
            self._gap = self._space(raw.cut(0, first))
        if first < last:
            codes = _CHARACTERS if state.keeps_spaces else _CHARACTERS_AND_SPACES
            pieces = decoded(raw.cut(first, last), codes, _character)
            # In brackets a note's number is passed over, and is not taken for part of the word before it.
            is_note = self._counts["sup"] and _NOTE_NUMBER.fullmatch(raw.text)
            self._add([Piece("["), *pieces, Piece("]")] if is_note else pieces)
            self._gap = self._space(raw.cut(last, len(raw.text))) if last < len(raw.text) else None

    def _space(self, raw: Piece) -> Piece:
        return raw if self._open[-1].keeps_spaces else raw._replace(text=" ")

    def _add(self, pieces: list[Piece]) -> None:
        block, state = self._block, self._open[-1]
        if not block.pieces:
            block.depth, block.heading, block.row = state.depth, state.heading, state.row
        elif self._gap:
            block.pieces.append(self._gap)
            self._length += len(self._gap.text)
        block.pieces += pieces
        start = self._length
        self._length += sum(len(piece.text) for piece in pieces)
        if state.is_code:
            block.code.append((start, self._length))

    def _break_line(self) -> None:
        if self._open[-1].is_hidden:
            self._unseen.append(Piece("\n"))
        elif self._gap == _LINE_BREAK:
            self._end_block()
        else:
            self._gap = _LINE_BREAK

    def _end_block(self) -> None:
        if self._unseen:
            self._reading.hide(self._unseen, "prose")
        is_blank = not any(piece.text.strip() for piece in self._block.pieces)
        if not is_blank:
            self._blocks.append(self._block)
        self._block = Block(ids=self._block.ids if is_blank else [])
        self._length, self._gap, self._unseen = 0, None, []


_LINE_BREAK = Piece("\n")
_escape_text = partial(html.escape, quote=False)


def _unquoted_value(replacement: str) -> str:
    return html.escape(replacement).replace(" ", "&#32;")


def _character(code: str) -> str:
    """A soft hyphen or a space of no width would hide a name from the search."""
    return " " if code[0] in _SPACES else html.unescape(code).strip("\xad\u200b\u2060")
