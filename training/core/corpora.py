"""The annotated corpora, each read into the one layout with one convention for heads."""

import gzip
import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from polyco.core.grec_conventions import GREC_STYLE
from polyco.document import Document
from polyco.papers.pipeline import Pipeline
from polyco.settings import Settings
from polyco.text.english import GENERATIONS, HONOURS, NUMERALS, PARTICLES, PRONOUN_CLASSES, TITLES
from polyco.text.tokens import Tokenizer, Tokens
from training import gold
from training.core.labelled import ANY, MAN, ONE, SEVERAL, UNKNOWN, WOMAN, Labelled, Mark, Speech
from training.core.syntax import TAGS, parse
from training.workspace import Workspace

_POSSESSIVE = re.compile(r"(?<=\S)\s?['’]s?$")
_SUFFIXES = {*GENERATIONS, *HONOURS, *NUMERALS}
_PLURAL_TAGS = (TAGS.index("NNS"), TAGS.index("NNPS"))
_AGREEMENTS = {"he": MAN, "she": WOMAN, "I": ONE, "we": SEVERAL, "they": SEVERAL}
# Without a parse, a phrase's head is the last word before one of these.
_AFTER_HEAD = frozenset(", ( of in from with who whom whose that at on for".split())


def rows(workspace: Workspace, name: str) -> list[dict[str, Any]]:
    with gzip.open(workspace.corpus(f"people/{name}.jsonl.gz"), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines][:: workspace.size(1, 20)]


def people(workspace: Workspace, name: str) -> list[Labelled]:
    """LitBank or GUM."""
    items = [
        Labelled(
            row["text"],
            [
                Mark(m["start"], m["end"], m["head"], m["kind"], entity["id"])
                for entity in row["entities"]
                if entity["type"] == "person"
                for m in entity["mentions"]
            ],
            has_all_speeches="quotes" in row,
            speeches=[
                Speech(q["start"], q["end"], UNKNOWN if q["speaker"] is None else q["speaker"])
                for q in row.get("quotes", ())
            ],
        )
        for row in rows(workspace, name)
    ]
    return harmonised(items, workspace.tokenizer(), workspace.teacher)


def grec(workspace: Workspace) -> list[Labelled]:
    items = [replace(from_document(key), style=GREC_STYLE) for key in gold.grec_training(workspace)]
    return harmonised(items, workspace.tokenizer(), workspace.teacher)


def gap(workspace: Workspace) -> list[Labelled]:
    """GAP marks one pronoun and two names. `tuned` finds its rivals, and only names are taken to be known."""
    keys = gold.gap(workspace, "development")
    items = []
    for key, tagged in zip(keys, Pipeline(Settings("tuned")).run(keys)):
        pronoun, names = key.layout.extra
        marks = [x if x.kind == "name" else x._replace(entity=UNKNOWN) for x in from_document(tagged).marks]
        marks = [x for x in marks if x[:2] != pronoun and key.text[x.start : x.end] not in ("who", "whom", "whose")]
        for number, ((start, end), refers) in enumerate(names, len(tagged.entities)):
            over = [x for x in marks if x.kind == "name" and x.start < end and start < x.end]
            if not over:
                marks.append(Mark(start, end, -1, "name", number))
            if refers:
                marks.append(Mark(pronoun[0], pronoun[1], -1, "pronoun", over[-1].entity if over else number))
        items.append(Labelled(key.text, marks, has_all_marks=False))
    return harmonised(items, workspace.tokenizer(), workspace.teacher)


def from_document(document: Document) -> Labelled:
    marks = [
        Mark(m.start, m.end, -1, m.kind, number)
        for number, entity in enumerate(document.entities)
        for m in entity.mentions
        if m.kind != "empty"
    ]
    numbers = {entity.id: number for number, entity in enumerate(document.entities)}
    speeches = [Speech(q.start, q.end, numbers[q.speaker]) for q in document.quotes if q.speaker in numbers]
    return Labelled(document.text, marks, document.title, speeches=speeches)


