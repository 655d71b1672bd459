"""Tells a file that is not text by its first bytes, so that it is refused as what it is, in any encoding."""

import re

_SIGNATURES = {
    rb"%PDF-\d": "a PDF; end its name in .pdf, or give --input-format pdf",
    rb"\xd0\xcf\x11\xe0.*E\0n\0c\0r\0y\0p\0t\0e\0d\0P": "locked with a password; save a copy without one",
    rb"\xd0\xcf\x11\xe0": "an old Office file, such as .doc or .msg; save it as .docx, .eml or CSV",
    rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis": "an OpenDocument file; save it as .docx or CSV",
    rb"PK\x03\x04": "a binary file, packed as a zip; of these, .docx, .epub and .zip are read",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture, not text; run OCR on it first",
    rb"ID3[\2-\4]|RIFF.{4}(?:WAVE|AVI )|OggS\0|fLaC\0|\0.{3}ftyp": "a recording, not text; give its transcript",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "a compressed file; end its name in .gz, .bz2 or .xz",
}
OPENING_BYTES = 4096
# Not tabs, line and page breaks, a terminal's escape and backspace, or the NULs of UTF-16.
_CONTROLS = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
# These are 9% of random bytes, and under 2% of English in UTF-16, where a curly quote has one.
_BINARY_SHARE = 0.04
_FEWEST_CONTROLS = 8


def described(data: bytes) -> str:
    """What the file is and what to do about it, or "" if it may be text."""
    for signature, description in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return description
    opening = data[:OPENING_BYTES]
    if opening.startswith((b"\xff\xfe", b"\xfe\xff")):
        return ""
    controls = len(opening) - len(opening.translate(None, _CONTROLS))
    is_binary = controls > max(_BINARY_SHARE * len(opening), _FEWEST_CONTROLS) or bytes(8) in opening
    return "a binary file, not text" if is_binary else ""
