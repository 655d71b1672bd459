"""Every string in a file, decoded. It parses on its own, so that it can find what a reader missed."""

import email
import email.policy
import html
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from lxml import etree

from polyco.formats.documents.code import FREE_TEXT_IN_STYLE, KEYWORD_ATTRIBUTES

_PAGES = (".html", ".htm", ".xhtml")
_CUES = (".vtt", ".srt")
_INLINE = frozenset("a abbr b bdi big cite code del em font i ins mark s small span strong sub sup u wbr".split())
_SELF_CLOSED = re.compile(r"<(?:title|script|style)\s*/>")
_FROM_TEMPLATE = re.compile(r"^word/(?:styles|theme|fontTable|numbering)")
_RUNS = ("{*}t", "{*}delText", "{*}tab", "{*}br")
_TAG = re.compile(r"<[^<>]*>")
_SCRIPT_CODE = re.compile(r"\\u([0-9a-cA-C][0-9a-fA-F]{3})")
_UNSEEN = re.compile("[\xad\u200b\u2060]")
_TIMING = re.compile(r"(?:^\d+\s*\n)?^.*-->.*$", re.MULTILINE)
_LEGIBLE = re.compile(r"[^\x00-\x1f\x7f-\x9f\ufffd]{4,}")
_LEGIBLE_WIDE = re.compile(rb"(?:[\x20-\x7e\xc0-\xff]\0){4,}")
# A format's own words. A person called Georgia, Roman, Strong or May is not named by a font, a style or a date.
_FONT_ELEMENTS = frozenset("rFonts font altName latin ea cs sym buFont mathFont lsdException compatSetting".split())
_STYLE_ELEMENTS = frozenset("style pStyle rStyle tblStyle basedOn next link".split())
_KEYWORD = re.compile(r"[a-z][A-Za-z0-9]*|[\dA-F.{}-]*|https?://(?:schemas\.|purl\.|www\.(?:w3|idpf)\.org).*")
_FREE_VALUES = frozenset("alias tag default listEntry docVar".split())
_FREE_ATTRIBUTES = frozenset("author name descr title alt tooltip anchor userId".split())
_MAIL_KEYWORDS = ("date", "mime-version", "content-transfer-encoding")


def strings_in(data: bytes, suffix: str) -> Iterator[tuple[str, str]]:
    """Each string of a file that polyco wrote, with its place: a zip file's member, a mail's header or part, or "".

    Words that markup has cut up come joined too. A format's own words, such as fonts and styles, are not given.
    """
    for place, text in dict.fromkeys(_strings(data, suffix.lower(), "")):
        plain = _SCRIPT_CODE.sub(lambda code: chr(int(code[1], 16)), unquote(html.unescape(text)))
        for version in dict.fromkeys((text, _UNSEEN.sub("", plain))):
            if version.strip():
                yield place, version


def _strings(data: bytes, suffix: str, place: str) -> Iterator[tuple[str, str]]:
    if data.startswith(b"PK\3\4") and zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield place, archive.comment.decode(errors="replace")
            for member in archive.namelist():
                yield member, member
                read = _template_strings if _FROM_TEMPLATE.search(member) else _member_strings
                yield from read(archive.read(member), member)
    elif suffix == ".eml":
        yield from _mail_strings(data)
    else:
        yield from ((place, text) for text in _file_strings(data, suffix))


def _member_strings(data: bytes, member: str) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_strings(data, "." + member.rpartition(".")[2].lower(), member)))


# The Word files of a study share these parts, which are often longer than the text.
_template_strings = lru_cache(maxsize=32)(_member_strings)


def _file_strings(data: bytes, suffix: str) -> Iterator[str]:
    if suffix in (".xml", ".rels"):
        root = etree.fromstring(data or b"<a/>", etree.XMLParser(resolve_entities=False, recover=True, huge_tree=True))
        if root is not None and root.tag.rpartition("}")[2] != "html":
            yield from _xml_strings(root)
            return
    if b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        yield from _LEGIBLE.findall(data.decode(errors="replace"))
        yield from (wide.decode("utf-16-le") for wide in _LEGIBLE_WIDE.findall(data))
        return
    try:
        text = data.decode("utf-16" if b"\0" in data else "utf-8")
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    if suffix in (*_PAGES, ".xml", ".opf", ".ncx"):
        yield from _Page(text).strings
    elif suffix in _CUES:
        yield from _TAG.findall(text)
        yield " ".join(_TAG.sub("", _TIMING.sub("", text)).split())
    elif suffix in (".md", ".markdown"):
        yield re.sub(r"[*\\]", "", text)
    else:
        yield _in_style(text) if suffix == ".css" else text


