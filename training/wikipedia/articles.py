"""Stage `articles`: stream dumps into clean articles and a table of title types, both on disk."""

import bz2
import gzip
import json
import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from joblib import Parallel, delayed

from polyco.errors import InputError
from polyco.formats.wiki.mediawiki import Page, read_pages
from polyco.formats.wiki.wikitext import Markup, extract_prose
from polyco.model.features import code
from training.wikipedia.pages import title_key, type_of_page
from training.workspace import SEED, Workspace, progress

_LIST_TYPES = {"person": "PERS", "organisation": "ORG", "place": "LOC"}
_GUM_SOURCE = re.compile(r"^# meta::sourceURL = \S*wikipedia\.org/wiki/(\S+)", re.MULTILINE)
_SCHEMA = """
CREATE TABLE articles (position INTEGER, dump TEXT, title TEXT, type TEXT, text TEXT, markup TEXT);
CREATE TABLE pages (title TEXT PRIMARY KEY, type TEXT);
CREATE TABLE listed (title TEXT PRIMARY KEY, type TEXT);
CREATE TABLE redirects (title TEXT PRIMARY KEY, target TEXT);
"""


class Article(NamedTuple):
    dump: str
    title: str
    type: str | None
    text: str
    markup: list[Markup]


class Wikipedia:
    """The result of the stage. SQLite keeps memory constant, whatever the size of the dumps."""

    def __init__(self, workspace: Workspace) -> None:
        self._database = sqlite3.connect(workspace.made_by("articles", "wikipedia.sqlite"))
        self.lookup = lru_cache(maxsize=200_000)(self._lookup)

    def articles(self) -> Iterator[Article]:
        """In a fixed shuffled order, so that any prefix is a fair sample."""
        query = "SELECT dump, title, type, text, markup FROM articles ORDER BY position"
        for dump, title, kind, text, markup in self._database.execute(query):
            yield Article(dump, title, kind, text, [Markup(*span) for span in json.loads(markup)])

    def redirects(self) -> Iterator[tuple[str, str]]:
        return self._database.execute("SELECT title, target FROM redirects")

    def _lookup(self, title: str) -> tuple[str | None, str | None]:
        """A title's type by its own page, and by the title list, after following a redirect."""
        key = title_key(title)
        key = self._one("SELECT target FROM redirects WHERE title = ?", key) or key
        return (
            self._one("SELECT type FROM pages WHERE title = ?", key),
            self._one("SELECT type FROM listed WHERE title = ?", key),
        )

    def _one(self, query: str, key: str) -> str | None:
        row = self._database.execute(query, (key,)).fetchone()
        return row and row[0]


def listed_titles(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """Titles that the list gives exactly one type."""
    with gzip.open(workspace.corpus("lexicons/title-types.tsv.gz"), "rt", encoding="utf-8") as lines:
        for line in islice(lines, 0, None, workspace.size(1, 20)):
            title, _, kind = line.rstrip("\n").partition("\t")
            if kind in _LIST_TYPES:
                yield title, _LIST_TYPES[kind]


def run(workspace: Workspace) -> None:
    pending = workspace.work / "wikipedia.pending"
    pending.unlink(missing_ok=True)
    database = sqlite3.connect(pending)
    database.executescript(_SCHEMA)
    listed = ((title_key(title), kind) for title, kind in listed_titles(workspace))
    database.executemany("INSERT OR IGNORE INTO listed VALUES (?, ?)", listed)
    held_out = _held_out_titles(workspace)
    parallel = Parallel(n_jobs=workspace.size(-1, 1), return_as="generator")
    for dump in workspace.dumps or sorted(workspace.corpus("wikipedia").glob("*.xml*")):
        pages = islice(_pages(dump), 8 if workspace.quick else None)
        for page, kind, text, markup in progress(parallel(map(delayed(_clean), pages)), dump.name):
            key = title_key(page.title)
            if page.redirect is not None:
                database.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", (key, title_key(page.redirect)))
                continue
            is_new = database.execute("INSERT OR IGNORE INTO pages VALUES (?, ?)", (key, kind)).rowcount
            if is_new and text and key not in held_out:
                row = (code(f"{SEED}{key}"), dump.name, page.title, kind, text, markup)
                database.execute("INSERT INTO articles VALUES (?, ?, ?, ?, ?, ?)", row)
    database.execute("CREATE INDEX shuffled ON articles (position)")
    database.commit()
    database.close()
    pending.replace(workspace.work / "wikipedia.sqlite")


def _pages(dump: Path) -> Iterator[Page]:
    try:
        with bz2.open(dump) if dump.suffix == ".bz2" else dump.open("rb") as stream:
            yield from read_pages(stream, str(dump))
    except (OSError, EOFError) as error:
        raise InputError(f"{dump}: {error}") from error


def _clean(page: Page) -> tuple[Page, str | None, str, str]:
    prose = extract_prose(page.wikitext)
    return page._replace(wikitext=""), type_of_page(page.wikitext), prose.text, json.dumps(prose.markup)


def _held_out_titles(workspace: Workspace) -> set[str]:
    """GREC's texts, GAP validation's and some of GUM's development split are Wikipedia's, and must not be learned."""
    titles = {path.stem for path in workspace.corpora.glob("grec/**/*.xml")}
    for path in workspace.corpora.glob("gap/gap-validation.tsv"):
        titles.update(line.rpartition("/wiki/")[2] for line in path.read_text(encoding="utf-8").splitlines())
    for path in workspace.corpora.glob("gum/dev/*.conllu"):
        titles.update(_GUM_SOURCE.findall(path.read_text(encoding="utf-8")))
    return {title_key(unquote(title)) for title in titles}
