"""Word's .docx. Its text is changed in the runs that hold it, so the formatting stays."""

import re
from collections.abc import Iterator
from functools import partial

from polyco.document import Chapter
from polyco.errors import InputError
from polyco.formats.documents.archive import Element, attribute, local
from polyco.formats.documents.code import as_code
from polyco.formats.documents.reading import Piece, Reading, text_of
from polyco.formats.documents.word_package import Package

# The parts that a person sees, by their root elements, in the order of reading.
_STORIES = ("document", "footnotes", "endnotes", "comments", "hdr", "ftr")
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RUN_TEXT = ("t", "delText")
_FIELD_TEXT = ("instrText", "delInstrText")
_CONTENT = tuple(f"{{*}}{name}" for name in ("p", *_RUN_TEXT, *_FIELD_TEXT, *_MARKS, "fldChar"))
_CODE_STYLE = re.compile(r"source code|html preformatted|code(?: block)?", re.IGNORECASE)
_HEADING_STYLE = re.compile(r"heading (\d)", re.IGNORECASE)
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# Free text outside paragraphs. All other attributes hold numbers, or words of the format's own.
_ATTRIBUTE_ROLES = {
    "author": "name",
    **dict.fromkeys("descr title alt tooltip string displayText lastValue suggestedsigner".split(), "prose"),
    **dict.fromkeys("name anchor instr href src value ed docLocation suggestedsigneremail".split(), "code"),
}
_ROLES_OF_VAL = {
    **dict.fromkeys("alias default listEntry tblCaption tblDescription helpText statusText".split(), "prose"),
    **dict.fromkeys("docVar attr mailSubject description".split(), "prose"),
    **dict.fromkeys("tag name aliases lvlText query connectString udl table".split(), "code"),
}
_STYLE_USES = ("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink")
_IN_STYLES = tuple(f"{{*}}{name}" for name in ("style", "name", "aliases", "rPrChange", "pPrChange", *_STYLE_USES))
_NAMED_BY_WORD = "font lsdException compatSetting theme themeFamily clrScheme fontScheme fmtScheme".split()
_ELEMENT_ROLES = dict.fromkeys(("creator", "lastModifiedBy", "Manager"), "name")
_SET_BY_WORD = "Application AppVersion created modified lastPrinted align posOffset pctWidth pctHeight".split()
_FORMATTING = frozenset("r rPr pPr rFonts sz szCs lang b i color spacing ind jc proofErr lsdException".split())


def read(data: bytes, reading: Reading) -> None:
    package = Package(data, reading)
    _Reader(package, reading).read()
    reading.save = partial(package.packed, {})


