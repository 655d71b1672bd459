"""One self-contained page. Each entity has a colour, an underline style and a number."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from pathlib import Path

from polyco.document import Document, Entity, Mention
from polyco.views.names import is_named
from polyco.views.nesting import nested_events

FOOT = "</body>\n</html>\n"
# A link is doubtful when it is likelier wrong than right.
_EVEN_CHANCE = 0.5
# A browser lays out only the parts that are on the screen. One is cut at a line's end if it can be, or else a space.
_PART_CHARACTERS, _LONGEST_PART = 3_000, 20_000
# Enough to guess the height of a part that has not been laid out.
_CHARACTERS_A_LINE, _LINE_HEIGHT = 90, 2
_STRIP_BINS = 100
# A list that is longer than this folds away its unnamed and one-off entities.
_SHORT_LIST = 20


@cache
def _assets() -> str:
    style, script = (Path(__file__).with_name(f"view.{end}").read_text(encoding="utf-8") for end in ("css", "js"))
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def head() -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>polyco</title>\n{_assets()}</head>\n<body>\n"
    )


def fragment(document: Document) -> str:
    """For a notebook, which supplies the page."""
    return _assets() + write(document)


def write(document: Document) -> str:
    """The panel comes first, so that the keyboard reaches it without passing every mention."""
    panel = _panel(document) if document.entities else '<p class="panel">No people found.</p>'
    columns = f'<div class="book chains" data-length="{len(document.text)}">{panel}{marked_text(document)}</div>'
    return section(document.title or str(document.id), columns)


def section(heading: str, body: str) -> str:
    # tex2jax_ignore keeps a notebook from reading "$5 and $6" as mathematics.
    title = f"<h2>{escape(heading)}</h2>" if heading else ""
    return f'<section class="polyco tex2jax_ignore mathjax_ignore">{title}{body}</section>\n'


def step_buttons(what: str) -> str:
    return (
        f'<div class="steps"><button data-step="-1" aria-label="Previous {what}" title="Previous {what} (p)">‹</button>'
        f'<button data-step="1" aria-label="Next {what}" title="Next {what} (n)">›</button>'
        '<span class="status" role="status"></span></div>'
    )


def _panel(document: Document) -> str:
    spoken = Counter(quote.speaker for quote in document.quotes)
    main = {x.id for x in document.entities if x.type == "person" and len(x.mentions) > 1 and is_named(x)}
    ranked = sorted(document.entities, key=lambda x: (x.id not in main, x.type != "person", -len(x.mentions)))
    folded = {x.id for x in ranked[_SHORT_LIST:] if x.id not in main}
    rows = "".join(_row(x, spoken[x.id], len(document.text), x.id in folded) for x in ranked)
    more = f'<button class="more">Show {len(folded):,} unnamed or minor</button>' if folded else ""
    doubts = sum(_is_doubtful(mention) for entity in document.entities for mention in entity.mentions)
    doubtful = f'<button class="doubts" aria-pressed="false">{doubts:,} doubtful <b>?</b></button>' if doubts else ""
    return (
        '<aside class="panel" aria-label="People"><div class="tools">'
        f'<input type="search" placeholder="Search (/)" aria-label="Search people">{doubtful}'
        '<button class="fold" aria-expanded="true">List</button></div>'
        f'{step_buttons("mention")}<div class="track" title="Go to this part of the text"></div>'
        f'<div class="list"><ul class="people">{rows}</ul><p class="nobody" hidden>No one matches.</p>{more}</div>'
        "</aside>"
    )


def _row(entity: Entity, quotations: int, length: int, is_folded: bool) -> str:
    called = dict.fromkeys(" ".join(m.text.split()) for m in entity.mentions if m.kind in ("name", "common"))
    searched = escape("|".join([entity.name, *called]))
    facts = f"{entity.gender if entity.type == 'person' else entity.type}, {len(entity.mentions):,}×"
    facts += f", {quotations:,} quote{'s' * (quotations > 1)}" if quotations else ""
    return (
        f'<li class="c{_number(entity) % 7}{" minor" * is_folded}" data-names="{searched}">'
        f'<button class="person" aria-pressed="false"><span {_identity(entity)}>{escape(entity.name)}</span> '
        f"<small>{escape(facts)}</small>{_strip(entity, length)}</button></li>"
    )


def _strip(entity: Entity, length: int) -> str:
    """A bar for each hundredth of the text in which the entity is mentioned; the taller, the more often."""
    counts = Counter(mention.start * _STRIP_BINS // (length + 1) for mention in entity.mentions)
    most = max(counts.values(), default=1)
    bars = "".join(f"M{place}.5 10v-{3 + 7 * count // most}" for place, count in counts.items())
    return f'<svg viewBox="0 0 {_STRIP_BINS} 10" preserveAspectRatio="none" aria-hidden="true"><path d="{bars}"/></svg>'


def marked_text(document: Document, errors: Mapping[Mention, str] | None = None) -> str:
    parts, pieces, size, lines = [], [], 0, 0
    for markup, text, may_end in _pieces(document, errors or {}):
        pieces.append(markup)
        size, lines = size + len(text), lines + text.count("\n")
        if may_end and (size > _PART_CHARACTERS and text.endswith("\n") or size > _LONGEST_PART):
            height = _LINE_HEIGHT * max(lines, size // _CHARACTERS_A_LINE)
            parts.append(f'<div class="part" style="contain-intrinsic-height:auto {height}em">{"".join(pieces)}</div>')
            pieces, size, lines = [], 0, 0
    return f'<div class="text">{"".join(parts + pieces)}</div>'


def _pieces(document: Document, errors: Mapping[Mention, str]) -> Iterator[tuple[str, str, bool]]:
    """Markup, the text in it, and whether a part may end after it."""
    entities = {entity.id: entity for entity in document.entities}
    quotes = deque(sorted(document.quotes, key=lambda quote: quote.start))
    position = depth = 0
    for event in nested_events(document):
        end = position + (len(event) if isinstance(event, str) else 0)
        # A speaker's label goes before any mention that opens the quotation.
        while event is not None and (position < end or quotes and quotes[0].start <= position):
            if quotes and quotes[0].start <= position:
                yield _speaker(entities.get(quotes.popleft().speaker)), "", False  # type: ignore[arg-type]
                continue
            stop = _cut(document.text, position, min(end, quotes[0].start if quotes else end))
            text = document.text[position:stop]
            yield escape(text), text, depth == 0 and text[-1].isspace()
            position = stop
        if event is None:
            depth -= 1
            yield "</span>", "", False
        elif not isinstance(event, str):
            depth += 1
            yield _opening(*event, errors.get(event[0])), "", False


def _cut(text: str, start: int, end: int) -> int:
    """The end of a piece: after the last line break within a part's reach, or else at that reach."""
    end = min(end, start + _PART_CHARACTERS)
    return text.rfind("\n", start, end) + 1 or end


