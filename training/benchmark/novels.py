"""Speakers, addressees and narrators through whole novels, against the model-labelled keys in corpora/.

The scoring functions take tagged books, and pass over those that the key does not have.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from polyco.document import Document, Entity, Quote, Span
from polyco.settings import SYSTEMS, Settings
from polyco.tagger import Tagger
from polyco.text.english import words
from training.benchmark.tables import table
from training.core.contexts import CachingModels
from training.core.corpora import rows
from training.workspace import ROOT, Workspace

KINDS = ("explicit", "anaphoric", "implicit")
_NAMELESS = "nameless"
# "Poor little Harriet" is Harriet.
_EPITHETS = words("the a my our your poor dear dearest little old good")
_YOU = re.compile(r"\byou(?:rs?|rself)?\b", re.IGNORECASE)
_I = re.compile(r"\bI\b")
_PARAGRAPH = re.compile(r"\S.*(?:\n.*\S.*)*")
_QUOTATION_MARK = re.compile(r"[\"“”‘]|(?<!\w)['’]")


class Character(NamedTuple):
    # Their names as `_plain` gives them, or their descriptions if they are nameless.
    aliases: frozenset[str]
    is_named: bool
    # Given for narrators only.
    gender: str


class Passage(NamedTuple):
    """A quotation, or all that one narrator tells. `addressee` is None unless it is one known person."""

    speaker: str
    pieces: tuple[Span, ...]
    addressee: str | None = None
    kind: str = "narration"


class BookKey(NamedTuple):
    characters: dict[str, Character]
    passages: list[Passage]


class Verdict(StrEnum):
    RIGHT = "right"
    NO_QUOTATION = "no quotation found"
    NOBODY = "nobody"
    UNNAMED = "unnamed entity"
    WRONG_NAME = "wrong name"


class Judgement(NamedTuple):
    """One answer, at the offset of a quotation's opening mark or of a pronoun. `given` is the entity's name."""

    book: str
    start: int
    # "speaker", "addressee" or "you".
    question: str
    kind: str
    expected: str
    given: str | None
    verdict: Verdict


class Narration(NamedTuple):
    """What became of one named narrator's uses of "I". `given` is the name of the entity that has the most."""

    book: str
    narrator: str
    uses: int
    right: int
    right_gender: int
    given: str | None


def measure(workspace: Workspace) -> str:
    books = labelled_books(workspace)
    sections = []
    # These books take the transformer hours, so any system but `fast` has to be asked for.
    for system in ("fast",) if workspace.systems == SYSTEMS else workspace.systems:
        tagger = Tagger(Settings(system), CachingModels(workspace.out, workspace.work))
        sections += [f"### {system}", report([tagger.run([book])[0] for book in books])]
    return "\n\n".join(sections)


def labelled_books(workspace: Workspace) -> list[Document]:
    """The untagged books that either key has."""
    labelled = speakers_key().keys() | narrators_key().keys()
    books = rows(workspace, "novels-dev") + rows(workspace, "novels")
    return [Document(book["id"], book["text"]) for book in books if book["id"] in labelled]


def speakers_key() -> dict[str, BookKey]:
    return parse_key((ROOT / "corpora" / "novel-speakers.txt").read_text(encoding="utf-8"))


def narrators_key() -> dict[str, BookKey]:
    return parse_key((ROOT / "corpora" / "novel-narrators.txt").read_text(encoding="utf-8"))


