"""A sample of a Wikipedia dump, of the size and make-up that the bundled model learned from."""

import bz2
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lxml import etree

from polyco.formats.wiki.mediawiki import Page, read_pages
from training.fetch import addresses
from training.fetch.downloads import Downloads
from training.wikipedia.pages import type_of_page
from training.workspace import progress

QUOTAS = {"biography": 3500, "other": 750}


def fetch(downloads: Downloads, out: Path) -> None:
    dump = downloads.path(addresses.WIKIPEDIA)
    with bz2.open(dump) as source, bz2.open(out / "wikipedia/sample.xml.bz2", "wb") as sample:
        sample.write(b"<mediawiki>\n")
        for page in _sample(progress(read_pages(source, str(dump)), "wikipedia pages")):
            sample.write(_as_xml(page))
        sample.write(b"</mediawiki>\n")


def _sample(pages: Iterable[Page]) -> Iterator[Page]:
    """The first articles of each kind, and every redirect."""
    counts: Counter[str] = Counter()
    for page in pages:
        if page.redirect is None:
            kind = "biography" if type_of_page(page.wikitext) == "PERS" else "other"
            counts[kind] += 1
            if counts[kind] > QUOTAS[kind]:
                continue
        yield page


def _as_xml(page: Page) -> bytes:
    element = etree.Element("page")
    etree.SubElement(element, "title").text = page.title
    etree.SubElement(element, "ns").text = "0"
    if page.redirect is not None:
        etree.SubElement(element, "redirect", title=page.redirect)
    etree.SubElement(etree.SubElement(element, "revision"), "text").text = page.wikitext
    return etree.tostring(element, encoding="utf-8") + b"\n"
