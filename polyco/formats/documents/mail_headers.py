"""The headers of a mail message, or of one of its parts."""

import email.policy
import re
from email.header import Header
from email.utils import formataddr, getaddresses
from functools import partial
from hashlib import sha256
from typing import Any

from polyco.document import Span
from polyco.errors import InputError
from polyco.formats.documents.code import as_code, in_code
from polyco.formats.documents.reading import Piece, Reading, Slot
from polyco.formats.documents.replies import Writer
from polyco.formats.text import decode

_SHOWN = ("from", "to", "cc", "bcc")
_ADDRESSES = (*_SHOWN, "reply-to", "sender")
_PROSE = ("subject", "thread-topic", "comments", "keywords", "organization", "content-description")
_MESSAGE_IDS = ("message-id", "in-reply-to", "references")
_PART_IDS = ("content-id", "content-location")
_WITH_FILE_NAME = {"content-type": "name", "content-disposition": "filename"}
_FIXED = ("date", "mime-version", "content-transfer-encoding", "content-language", "importance", "x-priority")
_ONE_ADDRESS = re.compile(r"[\w.+'=/%&-]+@[\w.-]+", re.ASCII)
_KIND = re.compile(r"inline|[\w.+-]+/[\w.+-]+", re.ASCII)
_ID = re.compile(r"[^\s<>,]+")
_QUOTED = re.compile(r'"[^"]*"')
# RFC 2606 keeps this domain for addresses that must not work.
_NO_DOMAIN = "example.invalid"


