"""GUM (Zeldes 2017): trees for the tagger and parser, and typed coreference for people/."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from training.fetch import addresses
from training.fetch.downloads import Downloads
from training.fetch.layout import Row, entities_of, write_rows
from training.workspace import progress

# Genres whose texts may not be used commercially are left out.
_TREEBANK_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
_GENRES = (*_TREEBANK_GENRES, "conversation", "speech", "textbook", "vlog")
_TYPES = {"person": "person", "organization": "organisation", "place": "place"}
_KINDS = {"PRON": "pronoun", "PROPN": "name"}
_MARK = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")


class _Word(NamedTuple):
    """`parent` counts words from the start of the document, and is -1 for a root."""

    start: int
    end: int
    tag: str
    parent: int
    relation: str
    marks: str


def fetch(downloads: Downloads, out: Path) -> None:
    listing = downloads.text(addresses.GUM_SPLITS)
    for split in ("train", "dev"):
        folder, rows = out / "gum" / split, []
        folder.mkdir()
        for name in progress(_documents(listing, split), f"gum {split}"):
            conllu = downloads.path(addresses.GUM.format(f"dep/{name}.conllu"))
            rows.append(convert(name, conllu.read_text(encoding="utf-8")))
            if name.split("_")[1] in _TREEBANK_GENRES:
                shutil.copy(conllu, folder)
                shutil.copy(downloads.path(addresses.GUM.format(f"const/{name}.ptb")), folder)
        write_rows(out / f"people/gum-{split}.jsonl.gz", rows)


def _documents(listing: str, split: str) -> list[str]:
    sections = dict(re.findall(r"^## (\w+)\n([^#]*)", listing, re.MULTILINE))
    return [name for name, genre in re.findall(r"\b(GUM_([a-z]+)_\w+)", sections[split]) if genre in _GENRES]


def convert(name: str, conllu: str) -> Row:
    text, words = _read(conllu)
    fields = re.findall(r"^# global\.Entity = (.*)", conllu, re.MULTILINE)[0].split("-")
    mentions: dict[str, list[Row]] = defaultdict(list)
    types: dict[str, str] = {}
    with_copula, with_preposition = ({words[x.parent] for x in words if x.relation == r} for r in ("cop", "case"))
    predicates = with_copula - with_preposition
    for first, last, values in _mentions(words):
        head = words[_head(words, first, last)]
        # GREC and LitBank do not link "a poet" in "she is a poet".
        if head not in predicates:
            span = {"start": words[first].start, "end": words[last].end}
            mentions[values[0]].append(span | {"head": head.start, "kind": _KINDS.get(head.tag, "common")})
            types.setdefault(values[0], _TYPES.get(values[fields.index("etype")], "thing"))
    return {"id": name, "text": text, "entities": list(entities_of(mentions, types).values())}


def _read(conllu: str) -> tuple[str, list[_Word]]:
    """The text, with a blank line between paragraphs, and its words."""
    text, words, gap, before = "", list[_Word](), "", 0
    joined_until, space_after_joined = 0, ""
    for line in conllu.split("\n"):
        if line.startswith("# newpar") and text:
            gap = "\n\n"
        elif not line:
            before, joined_until, gap = len(words), 0, gap or " " * bool(text)
        elif not line.startswith("#"):
            number, form, _, tag, _, _, parent, relation, _, other = line.split("\t")
            attributes = dict(item.partition("=")[::2] for item in other.split("|"))
            space = " " * (attributes.get("SpaceAfter") != "No")
            if "-" in number:
                joined_until, space_after_joined = int(number.partition("-")[2]), space
            elif "." not in number:
                text += gap + form
                parent_at = -1 if parent == "0" else before + int(parent) - 1
                marks = attributes.get("Entity", "")
                words.append(_Word(len(text) - len(form), len(text), tag, parent_at, relation, marks))
                gap = space if int(number) > joined_until else space_after_joined * (int(number) == joined_until)
    return text, words


def _mentions(words: list[_Word]) -> Iterator[tuple[int, int, list[str]]]:
    """The first and last word of each, and the values in its opening mark."""
    unclosed: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    for position, word in enumerate(words):
        for opening, closes_too, closing in _MARK.findall(word.marks):
            values = (opening or closing).split("-")
            if opening:
                unclosed[values[0]].append((position, values))
            if closes_too or closing:
                first, values = unclosed[values[0]].pop()
                yield first, position, values


def _head(words: list[_Word], first: int, last: int) -> int:
    outward = (x for x in range(first, last + 1) if not first <= words[x].parent <= last and words[x].tag != "PUNCT")
    return next(outward, first)
