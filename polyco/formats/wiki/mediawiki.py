"""MediaWiki XML dumps, streamed a page at a time."""

from collections.abc import Iterator
from typing import IO, NamedTuple

from lxml import etree

from polyco.formats.xml_errors import xml_error


class Page(NamedTuple):
    title: str
    wikitext: str
    redirect: str | None


def read_pages(stream: IO[bytes], name: str) -> Iterator[Page]:
    """The pages of the article namespace, each with its last revision."""
    events = etree.iterparse(
        stream, tag=("{*}page", "{*}revision"), resolve_entities=False, no_network=True, load_dtd=False
    )
    wikitext = ""
    try:
        for _, element in events:
            if etree.QName(element).localname == "revision":
                wikitext = element.findtext("{*}text") or ""
                element.clear()
                continue
            if element.findtext("{*}ns", "0") == "0":
                redirect = element.find("{*}redirect")
                target = None if redirect is None else redirect.get("title", "")
                yield Page(element.findtext("{*}title") or "", wikitext, target)
            wikitext = ""
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise xml_error(name, error) from error