def parse_key(text: str) -> dict[str, BookKey]:
    """The header of each key describes its lines."""
    books = {}
    for section in text.split("\n= ")[1:]:
        title, *lines = section.strip().splitlines()
        book = books[title] = BookKey({}, [])
        for line in lines:
            if described := re.fullmatch(r"(\w+)(?: \((\w+)\))?:(.*)", line):
                character, note, names = described.groups("")
                aliases = frozenset(_plain(name) for name in names.split(";") if name)
                is_named = bool(aliases) and note != _NAMELESS
                book.characters[character] = Character(aliases, is_named, gender="" if note == _NAMELESS else note)
                continue
            pieces = tuple((int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", line))
            match line.split()[: -len(pieces)]:
                case [speaker, addressee, kind]:
                    book.passages.append(Passage(speaker, pieces, None if addressee in "*?" else addressee, kind))
                case [narrator]:
                    book.passages.append(Passage(narrator, pieces))
                case _:
                    raise ValueError(f"{title}: cannot read {line!r}")
    return books


def identify(entity: Entity, characters: Mapping[str, Character]) -> set[str]:
    """The character whose aliases are most of the entity's names; several if those names fit them equally well.

    An entity with no name can only be a nameless character whose description it has.
    """
    names = _names(entity)
    if not names:
        descriptions = {_plain(mention.text) for mention in entity.mentions}
        return {key for key, x in characters.items() if not x.is_named and x.aliases & descriptions}
    votes = {key: sum(names[alias] for alias in x.aliases) for key, x in characters.items()}
    most = max(votes.values())
    return {key for key, count in votes.items() if count == most and 2 * count > names.total()}


def judge_speakers(documents: Iterable[Document], key: Mapping[str, BookKey] | None = None) -> list[Judgement]:
    """Every labelled quotation's speaker; and where it has one addressee, them and each "you" inside it."""
    return [x for document, book in _with_keys(documents, key or speakers_key()) for x in _judge(document, book)]


def speaker_errors(documents: Iterable[Document], key: Mapping[str, BookKey] | None = None) -> list[Judgement]:
    return [x for x in judge_speakers(documents, key) if x.question == "speaker" and x.verdict != Verdict.RIGHT]


def score_speakers(documents: Iterable[Document], key: Mapping[str, BookKey] | None = None) -> dict[str, float]:
    """The percentage right of speakers, of those of each kind of quotation, of addressees and of "you"."""
    return {name: _percent_right(group) for name, group in _groups(judge_speakers(documents, key)).items()}


def judge_narrators(documents: Iterable[Document], key: Mapping[str, BookKey] | None = None) -> list[Narration]:
    narrations = []
    for document, book in _with_keys(documents, key or narrators_key()):
        owners = _pronoun_owners(document)
        entities = {entity.id: entity for entity in document.entities}
        for passage in book.passages:
            narrator = book.characters[passage.speaker]
            uses = Counter(owners.get(start) for start in _narrated_uses_of_i(document.text, passage.pieces))
            if not (narrator.is_named and uses):
                continue
            found = [(entities[number], count) for number, count in uses.most_common() if number is not None]
            narration = Narration(
                book=str(document.id),
                narrator=passage.speaker,
                uses=uses.total(),
                right=sum(count for entity, count in found if passage.speaker in identify(entity, book.characters)),
                right_gender=sum(count for entity, count in found if entity.gender == narrator.gender),
                given=found[0][0].name if found else None,
            )
            narrations.append(narration)
    return narrations


def score_narrators(documents: Iterable[Document], key: Mapping[str, BookKey] | None = None) -> dict[str, float]:
    """Percentages. A book or a narrator is right if most of the narration's "I" has the name of whoever tells it."""
    narrations = judge_narrators(documents, key)
    books = [[x for x in narrations if x.book == book] for book in {x.book for x in narrations}]
    uses = sum(x.uses for x in narrations)
    return {
        "books": _percent(sum(map(_is_mostly_right, books)), len(books)),
        "narrators": _percent(sum(_is_mostly_right([x]) for x in narrations), len(narrations)),
        "I": _percent(sum(x.right for x in narrations), uses),
        "gender of I": _percent(sum(x.right_gender for x in narrations), uses),
    }


def report(documents: Sequence[Document]) -> str:
    judgements = judge_speakers(documents)
    groups = _groups(judgements)
    by_book = {
        book: [x for x in groups["speakers"] if x.book == book] for book in dict.fromkeys(x.book for x in judgements)
    }
    narrators = [
        [x.book, x.narrator, x.uses, _percent(x.right, x.uses), " ".join((x.given or "").split())]
        for x in judge_narrators(documents)
    ]
    tables = (
        _verdict_table("Measure", groups),
        _verdict_table("Speakers by book", by_book),
        table(["Named narrators", "Right %"], score_narrators(documents).items()),
        table(["Book", "Narrator", "Uses of I", "Right %", "Most go to"], narrators),
    )
    return "\n\n".join(tables)


def _plain(name: str) -> str:
    """Without case, punctuation, a possessive ending or opening epithets."""
    parts = re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", name.lower()))
    while len(parts) > 1 and parts[0] in _EPITHETS:
        del parts[0]
    return " ".join(parts)


def _names(entity: Entity) -> Counter[str]:
    return Counter(_plain(mention.text) for mention in entity.mentions if mention.kind == "name")


def _with_keys(documents: Iterable[Document], key: Mapping[str, BookKey]) -> Iterator[tuple[Document, BookKey]]:
    return ((document, key[str(document.id)]) for document in documents if document.id in key)


def _pronoun_owners(document: Document) -> dict[int, int]:
    """The id of the entity of the pronoun at each offset."""
    return {m.start: entity.id for entity in document.entities for m in entity.mentions if m.kind == "pronoun"}


def _judge(document: Document, book: BookKey) -> Iterator[Judgement]:
    entities = {entity.id: entity for entity in document.entities}
    identities = {entity.id: identify(entity, book.characters) for entity in document.entities}
    named = {entity.id for entity in document.entities if _names(entity)}
    owners = _pronoun_owners(document)
    for passage in book.passages:
        opening = passage.pieces[0][0]
        quote = _quote_over(document.quotes, passage.pieces[0])
        answers = [("speaker", opening, passage.speaker, quote.speaker if quote else None)]
        if passage.addressee:
            answers.append(("addressee", opening, passage.addressee, quote.addressee if quote else None))
            yous = (you.start() for piece in passage.pieces for you in _YOU.finditer(document.text, *piece))
            answers += [("you", start, passage.addressee, owners.get(start)) for start in yous]
        for question, start, expected, answer in answers:
            if answer is None:
                verdict = Verdict.NOBODY if quote or question == "you" else Verdict.NO_QUOTATION
            elif expected in identities[answer]:
                verdict = Verdict.RIGHT
            else:
                verdict = Verdict.WRONG_NAME if answer in named else Verdict.UNNAMED
            given = None if answer is None else entities[answer].name
            yield Judgement(str(document.id), start, question, passage.kind, expected, given, verdict)


def _quote_over(quotes: Sequence[Quote], piece: Span) -> Quote | None:
    """The one that covers the most of the piece, and the innermost of those that cover it all."""
    start, end = piece
    touching = (quote for quote in quotes if quote.start < end and start < quote.end)
    return max(touching, key=lambda x: (min(x.end, end) - max(x.start, start), x.start - x.end), default=None)


def _narrated_uses_of_i(text: str, stretches: Iterable[Span]) -> Iterator[int]:
    """Only paragraphs free of quotations count, so that the measure does not rest on those that a system finds.

    A mark may open the paragraph, as it does all through a tale that is told aloud, such as Marlow's.
    """
    for stretch in stretches:
        for paragraph in _PARAGRAPH.finditer(text, *stretch):
            if not _QUOTATION_MARK.search(text, paragraph.start() + 1, paragraph.end()):
                yield from (use.start() for use in _I.finditer(text, *paragraph.span()))


def _is_mostly_right(narrations: Sequence[Narration]) -> bool:
    return 2 * sum(x.right for x in narrations) > sum(x.uses for x in narrations)


def _groups(judgements: Sequence[Judgement]) -> dict[str, list[Judgement]]:
    speakers = [x for x in judgements if x.question == "speaker"]
    return {
        "speakers": speakers,
        **{kind: [x for x in speakers if x.kind == kind] for kind in KINDS},
        "addressees": [x for x in judgements if x.question == "addressee"],
        "you": [x for x in judgements if x.question == "you"],
    }


def _verdict_table(heading: str, groups: Mapping[str, Sequence[Judgement]]) -> str:
    errors = [verdict for verdict in Verdict if verdict != Verdict.RIGHT]
    lines = (
        [name, len(group), _percent_right(group), *(sum(x.verdict == error for x in group) for error in errors)]
        for name, group in groups.items()
    )
    return table([heading, "Labelled", "Right %", *(error.capitalize() for error in errors)], lines)


def _percent_right(judgements: Sequence[Judgement]) -> float:
    return _percent(sum(x.verdict == Verdict.RIGHT for x in judgements), len(judgements))


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else float("nan")
