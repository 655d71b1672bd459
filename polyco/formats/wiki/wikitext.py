"""The running prose of a wiki page, with the places of its links and emphasis."""

import re
from typing import Any, NamedTuple

import mwparserfromhell
from mwparserfromhell import nodes

from polyco.formats.wiki.wiki_templates import template_text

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
_PICTURE = re.compile(r"\[\[\s*(?:file|image)\s*:", re.IGNORECASE)
_LINK_BRACKETS = re.compile(r"\[\[|\]\]|\[(?:https?:)?//[^\[\]]*\]")
# Bounds the search for the end of a picture that is never closed.
_LONGEST_CAPTION = 5_000
_APOSTROPHES = re.compile(r"(''+)")
# Each switches an emphasis on or off. XML cannot hold these characters, so no page has them.
_ITALIC, _BOLD = "\x01", "\x02"
_SWITCH = re.compile(f"([{_ITALIC}{_BOLD}])")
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
        wikitext, count = _INNERMOST_TEMPLATE.subn(lambda match: template_text(match[0]), wikitext)
        if not count:
            break
    writer = _ProseWriter()
    for paragraph in _paragraphs(_without_pictures(wikitext)):
        writer.add_paragraph(_EMPTY_BRACKETS.sub("", paragraph))
    return Prose("".join(writer.pieces), writer.markup)


def _without_pictures(wikitext: str) -> str:
    """A caption may hold links, lists and blank lines, so it must go before the page is cut into paragraphs."""
    pieces, position = [], 0
    while picture := _PICTURE.search(wikitext, position):
        pieces.append(wikitext[position : picture.start()])
        # A picture that is never closed ends with its line.
        position, depth = wikitext.find("\n", picture.end()) % (len(wikitext) + 1), 1
        for bracket in _LINK_BRACKETS.finditer(wikitext, picture.end(), picture.end() + _LONGEST_CAPTION):
            depth += (bracket[0] == "[[") - (bracket[0] == "]]")
            if not depth:
                position = bracket.end()
                break
    return "".join([*pieces, wikitext[position:]])


def _with_switches(line: str) -> str:
    """Reads runs of apostrophes by MediaWiki's own rules, under which a line's end closes any emphasis."""
    if "''" not in line:
        return line
    parts = _APOSTROPHES.split(line)
    texts, runs = parts[::2], [len(run) for run in parts[1::2]]
    for at, run in enumerate(runs):
        runs[at] = 3 if run == 4 else min(run, 5)
        texts[at] += "'" * (run - runs[at])
    if sum(run != 3 for run in runs) % 2 and sum(run != 2 for run in runs) % 2 and 3 in runs:
        # One bold mark is really an apostrophe and an italic mark: by choice after a word of one letter, or any word.
        bold = (at for at, run in enumerate(runs) if run == 3)
        at = min(bold, key=lambda at: (texts[at][-1:] == " ", texts[at][-2:-1] != " "))
        texts[at], runs[at] = texts[at] + "'", 2
    line = "".join(text + _ITALIC * (run != 3) + _BOLD * (run != 2) for text, run in zip(texts, runs)) + texts[-1]
    return line + _ITALIC * (line.count(_ITALIC) % 2) + _BOLD * (line.count(_BOLD) % 2)


def _paragraphs(wikitext: str) -> list[str]:
    lines, open_tables = [], 0
    for line in map(str.strip, wikitext.split("\n")):
        open_tables += line.lstrip(":").startswith("{|")
        is_prose = not open_tables and not line.startswith(("=", "*", "#", ":", ";", "|", "!", "__", "}", "----"))
        lines.append(_with_switches(line) if is_prose else "")
        open_tables -= bool(open_tables) and line.startswith("|}")
    return [block.strip().replace("\n", " ") for block in "\n".join(lines).split("\n\n") if block.strip()]


class _ProseWriter:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.markup: list[Markup] = []
        self._length = 0
        self._separator = ""
        self._emphasis_starts: dict[str, int] = {}

    def add_paragraph(self, wikitext: str) -> None:
        self._separator = "\n\n" if self._length else ""
        self._emphasis_starts.clear()
        self._walk(mwparserfromhell.parse(wikitext, skip_style_tags=True))

    def _write_emphasised(self, text: str) -> None:
        for piece in _SWITCH.split(text):
            if piece in self._emphasis_starts:
                self._mark(self._emphasis_starts.pop(piece), "italic" if piece == _ITALIC else "bold", "")
            elif piece in (_ITALIC, _BOLD):
                self._emphasis_starts[piece] = self._length + len(self._separator)
            else:
                self._write(piece)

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
                self._write_emphasised(node.value)
            elif isinstance(node, nodes.Wikilink):
                target = _SWITCH.sub("", str(node.title))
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
