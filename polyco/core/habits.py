"""Whether two of a book's habitual names are one person's, by how it uses them as well as by their words.

Two names that share a sentence, or talk to each other, are likelier two people. A name that is called to whoever has
just spoken under another is likelier the same one's.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from polyco.core.cast import Character
from polyco.core.forms import Form
from polyco.text.english import FEMALE, MALE, UNKNOWN
from polyco.text.surface_forms import Aliases

# With fewer uses, a form has too few neighbours to show anything, and its words alone decide.
LEAST_USES = 8
# Only the most used forms are compared, so that the work stays bounded.
_MOST_FORMS = 80
# How many of the following names count as near, and within how many tokens.
_NEIGHBOURS, _NEAR = 4, 250
# The encoder's guess at a form's gender counts as this many pronouns. Chosen by cross-validation over the novels.
_GUESS = 2
# The ends of the scale of `Habits.female`.
SIGNS = {FEMALE: 1, MALE: -1}
_BY_WORDS = (
    *("joined by the cast", "first name and surname", "a shared word", "a nickname", "titles clash", "other bearers"),
    *("two first names", "the same surname", "one title", "two titles", "one in full"),
    *("different titles", "others of the surname"),
)
_BY_USE = (
    *("genders clash", "both narrated", "one only spoken", "near each other", "in one sentence", "side by side"),
    *("narrated together", "the same party", "opposite parties", "one speaks of the other", "uses of the rarer"),
)
FEATURES = _BY_WORDS + _BY_USE


class Uses(NamedTuple):
    """A document's names, in text order. Each column is (names,)."""

    form: Sequence[Form]
    token: np.ndarray
    sentence: np.ndarray
    paragraph: np.ndarray
    speech: np.ndarray
    is_vocative: np.ndarray
    is_tag: np.ndarray
    # The encoder's probability of female, less that of male.
    female: np.ndarray
    # 1 for a subject that "her" follows, as in "Dixon shook her head"; -1 for "his"; or else 0.
    owns: np.ndarray


class Habits(NamedTuple):
    forms: list[Form]
    # (forms, forms, FEATURES)
    table: np.ndarray
    # (forms,) From -1 for a man to 1 for a woman, by the title or else by the text around the uses.
    female: np.ndarray


