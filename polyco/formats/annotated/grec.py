"""GREC XML: reads the GREC-People and GREC-MSR dialects, and writes the former."""

import re
from collections import Counter, defaultdict
from html import escape
from typing import Any

from polyco.document import Document, Entity, Layout, Mention, Span
from polyco.errors import InputError
from polyco.formats.annotated.chains import guess_kind, name_of
from polyco.formats.xml_errors import xml_error
from polyco.text.english import PRONOUNS, UNKNOWN
from polyco.views.nesting import nested_events

_HEAD = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE GREC-ITEM SYSTEM "genchal09-grec.dtd">\n<GREC-ITEM>\n'
_PARAGRAPH = re.compile(r"\S(?:.*?\S)??(?=\s*\Z|[^\S\n]*\n[^\S\n]*\n|\r\r|\u2029)", re.DOTALL)
_SPACE_CONTROLS = re.compile("[\x0b\x0c\x1c-\x1f]")
_NOT_XML = re.compile("[\x00-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff]")
_FUNCTIONS = {"subject": "subj", "possessor": "subj-det", "appositive": "app-supp"}


def parse_xml(data: bytes, name: str) -> Any:
    """Entities never read a file or the network, and comments never split a text."""
    # Imported here, since every command would otherwise wait for it.
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise xml_error(name, error) from error


def read(data: bytes, name: str) -> Document:
    return from_xml(parse_xml(data, name), name)


def from_xml(root: Any, name: str) -> Document:
    """The REFs become the document's entities, and leave no trace in its text."""
    bodies = [root] if root.tag == "TEXT" else root.findall("TEXT") if root.tag == "GREC-ITEM" else []
    if len(bodies) != 1:
        raise InputError(f"{name}:{root.sourceline}: not a GREC file: expected one <TEXT> in a <GREC-ITEM>")
    body, reader = bodies[0], _Reader(name)
    for element in [body, *body]:
        stray = element.text if element is body else element.tail
        if (stray or "").strip() or element.tag not in ("TEXT", "TITLE", "PARAGRAPH", "ALT-REFEX"):
            raise InputError(f"{name}:{element.sourceline}: <TEXT> has content outside <TITLE> and <PARAGRAPH>")
        if element.tag == "PARAGRAPH":
            reader.add_paragraph(element)
    text = "".join(reader.pieces)
    title = "".join(piece for element in body.iterchildren("TITLE") for piece in element.itertext())
    layout = Layout(paragraphs=tuple(reader.paragraphs), format="grec")
    return Document(body.get("ID", ""), text, title, reader.entities(text), layout)


class _Reader:
    def __init__(self, name: str) -> None:
        self._name = name
        self._length = 0
        self._references: dict[tuple[str, ...], list[tuple[int, int, str | None, str]]] = defaultdict(list)
        self.pieces: list[str] = []
        self.paragraphs: list[Span] = []

    def add_paragraph(self, paragraph: Any) -> None:
        self._write("\n\n" if self.paragraphs else "")
        start = self._length
        self._walk(paragraph)
        self.paragraphs.append((start, self._length))

    def _write(self, text: str | None) -> None:
        self.pieces.append(text or "")
        self._length += len(text or "")

    def _walk(self, element: Any) -> None:
        self._write(element.text)
        for child in element:
            # Comments and instructions were removed, so only an entity has a tag that is no string.
            if not isinstance(child.tag, str):
                raise InputError(f"{self._name}:{child.sourceline}: the entity {child.text} is not defined")
            if child.tag == "REF":
                self._add_reference(child)
            elif child.tag != "ALT-REFEX":
                self._walk(child)
            self._write(child.tail)

    def _add_reference(self, ref: Any) -> None:
        start, refex = self._length, ref.find("REFEX")
        # The line breaks that GREC-MSR has between a REF's children are not text.
        is_plain = refex is not None and not has_loose_text(ref)
        for element in ref.iterchildren("REFEX") if is_plain else [ref]:
            self._walk(element)
        members = tuple(sorted({member.strip() for member in ref.get("ENTITY", "0").split(",")}))
        kind = None if refex is None else refex.get("REG08-TYPE")
        self._references[members].append((start, self._length, kind, ref.get("SYNFUNC", "")))

    def entities(self, text: str) -> tuple[Entity, ...]:
        labels = {(member,) for members in self._references for member in members}.union(self._references)
        ordered = sorted(labels, key=lambda members: (len(members), len(members[0]), members))
        numbers = {members: number for number, members in enumerate(ordered)}
        entities = []
        for members in sorted(self._references, key=numbers.__getitem__):
            mentions = tuple(_mention(text, *reference) for reference in self._references[members])
            ids = tuple(sorted(numbers[(member,)] for member in members)) if len(members) > 1 else ()
            kind = "group" if ids else "person"
            entities.append(Entity(numbers[members], name_of(mentions), UNKNOWN, mentions, kind, ids))
        return tuple(entities)


