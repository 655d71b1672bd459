"""Annotated corpora as documents, and their answers for the mentions that polyco finds."""

import csv
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import click

from polyco.document import Document, Entity, Layout, Mention
from polyco.errors import InputError
from polyco.formats.annotated.chains import entity_from_spans
from polyco.papers.analysis.text import Text
from polyco.papers.mentions.ref import Ref
from polyco.scoring.runs import read_annotated
from training.gum import tree_texts
from training.workspace import Workspace


def read_keys(location: Path | str, encoding: str = "utf-8") -> list[Document]:
    problems: list[str] = []
    documents = [filed.document for filed in read_annotated(str(location), encoding, problems)]
    if problems or not documents:
        raise InputError("\n".join(problems or [f"{location}: no annotated documents"]))
    return documents


def grec(workspace: Workspace, folder: str) -> list[Document]:
    return read_keys(workspace.corpus(f"grec/{folder}"))[:: workspace.size(1, 6)]


def grec_training(workspace: Workspace) -> list[Document]:
    """GREC's annotations have no licensed public copy, so training goes on without them, and says so."""
    if (workspace.corpora / "grec/train/key").exists():
        return grec(workspace, "train/key")
    click.echo(f"{workspace.corpora / 'grec/train/key'}: not found; training without GREC", err=True)
    return []


def gum(workspace: Workspace, split: str) -> list[Document]:
    # Without GREC, a quick run needs more of GUM to meet a description.
    documents, step = [], workspace.size(1, 14 if (workspace.corpora / "grec").exists() else 3)
    for path in sorted(workspace.corpus(f"gum/{split}").glob("*.conllu"))[::step]:
        (document,) = read_keys(path)
        trees = tuple(tree_texts(path.with_suffix(".ptb").read_text(encoding="utf-8")))
        documents.append(replace(document, layout=replace(document.layout, trees=trees)))
    return documents


class GapItem(NamedTuple):
    """`names` has the span of each of the two names, and whether the pronoun refers to it."""

    pronoun: tuple[int, int]
    names: list[tuple[tuple[int, int], bool]]


def gap(workspace: Workspace, split: str) -> list[Document]:
    """Only the pronoun and two names are annotated. No title is given."""
    with workspace.corpus(f"gap/gap-{split}.tsv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))[:: workspace.size(1, 20)]
    documents = []
    for row in rows:
        pronoun, *spans = (
            (int(row[f"{x}-offset"]), int(row[f"{x}-offset"]) + len(row[x])) for x in ("Pronoun", "A", "B")
        )
        item = GapItem(pronoun, [(span, row[f"{x}-coref"] == "TRUE") for span, x in zip(spans, "AB")])
        chains = [[pronoun, *(span for span, refers in item.names if refers)]]
        chains += [[span] for span, refers in item.names if not refers]
        entities = tuple(entity_from_spans(number, row["Text"], spans) for number, spans in enumerate(chains))
        documents.append(Document(row["ID"], row["Text"], "", entities, Layout(format="gap", extra=item)))
    return documents


@dataclass(frozen=True, eq=False)
class Marked:
    """A key mention over tokens [start, end), without its possessive mark."""

    start: int
    end: int
    mention: Mention
    entity: Entity


class Answers:
    def __init__(self, document: Document, text: Text) -> None:
        self.marked: list[Marked] = []
        self._over: dict[int, list[Marked]] = defaultdict(list)
        for entity in document.entities:
            for mention in entity.mentions:
                start, end = (
                    bisect_right(text.tokens.ends, mention.start),
                    bisect_left(text.tokens.starts, mention.end),
                )
                if mention.kind != "empty" and start < end:
                    end -= end - start > 1 and text.words[end - 1] in ("'s", "'")
                    self.marked.append(Marked(start, end, mention, entity))
                    for token in range(start, end):
                        self._over[token].append(self.marked[-1])

    def at(self, token: int) -> Marked | None:
        """The smallest key mention over the token."""
        return min(self._over.get(token, ()), key=lambda marked: marked.end - marked.start, default=None)

    def entity_of(self, ref: Ref) -> Entity | None:
        marked = self.at(ref.head) or (self.at(ref.name_start) if ref.kind == "name" else None)
        return marked.entity if marked and (ref.kind != "pronoun" or marked.end - marked.start == 1) else None