class _Reader:
    def __init__(self, package: Package, reading: Reading) -> None:
        self._package, self._reading = package, reading
        styles = [x for part in package.parts("styles") for x in package.tree(part).iterchildren("{*}style")]
        self._style_names = {attribute(x, "styleId"): attribute(x.find("{*}name"), "val") for x in styles}
        self._own_styles = {attribute(x, "styleId") for x in styles if attribute(x, "customStyle") in ("1", "true")}
        self._part = ""

    def read(self) -> None:
        package = self._package
        stories = [part for root in _STORIES for part in package.parts(root)]
        if not package.parts("document"):
            raise InputError(f"{package.name}: a zip file, but not a Word document")
        for part in dict.fromkeys([*stories, *(package.searchable if self._reading.everything else ())]):
            self._part, root = part, package.tree(part)
            self._read_paragraphs(root, part in stories)
            if self._reading.everything:
                self._read_the_rest(root)

    def _read_paragraphs(self, root: Element, is_story: bool) -> None:
        reading = self._reading
        # A text box is stored twice: as a shape, and then as a fallback for older programs.
        fallbacks = {x: y.getparent() for y in root.iter("{*}Fallback") for x in y.iter("{*}p")}
        choices = {x: y.getparent() for y in root.iter("{*}Choice") for x in y.iter("{*}p")}
        spans: dict[Element, tuple[int, int]] = {}
        for paragraph, pieces in self._paragraphs(root):
            text = text_of(pieces).strip()
            if not text:
                continue
            if not is_story:
                reading.hide(pieces, "prose")
            elif fallbacks.get(paragraph) in spans:
                reading.copy(pieces, spans[fallbacks[paragraph]])
            else:
                start, end = reading.paragraph(pieces)
                if paragraph in choices:
                    spans[choices[paragraph]] = spans.get(choices[paragraph], (start, end))[0], end
                if (row := next(paragraph.iterancestors("{*}tr"), None)) is not None:
                    reading.extend_row(row, (start, end))
                style = self._style_names.get(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), "")
                if heading := _HEADING_STYLE.fullmatch(style):
                    reading.headings.append((int(heading[1]), Chapter(start, " ".join(text.split()))))
                elif _CODE_STYLE.fullmatch(style) and not reading.everything:
                    reading.skipped.append((start, end))

    def _paragraphs(self, root: Element) -> Iterator[tuple[Element, list[Piece]]]:
        """Each paragraph with its tracked changes accepted. What it said before them is hidden text."""
        deleted, inserted = (
            {x for change in root.iter(*tags) for x in change.iter(*_CONTENT)}
            for tags in (("{*}del", "{*}moveFrom"), ("{*}ins", "{*}moveTo"))
        )
        for paragraph in root.iter("{*}p"):
            content: list[tuple[Element, Piece]] = []
            fields: list[list[Piece]] = [[]]
            for element in _own_content(paragraph):
                tag = local(element.tag)
                if tag in _RUN_TEXT:
                    content.append((element, self._text(element)))
                elif tag in _FIELD_TEXT:
                    fields[-1] += as_code(self._text(element))
                elif tag == "fldChar":
                    fields.append([])
                elif local(element.getparent().tag) in ("r", "p"):
                    content.append((element, Piece(_MARKS[tag])))
            for field in filter(None, fields):
                self._reading.hide(field, "code")
            if deleted and any(element in deleted for element, _ in content):
                before = [piece for element, piece in content if element in deleted or element not in inserted]
                self._reading.hide(before, "prose")
            yield paragraph, [piece for element, piece in content if element not in deleted]

    def _read_the_rest(self, root: Element) -> None:
        # A file has hundreds of built-in styles, and no text in their formatting.
        is_styles = local(root.tag) == "styles"
        for element in root.iter(*_IN_STYLES if is_styles else ()):
            tag = local(element.tag)
            if tag in _FORMATTING:
                continue
            if element.text and not element.text.isspace() and not self._is_read_or_fixed(element, tag):
                is_code = tag == "Template" or "://" in element.text
                self._hide(self._text(element), _ELEMENT_ROLES.get(tag, "code" if is_code else "prose"))
            for key, value in element.items():
                if role := self._role(element, tag, local(key), value):
                    self._hide(self._reading.slot(value, partial(self._set, self._part, element, key)).piece(), role)

    @staticmethod
    def _is_read_or_fixed(element: Element, tag: str) -> bool:
        if tag in _RUN_TEXT or tag in _FIELD_TEXT:
            return next(element.iterancestors("{*}p"), None) is not None
        return tag in _SET_BY_WORD or tag in ("binData", "fldData") or element.text in ("true", "false")

    def _role(self, element: Element, tag: str, key: str, value: str) -> str | None:
        if key == "styleId" or key == "val" and tag in _STYLE_USES:
            return "code" if value in self._own_styles else None
        if key == "val":
            parent = element.getparent()
            if tag == "name" and local(parent.tag) == "style":
                return "code" if attribute(parent, "styleId") in self._own_styles else None
            return _ROLES_OF_VAL.get(tag)
        if key == "Target":
            return "code" if element.get("TargetMode") == "External" else None
        if key == "id":
            return "code" if "vml" in element.tag and tag != "shapetype" else None
        return None if key == "name" and tag in _NAMED_BY_WORD else _ATTRIBUTE_ROLES.get(key)

    def _hide(self, piece: Piece, role: str) -> None:
        self._reading.hide(as_code(piece) if role == "code" else [piece], role)

    def _text(self, element: Element) -> Piece:
        return self._reading.slot(element.text or "", partial(self._set, self._part, element, None)).piece()

    def _set(self, part: str, element: Element, key: str | None, value: str) -> None:
        self._package.store(part, element, key, value)
        if not key and value != value.strip() and "wordprocessingml" in str(element.tag):
            element.set(_SPACE, "preserve")


def _own_content(paragraph: Element) -> list[Element]:
    """Without the paragraphs of a text box that is anchored in it."""
    content = list(paragraph.iterdescendants(*_CONTENT))
    inner = {x for box in paragraph.iterdescendants("{*}p") for x in box.iter(*_CONTENT)}
    return [element for element in content if element not in inner] if inner else content
