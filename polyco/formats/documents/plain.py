"""Plain text, and the start that every format made of plain text shares."""

from codecs import BOM_UTF8

from polyco.formats.documents.reading import Reading, Slot
from polyco.formats.text import decode


def read(data: bytes, reading: Reading) -> None:
    reading.add([whole_text(data, reading).piece()])


def whole_text(data: bytes, reading: Reading) -> Slot:
    """The file as one slot, which is saved in UTF-8."""
    mark = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
    source = Slot(decode(data, reading.name, reading.encoding))
    reading.save = lambda: mark + source.spliced().encode()
    return source
