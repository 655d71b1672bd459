"""The output formats, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from polyco.document import Document
from polyco.errors import InputError
from polyco.formats.annotated import conll, conllu_writer, grec, token_lines
from polyco.formats.tabular import json_lines, mention_rows
from polyco.formats.text import is_undecoded
from polyco.views import terminal
from polyco.views.page import html
from polyco.views.pseudonyms import hiding as pseudonyms
from polyco.views.pseudonyms.hiding import PseudonymOptions
from polyco.views.rewrite import resolved
from polyco.views.rewrite.resolved import RewriteOptions

# What records are written in. Each is also its file's suffix.
TABLES = ("csv", "tsv", "parquet")
CONTAINERS = ("jsonl", *TABLES)
# A record of edits goes here to be made in the file that its document came from.
OWN_FILE = "file"
EDITING_FORMATS = ("resolved", "pseudonymised")
Record = dict[str, Any]


@dataclass(frozen=True)
class ViewOptions:
    """The options of a run that change how its results are shown, and not what is found."""

    rewrite: RewriteOptions = RewriteOptions()
    pseudonyms: PseudonymOptions = PseudonymOptions()
    has_key: bool = False

    @property
    def defers_stand_ins(self) -> bool:
        """Whether stand-ins are given by the main process, which alone sees the whole run in order."""
        return self.has_key or self.pseudonyms.across_run


DEFAULT_VIEWS = ViewOptions()


@dataclass(frozen=True)
class Writer:
    """A format has `text`, `records` with their `columns`, or both. `container` is for those with records alone."""

    suffix: str
    text: Callable[[Document, ViewOptions], str] | None = None
    records: Callable[[Document, ViewOptions], list[Record]] | None = None
    columns: tuple[str, ...] = ()
    container: str = ""
    needs_tokens: bool = False
    needs_roles: bool = False
    head: Callable[[], str] = str
    foot: str = ""

    def write(self, document: Document, container: str = "", views: ViewOptions = DEFAULT_VIEWS) -> str:
        """Records are JSON Lines here whatever the container, and lack the input's other fields."""
        if self.text and not container:
            return self.text(document, views)
        if container == "parquet" and is_undecoded(f"{document.id}{document.title}{document.text}".replace("\0", "")):
            raise InputError("Parquet cannot hold half of a surrogate pair; write .jsonl")
        assert self.records
        records = self.records(document, views)
        if container in TABLES and "people" in self.columns:
            records[0]["people"] = "; ".join(entity.name for entity in document.entities if entity.type == "person")
        return "".join(map(json_lines.to_line, records))


_EDITED_COLUMNS = ("id", "title", "text", "edits", "format_version")
WRITERS = {
    "json": Writer(
        ".jsonl",
        records=lambda document, _: [json_lines.to_record(document)],
        columns=("id", "title", "text", "people", "entities", "quotes", "format_version"),
        container="jsonl",
    ),
    "mentions": Writer(
        ".csv",
        records=lambda document, _: mention_rows.to_rows(document),
        columns=mention_rows.COLUMNS,
        container="csv",
    ),
    "grec": Writer(".xml", lambda document, _: grec.write(document), needs_roles=True),
    "conll": Writer(".conll", lambda document, _: conll.write(document), needs_tokens=True),
    "conllu": Writer(".conllu", lambda document, _: conllu_writer.write(document), needs_tokens=True),
    "jsonlines": Writer(
        ".jsonlines", lambda document, _: json_lines.to_line(token_lines.to_dict(document)), needs_tokens=True
    ),
    "html": Writer(".html", lambda document, _: html.write(document), head=html.head, foot=html.FOOT),
    "resolved": Writer(
        ".txt",
        lambda document, views: resolved.write(document, views.rewrite),
        lambda document, views: [resolved.record(document, views.rewrite)],
        _EDITED_COLUMNS,
    ),
    "pseudonymised": Writer(
        ".txt",
        lambda document, views: pseudonyms.write(document, views.pseudonyms),
        lambda document, views: [pseudonyms.record(document, views.pseudonyms)],
        _EDITED_COLUMNS,
    ),
    "terminal": Writer(".txt", lambda document, _: terminal.write(document)),
}
