"""A file as one Document, and the same file with edits of that Document's text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from polyco.document import Document, Layout, Span
from polyco.errors import InputError
from polyco.formats.documents.kinds import KINDS, format_of, written_suffix
from polyco.formats.documents.reading import Reading
from polyco.limits import MAX_DOCUMENT_CHARACTERS, MAX_FILE_BYTES
from polyco.views.edits import Edit


@dataclass(frozen=True)
class Original:
    """What a document's `layout.extra` holds. It is plain data, so it can go to a worker.

    The text before `visible` is what a person sees. `names` are the spans that the file itself gives as people's
    names: authors, voices, senders and recipients. `unsearchable` describes its pictures, attachments and the like.
    """

    name: str
    format: str
    encoding: str
    everything: bool
    data: bytes = field(repr=False)
    visible: int = 0
    names: tuple[Span, ...] = ()
    unsearchable: tuple[str, ...] = ()
    keeps_unsearchable: bool = False

    @property
    def left_out(self) -> tuple[str, ...]:
        return () if self.keeps_unsearchable and self.format != "pdf" else self.unsearchable


class Written(NamedTuple):
    """`left_out` describes each thing that was dropped, perhaps by a file name that holds a real name."""

    data: bytes
    suffix: str
    left_out: tuple[str, ...]


def read_document(
    path: Path, *, encoding: str = "utf-8", everything: bool = False, format: str | None = None
) -> Document:
    """The format is told by the suffix, and is otherwise plain text. Any failure is an InputError.

    With `everything`, which pseudonyms need, the visible text is followed by a paragraph for each string that nobody
    sees: authors, properties, deleted words, link targets, attributes, field codes. Those that are not prose are in
    `layout.skipped`, to be searched for names though they are not tagged.
    """
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    return document_from(data, str(path), path.stem, format or format_of(path) or "text", encoding, everything)


def document_from(data: bytes, name: str, identifier: str, format: str, encoding: str, everything: bool) -> Document:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name}: over the limit of {MAX_FILE_BYTES >> 20} MB a file; split it")
    reading, visible = _read(Original(name, format, encoding, everything, data))
    if reading.length > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"{name}: over the limit of {MAX_DOCUMENT_CHARACTERS:,} characters a document; split it")
    unsearchable = tuple(dict.fromkeys(reading.unsearchable))
    layout = Layout(
        paragraphs=None if format == "text" else tuple(reading.paragraphs),
        extra=Original(name, format, encoding, everything, data, visible, tuple(sorted(reading.names)), unsearchable),
        turns=tuple(reading.turns) or None,
        chapters=tuple(reading.chapters) or None,
        skipped=tuple(reading.skipped),
        rows=_innermost(reading.rows.values()),
    )
    return Document(identifier, reading.text, layout=layout)


def _innermost(rows: Iterable[Span]) -> tuple[Span, ...]:
    """A row that holds another table only lays out the page."""
    return tuple(row for row, after in pairwise([*sorted(rows), None]) if row and not (after and after[0] < row[1]))


def write_document(document: Document, edits: Iterable[Edit], *, keep_unsearchable: bool = False) -> Written:
    """The file that `document` was read from, with `edits`, which do not overlap, made in it.

    If it was read with `everything`, what cannot be searched is left out, unless `keep_unsearchable`.
    Text files come back in UTF-8, and a PDF as plain text.
    """
    original = document.layout.extra
    if not isinstance(original, Original):
        raise InputError("this text was not read from a file")
    original = replace(original, keeps_unsearchable=keep_unsearchable or original.keeps_unsearchable)
    # Reading again costs little beside tagging, and spares every document a tree that cannot be pickled.
    reading, _ = _read(original)
    for remove in reading.removals if original.everything and not original.keeps_unsearchable else ():
        remove()
    reading.apply(sorted(edits, key=lambda edit: edit.start))
    for clean in reading.cleanings if original.everything else ():
        clean()
    suffix = written_suffix(original.format, PurePath(original.name).suffix)
    return Written(reading.save(), suffix, original.left_out)


def write_record(document: Document, rows: Iterable[Mapping[str, Any]]) -> bytes:
    """The file with the edits that a record lists."""
    return write_document(document, (Edit(row["start"], row["end"], row["replacement"]) for row in rows)).data


def _read(original: Original) -> tuple[Reading, int]:
    # Its patterns take a while to compile, and most runs read no such file.
    from polyco.formats.documents.code import hide_escaped_words

    reading = Reading(original.name, original.encoding, original.everything)
    import_module(f"{__package__}.{KINDS[original.format].module}").read(original.data, reading)
    visible = reading.length
    if original.everything:
        hide_escaped_words(reading)
    reading.finish()
    return reading, visible
