"""The zip file of XML parts that Word files and EPUB books are."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from lxml import etree

from polyco.errors import InputError
from polyco.formats.binary import described
from polyco.limits import MAX_UNPACKED_BYTES

Element = Any
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class Archive:
    """`members` may be changed. A tree is written in its member's place once it is marked as `changed`."""

    def __init__(self, data: bytes, name: str, kind: str) -> None:
        self.name = name
        self.changed: set[str] = set()
        self._trees: dict[str, Element] = {}
        if not data.startswith(b"PK"):
            raise InputError(f"{name}: {described(data) or f'not {kind}; see --input-format'}")
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                # zipfile gives no more of a member than its stated size.
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{name}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MB")
                self.members = {x.filename: _unpacked(archive, x) for x in archive.infolist() if not x.is_dir()}
        except _ZIP_ERRORS as error:
            raise InputError(f"{name}: {kind} that is cut short or damaged; get a new copy") from error
        except RuntimeError as error:
            raise InputError(f"{name}: locked with a password; save a copy without one") from error

    def tree(self, member: str) -> Element:
        if member not in self.members:
            raise InputError(f"{self.name}: damaged: its part {member} is missing")
        if member not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
            try:
                self._trees[member] = etree.fromstring(self.members[member], parser)
            except etree.XMLSyntaxError as error:
                raise InputError(f"{self.name}: damaged: its part {member} is not XML ({error.msg})") from error
        return self._trees[member]

    def store(self, member: str, element: Element, key: str | None, value: str) -> None:
        """Sets an attribute, or with no `key` the element's text."""
        self.changed.add(member)
        try:
            if key:
                element.set(key, value)
            else:
                element.text = value
        except ValueError as error:
            raise InputError(f"{self.name}: its XML cannot hold {value!r}") from error

    def packed(self, renamed: Mapping[str, str]) -> bytes:
        if len({renamed.get(member, member) for member in self.members}) < len(self.members):
            raise InputError(f"{self.name}: two of its parts would get the same name")
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            # An EPUB must open with its type, uncompressed.
            for member, data in sorted(self.members.items(), key=lambda item: item[0] != "mimetype"):
                if member in self.changed:
                    tree = self._trees[member].getroottree()
                    data = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
                method = zipfile.ZIP_STORED if member == "mimetype" else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(renamed.get(member, member)), data, method, compresslevel=1)
        return stream.getvalue()


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Both formats allow these two methods alone, and only these are unpacked a limited amount at a time."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def target_of(link: str, folder: str) -> str:
    """The member that a link in `folder` points to."""
    return posixpath.normpath(posixpath.join("/", folder, unquote(link.partition("#")[0]))).lstrip("/")


@lru_cache(maxsize=4096)
def local(name: Any) -> str:
    """A tag or attribute without its namespace, which differs between Word's strict and usual files."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def attribute(element: Element, name: str) -> str:
    return "" if element is None else next((value for key, value in element.items() if local(key) == name), "")
