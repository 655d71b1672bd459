"""Who is in a text, or in many: the people, ranked, and the ties between them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from polyco import hints
from polyco.document import Document, Entity
from polyco.errors import InputError
from polyco.settings import Settings
from polyco.text.english import PRONOUN_CLASSES, UNKNOWN
from polyco.text.tokens import normalise
from polyco.views import names
from polyco.views.cast import network
from polyco.views.cast.network import Tie

# Someone mentioned once is in the text, but hardly in its cast.
LEAST_MENTIONS = 2
_MOST_DESCRIPTIONS = 10
# A description stands for a character once it is used this often: with a capital ("the Hatter"), and without.
# Chosen by reading the casts of the training novels.
_HABITUAL_TITLE, _HABITUAL_DESCRIPTION = 3, 12
# A narrator without a name is a character of a story, but not of a note that says "I" now and then.
_LEAST_NARRATED = 30


@dataclass(frozen=True)
class Character:
    """`first` is a document's id and an offset. `aliases` and `descriptions` have the most used first."""

    name: str
    aliases: tuple[str, ...]
    gender: str
    mentions: int
    quotations: int
    documents: int
    first: tuple[str | int, int]
    descriptions: tuple[str, ...]
    named: bool
    type: str = "person"


@dataclass(frozen=True)
class Cast:
    """`left_out` counts the people who have no name or fixed description, or mentioned too seldom."""

    characters: tuple[Character, ...]
    ties: tuple[Tie, ...]
    left_out: int

    def to_list(self) -> list[dict[str, Any]]:
        """The characters as the JSON output holds them, which is also a list of hints."""
        return [
            {key: value for key, value in vars(character).items() if (key, value) != ("type", "person")}
            | {
                "aliases": list(character.aliases),
                "first": dict(zip(("document", "offset"), character.first)),
                "descriptions": list(character.descriptions),
                "checksum": hints.checksum(character.name, character.aliases, character.gender, character.type),
                "format_version": hints.FORMAT_VERSION,
            }
            for character in self.characters
        ]


@dataclass
class _Tally:
    first: tuple[str | int, int]
    named: bool
    is_character: bool
    type: str
    gender: str = UNKNOWN
    mentions: int = 0
    quotations: int = 0
    documents: set[int] = field(default_factory=set)
    entity_names: Counter[str] = field(default_factory=Counter)
    spellings: Counter[str] = field(default_factory=Counter)
    descriptions: Counter[str] = field(default_factory=Counter)

    def add(self, entity: Entity, spellings: list[str], quotations: int, place: int) -> None:
        self.gender = entity.gender if self.gender == UNKNOWN else self.gender
        self.mentions += len(entity.mentions)
        self.quotations += quotations
        self.documents.add(place)
        self.entity_names[" ".join(entity.name.split()) or "?"] += len(entity.mentions)
        self.spellings.update(spellings)
        self.descriptions.update(_descriptions(entity))

    @property
    def name(self) -> str:
        return self.entity_names.most_common(1)[0][0]


def cast(
    documents: Iterable[Document],
    *,
    unnamed: bool = False,
    min_mentions: int = LEAST_MENTIONS,
    entities: str = "people",
) -> Cast:
    """One cast for tagged documents, read one at a time. Only a hint or a full name joins people across them.

    With `entities="all"` it also lists their organisations, places and things, which join by name and type.
    """
    types = hints.TYPES if Settings(entities=entities).entities == "all" else ("person",)
    register, ties = names.Register(), network.Ties()
    tallies: dict[object, _Tally] = {}
    for place, document in enumerate([documents] if isinstance(documents, Document) else documents):
        if not isinstance(document, Document):
            raise InputError("cast takes tagged documents, such as the results of resolve_many")
        quotations = Counter(quote.speaker for quote in document.quotes)
        keys: dict[int, object] = {}
        people = (entity for entity in document.entities if entity.type in types and entity.mentions)
        for entity in sorted(people, key=lambda entity: entity.mentions[0].start):
            spellings = names.spellings(entity)
            named = bool(spellings) or names.is_hinted(entity)
            key: object = place, entity.id
            if label := None if named or entity.type != "person" else _fixed_label(entity):
                entity = replace(entity, name=label)
            if named and entity.type != "person":
                key = entity.type, _as_matched(entity.name)
            elif named:
                key = register.number(entity.name, spellings, entity.gender, names.is_hinted(entity), place)
            keys[entity.id] = key
            tally = tallies.setdefault(
                key, _Tally((document.id, entity.mentions[0].start), named, named or bool(label), entity.type)
            )
            tally.add(entity, spellings, quotations[entity.id], place)
        ties.add(document, {number: key for number, key in keys.items() if unnamed or tallies[key].is_character})
    ranked = dict(sorted(tallies.items(), key=lambda pair: -pair[1].mentions))
    everyone = zip(ranked, _characters(list(ranked.values())))
    shown = {key: x for key, x in everyone if x.mentions >= min_mentions and (ranked[key].is_character or unnamed)}
    return Cast(
        tuple(shown.values()), ties.between({key: x.name for key, x in shown.items()}), len(ranked) - len(shown)
    )


def _fixed_label(entity: Entity) -> str | None:
    """What a text calls someone time after time in place of a name."""
    if sum(mention.rule == "narrator" for mention in entity.mentions) >= _LEAST_NARRATED:
        return "the narrator"
    uses = Counter(_descriptions(entity))
    for label, count in uses.most_common(1):
        least = _HABITUAL_DESCRIPTION if label.islower() else _HABITUAL_TITLE
        if count >= least and label.startswith(("the ", "my ")):
            return label
    return None


def _characters(ranked: Sequence[_Tally]) -> Iterable[Character]:
    """No name is given for two people, so that the list works as hints. An alias that two have is dropped."""
    users = Counter(key for x in ranked if x.named for key in set(map(_as_matched, [*x.entity_names, *x.spellings])))
    seen: Counter[str] = Counter()
    for tally in ranked:
        name, own = tally.name, _as_matched(tally.name)
        seen[own] += 1
        others = [spelling for spelling, _ in tally.spellings.most_common()] + list(tally.entity_names)
        distinct = {_as_matched(other): other for other in others if tally.named}
        aliases = (alias for key, alias in distinct.items() if key != own and users[key] == 1)
        yield Character(
            name if seen[own] == 1 else f"{name} ({seen[own]})",
            tuple(aliases),
            tally.gender,
            tally.mentions,
            tally.quotations,
            len(tally.documents),
            tally.first,
            tuple(description for description, _ in tally.descriptions.most_common(_MOST_DESCRIPTIONS)),
            tally.named,
            tally.type,
        )


def _as_matched(name: str) -> str:
    """Hints match whatever their spacing and typography."""
    return normalise("".join(name.split()))


def _descriptions(entity: Entity) -> Iterable[str]:
    """Without "sir" and "my dear", which describe nobody."""
    return (
        _description(m.text) for m in entity.mentions if m.kind == "common" and m.rule != "addressee" and m.text.strip()
    )


def _description(text: str) -> str:
    first, *rest = names.POSSESSIVE_MARK.sub("", text).split() or [text]
    is_determiner = first.lower() in ("a", "an", "the", "this", "that") or first.lower() in PRONOUN_CLASSES
    return " ".join([first.lower() if is_determiner else first, *rest])
