"""Poly-co's unstacking over a whole text: names gather by their surface forms, the fullest first."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from polyco.core.forms import Form
from polyco.hints import Person
from polyco.text.english import FEMALE, MALE, UNKNOWN
from polyco.text.surface_forms import Aliases

# Only so many bearers of a word are compared, so that a list of 10,000 Smiths stays linear.
_MOST_BEARERS = 12
# A surname that more people have tells nothing, so their full names are compared only by the first word.
_CROWD = 50
# A form used this often is how the text habitually calls someone. Chosen on the labelled novels.
HABITUAL = 12
# One bearer takes a habitual form whole if they have this many times the mentions of the next.
_DOMINANT = 3
# A bearer with less than this share of a form's uses is a passing one. Chosen on the novels' casts.
_PASSING = 0.02
# Titles that one person does not hold together, within a text.
_WOMENS_TITLES = frozenset({"mrs", "miss", "lady"})
_RANKS = frozenset({"captain", "colonel", "major", "general", "admiral", "lieutenant", "sergeant", "rev", "dr"})
_RIVAL_TITLES = {
    **dict.fromkeys(("mr", "sir", "lord"), frozenset({"mr", "sir", "lord"})),
    **dict.fromkeys(_RANKS, _WOMENS_TITLES),
    **dict.fromkeys(_WOMENS_TITLES, _WOMENS_TITLES | _RANKS),
}
_BEFORE_SURNAME = frozenset({"mr", "mrs", "ms", "mx", "madame", "prof"}) | _RANKS


@dataclass(eq=False)
class Character:
    """The forms that are one person's. `opener` is the fullest of them.

    A form that several people answer to, such as a family's surname, is a character too: `bearers` are those people.
    """

    opener: Form
    forms: dict[Form, str] = field(default_factory=dict)
    count: int = 0
    gender: str = UNKNOWN
    titles: set[str] = field(default_factory=set)
    hint: Person | None = None
    bearers: list["Character"] = field(default_factory=list)

    def add(self, form: Form, count: int, rule: str) -> None:
        self.forms[form] = rule
        self.count += count
        self.titles.add(form.title)
        if form.gender != UNKNOWN:
            self.gender = form.gender

    @property
    def likely(self) -> str:
        """A lone word may be a surname, and then says nothing."""
        return self.gender if self.gender != UNKNOWN or self.opener.name.is_short else self.opener.likely

    @property
    def is_wife(self) -> bool:
        """Whether she goes by her husband's first name, as Mrs. John Reed does."""
        return self.opener.title == "mrs" and self.opener.likely != FEMALE

    @property
    def surnames(self) -> list[str]:
        """The last words of the forms that are full, or have a title that goes before a surname."""
        forms = () if self.bearers else self.forms
        return list(dict.fromkeys(x.name.words[-1] for x in forms if not x.name.is_short or x.title in _BEFORE_SURNAME))

    def has_surname(self, word: str) -> bool:
        return any(form.name.words[-1] == word for form in self.forms)

    def admits(self, form: Form) -> bool:
        """ "Mrs. John Reed" is not John Reed, and Mrs and Miss Reed are two people."""
        if {form.apparent, self.likely} == {MALE, FEMALE} and {form.gender, self.gender} != {UNKNOWN}:
            return False
        return form.title in self.titles or self.titles.isdisjoint(_RIVAL_TITLES.get(form.title, ()))

    def conflicts_with(self, other: "Character") -> bool:
        """Whether no link in the text may join the two."""
        one, two = self.opener.name, other.opener.name
        is_kin = one.words[-1] == two.words[-1] and not (one.is_short or two.is_short)
        return is_kin or bool(self.hint and other.hint) or not self.admits(other.opener)


def unstack(counts: Counter[Form], narrated: Counter[Form], aliases: Aliases) -> dict[Form, Character]:
    """`narrated` counts only the uses outside speech."""
    cast = _Cast(counts, narrated, aliases)
    for form in sorted(counts, key=lambda x: (not x.hint, -len(x.name.words), not x.title, -counts[x])):
        if form.hint:
            cast.add_hinted(form, form.hint)
        elif form.name.is_short:
            cast.add_short(form)
        else:
            cast.add_full(form)
    return cast.characters


