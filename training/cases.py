"""Small cases, one text a line: "[1 Ann] smiled. [1 She] left {Graz}."

Mentions with one number are one person, different numbers are different people, and braces must not be mentions.
Systems differ on where a mention starts and ends, so brackets stand for the smallest mention over their last word.
"""

import re
from collections.abc import Callable
from pathlib import Path

from polyco.document import Document, Entity, Mention

_MARKED = re.compile(r"\[(\d+) ([^\]]*)\]|\{([^}]*)\}")
_POSSESSIVE = re.compile(r"['’]s?$")


def read_cases(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line.strip() and not line.startswith("#")]


def faults(resolve: Callable[[str], Document], case: str) -> list[str]:
    text, marks, position = "", [], 0
    for match in _MARKED.finditer(case):
        text += case[position : match.start()]
        words = match[2] or match[3]
        marks.append((match[1], len(text), len(text) + len(_POSSESSIVE.sub("", words)), words))
        text, position = text + words, match.end()
    found = [(mention, entity) for entity in resolve(text + case[position:]).entities for mention in entity.mentions]
    problems, pairs, taken = [], set(), set()
    for number, start, end, words in (mark for mark in marks if mark[0]):
        over = [(x, entity) for x, entity in found if x.start < end <= x.end and x not in taken]
        if not over:
            problems.append(f"{words!r} is not a mention")
            continue
        mention, entity = min(over, key=lambda pair: (pair[0].start > start, len(pair[0].text)))
        taken.add(mention)
        pairs.add((number, entity.id))
        if not len(pairs) == len({x for x, _ in pairs}) == len({y for _, y in pairs}):
            pairs.remove((number, entity.id))
            problems.append(f"{words!r} has the wrong entity")
    return problems + _surplus(marks, [pair for pair in found if pair[0] not in taken])


def _surplus(marks: list[tuple[str | None, int, int, str]], unmarked: list[tuple[Mention, Entity]]) -> list[str]:
    """Mentions that end within braces, and those that make another person of a piece of a marked name."""
    return [
        f"{mention.text!r} should not be a mention"
        for number, start, end, _ in marks
        for mention, _ in unmarked
        if start < mention.start + len(_POSSESSIVE.sub("", mention.text)) <= end
        and (number is None or start <= mention.start and mention.kind == "name")
    ]