def _speaker(entity: Entity | None) -> str:
    """The label is drawn by the style sheet, so that the text can be copied as it was."""
    if entity is None:
        return ""
    return f'<span class="who c{_number(entity) % 7}" data-who="{escape(entity.name)}"></span>'


def _opening(mention: Mention, entity: Entity, error: str | None) -> str:
    note = f"{entity.name}\n{mention.rule}, confidence {mention.confidence:.2f}"
    if mention.name_confidence is not None:
        note += f", name {mention.name_confidence:.2f}"
    label = f'<span class="error">{error}</span>' if error else ""
    identity = _identity(entity, " doubt" * _is_doubtful(mention))
    empty = "" if mention.text else "∅"
    return f'<span {identity} data-at="{mention.start}" data-note="{escape(note)}" tabindex="0">{label}{empty}'


def _is_doubtful(mention: Mention) -> bool:
    """A pronoun or description whose link, or whose name, is likelier wrong than right."""
    if mention.kind == "name" or mention.rule == "first-mention":
        return False
    return (mention.confidence if mention.name_confidence is None else mention.name_confidence) < _EVEN_CHANCE


def _identity(entity: Entity, classes: str = "") -> str:
    return f'class="m c{_number(entity) % 7} s{_number(entity) % 4}{classes}" data-n="{escape(str(entity.id))}"'


def _number(entity: Entity) -> int:
    return entity.id if isinstance(entity.id, int) else 0
