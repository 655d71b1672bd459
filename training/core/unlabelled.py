"""The texts that models label for `fast`, in fixed orders, so that any prefix is a fair sample."""

import random
import re
from collections.abc import Iterator

from polyco.core.grec_conventions import GREC_STYLE
from training.core.corpora import rows
from training.core.labelled import Labelled, Mark
from training.wikipedia.articles import Wikipedia
from training.workspace import SEED, Workspace

# The benchmark measures whole books on these, so nothing is taught from them.
MEASURED_NOVELS = ("105_", "2641_", "2852_", "541_", "550_")
_PASSAGE_CHARACTERS, _INTRODUCTION_CHARACTERS = 6500, 1600
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Hh]is|him|([Ss]he|[Hh]er))\b")
_FULL_NAME = re.compile(r"\b[A-Z][a-z]+ [A-Z][a-z]+")


def novel_passages(workspace: Workspace) -> list[Labelled]:
    """In an order that takes from every book alike."""
    chance, ranked = random.Random(SEED), []
    for row in rows(workspace, "novels"):
        passages = [] if row["id"].startswith(MEASURED_NOVELS) else list(_passages(row["text"]))[2:]
        ranked += [(rank + chance.random(), text) for rank, text in enumerate(chance.sample(passages, len(passages)))]
    return [Labelled(text) for _, text in sorted(ranked)]


def _passages(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n\n", start + _PASSAGE_CHARACTERS)) > 0:
        if end - start < 2 * _PASSAGE_CHARACTERS:
            yield text[start:end].strip()
        start = end


def wikipedia_paragraphs(workspace: Workspace) -> list[Labelled]:
    """Those where a pronoun has several people to choose from. Women are few there, so theirs come first."""
    chance, ranked = random.Random(SEED), []
    for article in Wikipedia(workspace).articles():
        paragraphs = [x for x in article.text.split("\n") if 450 < len(x) < 1800]
        hard = [x for x in paragraphs if len(_PRONOUN.findall(x)) > 1 and len(set(_FULL_NAME.findall(x))) > 1]
        for rank, text in enumerate(chance.sample(hard, len(hard))):
            ranked.append(((rank + chance.random()) / (3 if any(_PRONOUN.findall(text)) else 1), text))
    return [Labelled(text) for _, text in sorted(ranked)]


def introductions(workspace: Workspace) -> list[Labelled]:
    """The openings of articles, with their titles, to be marked as GREC marks them."""
    items = []
    for article in Wikipedia(workspace).articles():
        text = "\n\n".join(x for x in article.text[:_INTRODUCTION_CHARACTERS].split("\n")[:-1] if x.strip())
        if _PRONOUN.search(text):
            items.append(Labelled(text, title=article.title, style=GREC_STYLE))
    return random.Random(SEED).sample(items, len(items))


def news(workspace: Workspace) -> list[Labelled]:
    """TNE's texts, those with pronouns first. Its untyped, partial chains only correct the teacher's."""
    return [
        Labelled(
            row["text"], [Mark(m["start"], m["end"], -1, "", x["id"]) for x in row["entities"] for m in x["mentions"]]
        )
        for row in sorted(rows(workspace, "tne-train"), key=lambda row: len(_PRONOUN.findall(row["text"])) < 2)
    ]
