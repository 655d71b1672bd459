"""EPUB books: the pages in the order of the spine, with the chapters of the table of contents."""

import posixpath
from collections.abc import Iterator
from functools import partial

from lxml import etree

from polyco.document import Chapter
from polyco.errors import InputError
from polyco.formats.documents.archive import Archive, Element, attribute, local, target_of
from polyco.formats.documents.blocks import show
from polyco.formats.documents.code import BLANK_PNG, hide_link, hide_style
from polyco.formats.documents.reading import Reading
from polyco.formats.documents.web_page import blocks_of, source_of

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_PAGE_TYPES = ("application/xhtml+xml", "text/html")
_XML_TYPES = ("application/x-dtbncx+xml", "application/smil+xml", "application/oebps-page-map+xml")
_BLANK_SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"/>'
_KEYWORDS = ("media-type", "version", "properties", "property", "scheme", "linear", "lang", "role", "type", "prefix")


def read(data: bytes, reading: Reading) -> None:
    book = _Book(data, reading)
    book.read_pages()
    if reading.everything:
        book.read_the_rest()
    reading.save = book.save


class _Book(Archive):
    def __init__(self, data: bytes, reading: Reading) -> None:
        super().__init__(data, reading.name, "an EPUB book")
        if _CONTAINER not in self.members:
            raise InputError(f"{self.name}: a zip file, but not an EPUB book")
        self._reading = reading
        self._package = target_of(attribute(self.tree(_CONTAINER).find(".//{*}rootfile"), "full-path"), "")
        folder = posixpath.dirname(self._package)
        self._items = {target_of(x.get("href", ""), folder): x for x in self.tree(self._package).iter("{*}item")}
        self._renamed: dict[str, str] = {}

    def _of_type(self, *types: str) -> list[str]:
        return [x for x, item in self._items.items() if item.get("media-type") in types and x in self.members]

    def read_pages(self) -> None:
        reading, pages = self._reading, dict.fromkeys(self._of_type(*_PAGE_TYPES))
        by_id = {item.get("id"): member for member, item in self._items.items()}
        order = [by_id.get(x.get("idref"), "") for x in self.tree(self._package).iter("{*}itemref")]
        if missing := next((member for member in order if member and member not in self.members), ""):
            raise InputError(f"{self.name}: damaged: its part {missing} is missing")
        locked = self.tree(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in self.members else ()
        if any(target_of(x.get("URI", ""), "") in pages for x in locked):
            raise InputError(f"{self.name}: locked against copying (DRM), so its text cannot be read")
        spine = dict.fromkeys(x for x in order if x in pages and not self._is_contents(x))
        offsets: dict[tuple[str, str], int] = {}
        for member in spine | pages if reading.everything else spine:
            source = source_of(self.members[member], reading, partial(self.members.__setitem__, member))
            blocks = blocks_of(source, reading)
            if member not in spine:
                for block in blocks:
                    reading.hide(block.pieces, "prose")
                continue
            offsets[member, ""] = reading.next_offset
            for block, (start, _) in zip(blocks, show(blocks, reading)):
                offsets.update(((member, id), start) for id in block.ids)
        titles = {offsets[place]: title for place, title in reversed(list(self._contents())) if place in offsets}
        if len(titles) > 1:
            reading.chapters = [Chapter(start, titles[start]) for start in sorted(titles) if start < reading.length]

    def _is_contents(self, member: str) -> bool:
        return "nav" in self._items[member].get("properties", "").split()

    def _contents(self) -> Iterator[tuple[tuple[str, str], str]]:
        """Each entry's page and id, with its title. A broken table costs the book only its chapters."""
        tables = [*filter(self._is_contents, self._of_type(*_PAGE_TYPES)), *self._of_type(_XML_TYPES[0])]
        try:
            root = self.tree(tables[0])
        except (IndexError, InputError):
            return
        navs = (nav for nav in root.iter("{*}nav") if attribute(nav, "type") == "toc")
        entries = [(a.get("href", ""), "".join(a.itertext())) for nav in navs for a in nav.iter("{*}a")]
        for point in root.iter("{*}navPoint"):
            entries.append((attribute(point.find("{*}content"), "src"), point.findtext("{*}navLabel/{*}text", "")))
        for link, title in entries:
            yield (target_of(link, posixpath.dirname(tables[0])), link.partition("#")[2]), " ".join(title.split())

    def read_the_rest(self) -> None:
        reading = self._reading
        structure = [_CONTAINER, self._package, *self._of_type(*_XML_TYPES)]
        for member in structure:
            self._hide_xml(member)
        for member in self._of_type("text/css"):
            hide_style(
                source_of(self.members[member], reading, partial(self.members.__setitem__, member)).piece(), reading
            )
        searched = {"mimetype", *structure, *self._of_type("text/css", *_PAGE_TYPES)}
        for member, content in self.members.items():
            hide_link(reading.slot(member, partial(self._renamed.__setitem__, member)).piece(), reading)
            if member not in searched and content not in (BLANK_PNG, _BLANK_SVG):
                kind = attribute(self._items.get(member), "media-type")
                description = f"{'picture' if kind.startswith('image/') else 'embedded'} {member}"
                reading.leave_out(description, partial(self._remove, member, kind))

    def _hide_xml(self, member: str) -> None:
        reading, store = self._reading, partial(self.store, member)
        for element in self.tree(member).iter(etree.Element, etree.Comment):
            if element.text:
                role = "name" if local(element.tag) in ("creator", "contributor") else "prose"
                reading.hide([reading.slot(element.text, partial(store, element, None)).piece()], role)
            for key, value in element.items():
                piece = reading.slot(value, partial(store, element, key)).piece()
                if local(key) in ("file-as", "title") or local(key) == "content" and " " in value:
                    reading.hide([piece], "prose")
                elif local(key) not in _KEYWORDS:
                    hide_link(piece, reading)

    def _remove(self, member: str, kind: str) -> None:
        """A picture leaves a blank one, so that no page points to nothing."""
        item: Element = self._items.get(member)
        self.changed.add(self._package)
        if kind == "image/svg+xml":
            self.members[member] = _BLANK_SVG
        elif kind.startswith("image/"):
            self.members[member] = BLANK_PNG
            item.set("media-type", "image/png")
        else:
            del self.members[member]
            if item is not None:
                item.getparent().remove(item)

    def save(self) -> bytes:
        return self.packed(self._renamed)
