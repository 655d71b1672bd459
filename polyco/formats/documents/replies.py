"""Who wrote each stretch of a mail's body: the sender, or someone whom it quotes or forwards."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from polyco.document import Span, Turn
from polyco.formats.documents.blocks import Block
from polyco.formats.documents.reading import text_of

_MAILBOX = r"""["']?(?P<name>[^\s<>\[\]"'][^<>\[\]"\n]{0,80}?)["']?\s*(?:[<\[][^<>\[\]]*[>\]]+\s*)?"""
_WHEN = r"On\s(?s:.{0,80})(?:\d:\d\d(?:\s?[AaPp]\.?[Mm]\.?)?(?: (?:[+-]\d{4}|[A-Z]{1,3}T|UTC)\b)?|\d{4}|/\d\d),?\s+"
_ATTRIBUTION = re.compile(rf"(?:(?P<when>{_WHEN}))?{_MAILBOX}\s(?:wrote|writes) ?:[^\S\n]*$", re.MULTILINE)
_FIELD = re.compile(r"\*?(From|Sent|Date|To|Cc|Bcc|Reply-To|Subject|Importance):\*?[^\S\n]*", re.IGNORECASE)
_ONE_PERSON = re.compile(_MAILBOX)
_RULE = re.compile(r"[-_ ]*(?:Original Message|Forwarded message|Begin forwarded message:|_{5})[-_ ]*", re.IGNORECASE)
_LINE = re.compile(r"\S[^\n]*")


class Writer(NamedTuple):
    name: Span
    addressee: Span | None = None


class _Line(NamedTuple):
    """`field` is the name of the header that it quotes, and `person` the one whom that or "... wrote:" names."""

    start: int
    end: int
    depth: int
    field: str = ""
    person: Span | None = None


def find_turns(blocks: Sequence[Block], spans: Sequence[Span], sender: Writer | None, names: list[Span]) -> list[Turn]:
    """The names of quoted writers are added to `names`. Quoted lines of an unnamed writer get no turn."""
    lines = [line for block, (start, _) in zip(blocks, spans) for line in _lines(block, start)]
    writers: dict[int, Writer | None] = {0: sender}
    turns: list[Turn] = []
    last: Writer | None = None
    is_heading = False
    for line, following in zip(lines, [*lines[1:], None]):
        is_heading = bool(line.field) and (is_heading or line.field == "from" and bool(following and following.field))
        writer = writers.get(line.depth)
        if line.field == "wrote" and following:
            # The one who quotes a message is, as a rule, the one to whom it was written.
            replier = writers.get(following.depth - 1) or writer
            writers[following.depth] = line.person and Writer(line.person, replier and replier.name)
        elif is_heading and line.field == "from":
            writers[line.depth] = line.person and Writer(line.person)
        elif is_heading and line.field == "to":
            writers[line.depth] = writer and Writer(writer.name, line.person)
        elif not is_heading and line.field != "rule":
            if writer and writer == last:
                turns[-1] = Turn(turns[-1].start, line.end, *writer)
            elif writer:
                turns.append(Turn(line.start, line.end, *writer))
            last = writer
            continue
        last = None
        names += [line.person] if line.person else []
    return turns


def _lines(block: Block, offset: int) -> Iterator[_Line]:
    text, position = text_of(block.pieces), 0
    while line := _LINE.search(text, position):
        field, person, position = "", None, line.end()
        if header := _FIELD.match(text, line.start()):
            field = header[1].lower()
            person = _ONE_PERSON.fullmatch(text, header.end(), position) if field in ("from", "to") else None
        elif (said := _ATTRIBUTION.match(text, line.start())) and _is_attribution(said):
            field, person, position = "wrote", said, said.end()
        elif _RULE.fullmatch(line[0]):
            field = "rule"
        is_one = person and ";" not in person["name"] and person["name"].count(",") < 2
        span = (offset + person.start("name"), offset + person.end("name")) if person and is_one else None
        yield _Line(offset + line.start(), offset + position, block.depth, field, span)


def _is_attribution(said: re.Match[str]) -> bool:
    """ "As my mother once wrote:" has neither a date nor an address."""
    return bool(said["when"]) or "@" in said[0] and len(said["name"].split()) <= 4