def _in_style(style: str) -> str:
    return "\n".join(found[found.lastindex] for found in FREE_TEXT_IN_STYLE.finditer(style) if found.lastindex)


@lru_cache(maxsize=4096)
def _name(tag: Any) -> str:
    return str(tag).rpartition("}")[2]


def _xml_strings(root: Any) -> Iterator[str]:
    for element in root.iter():
        tag = _name(element.tag)
        if tag == "p":
            runs = {x: x.text or " " * (_name(x.tag) in ("tab", "br")) for x in element.iter(*_RUNS)}
            for unseen in ("{*}del", "{*}ins"):
                changed = {x for change in element.iter(unseen) for x in change.iter()}
                yield "".join([text for run, text in runs.items() if run not in changed])
            yield "".join(x.text or "" for x in element.iter("{*}instrText", "{*}delInstrText"))
        # A run is part of a word as often as not, so it counts only in its paragraph.
        if element.text and tag != "Application" and not (tag in ("t", "delText") and _is_in(element, "p")):
            yield element.text
        if element.tail:
            yield element.tail
        if tag not in _FONT_ELEMENTS and element.keys() and not _names_built_in_style(element, tag):
            for key, value in element.items():
                is_free = tag in _FREE_VALUES or _name(key) in _FREE_ATTRIBUTES
                if (is_free or not _KEYWORD.fullmatch(value)) and _name(key) not in ("style", "ContentType"):
                    yield value


def _is_in(element: Any, tag: str) -> bool:
    return next(element.iterancestors(f"{{*}}{tag}"), None) is not None


def _names_built_in_style(element: Any, tag: str) -> bool:
    """A style of the user's own is seen by the name that it is defined with."""
    parent = element.getparent()
    if tag == "name" and parent is not None and _name(parent.tag) == "style":
        return not any(_name(key) == "customStyle" for key in parent.attrib)
    return tag in _STYLE_ELEMENTS


class _Page:
    """Takes the events of lxml's HTML parser."""

    def __init__(self, source: str) -> None:
        self.strings: list[str] = []
        self._text: list[str] = []
        self._last = ""
        parser: Any = etree.HTMLParser(target=self, huge_tree=True)  # type: ignore[call-arg, arg-type]
        # In XHTML an element may close itself, where HTML would take the rest for its text.
        parser.feed(_SELF_CLOSED.sub("", source) or " ")
        parser.close()

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.end(tag)
        self._last = tag
        for key, value in attributes.items():
            if key not in KEYWORD_ATTRIBUTES and not key.startswith("xmlns"):
                self.strings.append(_in_style(value) if key == "style" else value)

    def end(self, tag: str) -> None:
        self._last = ""
        self._text.append("" if tag in _INLINE else "\n")

    def data(self, data: str) -> None:
        self._text.append(_in_style(data) if self._last == "style" else data)

    def comment(self, text: str) -> None:
        self.strings += _Page(text).strings if "<" in text and not re.search("<[!?].*<[!?]", text, re.S) else [text]

    def close(self) -> None:
        self.strings.append("".join(self._text))


def _mail_strings(data: bytes) -> Iterator[tuple[str, str]]:
    for number, part in enumerate(email.message_from_bytes(data, policy=email.policy.default).walk(), 1):
        for key, raw in part.raw_items():
            if key.lower() not in _MAIL_KEYWORDS:
                yield key, str(email.policy.default.header_factory("text", "".join(raw.splitlines())))
        place, file_name = f"part {number}", part.get_filename("")
        yield from ((place, text or "") for text in (file_name, part.preamble, part.epilogue))
        content: Any = part.get_payload(decode=True) or b""
        suffix = ".html" if part.get_content_subtype() == "html" else "." + file_name.rpartition(".")[2].lower()
        if part.get_content_maintype() == "text" and part.get_content_charset("us-ascii") != "us-ascii":
            with suppress(LookupError):
                content = content.decode(part.get_content_charset(), "replace").encode()
        yield from ((place, text) for _, text in _strings(content, suffix, place))
