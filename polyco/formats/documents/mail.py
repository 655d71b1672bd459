"""Mail messages: who wrote to whom, the subject, then the decoded body."""

import email
import email.policy
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from email import errors
from email.message import EmailMessage
from functools import partial
from typing import Any

from polyco.document import Span
from polyco.errors import InputError
from polyco.formats.binary import described
from polyco.formats.documents.blocks import Block, joined, show
from polyco.formats.documents.mail_headers import Headers, text_in
from polyco.formats.documents.reading import Piece, Reading, Slot
from polyco.formats.documents.replies import Writer, find_turns
from polyco.formats.documents.web_page import as_browsers_read, blocks_of

_TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/csv")
_LOCKED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_DAMAGE = (
    errors.CloseBoundaryNotFoundDefect,
    errors.StartBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
)
_LINE = re.compile(r"((?:[ ]?>)*[ ]?)([^\r\n]*)(?:\r\n|\r|\n|\Z)")


def read(data: bytes, reading: Reading) -> None:
    line_end = "\r\n" if b"\r\n" in data[:1000] else "\n"
    policy = email.policy.default.clone(linesep=line_end, refold_source="none")
    with _damage_named(reading.name):
        message = email.message_from_bytes(data.removeprefix(BOM_UTF8).lstrip(), policy=policy)
        if not message.keys():
            raise InputError(f"{reading.name}: {described(data) or 'has no mail headers; see --input-format'}")
        _Reader(reading).message(message)
    reading.save = _damage_named(reading.name)(message.as_bytes)


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    """The standard library raises these on some malformed headers."""
    try:
        yield
    except (IndexError, AttributeError, ValueError, RecursionError, errors.MessageError) as error:
        raise InputError(f"{name}: a damaged mail message, whose headers cannot be read") from error


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._boundaries = 0

    def message(self, message: Any) -> None:
        self._part(message, None, Headers(message, self._reading).show())

    def _part(self, part: Any, parent: Any, writer: Writer | None, original: Span | None = None) -> None:
        """`original` is the text of which this part is another version."""
        reading, kind = self._reading, part.get_content_type()
        if kind in _LOCKED_TYPES:
            raise InputError(f"{reading.name}: the message is encrypted; save a decrypted copy")
        if parent is not None:
            Headers(part, reading).hide()
        is_encoded = str(part.get("content-transfer-encoding", "")).lower() in ("base64", "quoted-printable")
        if part.get_content_maintype() == "multipart":
            self._parts(part, writer, original)
        elif kind == "message/rfc822" and not is_encoded:
            self.message(part.get_payload(0))
        elif kind in _TEXT_TYPES and (source := self._source(part, parent is None)):
            blocks = blocks_of(source, reading) if kind == "text/html" else _plain_blocks(source, part)
            if original:
                reading.copy(joined(blocks), original)
            elif part.is_attachment():
                reading.hide(joined(blocks), "prose")
            else:
                reading.turns += find_turns(blocks, show(blocks, reading), writer, reading.names)
        else:
            reading.leave_out(f"attachment {part.get_filename() or kind}", partial(_remove, part, parent))

    def _parts(self, part: Any, writer: Writer | None, original: Span | None) -> None:
        reading = self._reading
        self._refuse_damage(part)
        self._boundaries += 1
        reading.cleanings.append(partial(_renew_frame, part, f"=_part_{self._boundaries}_"))
        for inner in list(part.get_payload()):
            start = reading.next_offset
            self._part(inner, part, writer, original)
            if part.get_content_subtype() == "alternative" and not original and reading.length > start:
                original = start, reading.length

    def _source(self, part: Any, is_whole_message: bool) -> Slot | None:
        """None for an attachment that claims to be text, and is not."""
        content, declared = part.get_payload(decode=True), as_browsers_read(part.get_content_charset(""))
        self._refuse_damage(part)
        try:
            text = text_in(content, declared, self._reading)
        except InputError:
            if part.is_attachment():
                return None
            raise
        return self._reading.slot(text, partial(_store_text, part, is_whole_message))

    def _refuse_damage(self, part: Any) -> None:
        if any(isinstance(defect, _DAMAGE) for defect in part.defects):
            raise InputError(f"{self._reading.name}: a mail message that is cut short or damaged; save it again")


def _plain_blocks(source: Slot, part: Any) -> list[Block]:
    """Without the marks of quoting. A flowed line that ends in a space goes on in the next."""
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    drops_space = is_flowed and str(part.get_param("delsp")).lower() == "yes"
    blocks, goes_on = [Block()], False
    for line in _LINE.finditer(source.value):
        depth, is_blank = line[1].count(">"), not line[2].strip()
        if is_blank or depth != blocks[-1].depth:
            blocks.append(Block(depth))
        if not is_blank:
            pieces = blocks[-1].pieces
            pieces += [Piece("\n")] if pieces and not goes_on else []
            goes_on = is_flowed and line[2].endswith(" ") and line[2] != "-- "
            pieces.append(source.piece(line.start(2), line.end(2) - (goes_on and drops_space)))
    return [block for block in blocks if block.pieces]


def _store_text(part: Any, is_whole_message: bool, text: str) -> None:
    if is_whole_message and "mime-version" not in part:
        part["MIME-Version"] = "1.0"
    was_base64 = str(part.get("content-transfer-encoding", "")).lower() == "base64"
    encoded = EmailMessage(part.policy)
    encoded.set_content(text, cte="base64" if was_base64 else None if text.isascii() else "quoted-printable")
    part.set_payload(encoded.get_payload())
    part.set_param("charset", "utf-8", replace="content-type" in part)
    del part["content-transfer-encoding"]
    part["Content-Transfer-Encoding"] = encoded["content-transfer-encoding"]


def _renew_frame(part: Any, boundary: str) -> None:
    """A boundary may hold the sender's address, and a signature will no longer fit. No program shows the rest."""
    part.preamble = part.epilogue = None
    kind = "multipart/mixed" if part.get_content_subtype() == "signed" else part.get_content_type()
    part.replace_header("content-type", f'{kind}; boundary="{boundary}"')


def _remove(part: Any, parent: Any) -> None:
    if parent is not None and len(parent.get_payload()) > 1:
        parent.set_payload([other for other in parent.get_payload() if other is not part])
    else:
        part.clear_content()
        part.set_payload("")