class Headers:
    def __init__(self, part: Any, reading: Reading) -> None:
        self._part, self._reading = part, reading
        self._raw = [(key, _unfolded(value, reading)) for key, value in part.raw_items()]

    def show(self) -> Writer | None:
        """Adds the lines that a mail program shows, and gives the sender with the one recipient."""
        reading, shown = self._reading, set()
        people: dict[str, list[Span]] = {key: [] for key in _SHOWN}
        for wanted in (*_SHOWN, "subject"):
            for index, (key, raw) in enumerate(self._raw):
                if key.lower() == wanted and raw.strip():
                    shown.add(index)
                    reading.skipped.append(reading.add([Piece(f"{wanted.capitalize()}: ")]))
                    if wanted in people and (mailboxes := self._mailboxes(index)):
                        people[wanted] += self._show_people(mailboxes)
                    else:
                        reading.add([self._whole(index)])
                    reading.end_paragraph()
        self.hide(frozenset(shown))
        if not people["from"]:
            return None
        return Writer(people["from"][0], people["to"][0] if len(people["to"]) == 1 else None)

    def _show_people(self, mailboxes: list[tuple[Piece, Piece]]) -> list[Span]:
        reading, spans = self._reading, list[Span]()
        for name, address in mailboxes:
            reading.add([Piece("; " if spans else "")])
            spans.append(reading.add([name if name.text else address]))
            if name.text:
                reading.names.append(spans[-1])
                reading.add([Piece(" <"), address, Piece(">")])
        return spans

    def hide(self, shown: frozenset[int] = frozenset()) -> None:
        reading = self._reading
        for index, (key, _) in enumerate(self._raw if reading.everything else ()):
            key = key.lower()
            if index in shown or key in _FIXED:
                continue
            if key in _ADDRESSES and (mailboxes := self._mailboxes(index)):
                for name, address in mailboxes:
                    reading.hide([name], "name")
                    reading.hide([address], "prose")
            elif key in _PROSE or key in _ADDRESSES:
                reading.hide([self._whole(index)], "prose")
            elif key in _MESSAGE_IDS:
                reading.cleanings.append(partial(self._store_digests, index))
            elif key in _WITH_FILE_NAME:
                self._hide_file_name(key)
                if self._part[key].defects:
                    self._reading.cleanings.append(partial(self._mend, key))
            else:
                reading.hide(as_code(self._whole(index)), "code")
                if key not in _PART_IDS:
                    # These hold the sender's machine and account, often signed or encoded.
                    reading.leave_out("the headers of delivery", partial(self._part.__delitem__, key))

    def _hide_file_name(self, key: str) -> None:
        if name := getattr(self._part[key], "params", {}).get(_WITH_FILE_NAME[key]):
            store = partial(self._store_file_name, key)
            self._reading.hide([self._reading.slot(name, store).piece()], "prose")

    def _mend(self, key: str) -> None:
        """A malformed header keeps only what could be read of it."""
        if (header := self._part[key]) is not None:
            kind = self._part.get_content_type() if key == "content-type" else self._part.get_content_disposition()
            self._part.replace_header(key, kind if _KIND.fullmatch(kind) else "attachment")
            for name in sorted(header.params.keys() & {"charset", "boundary", "format", "delsp", _WITH_FILE_NAME[key]}):
                self._part.set_param(name, header.params[name], key, replace=True)

    def _store_file_name(self, key: str, name: str) -> None:
        if key in self._part:
            self._part.set_param(_WITH_FILE_NAME[key], name, key, replace=True)

    def _whole(self, index: int) -> Piece:
        return self._reading.slot(_decoded(self._raw[index][1]), partial(self._store_text, index)).piece()

    def _mailboxes(self, index: int) -> list[tuple[Piece, Piece]]:
        """Each name and address, or nothing if the header is not a plain list of them."""
        raw, boxes, surname = self._raw[index][1], [], ""
        is_group = ":" in _QUOTED.sub("", raw)
        for name, address in () if is_group else getaddresses([raw.replace(";", ",").rstrip(", ")]):
            if "@" in address:
                boxes.append([_decoded(f"{surname}, {name}" if surname else name).strip("'\" "), _decoded(address)])
            # Some programs leave out the quotation marks of "Harrow, Ines".
            surname = "" if "@" in address else address
        if surname or raw.count("@") > sum(text.count("@") for box in boxes for text in box):
            return []
        slots = [(Slot(name), Slot(address)) for name, address in boxes]
        if self._reading.everything:
            # Written again even if nothing changes, so that nothing stays that was not read.
            self._reading.cleanings.append(partial(self._store_people, index, slots))
        return [(name.piece(), address.piece(escape=in_code)) for name, address in slots]

    def _store_people(self, index: int, slots: list[tuple[Slot, Slot]]) -> None:
        people = (formataddr((" ".join(name.spliced().split()), _valid(x.spliced()))) for name, x in slots)
        self._store(index, ",\n ".join(people))

    def _store_digests(self, index: int) -> None:
        """An id may hold its sender's name or machine. Equal ids get equal digests, so threads hold."""
        digests = (sha256(id.encode()).hexdigest()[:32] for id in _ID.findall(self._raw[index][1]))
        self._store(index, "\n ".join(f"<{digest}@{_NO_DOMAIN}>" for digest in digests))

    def _store_text(self, index: int, text: str) -> None:
        header = Header(" ".join(text.split()), "ascii" if text.isascii() else "utf-8", header_name=self._raw[index][0])
        self._store(index, header.encode())

    def _store(self, index: int, value: str) -> None:
        """The library can replace only the first header of a name, so all are set again."""
        name = self._raw[index][0].lower()
        earlier = sum(key.lower() == name for key, _ in self._raw[:index])
        headers = list(self._part.raw_items())
        for key in {key for key, _ in headers}:
            del self._part[key]
        for key, old in headers:
            self._part.set_raw(key, value if key.lower() == name and earlier == 0 else old)
            earlier -= key.lower() == name


def _unfolded(raw: str, reading: Reading) -> str:
    """Bytes that no one encoded for mail are left to us by the parser."""
    line = "".join(raw.splitlines())
    return line if line.isascii() else text_in(line.encode("ascii", "surrogateescape"), "utf-8", reading)


def text_in(content: bytes, declared: str, reading: Reading) -> str:
    """--encoding is for a message that states none, or a wrong one."""
    try:
        return decode(content, reading.name, declared)
    except InputError:
        return decode(content, reading.name, reading.encoding)


def _decoded(raw: str) -> str:
    return str(email.policy.default.header_factory("text", raw)).strip()


def _valid(address: str) -> str:
    if _ONE_ADDRESS.fullmatch(address):
        return address
    return f"{re.sub(r'[^A-Za-z0-9]', '', address.partition('@')[0]) or 'nobody'}@{_NO_DOMAIN}"
