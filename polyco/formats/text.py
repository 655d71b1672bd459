"""Bytes to text, with errors that name the place."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from polyco.errors import InputError
from polyco.formats.binary import OPENING_BYTES, described
from polyco.limits import MAX_LINE_CHARACTERS

# Stands for a line that is too long to hold. Its NUL makes it fail wherever an undecoded line does.
OVERLONG_LINE = "\0overlong\n"


def _codec(encoding: str) -> str:
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def wrong_encoding(name: str, line: int, encoding: str, text: str = "") -> InputError:
    if text.strip() == OVERLONG_LINE.strip():
        return InputError(f"{name}:{line}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line; split it")
    if "\0" in text:
        return InputError(f"{name}:{line}: has a NUL character; if the file is UTF-16, say so with --encoding")
    return InputError(
        f"{name}:{line}: not {encoding} text; name its encoding with --encoding, such as cp1252 or utf-16"
    )


def _refuse_binary(opening: bytes, name: str) -> None:
    if description := described(opening):
        raise InputError(f"{name}: {description}")


def decode(data: bytes, name: str, encoding: str = "utf-8") -> str:
    """Line ends are kept as they are; only a byte-order mark is dropped."""
    _refuse_binary(data, name)
    try:
        text = data.decode(_codec(encoding))
    except UnicodeError as error:
        raise wrong_encoding(name, 1 + data.count(b"\n", 0, getattr(error, "start", 0)), encoding) from error
    # UTF-16 without a byte-order mark is valid UTF-8, full of NULs.
    if "\0" in text:
        raise wrong_encoding(name, 1 + text.count("\n", 0, text.index("\0")), encoding, text)
    return text


def read_text(path: Path, encoding: str = "utf-8") -> str:
    return decode(path.read_bytes(), str(path), encoding)


def decoded_lines(stream: IO[bytes], name: str, encoding: str, newline: str | None = None) -> Iterator[str]:
    """`is_undecoded` tells a line that could not be decoded, so that only its document need fail."""
    number = 0
    if hasattr(stream, "peek"):
        _refuse_binary(stream.peek(OPENING_BYTES), name)
    try:
        file = io.TextIOWrapper(stream, _codec(encoding), "surrogateescape", newline)
        for number, line in enumerate(iter(lambda: _next_line(file), ""), 1):
            if number == 1 and "\0" in line and line != OVERLONG_LINE:
                raise wrong_encoding(name, number, encoding)
            yield line
    except UnicodeError as error:
        raise wrong_encoding(name, number + 1, encoding) from error


def _next_line(file: IO[str]) -> str:
    line = file.readline(MAX_LINE_CHARACTERS + 1)
    if len(line) <= MAX_LINE_CHARACTERS:
        return line
    while line and not line.endswith(("\n", "\r")):
        line = file.readline(io.DEFAULT_BUFFER_SIZE)
    return OVERLONG_LINE


def is_undecoded(line: str) -> bool:
    try:
        # Bad bytes were read as lone surrogates. Encoding finds those much faster than a pattern does.
        return b"\0" in line.encode()
    except UnicodeEncodeError:
        return True
