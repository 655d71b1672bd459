"""The statements of a text or a corpus, a row each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from polyco.document import Document
from polyco.errors import InputError
from polyco.text.chapters import chapters_of
from polyco.text.lexicon import fold
from polyco.views.cast.characters import Character, cast
from polyco.views.quotations.statements import said_in


@dataclass(frozen=True, slots=True)
class Statement:
    """`kind` is direct, partial or reported. `confidence` is the probability that the speaker is right."""

    document: str | int
    start: int
    end: int
    speaker: str | None
    addressee: str | None
    kind: str
    verb: str | None
    confidence: float | None
    text: str
    chapter: str | None


def quotations(documents: Iterable[Document], *, speaker: str | None = None) -> list[Statement]:
    """Who said what in tagged documents, read one at a time. People have the names that their cast gives them.

    `speaker` is a name, an alias, or some words of a name.
    """
    rows: list[Statement] = []
    people: set[tuple[int, str]] = set()

    def reading() -> Iterator[Document]:
        for document in [documents] if isinstance(documents, Document) else documents:
            if not isinstance(document, Document):
                raise InputError("quotations takes tagged documents, such as the results of resolve_many")
            for row, roles in _rows(document):
                people.update((len(rows), role) for role in roles)
                rows.append(row)
            yield document

    characters = cast(reading(), min_mentions=1).characters
    names = {alias: character.name for character in characters for alias in character.aliases}
    for index, role in people:
        if name := names.get(getattr(rows[index], role)):
            rows[index] = (
                replace(rows[index], speaker=name) if role == "speaker" else replace(rows[index], addressee=name)
            )
    return rows if speaker is None else _spoken_by(speaker, rows, characters)


def _rows(document: Document) -> Iterator[tuple[Statement, list[str]]]:
    """Each row, with the columns in which it has a person's name."""
    chapters, chapter = list(reversed(chapters_of(document))), None
    for said in said_in(document):
        while chapters and chapters[-1].start <= said.start:
            chapter = chapters.pop().title
        parties = {"speaker": said.speaker, "addressee": said.addressee}
        row = Statement(
            document=document.id,
            start=said.start,
            end=said.end,
            speaker=said.speaker.name if said.speaker else None,
            addressee=said.addressee.name if said.addressee else None,
            kind=said.kind,
            verb=said.verb or None,
            confidence=said.speaker.confidence if said.speaker else None,
            text=" ".join(document.text[said.start : said.end].split()),
            chapter=chapter,
        )
        yield row, [role for role, party in parties.items() if party and party.entity]


def _spoken_by(wanted: str, rows: Sequence[Statement], characters: Iterable[Character]) -> list[Statement]:
    words = _words(wanted)
    speakers = {row.speaker for row in rows if row.speaker}
    chosen = {x.name for x in characters if any(_words(name) == words for name in (x.name, *x.aliases))}
    chosen |= {name for name in speakers if _words(name) == words}
    # A surname alone should find "Ann Lee" in one file as well as "Lee" in another.
    if len(words) == 1 or not chosen:
        chosen |= {name for name in speakers if words and set(words) <= set(_words(name))}
    return [row for row in rows if row.speaker in chosen]


def _words(name: str) -> list[str]:
    return fold(name).replace("’", "'").replace(".", " ").split()
