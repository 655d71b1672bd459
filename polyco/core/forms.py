"""The surface form of each named mention: its title and its name proper, without the words around them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from polyco.core.columns import Columns
from polyco.core.vocabulary import Spellings, WordClass
from polyco.hints import Person
from polyco.model.features import code
from polyco.text.english import FEMALE, GENERATIONS, MALE, NUMERALS, TITLES, UNKNOWN
from polyco.text.surface_forms import PersonName, parse_name

_LONGEST_NAME = 7
# An ordinary word that is a whole name so often in a text is one in longer names too. Chosen on the novels' casts.
_LEAST_ALONE = 8
_SUFFIXES = frozenset({*(x.capitalize() + stop for x in GENERATIONS for stop in ("", ".")), *map(str.upper, NUMERALS)})
_SAME_TITLE = {
    **dict.fromkeys("mister monsieur herr signor signore senor señor".split(), "mr"),
    **dict.fromkeys("mme frau signora senora señora".split(), "madame"),
    **dict.fromkeys("mlle mademoiselle fraulein fräulein signorina senorita señorita".split(), "miss"),
    "doctor": "dr",
    "professor": "prof",
}
# TITLES lacks some of these, and cannot take them without retraining: the models read it as a feature.
_TITLE_CODES = [code(title) for title in _SAME_TITLE]
# The code of each short title's noun, so that "the doctor" has the wording of "Dr. Vale".
TITLE_NOUNS = {
    pair.split("/")[0]: code(pair.split("/")[1])
    for pair in "dr/doctor prof/professor rev/reverend capt/captain col/colonel gen/general lt/lieutenant maj/major "
    "sgt/sergeant adm/admiral sen/senator gov/governor rep/representative pres/president".split()
}
_GENDERS = {1: MALE, 5: FEMALE}


class Form(NamedTuple):
    """`gender` is what the title says, and `likely` what the first name suggests."""

    name: PersonName
    title: str
    gender: str
    likely: str
    hint: Person | None = None

    @property
    def apparent(self) -> str:
        """The title's gender, or else the first name's. A lone word may be a surname, and says nothing."""
        return self.gender if self.gender != UNKNOWN or self.name.is_short else self.likely


class Named(NamedTuple):
    """A form, and its tokens [first, end) with the title."""

    form: Form
    first: int
    end: int


def read_forms(
    columns: Columns, spellings: Spellings, heads: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
) -> list[Named]:
    head_is_capital = spellings.is_capital[columns.spelling[heads]]
    keys = columns.document[heads].astype(np.int64) << 32
    known, uses = np.unique((keys | columns.spelling[heads])[firsts == heads], return_counts=True)
    habitual = known[uses >= _LEAST_ALONE]
    starts, is_going = heads.copy(), np.ones(len(heads), bool)
    for step in range(1, _LONGEST_NAME):
        spelling = columns.spelling[np.maximum(heads - step, 0)]
        word_class = spellings.word_class[spelling]
        is_part = spellings.is_namelike[spelling] | (len(habitual) > 0 and np.isin(keys | spelling, habitual))
        is_part &= spellings.is_capital[spelling] | ~head_is_capital
        is_part = is_part & (word_class == WordClass.PLAIN) | (word_class == WordClass.PARTICLE)
        # The marks around a nickname count only between two parts of the name.
        is_going &= (heads - step >= firsts) & (is_part | (word_class == WordClass.STOP))
        starts = np.where(is_going & is_part, heads - step, starts)
    is_title = (spellings.word_class == WordClass.TITLE) | np.isin(spellings.lower, _TITLE_CODES)
    starts += (starts < heads) & is_title[columns.spelling[starts]]
    has_title = (starts > firsts) & is_title[columns.spelling[starts - 1]]
    female = spellings.female[columns.spelling[starts]]
    words, found = columns.words, []
    for start, head, last, titled, usage in zip(*(x.tolist() for x in (starts, heads, lasts, has_title, female))):
        end = head + 1
        if head < last and (words[end] in _SUFFIXES or end < last and words[end] == "," and words[last] in _SUFFIXES):
            end += 1 + (words[end] == ",")
        found.append(Named(form_of(tuple(words[start - titled : end]), titled, usage), start - titled, end))
    return found


@lru_cache(maxsize=50_000)
def form_of(words: Sequence[str], has_title: bool, female: int) -> Form:
    title = words[0].lower().rstrip(".") if has_title else ""
    name, title = parse_name(" ".join(words[has_title:])), _SAME_TITLE.get(title, title)
    return Form(name, title, TITLES.get(title, UNKNOWN), _GENDERS.get(female, UNKNOWN))
