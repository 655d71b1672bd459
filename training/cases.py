"""Small cases, one text a line: "[1 Ann] smiled. [1 She] left {Graz}."

Mentions with one number are one person, different numbers are different people, and braces must not be mentions.
"""

import re
from pathlib import Path

from polyco.api import Resolver

_MARKED = re.compile(r"\[(\d+) ([^\]]*)\]|\{([^}]*)\}")


def read_cases(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip() and not line.startswith("#")]


def faults(resolver: Resolver, case: str) -> list[str]:
    text, marks, position = "", [], 0
    for match in _MARKED.finditer(case):
        text += case[position : match.start()]
        words = match[2] or match[3]
        marks.append((match[1], len(text), len(text) + len(words), words))
        text, position = text + words, match.end()
    result = resolver.resolve(text + case[position:])
    found = {(m.start, m.end): entity.id for entity in result.entities for m in entity.mentions}
    problems, pairs = [], set()
    for number, start, end, words in marks:
        if number is None:
            problems += [f"{words!r} is a mention" for a, b in found if start <= a and b <= end]
        elif (start, end) not in found:
            problems.append(f"{words!r} is not a mention")
        else:
            pairs.add((number, found[start, end]))
            if not len(pairs) == len({x for x, _ in pairs}) == len({y for _, y in pairs}):
                pairs.remove((number, found[start, end]))
                problems.append(f"{words!r} has the wrong entity")
    return problems
