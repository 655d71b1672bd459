"""The corpora's noun phrases of every type. Each says what it leaves unmarked, so that this is not taught as a lack."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from polyco.papers.analysis.tagger import TAGS, tag
from training.core.corpora import rows
from training.core.labelled import Labelled, Mark
from training.core.things.heads import possible_heads, with_heads
from training.core.things.news_pronouns import read_key, with_pronouns
from training.workspace import ROOT, Workspace

# TNE and LitBank seldom link a noun that is used in general, where GUM always does.
_PARTIAL_STYLE = 1
_BRACKET = re.compile(r"\[([polt])(\d*) |\]")
_TYPES = dict(zip("polt", ("person", "organisation", "place", "thing"), strict=True))
# Every so many of the model-written texts is kept for measuring.
_HELD_OUT = 8


def gum(workspace: Workspace, name: str = "gum-train") -> list[Labelled]:
    return _headed(workspace, (replace(item, has_all_chains=True) for item in _keyed(workspace, name)))


def partial(workspace: Workspace, name: str) -> list[Labelled]:
    """TNE has no types, possessives or modifiers, and its phrases end at their heads. LitBank has only some types."""
    return _headed(workspace, (replace(x, style=_PARTIAL_STYLE, has_all_marks=False) for x in _keyed(workspace, name)))


def news(workspace: Workspace, name: str) -> list[Labelled]:
    key, tokenizer = read_key(), workspace.tokenizer()
    pairs = zip(rows(workspace, name), partial(workspace, name), strict=True)
    return [with_pronouns(item, key.get(row["id"], ()), tokenizer(item.text)) for row, item in pairs]


def _keyed(workspace: Workspace, name: str) -> Iterator[Labelled]:
    for row in rows(workspace, name):
        marks = [
            Mark(m["start"], m["end"], m.get("head", -1), m.get("kind", ""), x["id"], type=x["type"] or "")
            for x in row["entities"]
            for m in x["mentions"]
        ]
        yield Labelled(row["text"], marks)


def written(workspace: Workspace, held_out: bool = False) -> list[Labelled]:
    """The model-written texts of `corpora/things`, which mark every chain and every name."""
    files = sorted((ROOT / "corpora" / "things").glob("*.txt"))
    numbered = (pair for file in files for pair in enumerate(file.read_text(encoding="utf-8").splitlines()))
    lines = [line for number, line in numbered if (number % _HELD_OUT == 0) == held_out][:: workspace.size(1, 20)]
    return _headed(workspace, map(from_brackets, lines))


def from_brackets(line: str) -> Labelled:
    """ "[o1 Acme] sold [t [o1 its] van]": a type's first letter, and an entity's number unless it is mentioned once."""
    line, text, position = line.replace("\\n", "\n"), "", 0
    opened: list[tuple[int, str, str]] = []
    marks: list[Mark] = []
    for match in _BRACKET.finditer(line):
        text, position = text + line[position : match.start()], match.end()
        if match[1]:
            opened.append((len(text), match[1], match[2]))
        else:
            start, letter, number = opened.pop()
            entity = int(number or 1000 + len(marks))
            marks.append(Mark(start, len(text), -1, "", entity, type=_TYPES[letter]))
    if opened:
        raise ValueError(f"a bracket is left open in {line!r}")
    return Labelled(text + line[position:], marks, has_all_marks=False, has_all_chains=True)


def _headed(workspace: Workspace, items: Iterable[Labelled]) -> list[Labelled]:
    tokenizer, lexicon, crf = workspace.tokenizer(), workspace.lexicon(), workspace.crf("tagger")
    done = []
    for item in items:
        tokens = tokenizer(item.text)
        tags = [TAGS[x] for x in tag(crf, lexicon.sequences([tokens.words[a:b] for a, b in pairwise(tokens.bounds)]))]
        item = replace(item, marks=sorted(with_heads(item, tokens, tags)))
        done.append(item if item.has_all_marks else replace(item, nouns=possible_heads(item, tokens, tags)))
    return done