def has_loose_text(ref: Any) -> bool:
    """Whether a REF has words outside its children."""
    return bool("".join([ref.text or "", *(child.tail or "" for child in ref)]).strip())


def _mention(text: str, start: int, end: int, kind: str | None, function: str) -> Mention:
    end = start + len(text[start:end].rstrip())
    start = end - len(text[start:end].lstrip())
    words = text[start:end]
    kind = "empty" if words in ("", "_") else kind if kind and kind != "empty" else guess_kind(words)
    return Mention(start, end, words, kind, role=function)


def write(document: Document) -> str:
    paragraphs = document.layout.paragraphs
    if paragraphs is None:
        paragraphs = tuple(match.span() for match in _PARAGRAPH.finditer(document.text))
    for value in (document.text, document.title, str(document.id)):
        if bad := _NOT_XML.search(value):
            raise InputError(f"XML cannot hold the character U+{ord(bad[0]):04X}; use --format json")
    lines = [f'<TEXT ID="{_escape(str(document.id), quote=True)}">']
    lines.append(f"<TITLE>{_escape(document.title)}</TITLE>")
    lines += [f"<PARAGRAPH>{body}</PARAGRAPH>" for body in _paragraph_bodies(document, paragraphs)]
    return _HEAD + "\n".join(lines) + "\n</TEXT>\n</GREC-ITEM>\n"


def _escape(text: str, quote: bool = False) -> str:
    return escape(_SPACE_CONTROLS.sub(" ", text), quote).replace("\r", "&#13;")


def _paragraph_bodies(document: Document, paragraphs: tuple[Span, ...]) -> list[str]:
    bodies: list[list[str]] = [[] for _ in paragraphs]
    counts: Counter[int] = Counter()
    current = position = 0
    closers: list[str] = []
    for event in nested_events(document):
        if event is None:
            bodies[current].append(closers.pop())
        elif isinstance(event, str):
            end = position + len(event)
            while current < len(paragraphs):
                first, last = paragraphs[current]
                bodies[current].append(_escape(document.text[max(first, position) : min(last, end)]))
                if end <= last or current + 1 == len(paragraphs):
                    break
                current += 1
            position = end
        else:
            mention, entity = event
            counts[entity.id] += 1
            bodies[current].append(_opening(mention, entity, counts[entity.id]))
            closers.append("</REFEX></REF>" if mention.text else "_</REFEX></REF> ")
    return ["".join(body) for body in bodies]


def _opening(mention: Mention, entity: Entity, number: int) -> str:
    label = ",".join(map(str, entity.members or (entity.id,)))
    category = "person" if entity.type == "group" else entity.type
    return (
        f'<REF ENTITY="{label}" MENTION="{number}" SEMCAT="{category}" SYNCAT="np" SYNFUNC="{function_of(mention)}">'
        f'<REFEX ENTITY="{label}" REG08-TYPE="{mention.kind}" CASE="{_case(mention)}">'
    )


def function_of(mention: Mention) -> str:
    role, _, relative = mention.role.partition(" ")
    return _FUNCTIONS.get(role, "obj") + ("_rel-clause" if relative and role != "appositive" else "")


def _case(mention: Mention) -> str:
    if mention.kind == "empty":
        return "no_case"
    if mention.role.startswith("possessor"):
        return "genitive"
    if mention.kind != "pronoun":
        return "plain"
    pronoun = PRONOUNS.get(mention.text.lower())
    is_accusative = pronoun and pronoun.form in ("object", "reflexive") or mention.text.lower() == "whom"
    return "accusative" if is_accusative else "nominative"
