"""What readers produce, resolvers fill in and writers consume. Offsets are half-open code points."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import repeat
from typing import Any

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Candidate:
    """One option that the ranker weighed for a mention. `name` is None for "nobody mentioned so far"."""

    name: str | None
    probability: float
    # Features with what each added to the winner's lead over this option, largest first.
    reasons: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Mention:
    """`kind` is name, pronoun, common or empty. `rule` names what linked the mention to its entity.

    `confidence` is about that one link. `name_confidence` is the probability that the entity's name is right for
    a pronoun, a description or a thing's other name, which rests on every link back to the name; None where
    nothing estimated it.
    `antecedent` is the span of the mention that it was linked to, where the system explains itself.
    """

    start: int
    end: int
    text: str
    kind: str
    rule: str = "given"
    confidence: float = 1.0
    role: str = field(default="", compare=False, repr=False)
    candidates: tuple[Candidate, ...] = field(default=(), compare=False, repr=False)
    name_confidence: float | None = None
    antecedent: Span | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Entity:
    """`type` is person, group, organisation, place or thing. A group lists the ids of its `members`."""

    id: int
    name: str
    gender: str
    mentions: tuple[Mention, ...]
    type: str = "person"
    members: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Quote:
    """A quotation with its marks, or a transcript's turn. `speaker` and `addressee` are entities' ids.

    `confidence` is the probability that the speaker is right; None where nothing estimated it. `rule` names the
    evidence for the speaker.
    """

    start: int
    end: int
    speaker: int | None
    addressee: int | None = None
    confidence: float | None = None
    rule: str = field(default="given", compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Turn:
    """A stretch whose speaker or writer the file states. `speaker` and `addressee` are the spans of their names."""

    start: int
    end: int
    speaker: Span
    addressee: Span | None = None


@dataclass(frozen=True, slots=True)
class Chapter:
    """It runs to the start of the next."""

    start: int
    title: str


@dataclass(frozen=True, slots=True)
class Layout:
    """Structure that came with the text. polyco works out whatever is None."""

    paragraphs: tuple[Span, ...] | None = None
    sentences: tuple[tuple[Span, ...], ...] | None = None
    trees: tuple[str, ...] | None = None
    # The input format, and whatever its writer needs to give the rest of the file back unchanged.
    format: str = "text"
    extra: Any = None
    # Each in text order, with no overlaps.
    turns: tuple[Turn, ...] | None = None
    chapters: tuple[Chapter, ...] | None = None
    # Stretches that are not prose, such as code. They hold no mentions.
    skipped: tuple[Span, ...] = ()
    # The rows of its tables, in order.
    rows: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Heeded:
    """The hints that a text was read with, as the JSON of a hints file, and what became of them there.

    An outcome has a name that was found, or a correction's number; and then its problem, or "".
    """

    file: str = ""
    outcomes: tuple[tuple[str | int, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    id: str | int
    text: str
    title: str = ""
    entities: tuple[Entity, ...] = ()
    layout: Layout = field(default=Layout(), compare=False, repr=False)
    quotes: tuple[Quote, ...] = ()
    heeded: Heeded = field(default=Heeded(), compare=False, repr=False, kw_only=True)


def mentions_from(start: Sequence[int], **others: Iterable[Any]) -> list[Mention]:
    """From a column for every field. A frozen class takes four times as long to fill one object at a time."""
    mentions, columns = list(map(object.__new__, repeat(Mention, len(start)))), {"start": start, **others}
    for name in (x.name for x in fields(Mention)):
        deque(map(getattr(Mention, name).__set__, mentions, columns[name]), maxlen=0)
    return mentions


def in_text_order(entities: Iterable[Entity]) -> list[tuple[Mention, Entity]]:
    """Every mention with its entity. An outer mention comes before those inside it, an empty one before both."""
    pairs = [(mention, entity) for entity in entities for mention in entity.mentions]
    return sorted(pairs, key=lambda pair: (pair[0].start, pair[0].start < pair[0].end, -pair[0].end))
