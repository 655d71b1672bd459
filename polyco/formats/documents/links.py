"""Strings that a program reads, such as web addresses and ids. A replacement in one must leave it valid."""

import re
from unicodedata import normalize
from urllib.parse import quote, unquote

from polyco.formats.documents.reading import Piece, decoded

# One character at a time, so that a name can be replaced without its neighbours.
PERCENT_CODE = r"%[c-dC-D]\w%[89abAB]\w|%[eE]\w(?:%[89abAB]\w){2}|%[fF]\w(?:%[89abAB]\w){3}|%[0-7][0-9a-fA-F]"
_PERCENT_CODE = re.compile(PERCENT_CODE)


def in_code(replacement: str) -> str:
    """Only what needs no escape in an id, a path, a script or an address: "Zoë O'Neill" is "ZoeONeill"."""
    return quote(re.sub(r"[^\w.@+-]", "", normalize("NFKD", replacement)), safe="@+")


def as_code(piece: Piece) -> list[Piece]:
    return decoded(piece._replace(escape=in_code), _PERCENT_CODE, unquote)
