"""Mail addresses, handles and telephone numbers, which are told by their shape."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from polyco.views.vocabulary import entry, is_ordinary

ADDRESS, HANDLE, PHONE = "address", "handle", "phone"
# RFC 5321 allows a mailbox 64 characters.
_LONGEST_MAILBOX = 64
_MAILBOX = re.compile(r"\w[\w.+%'’-]*+\Z")
_DOMAIN = re.compile(r"@\w[\w-]*+(?:\.\w[\w-]*+)++")
_HANDLE = re.compile(r"@[^\W\d]\w*+(?:[.-]\w++)*+")
_PROFILE = re.compile(
    r"(?:(?:twitter|x|instagram|facebook|github)\.com|linkedin\.com/in|reddit\.com/u(?:ser)?|t\.me)/(\w[\w.-]*\w)"
)
_DIGITS = re.compile(r"[+(0-9](?<![\w+][+(\d])(?<!\d[.,:/-].)(?:[ \u00a0.()‑–-]{0,2}\d){6,15}+(?!\w|[:,]\d)")
_PHONE_SHAPE = re.compile(r"\(?(?:\+|0(?!000))\D*\d.*|(?:1\D)?\(?[2-9]\d\d\D{1,2}\d{3}\D\d{4}")
_DATE_OR_RANGE = re.compile(r"\d\d?([.-])\d\d?\1\d\d+\b.*|\d{4}([.-])\d\d?\2\d\d?\b.*|\(?\d{4} ?[–-] ?\d{4}|\d+\.\d+")
_PHONE_CUE = re.compile(
    r"\b(?:tel|(?:tele)?phone|mobile|mob|cell|fax|whatsapp|call|ring|text|dial|number)\b[^\d\n]{0,16}\Z", re.IGNORECASE
)
_CUE_REACH = 28
# E.164 allows 15 digits. With fewer than 9, only a word such as "tel" shows that it is no other number.
_FEWEST_DIGITS, _FEWEST_WITHOUT_CUE, _MOST_DIGITS = 7, 9, 15


class Contact(NamedTuple):
    start: int
    end: int
    kind: str


def find_contacts(text: str) -> list[Contact]:
    found: list[Contact] = []
    for contact in sorted([*_around_at_signs(text), *_profiles(text), *_phones(text)], key=lambda x: (x.start, -x.end)):
        if not found or contact.start >= found[-1].end:
            found.append(contact)
    return found


def _around_at_signs(text: str) -> Iterator[Contact]:
    for sign in re.finditer("@", text):
        at = sign.start()
        mailbox = _MAILBOX.search(text, max(at - _LONGEST_MAILBOX, 0), at)
        if mailbox and (domain := _DOMAIN.match(text, at)):
            yield Contact(mailbox.start(), domain.end(), ADDRESS)
        elif not mailbox and (handle := _HANDLE.match(text, at)) and not is_role(handle[0][1:]):
            yield Contact(at, handle.end(), HANDLE)


def _profiles(text: str) -> Iterator[Contact]:
    for profile in _PROFILE.finditer(text) if "/" in text else ():
        if not text[profile.start() - 1 : profile.start()].isalnum() and not is_role(profile[1]):
            yield Contact(*profile.span(1), HANDLE)


def _phones(text: str) -> Iterator[Contact]:
    for number in _DIGITS.finditer(text):
        start, end = number.span()
        count = sum(map(str.isdigit, number[0]))
        if _DATE_OR_RANGE.fullmatch(number[0]) or not _FEWEST_DIGITS <= count <= _MOST_DIGITS:
            continue
        has_shape = count >= _FEWEST_WITHOUT_CUE and _PHONE_SHAPE.fullmatch(number[0])
        if has_shape or _PHONE_CUE.search(text, max(start - _CUE_REACH, 0), start):
            yield Contact(start + (text[start] == "(" and ")" not in number[0]), end, PHONE)


def spelling_of(text: str, contact: Contact) -> str:
    """A handle has its "@" even where a web address has none."""
    return "@" * (contact.kind == HANDLE) + " ".join(text[contact.start : contact.end].lstrip("@").split())


def is_role(word: str) -> bool:
    """Such as "info" or "everyone"."""
    return is_ordinary(word) and not entry(word).first


def kind_of(spelling: str) -> str:
    """The kind of contact that all of `spelling` is, or ""."""
    if re.fullmatch(r"[\d\W]+", spelling):
        return PHONE if sum(map(str.isdigit, spelling)) >= _FEWEST_DIGITS else ""
    if "@" not in spelling or " " in spelling:
        return ""
    return HANDLE if spelling.startswith("@") else ADDRESS


def key_of(spelling: str, kind: str) -> str:
    """The same for two spellings of one contact. A number's last digits are the same from home and from abroad."""
    return re.sub(r"\D", "", spelling)[-_FEWEST_WITHOUT_CUE:] if kind == PHONE else spelling.lower().lstrip("@")
