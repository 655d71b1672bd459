"""The formats of documents. Each one's module is imported when a file first needs it."""

from pathlib import PurePath
from typing import NamedTuple


class Kind(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    is_binary: bool = False


KINDS = {
    "text": Kind("plain", (".txt", ".text")),
    "docx": Kind("word", (".docx",), is_binary=True),
    "vtt": Kind("subtitles", (".vtt",)),
    "srt": Kind("subtitles", (".srt",)),
    "eml": Kind("mail", (".eml",)),
    "html": Kind("web_page", (".html", ".htm", ".xhtml")),
    "epub": Kind("epub", (".epub",), is_binary=True),
    "markdown": Kind("markdown", (".md", ".markdown")),
    "pdf": Kind("pdf", (".pdf",), is_binary=True),
}
DOCUMENT_FORMATS = tuple(name for name in KINDS if name != "text")
FORMAT_BY_SUFFIX = {suffix: name for name, kind in KINDS.items() for suffix in kind.suffixes}


def format_of(path: PurePath) -> str | None:
    return FORMAT_BY_SUFFIX.get(path.suffix.lower())


def written_suffix(format: str, suffix: str) -> str:
    """The suffix of the file that is given back for one with `suffix`.

    A PDF comes back as text, since one whose words were replaced could still hold them in its fonts and pictures.
    """
    if format == "pdf":
        return ".txt"
    return suffix if suffix.lower() in KINDS[format].suffixes else KINDS[format].suffixes[0]
