"""Strings that a program reads, such as web addresses, ids and styles. A replacement in one must leave it valid."""

import html
import re
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from unicodedata import normalize
from urllib.parse import quote, unquote

from polyco.formats.documents.reading import Piece, Reading, decoded

# A grey dot, which is stretched to the size of the picture that it replaces.
BLANK_PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b550000000a49444154789c63b8030000de00"
    "dd5de1c9560000000049454e44ae426082"
)
# The language's own words name nobody, though people are called Max, Li, Black and Georgia.
KEYWORD_ATTRIBUTES = frozenset(
    "face color bgcolor align valign lang xml:lang type media-type rel charset media sizes http-equiv dir role "
    "epub:type".split()
)
# In a style sheet that leaves comments, addresses, strings other than fonts' names, classes and ids.
FREE_TEXT_IN_STYLE = re.compile(
    r"""font[\w-]{0,20}\s*+:(?:&\w+;|[^;{}])*+ | \#[\da-f]{3,8}\b | /\*(.*?)(?:\*/|\Z) | url\(([^)]*+)
    | "([^"\n]*+)" | '([^'\n]*+)' | [.\#]([^\W\d][\w-]*+)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_UNBROKEN = re.compile(r"\S+")
_LINK_PARTS = re.compile(r"""[/#"']""")
_BLANK_ADDRESS = f"data:image/png;base64,{b64encode(BLANK_PNG).decode()}"
_EMBEDDED_FILE = re.compile(
    r"data:([\w.+/-]*)(?:;[\w=.-]+)*;base64,[\w+/=%]*(?:\s+[\w+/=%]{20,}|\s+[\w+/]*=+(?![\"'\w]))*"
)
# One character at a time, so that a name can be replaced without its neighbours.
_CODES = re.compile(
    r"%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%[0-7][\da-f]|&#\d+;?|&#x[\da-f]+;?"
    r"|&\w{1,32};|\\u[0-9a-c][\da-f]{3}",
    re.IGNORECASE,
)


def in_code(replacement: str) -> str:
    """Only what needs no escape in an id, a path, a script or an address: "Zoë O'Neill" is "ZoeONeill"."""
    return quote(re.sub(r"[^\w.@+-]", "", normalize("NFKD", replacement)), safe="@+")


def unescaped(piece: Piece) -> list[Piece]:
    return decoded(piece, _CODES, _character)


def _character(code: str) -> str:
    return chr(int(code[2:], 16)) if code[0] == "\\" else html.unescape(unquote(code))


def as_code(piece: Piece) -> list[Piece]:
    return unescaped(piece._replace(escape=in_code))


def between(piece: Piece, pattern: re.Pattern[str]) -> Iterator[Piece]:
    """The parts of a piece that `pattern` does not match."""
    position = 0
    for match in pattern.finditer(piece.text):
        yield piece.cut(position, match.start())
        position = match.end()
    yield piece.cut(position, len(piece.text))


def without_embedded_files(piece: Piece, reading: Reading) -> Iterator[Piece]:
    """A `data:` address holds a whole file. It is noted as unsearchable, and can be replaced by a blank picture."""
    for match in _EMBEDDED_FILE.finditer(piece.text):
        if piece.slot and match[0] != _BLANK_ADDRESS:
            splice = piece.start + match.start(), piece.start + match.end(), _BLANK_ADDRESS
            reading.leave_out(f"embedded {match[1] or 'file'}", partial(piece.slot.splices.append, splice))
    return between(piece, _EMBEDDED_FILE)


def hide_link(link: Piece, reading: Reading) -> None:
    """Each step of a path is read apart, so that it changes as the file or id of that name does."""
    for whole in without_embedded_files(link, reading):
        for part in [whole] if ":" in whole.text or "&#" in whole.text else between(whole, _LINK_PARTS):
            reading.hide(as_code(part), "code")


def hide_escaped_words(reading: Reading) -> None:
    """An address that was pasted into prose, such as "Ren%C3%A9e.pdf", is read a second time without its escapes."""
    for piece in [*reading.pieces, *reading.hidden_prose()]:
        if ("%" in piece.text or "&" in piece.text) and len(piece.text) == piece.end - piece.start:
            for word in _UNBROKEN.finditer(piece.text):
                if _CODES.search(word[0]):
                    reading.hide(as_code(piece.cut(*word.span())), "code")


def hide_style(piece: Piece, reading: Reading) -> None:
    for found in FREE_TEXT_IN_STYLE.finditer(piece.text):
        if found.lastindex:
            hide_link(piece.cut(*found.span(found.lastindex)), reading)