def habits_of(uses: Uses, cast: Mapping[Form, Character], aliases: Aliases) -> Habits:
    counts = Counter(uses.form)
    common = (form for form, count in counts.most_common(_MOST_FORMS) if count >= LEAST_USES)
    forms = [form for form in common if not (cast[form].bearers or cast[form].hint)]
    size, numbers = len(forms), {form: number for number, form in enumerate(forms)}
    if size < 2:
        return Habits([], np.zeros((0, 0, len(FEATURES))), np.zeros(0))
    number = np.array([numbers.get(form, size) for form in uses.form])

    def total(weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(number, weights, size + 1)[:size]

    one = np.concatenate([np.arange(len(number) - step) for step in range(1, _NEIGHBOURS + 1)])
    two = np.concatenate([np.arange(step, len(number)) for step in range(1, _NEIGHBOURS + 1)])
    gap, turns = np.abs(uses.token[two] - uses.token[one]), np.abs(uses.paragraph[two] - uses.paragraph[one])

    def pairs(wanted: np.ndarray) -> np.ndarray:
        table = np.bincount(number[one] * (size + 1) + number[two], wanted, (size + 1) ** 2).reshape(size + 1, -1)
        return (table + table.T)[:size, :size]

    is_called = uses.is_vocative & (uses.speech >= 0)
    is_party, is_spoken_of = uses.is_tag | is_called, (uses.speech >= 0) & ~is_called
    parties = is_party[one] & is_party[two] & (turns <= 2)
    is_opposite = (turns + is_called[one] + is_called[two]) % 2 == 1
    together = (uses.sentence[one] == uses.sentence[two]) & (uses.speech[one] == uses.speech[two])
    speaks_of = (turns == 0) & (uses.is_tag[one] & is_spoken_of[two] | is_spoken_of[one] & uses.is_tag[two])
    narrated_together = (turns == 0) & (uses.speech[one] < 0) & (uses.speech[two] < 0)
    near, uses_of, narrated = pairs(gap < _NEAR), total(), total((uses.speech < 0) & ~uses.is_vocative)
    same, opposite = pairs(parties & ~is_opposite), pairs(parties & is_opposite)
    stated = np.array([SIGNS.get(x.gender, 0) for x in forms])
    # The encoder can tell little from a bare surname, but a book's pronouns can.
    guess = total(uses.female) / uses_of
    shown = (total(uses.owns) + _GUESS * guess) / (total(np.abs(uses.owns)) + _GUESS)
    female = np.where(stated, stated, np.clip(guess + shown, -1, 1))
    rarer, least_narrated = np.minimum.outer(uses_of, uses_of), np.minimum.outer(*[narrated / uses_of] * 2)
    by_use = [
        np.maximum(-np.outer(female, female), 0),
        np.log1p(np.minimum.outer(narrated, narrated)) / 3,
        least_narrated < 0.1,
        np.log((near + 1) / (rarer + 2)),
        *(
            np.log1p(x) - np.log1p(0.1 * near)
            for x in (pairs(together), pairs(together & (gap < 5)), pairs(narrated_together))
        ),
        np.log1p(same) - np.log1p(0.05 * near),
        np.log1p(opposite) - np.log1p(0.05 * near + 0.5 * same),
        np.log1p(pairs(speaks_of)) - np.log1p(0.05 * near),
        np.log(rarer) / 3,
    ]
    table = np.concatenate([_by_words(forms, counts, cast, aliases), np.stack(by_use, axis=2)], axis=2)
    return Habits(forms, table, female)


def _words(form: Form) -> tuple[str, ...]:
    """St. John is not whoever else is called John."""
    first, *rest = form.name.words
    return (f"st {first}" if form.title == "st" else first, *rest)


def _others_of_surname(firsts: Mapping[str, Counter[str]], one: Form, short: Form) -> float:
    """If a full name ties `one` to the surname `short`, the share of that family's full names that are not one's."""
    family = firsts.get(short.name.words[0]) if short.name.is_short else None
    return 1 - own / family.total() if family and (own := family[one.name.words[0]]) else 0


def _by_words(
    forms: Sequence[Form], counts: Counter[Form], cast: Mapping[Form, Character], aliases: Aliases
) -> np.ndarray:
    """(forms, forms, _BY_WORDS)"""
    firsts: dict[str, Counter[str]] = defaultdict(Counter)
    for form in (form for form in counts if not form.name.is_short):
        firsts[form.name.words[-1]][form.name.words[0]] += counts[form]
    full = [_words(form) for form in cast if not form.name.is_short]
    ends = {frozenset((words[0], words[-1])) for words in full}
    bearers = Counter((x.opener.name.words[-1], x.likely) for x in set(cast.values()) if not x.opener.name.is_short)
    formal = [{first, *aliases.formal_names(first), first[:3]} for first in (_words(form)[0] for form in forms)]
    table = np.zeros((len(forms), len(forms), len(_BY_WORDS)))
    for (i, one), (j, two) in combinations(enumerate(forms), 2):
        words, others = _words(one), _words(two)
        is_joined, shares = cast[one] is cast[two], not set(words).isdisjoint(others)
        is_bridged = not shares and frozenset((words[-1], others[-1])) in ends
        is_nickname = not shares and not formal[i].isdisjoint(formal[j])
        if is_joined or shares or is_bridged or is_nickname:
            table[i, j] = (
                is_joined,
                is_bridged,
                shares,
                is_nickname,
                not is_joined and not (cast[one].admits(two) and cast[two].admits(one)),
                max(bearers[x.name.words[-1], cast[x].likely] for x in (one, two)) > 1,
                one.likely != UNKNOWN != two.likely and not shares,
                words[-1] == others[-1],
                bool(one.title) != bool(two.title),
                bool(one.title and two.title),
                not (one.name.is_short and two.name.is_short),
                shares and "" != one.title != two.title != "",
                max(_others_of_surname(firsts, one, two), _others_of_surname(firsts, two, one)),
            )
    return table + table.swapaxes(0, 1)
