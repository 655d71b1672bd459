"""Undoes hard wrapping, so that lines can follow the width of the screen."""

import re

from polyco.document import Document
from polyco.views.passages import span_at

# Hard-wrapped prose has lines between these lengths, counting the word that did not fit. Verse is shorter.
_SHORTEST_WRAPPED, _LONGEST_WRAPPED = 55, 100
# A break between two lines of text, unless the second is an item, a heading, a row, quoted mail or a labelled turn.
_BREAK = re.compile(
    rf"""^(?P<line>(?![ ]{{4}}|\t|[ ]*[|\#>]).{{0,{_LONGEST_WRAPPED}}}\S) (?=(?P<gap>[ \t\r]*+\n[ \t]*+)
    (?! [-*+•][ ] | [|\#>\[<] | \d+[.)][ ] | \d+:\d | [A-Z][\w.'’-]*(?:[ ][A-Z][\w.'’-]*){{0,3}}:[ ] )
    (?P<word>\S+))""",
    re.MULTILINE | re.VERBOSE,
)
_LONE_RETURN = re.compile(r"\r(?!\n)")
_STOPS = ".?!:\"'”’)"


def unwrapped(document: Document) -> str:
    """Every offset stays as it was: a carriage return stands for each character that is not to be shown."""
    text = _LONE_RETURN.sub("\n", document.text)
    given = {start for start, _ in document.layout.paragraphs or ()}
    full = [
        found
        for found in _BREAK.finditer(text)
        if len(found["line"]) + len(found["word"]) >= _SHORTEST_WRAPPED
        and found.start("word") not in given
        and span_at(document.layout.skipped, found.start("gap")) is None
    ]
    # Where most full lines end a sentence, the writer broke them, as in a list of notes.
    if 2 * sum(found["line"][-1] in _STOPS for found in full) > len(full):
        full = [found for found in full if found["word"][0].islower()]
    pieces, position = [], 0
    for found in full:
        pieces += [text[position : found.start("gap")], " ".ljust(len(found["gap"]), "\r")]
        position = found.end("gap")
    return "".join(pieces) + text[position:]