class _Cast:
    def __init__(self, counts: Counter[Form], narrated: Counter[Form], aliases: Aliases) -> None:
        self.characters: dict[Form, Character] = {}
        self._counts, self._narrated, self._aliases = counts, narrated, aliases
        self._with_word: dict[str, list[Character]] = defaultdict(list)
        self._hinted: dict[Person, Character] = {}
        self._order = {form: position for position, form in enumerate(counts)}
        self._first_short = {x.name.words[0]: place for x, place in reversed(self._order.items()) if x.name.is_short}
        self._alone = {x.name.words[0]: n for x, n in narrated.items() if x.name.is_short and not x.title}

    def _put(self, form: Form, character: Character | None, rule: str = "same-name") -> Character:
        character = self.characters[form] = character or Character(form)
        character.add(form, self._counts[form], rule)
        for word in form.name.words:
            if character not in self._with_word[word][-_MOST_BEARERS:]:
                self._with_word[word].append(character)
        return character

    def _bearers(self, form: Form, *words: str) -> list[Character]:
        found = dict.fromkeys(x for word in words for x in self._with_word.get(word, ())[:_MOST_BEARERS])
        return [character for character in found if character.admits(form)]

    def add_hinted(self, form: Form, person: Person) -> None:
        character = self._hinted[person] = self._put(form, self._hinted.get(person), "hint")
        character.hint, character.gender = person, person.gender if person.gender != UNKNOWN else character.gender

    def add_full(self, form: Form) -> None:
        words = form.name.words
        is_crowded = len(self._with_word.get(words[-1], ())) > _CROWD
        for character in sorted(self._bearers(form, words[0], "" if is_crowded else words[-1]), key=lambda x: -x.count):
            full = [other.name for other in character.forms if not other.name.is_short]
            rules = [self._aliases.match(form.name, name) for name in full[:_MOST_BEARERS]]
            # A son is "Jr." only because his father has the name without it.
            if rules and rules[0] and not (full[0].generation == "jr" and self._has_senior(form, character)):
                self._put(form, character, rules[0])
                return
        self._put(form, None)

    def _has_senior(self, form: Form, junior: Character) -> bool:
        return not form.name.generation and self._order[form] < self._order[junior.opener]

    def add_short(self, form: Form) -> None:
        (word,) = form.name.words
        bearers = [x for x in self._bearers(form, word) if self._answers_to(x, form)]
        rule = "short-name"
        if form.title in _BEFORE_SURNAME:
            # Servants say "Mr. Godfrey" too, but only where that is nobody's surname.
            bearers = [x for x in bearers if x.has_surname(word)] or [x for x in bearers if form.title in ("mr", "mrs")]
        if not bearers and form.title not in _BEFORE_SURNAME:
            formal = self._aliases.formal_names(word)
            bearers, rule = [x for x in self._bearers(form, *formal) if self._is_nickname(x, form, formal)], "nickname"
        bearers = self._likeliest(form, bearers)
        if len(bearers) > 1:
            self.characters[form] = Character(form, {form: rule}, self._counts[form], bearers=bearers)
        elif bearers:
            self._put(form, bearers[0], rule)
        else:
            self._put(form, None)

    def _answers_to(self, character: Character, form: Form) -> bool:
        first = character.opener.name.words[0]
        if form.title == "st" and not character.titles & {"st", "saint"} and not character.opener.name.is_short:
            # St. John is not whoever else is called John.
            return False
        if form.name.words[0] == first:
            return character.opener.name.is_short or character.is_wife == (form.title == "mrs")
        # A narrator has one name for each person. One who often says both "Tom" and "Mr. Tulliver" means two.
        is_habitual = self._alone.get(first, 0) >= HABITUAL and not character.is_wife
        if form.title == "lady":
            return not is_habitual or form.title in character.titles
        return not (is_habitual and form.title in ("mr", "mrs") and self._narrated[form] >= HABITUAL)

    def _is_nickname(self, character: Character, form: Form, formal: list[str]) -> bool:
        """Two people can be Harry and Henry, so a lone first name is joined only by a rarer nickname."""
        opener = character.opener
        is_rarer = not opener.name.is_short or self._counts[form] < character.count
        return opener.name.words[0] in formal and is_rarer and {opener.likely, form.likely} != {MALE, FEMALE}

    def _likeliest(self, form: Form, bearers: list[Character]) -> list[Character]:
        if len(bearers) < 2:
            return bearers
        (word,) = form.name.words
        if self._counts[form] >= HABITUAL:
            # A book that says "Archer" on every page does not mean the "Archer Madeira" that it mentions once.
            most = max(character.count for character in bearers)
            is_passing = most < max(_DOMINANT, _PASSING * self._counts[form])
            if is_passing and all(self._first_short[word] < self._order[x.opener] for x in bearers):
                # "Pip" came first, so neither it nor "Mr. Pip" is short for a passing "Young Pip" or "Philip Pip".
                return []
            bearers = [x for x in bearers if x.count > 1 or most < _DOMINANT]
        if form.title:
            bearers = [x for x in bearers if form.title in x.titles] or bearers
        elif called := [x for x in bearers if not x.opener.name.is_short and x.opener.name.words[0] == word]:
            bearers = called
        elif any(x.titles & _WOMENS_TITLES for x in bearers):
            # Where women go by Mrs and Miss, the bare surname is a man's.
            bearers = [x for x in bearers if x.likely != FEMALE] or bearers
        bearers.sort(key=lambda character: -character.count)
        if self._counts[form] >= HABITUAL and len(bearers) > 1 and bearers[0].count >= _DOMINANT * bearers[1].count:
            return bearers[:1]
        return bearers
