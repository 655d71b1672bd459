"""A cast as a table for a terminal, as rows for a spreadsheet, and as GraphML."""

import re
import unicodedata
from textwrap import shorten

from polyco.views.cast.characters import Cast
from polyco.views.terminal import printable

Row = list[str | int]
_WIDEST_NAME, _WIDEST_NOTE = 32, 48
_GRAPHML = "http://graphml.graphdrawing.org/xmlns"
_GRAPHML_VERSION = 1
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ATTRIBUTES = {
    "graph": {"format_version": "int"},
    "node": {"label": "string", "gender": "string", "mentions": "int", "quotations": "int", "type": "string"},
    "edge": {"kind": "string", "weight": "int"},
}


def table(cast: Cast) -> str:
    if not cast.characters:
        return "No people to list.\n"
    many = len({character.first[0] for character in cast.characters}) > 1
    rows = [["Name", "Gender or type" if _has_things(cast) else "Gender", "Mentions", "Quotes", "First", "Also called"]]
    for x in cast.characters:
        first = f"{x.first[0]}:{x.first[1]}" if many else str(x.first[1])
        also = shorten(", ".join(x.aliases + x.descriptions), _WIDEST_NOTE, placeholder=" ...")
        cells = (
            x.name,
            x.gender if x.type == "person" else x.type,
            f"{x.mentions:,}",
            f"{x.quotations:,}",
            first,
            also,
        )
        rows.append([printable(" ".join(cell.split())) for cell in cells])
    widths = [min(max(map(_width, column)), _WIDEST_NAME) for column in zip(*rows)]
    numeric = (2, 3) if many else (2, 3, 4)
    lines = ("  ".join(_padded(cell, widths[i], i in numeric) for i, cell in enumerate(row)) for row in rows)
    return "".join(f"{line.rstrip()}\n" for line in lines)


def _width(cell: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in cell)


def _padded(cell: str, width: int, to_right: bool) -> str:
    spaces = " " * (width - _width(cell))
    return spaces + cell if to_right else cell + spaces


def character_rows(cast: Cast) -> list[Row]:
    header = "name aliases gender mentions quotations documents first_document first_offset descriptions"
    rows: list[Row] = [[*header.split()]]
    for x in cast.characters:
        counts = x.mentions, x.quotations, x.documents
        rows.append([x.name, "; ".join(x.aliases), x.gender, *counts, *x.first, "; ".join(x.descriptions)])
    types = ["type", *(x.type for x in cast.characters)]
    return [[*row, kind] for row, kind in zip(rows, types)] if _has_things(cast) else rows


def _has_things(cast: Cast) -> bool:
    return any(character.type != "person" for character in cast.characters)


def tie_rows(cast: Cast) -> list[Row]:
    """The columns are those that Gephi reads in an edge list."""
    header: Row = ["source", "target", "kind", "weight", "type"]
    return [header] + [
        [tie.source, tie.target, tie.kind, tie.count, "directed" if tie.kind == "speaks_to" else "undirected"]
        for tie in cast.ties
    ]


def graphml(cast: Cast) -> str:
    """All edges are directed, since NetworkX and igraph refuse a mixed graph. "appears_with" goes one way only."""
    from xml.etree import ElementTree as etree  # Kept off the start-up path of the other commands.

    def add(parent: etree.Element, tag: str, values: tuple[object, ...], **attributes: str) -> etree.Element:
        element = etree.SubElement(parent, tag, attributes)
        for key, value in zip(_ATTRIBUTES[tag], values):
            etree.SubElement(element, "data", key=key).text = _NOT_XML.sub("\ufffd", str(value))
        return element

    root = etree.Element("graphml", xmlns=_GRAPHML)
    for owner, kinds in _ATTRIBUTES.items():
        for key, kind in kinds.items():
            etree.SubElement(root, "key", {"id": key, "for": owner, "attr.name": key, "attr.type": kind})
    graph = add(root, "graph", (_GRAPHML_VERSION,), edgedefault="directed")
    ids = {character.name: f"n{number}" for number, character in enumerate(cast.characters)}
    for x in cast.characters:
        add(graph, "node", (x.name, x.gender, x.mentions, x.quotations, x.type), id=ids[x.name])
    for tie in cast.ties:
        # Gephi merges the edges between two nodes unless their `label` attributes differ.
        add(graph, "edge", (tie.kind, tie.count), source=ids[tie.source], target=ids[tie.target], label=tie.kind)
    etree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode") + "\n"
