"""Coloured text and its list of people, for a terminal."""

import os
import re

from polyco.document import Document, Entity
from polyco.views.nesting import nested_events

_COLOURS = (36, 33, 35, 32, 34, 31)
# A text must not be able to steer the terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def write(document: Document) -> str:
    pieces: list[str] = []
    entered: list[Entity] = []
    for event in nested_events(document):
        if isinstance(event, str):
            pieces.append(_paint(printable(event), entered[-1]) if entered else printable(event))
        elif event:
            entered.append(event[1])
            pieces.append(_paint("[", event[1]))
        else:
            entity = entered.pop()
            pieces.append(_paint(f"]{entity.id}", entity))
    people = [
        f"{_paint(f'{entity.id} {printable(entity.name)}', entity)}  "
        f"{entity.gender if entity.type == 'person' else entity.type}, "
        f"{len(entity.mentions)} mention{'s' * (len(entity.mentions) > 1)}"
        for entity in document.entities
    ]
    return "".join(pieces).rstrip("\n") + "\n\n" + "\n".join(people or ["No people found."]) + "\n"


def _paint(text: str, entity: Entity) -> str:
    if os.environ.get("NO_COLOR") or not text:
        return text
    return f"\x1b[1;{_COLOURS[entity.id % len(_COLOURS)]}m{text}\x1b[0m"
