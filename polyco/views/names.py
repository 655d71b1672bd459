"""The name within a mention, and when names in two places are safely one person's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from polyco.document import Entity, Mention, Span
from polyco.text.english import FEMALE, MALE, PARTICLES, PRONOUN_CLASSES, UNKNOWN, is_title, words
from polyco.text.surface_forms import PersonName, parse_name
from polyco.views.vocabulary import is_never_a_name

POSSESSIVE_MARK = re.compile(r"\s*['’][sS]$|(?<=[sS])['’]$")
_LETTERS = r"[^\W_][\w\u0300-\u036f\u00ad]*+"
_PIECE = re.compile(rf"(?<![\w]['’]){_LETTERS}(?:['’.-](?!(?i:s|d|m|ll|re|ve)\b){_LETTERS})*+\.?")
_WITHIN_A_NAME = re.compile(r""",\s*(?=[JS]r\b)|[\s"“”]*""")
_LEADING_WORD = re.compile(r"([^\W\d_]++)[.\s]\s*")
_NEVER_A_NAME = words("the a an this that my your his her our their its and or of who")
# A mention in lower case shows no sign of where its name ends, so it is taken whole up to this many words.
_LONGEST_PLAIN_NAME = 3


def name_span(mention: Mention, entity: Entity) -> Span | None:
    """Offsets of "Dr Ann Lee" in the mention "the young Dr Ann Lee of Leeds's"."""
    text = mention.text
    pieces = [
        piece for piece in _PIECE.finditer(POSSESSIVE_MARK.sub("", text)) if piece[0].lower() not in _NEVER_A_NAME
    ]
    runs: list[Span] = []
    reach = -1
    for piece in pieces:
        gap = _WITHIN_A_NAME.match(text, reach) if reach >= 0 else None
        is_joined = gap is not None and gap.end() == piece.start()
        # "Meanwhile" in "Meanwhile Captain Lee" has its capital from the sentence.
        is_opener = not is_joined and piece is not pieces[-1] and not is_title(piece[0].lower())
        if not piece[0].islower() and not piece[0][0].isdigit() and not (is_opener and is_never_a_name(piece[0])):
            runs.append((runs.pop()[0] if is_joined else piece.start(), piece.end()))
            reach = piece.end()
        else:
            reach = piece.end() if is_joined and piece[0] in PARTICLES else -1
    if not runs and 0 < len(pieces) <= _LONGEST_PLAIN_NAME:
        runs = [(pieces[0].start(), pieces[-1].end())]
    if not runs:
        return None
    known = set(parse_name(entity.name).words)
    start, end = max(runs, key=lambda run: len(known.intersection(parse_name(text[run[0] : run[1]]).words)))
    is_pronoun = text[start:end].lower().rstrip(".") in PRONOUN_CLASSES
    return None if is_pronoun else (mention.start + start, mention.start + end)


def without_titles(text: str, span: Span) -> Span:
    """The last word is a name even if it could be a title, as in "Mr King"."""
    start, end = span
    while (word := _LEADING_WORD.match(text, start, end)) and word.end() < end and is_title(word[1].lower()):
        start = word.end()
    return start, end


def spellings(entity: Entity) -> list[str]:
    """The name in each of the entity's name mentions, on one line."""
    found = []
    for mention in entity.mentions:
        if mention.kind != "name":
            continue
        if span := name_span(mention, entity):
            found.append(" ".join(mention.text[span[0] - mention.start : span[1] - mention.start].split()))
    return found


def is_named(entity: Entity) -> bool:
    return any(mention.kind == "name" for mention in entity.mentions)


def is_hinted(entity: Entity) -> bool:
    return any(mention.rule == "hint" for mention in entity.mentions)


def full_name(name: str) -> PersonName | None:
    """The parts of a name that has a spelt-out first name and a surname."""
    parts = parse_name(name.replace("’", "'"))
    return parts if len(parts.words) > 1 and min(len(parts.words[0]), len(parts.words[-1])) > 1 else None


@dataclass
class _Known:
    fullest: PersonName | None
    gender: str


@dataclass
class Register:
    """Numbers people across texts. Only a hint or a full name joins two, and only if one person fits."""

    _people: list[_Known] = field(default_factory=list)
    _by_full_name: dict[PersonName, set[int]] = field(default_factory=dict)
    _by_label: dict[tuple[object, str], list[int]] = field(default_factory=dict)
    _answers: dict[tuple[object, str, str], int] = field(default_factory=dict)

    def number(self, name: str, aliases: Iterable[str], gender: str, hinted: bool, scope: object) -> int:
        """A shorter name, such as "Mr Lee", joins only the very same name within the same `scope`."""
        own = full_name(name)
        forms = set() if hinted else {form for form in map(full_name, (name, *aliases)) if form}
        label = ("hint" if hinted else scope, name)
        alike = self._by_label.setdefault(label, [])
        # "George Bush" may be an alias of two people, so one side's shared name must be its fullest.
        sharing = {
            number
            for form in forms
            for number in self._by_full_name.get(form, ())
            if form in (own, self._people[number].fullest)
        }
        fitting = [n for n in alike or sharing if hinted or {gender, self._people[n].gender} != {MALE, FEMALE}]
        # Someone of unknown gender may fit a man and a woman. They are one more person, but only once.
        if len(fitting) > 1 and self._answers.get((*label, gender)) in fitting:
            fitting = [self._answers[*label, gender]]
        if len(fitting) != 1:
            fitting = [len(self._people)]
            self._people.append(_Known(own, gender))
        number = self._answers[*label, gender] = fitting[0]
        known = self._people[number]
        if known.gender == UNKNOWN:
            known.gender = gender
        if own and (known.fullest is None or len(own.words) > len(known.fullest.words)):
            known.fullest = own
        if number not in alike:
            alike.append(number)
        for form in forms:
            self._by_full_name.setdefault(form, set()).add(number)
        return number