def harmonised(items: Sequence[Labelled], tokenizer: Tokenizer, teacher: str | None) -> list[Labelled]:
    """With one head for each mention, no possessive mark, and the gender and number that its chain shows."""
    done = []
    for item, syntax in zip(items, parse((item.text for item in items), teacher)):
        marks = _with_agreement(item.text, list(_with_heads(item, tokenizer(item.text), syntax)), syntax)
        done.append(replace(item, marks=marks, syntax=syntax))
    return done


def _with_heads(item: Labelled, tokens: Tokens, syntax: np.ndarray | None) -> Iterator[Mark]:
    """A name's head is its last word. "Ann and Tom" would share Ann's, and takes the "and" (D'Oosterlinck 2023)."""
    taken: set[int] = set()
    for mark in sorted(item.marks, key=lambda mark: mark.end - mark.start):
        end = mark.start + len(_POSSESSIVE.sub("", item.text[mark.start : mark.end]))
        first, stop = bisect_right(tokens.ends, mark.start), bisect_left(tokens.starts, end)
        if first >= stop:
            continue
        offset = mark.head if mark.head >= 0 else _parsed_head(syntax, mark.start, end)
        if offset >= 0:
            head = min(max(bisect_right(tokens.ends, offset), first), stop - 1)
        else:
            head = next((i - 1 for i in range(first + 1, stop) if tokens.words[i] in _AFTER_HEAD), stop - 1)
        kind, is_lone = mark.kind, stop - first == 1
        if is_lone and tokens.words[head].lower() in PRONOUN_CLASSES:
            kind = "pronoun"
        elif kind != "pronoun":
            last = _end_of_name(tokens.words, head, stop)
            if kind == "name" or last > head and tokens.words[last].istitle() and last not in taken:
                head = last
                kind = "name" if tokens.words[head].lower() not in TITLES else kind
        joints = [i for i in range(first + 1, stop - 1) if tokens.words[i] in ("and", "or", "&") and i not in taken]
        if joints and (head in taken or any(i in taken for i in range(joints[-1], stop)) and joints[-1] == head + 1):
            head, kind = joints[-1], "common"
        if head not in taken:
            taken.add(head)
            yield Mark(tokens.starts[first], tokens.ends[stop - 1], tokens.starts[head], kind, mark.entity)


def _parsed_head(syntax: np.ndarray | None, start: int, end: int) -> int:
    inside = () if syntax is None else syntax[(syntax[:, 0] >= start) & (syntax[:, 0] < end)].tolist()
    return next((row[0] for row in inside if not start <= row[3] < end or row[3] == row[0]), -1)


def _end_of_name(words: Sequence[str], head: int, stop: int) -> int:
    last = head
    for token in range(head + 1, stop):
        word = words[token]
        if word[0].isupper() and word.lower().rstrip(".") not in _SUFFIXES:
            last = token
        elif word not in PARTICLES and word not in ('"', ".") and not word[0].isupper():
            break
    while last > 0 and last == head and words[last].lower().rstrip(".") in _SUFFIXES and words[last - 1].istitle():
        last -= 1
    return last


def _with_agreement(text: str, marks: list[Mark], syntax: np.ndarray | None) -> list[Mark]:
    plurals = set() if syntax is None else set(syntax[np.isin(syntax[:, 1], _PLURAL_TAGS), 0].tolist())
    shown: dict[int, int] = defaultdict(lambda: ANY)

    def own(mark: Mark) -> int:
        if mark.kind == "pronoun":
            return _AGREEMENTS.get(PRONOUN_CLASSES.get(text[mark.start : mark.end].lower(), ""), ANY)
        if mark.kind == "common":
            return SEVERAL if mark.head in plurals or text.startswith("and ", mark.head) else ANY
        return ANY if mark.head in plurals else ONE

    for mark in marks:
        shown[mark.entity] &= own(mark)
    return sorted(x._replace(agreement=x.entity != UNKNOWN and shown[x.entity] or own(x)) for x in marks)
