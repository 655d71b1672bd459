"""A referring expression, as the mention finders hand it to the resolvers."""

from dataclasses import dataclass

from polyco.papers.analysis.text import NOUN_TAGS, Text
from polyco.text.english import FEMALE, MALE, NEUTER, PLURAL, PRONOUNS, TITLES, UNKNOWN, Pronoun, is_title
from polyco.text.lexicon import MAN, WOMAN

_NOUN_GENDERS = {MAN: MALE, WOMAN: FEMALE}
# The tagger takes these for nouns, but nobody owns them in "saw her yesterday".
_TIME_ADVERBS = frozenset({"yesterday", "today", "tomorrow", "tonight"})


@dataclass(slots=True, eq=False)
class Ref:
    """Tokens [start, end), with any possessive mark. Never changed once it is made.

    `agreement` is what the words themselves say (Mrs, king, she), and `lean` the first name's usual
    gender, from 1 (male) to 5 (female). A `latent` ref is only reported if something refers back to it.
    """

    start: int
    end: int
    head: int
    sentence: int
    kind: str
    type: str
    agreement: str
    possessor: bool
    name_start: int = 0
    lean: int = 0
    pronoun: Pronoun | None = None
    latent: bool = False
    likelihood: float = 1.0

    @property
    def core_end(self) -> int:
        """The end without a possessive mark."""
        return self.end - (self.possessor and self.kind != "pronoun")


def with_titles(text: Text, start: int) -> int:
    """Moves a name's start back over "Mr." and "King"."""
    floor = text.bounds_at(start)[0]
    while start > floor and text.words[start - 1].istitle() and is_title(text.lower[start - 1]):
        start -= 1
    return start


def name_ref(
    text: Text, name: tuple[int, int], span: tuple[int, int], likelihood: float = 1.0, latent: bool = False
) -> Ref:
    """A person's `name`, within a `span` that may add titles and descriptions."""
    first, last = name
    gender = UNKNOWN
    while last - first > 1 and is_title(text.lower[first]):
        first += 1
    for token in (first - 1, first - 2):
        if gender == UNKNOWN and (token >= span[0] or text.words[token].istitle()):
            gender = TITLES.get(text.lower[token].rstrip(".")) or _NOUN_GENDERS.get(text.entries[token].noun, UNKNOWN)
        if text.tags[token] not in NOUN_TAGS or is_title(text.lower[token]) and gender != UNKNOWN:
            break
    entry = text.entries[first]
    # A lone word that is as often a surname says nothing about gender.
    is_first_name = (
        last - first > 1 or entry.first > entry.surname or entry.female == 5 and entry.first == entry.surname
    )
    possessor = text.has_possessive_mark(span[1])
    return Ref(
        span[0], span[1] + possessor, last - 1, text.sentence_of[first], "name", "person", gender, possessor,
        first, entry.female if is_first_name else 0, None, latent, likelihood,
    )  # fmt: skip


def noun_ref(
    text: Text, head: int, span: tuple[int, int], kind: str = "person", likelihood: float = 1.0, latent: bool = False
) -> Ref:
    """A description of a person, or of the `kind` of entity given."""
    if text.tags[head] in ("NNS", "NNPS"):
        agreement = PLURAL
    else:
        agreement = _NOUN_GENDERS.get(text.entries[head].noun, UNKNOWN) if kind == "person" else NEUTER
    possessor = text.has_possessive_mark(span[1])
    return Ref(
        span[0], span[1] + possessor, head, text.sentence_of[head], "common", kind, agreement, possessor,
        latent=latent, likelihood=likelihood,
    )  # fmt: skip


def pronoun_ref(text: Text, token: int) -> Ref:
    word = text.lower[token]
    pronoun = PRONOUNS[word]
    possessor = pronoun.form == "possessive" or word == "whose"
    is_determiner = text.tags[token] == "PRP$" or text.tags[token + 1] in NOUN_TAGS and text.tags[token] != "PRP"
    if word == "her" and is_determiner and text.lower[token + 1] not in _TIME_ADVERBS:
        pronoun, possessor = pronoun._replace(form="possessive"), True
    kind = "thing" if pronoun.agreement in (NEUTER, PLURAL) else "person"
    sentence = text.sentence_of[token]
    return Ref(token, token + 1, token, sentence, "pronoun", kind, pronoun.agreement, possessor, pronoun=pronoun)
