"""The parts of a Word file: which hold text, and how to take out those that cannot be searched."""

import posixpath
import re
from collections.abc import Iterator

from lxml import etree

from polyco.errors import InputError
from polyco.formats.documents.archive import Archive, Element, local, target_of
from polyco.formats.documents.code import BLANK_PNG
from polyco.formats.documents.reading import Reading

_TYPES = "[Content_Types].xml"
_BLANK = "word/media/blank.png"
# XML that draws, signs or encodes a name, and so hides it from a search.
_OPAQUE_TYPE = re.compile(r"svg|inkml|digital-signature|activeX|xhtml")
_ROOT = re.compile(rb"<(?:\w+:)?(\w+)[\s/>]")
_ROOT_WITHIN = 4096
# Encoded copies of shapes and fields, which Word makes again, and the accounts and initials of authors.
_DROPPED_ELEMENTS = ("binData", "fldData", "presenceInfo")
_DROPPED_ATTRIBUTES = ("gfxdata", "initials", "equationxml")


class Package(Archive):
    def __init__(self, data: bytes, reading: Reading) -> None:
        super().__init__(data, reading.name, "a Word file")
        if _TYPES not in self.members:
            raise InputError(f"{self.name}: a zip file, but not a Word document")
        types = self.tree(_TYPES)
        named = {target_of(x.get("PartName", ""), ""): x.get("ContentType", "") for x in types.iter("{*}Override")}
        usual = {x.get("Extension", "").lower(): x.get("ContentType", "") for x in types.iter("{*}Default")}
        self.searchable: list[str] = []
        self._opaque: set[str] = set()
        for member, content in self.members.items():
            kind = named.get(member) or usual.get(member.rpartition(".")[2].lower(), "")
            is_xml = kind.endswith("xml") and not _OPAQUE_TYPE.search(kind) or member.endswith(".rels")
            if is_xml and content and member != _TYPES:
                self.searchable.append(member)
            elif member != _TYPES and content != BLANK_PNG:
                self._opaque.add(member)
                if reading.everything:
                    reading.unsearchable.append(f"{'picture' if kind.startswith('image') else 'embedded'} {member}")
        self._roots = {member: self._root_name(member) for member in self.searchable}
        reading.removals.append(self._remove_opaque_parts)
        reading.cleanings.append(self._remove_encoded_copies)

    def tree(self, member: str) -> Element:
        root = super().tree(member)
        if root.getroottree().docinfo.doctype:
            raise InputError(f"{self.name}: damaged: its part {member} has a DTD, which Word does not allow")
        return root

    def parts(self, root: str) -> list[str]:
        return sorted(member for member, name in self._roots.items() if name == root)

    def _root_name(self, member: str) -> str:
        """Most parts need never be parsed."""
        found = _ROOT.search(self.members[member], 0, _ROOT_WITHIN)
        return found[1].decode() if found else local(self.tree(member).tag)

    def _remove_opaque_parts(self) -> None:
        """A picture leaves a blank one, so that the pages keep their layout."""
        for links in self.parts("Relationships"):
            folder = posixpath.dirname(posixpath.dirname(links))
            owner = posixpath.join(folder, posixpath.basename(links).removesuffix(".rels"))
            if owner in self._opaque:
                del self.members[links]
                continue
            gone = set()
            for link in list(self.tree(links).iter("{*}Relationship")):
                if link.get("TargetMode") != "External" and target_of(link.get("Target", ""), folder) in self._opaque:
                    self.changed.add(links)
                    if link.get("Type", "").endswith("/image"):
                        link.set("Target", posixpath.relpath(self._blank(), folder or "."))
                    else:
                        gone.add(link.get("Id"))
                        link.getparent().remove(link)
            if gone and owner in self.searchable:
                self._remove(owner, list(_users(self.tree(owner), gone)))
        overrides = self.tree(_TYPES).iter("{*}Override")
        for member in self._opaque:
            del self.members[member]
        self._remove(_TYPES, [x for x in overrides if target_of(x.get("PartName", ""), "") not in self.members])

    def _blank(self) -> str:
        if self.members.get(_BLANK) != BLANK_PNG:
            self.members[_BLANK] = BLANK_PNG
            self._opaque.discard(_BLANK)
            types = self.tree(_TYPES)
            tag = types.tag.replace("Types", "Override")
            etree.SubElement(types, tag, PartName=f"/{_BLANK}", ContentType="image/png")
            self.changed.add(_TYPES)
        return _BLANK

    def _remove_encoded_copies(self) -> None:
        for member in filter(self.members.__contains__, self.searchable):
            root = self.tree(member)
            self._remove(member, list(root.iter(*(f"{{*}}{name}" for name in _DROPPED_ELEMENTS))))
            if any(name.encode() in self.members[member] for name in _DROPPED_ATTRIBUTES):
                etree.strip_attributes(root, *(f"{{*}}{name}" for name in _DROPPED_ATTRIBUTES))
                self.changed.add(member)

    def _remove(self, member: str, elements: list[Element]) -> None:
        for element in elements:
            if element.getparent() is not None:
                element.getparent().remove(element)
                self.changed.add(member)


def _users(root: Element, ids: set[str]) -> Iterator[Element]:
    """The elements that point to these links. Handwriting goes with the drawing that frames it."""
    for element in root.iter(etree.Element):
        if any(value in ids and "relationships" in key for key, value in element.items()):
            is_ink = local(element.tag) == "contentPart"
            yield next(element.iterancestors("{*}drawing"), element) if is_ink else element
