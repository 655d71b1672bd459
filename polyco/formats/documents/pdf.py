"""PDF: the text in the order in which it was set, joined over lines, hyphens, columns and pages."""

import ctypes
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from polyco.document import Chapter
from polyco.errors import InputError
from polyco.formats.binary import described
from polyco.formats.documents.pdf_lines import Line, paragraphs, spaces_for, with_footnotes_last, without_running_heads
from polyco.formats.documents.reading import Reading, Slot

# PDFium is not safe in threads.
_LOCK = threading.Lock()
_MARKS_WITHIN = 4096
# PDFium puts one of these for a hyphen that ends a line, and leaves out the line break.
_LINE = re.compile("[^\\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
_WORD = re.compile(r"\S+")
_PLAIN = {2: "-", 0xFFFE: "-"} | {x: unicodedata.normalize("NFKC", chr(x)) for x in range(0xFB00, 0xFB07)}
_UNMAPPED = re.compile("[\x00-\x08\x0b-\x1f\ue000-\uf8ff\ufffd\uffff]")


def read(data: bytes, reading: Reading) -> None:
    name = reading.name
    if b"%PDF-" not in data[:_MARKS_WITHIN]:
        raise InputError(f"{name}: {described(data) or 'not a PDF; see --input-format'}")
    if b"%%EOF" not in data.rstrip(b"\0")[-_MARKS_WITHIN:]:
        raise InputError(f"{name}: a PDF that is cut short; get a new copy")
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            pages, notes = _pages(document, reading)
            outline = [(x.get_dest(), x.get_title()) for x in document.get_toc(max_depth=1)]
            titles = [(place.get_index(), title) for place, title in outline if place]
            reading.unsearchable += ["the attached files"] * bool(reading.everything and document.count_attachments())
    except pdfium.PdfiumError as error:
        is_locked = getattr(error, "err_code", None) in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
        cause = "locked with a password; save a copy without one" if is_locked else "damaged; get a new copy"
        raise InputError(f"{name}: a PDF that is {cause}") from error
    if not any(pages) and not notes:
        raise InputError(f"{name}: a PDF with no text in it, such as a scan; run OCR on it first")
    body, heads = without_running_heads(pages)
    found = [*paragraphs(with_footnotes_last(body)), *((len(pages), text) for text in [*notes, *heads])]
    source = Slot("\n\n".join(text for _, text in found))
    starts: dict[int | None, list[tuple[int, str]]] = {}
    for page, text in found:
        start, _ = reading.paragraph([source.piece(reading.next_offset, reading.next_offset + len(text))])
        starts.setdefault(page, []).append((start, text.casefold()))
    chapters = {_start_of(title, starts[page]): title for page, title in titles if page in starts}
    reading.chapters = [Chapter(start, chapters[start]) for start in sorted(chapters)] if len(chapters) > 1 else []
    reading.save = lambda: f"{source.spliced()}\n".encode()


def _start_of(title: str, page: list[tuple[int, str]]) -> int:
    return next((start for start, text in page if title.casefold() in text[: 2 * len(title)]), page[0][0])


def _pages(document: Any, reading: Reading) -> tuple[list[list[Line]], list[str]]:
    """Each page's lines, and what was typed into forms and comments."""
    pages: list[list[Line]] = []
    notes: list[str] = []
    for number in range(len(document)):
        with closing(document[number]) as page:
            lines = list(_lines(page, number))
            counts = Counter(bool(_UNMAPPED.search(word)) for line in lines for word in line.text.split())
            is_garbled = counts[True] > counts[False]
            pages.append([] if is_garbled else [x._replace(text=_UNMAPPED.sub(" ", x.text).strip()) for x in lines])
            pages[-1] = [line for line in pages[-1] if line.text]
            notes += _notes(page)
            has_picture = next(page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE]), None) is not None
            if is_garbled or has_picture and not lines:
                reading.unsearchable.append(f"page {number + 1}, which needs OCR")
            elif has_picture and reading.everything:
                reading.unsearchable.append("the pictures")
    return pages, notes


def _lines(page: Any, number: int) -> Iterator[Line]:
    with closing(page.get_textpage()) as characters:
        # One at a time, since the page's whole text may skip some, and offsets would no longer find their boxes.
        codes = (pdfium_c.FPDFText_GetUnicode(characters.raw, index) for index in range(characters.count_chars()))
        text = "".join([chr(min(code, 0x10FFFF)) for code in codes])
        width, height = page.get_size()
        for line in _LINE.finditer(text):
            words = list(_WORD.finditer(text, *line.span()))
            starts = [characters.get_charbox(word.start(), loose=True) for word in words]
            ends = [characters.get_charbox(word.end() - 1, loose=True)[2] for word in words]
            left, bottom, _, top = starts[0]
            spaces = spaces_for([start[0] - end for start, end in zip(starts[1:], ends)], top - bottom)
            joined = "".join(space + word[0] for space, word in zip(["", *spaces], words)).translate(_PLAIN)
            joined = joined.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            yield Line(joined, number, left / width, ends[-1] / width, bottom / height, (top - bottom) / height)


def _notes(page: Any) -> Iterator[str]:
    for index in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        note = pdfium_c.FPDFPage_GetAnnot(page, index)
        kind = pdfium_c.FPDFAnnot_GetSubtype(note)
        if kind == pdfium_c.FPDF_ANNOT_WIDGET:
            label, value = _string(note, b"T"), _string(note, b"V")
            text = f"{label}: {value}".removeprefix(": ") if value not in ("", "Off") else ""
        else:
            text = "" if kind in (pdfium_c.FPDF_ANNOT_LINK, pdfium_c.FPDF_ANNOT_POPUP) else _string(note, b"Contents")
        pdfium_c.FPDFPage_CloseAnnot(note)
        if text:
            yield text


def _string(note: Any, key: bytes) -> str:
    size = pdfium_c.FPDFAnnot_GetStringValue(note, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    pdfium_c.FPDFAnnot_GetStringValue(note, key, ctypes.cast(buffer, ctypes.POINTER(pdfium_c.FPDF_WCHAR)), size)
    return " ".join(buffer.raw.decode("utf-16-le", "replace").replace("\0", "").split())
