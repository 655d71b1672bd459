"""Bytes to text, with errors that name the place."""

import codecs
from pathlib import Path

from polyco.errors import InputError


def decode(data: bytes, name: str, encoding: str = "utf-8", first_line: int = 1) -> str:
    """Line ends are kept as they are; only a byte-order mark is dropped."""
    try:
        text = data.decode("utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)
    except UnicodeError as error:
        line = first_line + data.count(b"\n", 0, getattr(error, "start", 0))
        raise InputError(f"{name}:{line}: not {encoding} text; name its encoding with --encoding") from error
    if "\0" in text:
        raise InputError(f"{name}: has NUL characters, so it is not {encoding} text; see --encoding")
    return text


def read_text(path: Path, encoding: str = "utf-8") -> str:
    return decode(path.read_bytes(), str(path), encoding)
