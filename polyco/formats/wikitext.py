"""The running prose of a wiki page, with the places of its links and emphasis."""

import re
from typing import Any, NamedTuple

import mwparserfromhell
from mwparserfromhell import nodes

# References, templates and tables are most of a page. Cutting them first makes parsing several times faster.
_HIDDEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>"
    r"|<(ref|gallery|math|timeline|source|syntaxhighlight|score|imagemap|table)\b[^<>]*>.*?(?:</\1\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_INNERMOST_TEMPLATE = re.compile(r"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")
_MAX_TEMPLATE_DEPTH = 12
_END_MATTER = re.compile(r"^==\s*(?:References|See also|External links|Further reading)\s*==", re.MULTILINE)
_NOT_AN_ARTICLE = re.compile(r":?\s*(?i:file|image|category|media)\s*:|[a-z]{2,3}(?:-[a-z]+)*:")
_FIXED_TEXT = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced ndash": " – ", "nbsp": " ", "'s": "'s", "'": "'"}
_EMPTY_BRACKETS = re.compile(r" ?\([\s,;]*\)|(?<=\()[\s,;]+")


class Markup(NamedTuple):
    """`kind` is link, italic or bold; only a link has a `target`."""

    start: int
    end: int
    kind: str
    target: str


class Prose(NamedTuple):
    text: str
    markup: list[Markup]


def extract_prose(wikitext: str) -> Prose:
    """Paragraphs, separated by blank lines. Headings, lists, tables and captions are left out."""
    wikitext = _HIDDEN.sub("", _END_MATTER.split(wikitext, maxsplit=1)[0])
    for _ in range(_MAX_TEMPLATE_DEPTH):
        wikitext, count = _INNERMOST_TEMPLATE.subn(_template_text, wikitext)
        if not count:
            break
    writer = _ProseWriter()
    for paragraph in _paragraphs(wikitext):
        writer.add_paragraph(_EMPTY_BRACKETS.sub("", paragraph))
    return Prose("".join(writer.pieces), writer.markup)


def _template_text(match: re.Match[str]) -> str:
    name, *arguments = match[1].split("|")
    name = name.strip().lower()
    if name in ("convert", "cvt"):
        return " ".join(arguments[:2])
    if name in ("nowrap", "nobr", "small"):
        return "|".join(arguments)
    if name in ("lang", "transl") and arguments:
        return arguments[-1]
    if name == "nihongo" and arguments:
        return arguments[0]
    return _FIXED_TEXT.get(name, "")


def _paragraphs(wikitext: str) -> list[str]:
    lines, open_tables = [], 0
    for line in map(str.strip, wikitext.split("\n")):
        open_tables += line.lstrip(":").startswith("{|")
        is_prose = not open_tables and not line.startswith(("=", "*", "#", ":", ";", "|", "!", "__", "}", "----"))
        lines.append(line if is_prose else "")
        open_tables -= bool(open_tables) and line.startswith("|}")
    return [block.strip().replace("\n", " ") for block in "\n".join(lines).split("\n\n") if block.strip()]


class _ProseWriter:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.markup: list[Markup] = []
        self._length = 0
        self._separator = ""

    def add_paragraph(self, wikitext: str) -> None:
        self._separator = "\n\n" if self._length else ""
        self._walk(mwparserfromhell.parse(wikitext))

    def _write(self, text: str) -> None:
        if self._separator or not self._length:
            text = text.lstrip()
        if text:
            self.pieces.append(self._separator + text)
            self._length += len(self.pieces[-1])
            self._separator = ""

    def _walk(self, wikicode: Any) -> None:
        for node in wikicode.nodes:
            start = self._length + len(self._separator)
            if isinstance(node, nodes.Text):
                self._write(node.value)
            elif isinstance(node, nodes.Wikilink):
                target = str(node.title)
                if not _NOT_AN_ARTICLE.match(target):
                    self._walk(node.text or node.title)
                    self._mark(start, "link", target)
            elif isinstance(node, nodes.HTMLEntity):
                self._write(node.normalize())
            elif isinstance(node, nodes.ExternalLink) and node.title:
                self._walk(node.title)
            elif isinstance(node, nodes.Tag):
                name = str(node.tag)
                if name == "br":
                    self._write(" ")
                elif node.contents:
                    self._walk(node.contents)
                if name in ("i", "b"):
                    self._mark(start, "italic" if name == "i" else "bold", "")

    def _mark(self, start: int, kind: str, target: str) -> None:
        if start < self._length:
            self.markup.append(Markup(start, self._length, kind, target))
