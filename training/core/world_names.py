"""Names from many countries, from Faker's lists, with made-up ones and ones that are ordinary words."""

import importlib
import random
from collections.abc import Iterable, Sequence

from polyco.text.english import MONTHS
from polyco.text.lexicon import Lexicon
from training.benchmark.workaday import countries
from training.core.name_lists import NameLists
from training.workspace import SEED, Workspace

# Faker's locales that have names in Latin letters. The bundled lexicon knows least of Africa's, so those count thrice.
_LOCALES = (
    "az_AZ cs_CZ da_DK de_AT de_DE en_GB en_IE en_IN en_NZ en_PK en_TH es_CL es_ES es_MX et_EE fi_FI fr_BE fr_DZ "
    "ga_IE hr_HR hu_HU id_ID it_IT ja_JP lt_LT lv_LV nl_NL no_NO pl_PL pt_BR ro_RO sk_SK sv_SE tr_TR uz_UZ vi_VN "
    "zh_CN zh_TW" + 3 * " en_KE ha_NG ig_NG sw tw_GH yo_NG zu_ZA"
).split()
# Where a locale may keep each list, the best first.
_LISTS = {
    "male": ("first_romanized_names_male", "first_romanized_names", "first_names_male", "first_names"),
    "female": ("first_romanized_names_female", "first_romanized_names", "first_names_female", "first_names"),
    "surname": ("last_romanized_names", "unisex_last_names", "last_names"),
}
_DRAWS_A_LOCALE = 400
# Shares of the draws. A spliced name is in no lexicon, as many a real one is not.
_SPLICED, _HYPHENATED, _ORDINARY, _LISTED = 0.3, 0.04, 0.2, 0.3
# On the lexicon's scale: at least as often in lower case as not.
_ORDINARY_WORD = 3


class WorldNames(NameLists):
    """None of them is a name of the workaday benchmark."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, {name for x in countries() for name in (*x.women, *x.men, *x.surnames)})
        chance, lexicon = random.Random(SEED), workspace.lexicon()
        listed = {gender: list(names) for gender, names in self.firsts.items()} | {"surname": self.surnames}
        self._pools = {}
        for kind, known in listed.items():
            pool = [x for locale in _LOCALES for x in _draws(_locale_list(locale, kind), chance)]
            ordinary = list(_ordinary_words(sorted(set(known)), kind, lexicon))
            for names, share in ((ordinary, _ORDINARY), (known, _LISTED)):
                pool += chance.choices(names or known, k=int(share * _DRAWS_A_LOCALE * len(_LOCALES)))
            self._pools[kind] = self._allowed(pool)
        self.surnames, self.compound_surnames = self._pools["surname"], self._allowed(self.compound_surnames)

    def _allowed(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not any(word in self.kept_out for word in name.split())]

    def first(self, gender: str, chance: random.Random) -> str:
        return chance.choice(self._pools[gender])


def _ordinary_words(names: Sequence[str], kind: str, lexicon: Lexicon) -> Iterable[str]:
    """A usual name, such as Hope, comes more often than a rare one."""
    for name, entry in zip(names, lexicon.entries(names)):
        if entry.common >= _ORDINARY_WORD or name.lower() in MONTHS:
            yield from [name] * max(entry.surname if kind == "surname" else entry.first, 1) ** 2


def _locale_list(locale: str, kind: str) -> list[str]:
    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    lists = (vars(provider).get(name) or vars(provider.__base__).get(name) for name in _LISTS[kind])
    # Faker's base class has only a placeholder or two.
    return sorted(x.title() if x.isupper() else x for x in next((x for x in lists if x and len(x) > 2), ()))


def _draws(names: Sequence[str], chance: random.Random) -> Iterable[str]:
    for _ in range(_DRAWS_A_LOCALE if names else 0):
        one, other, draw = chance.choice(names), chance.choice(names), chance.random()
        if draw < _HYPHENATED:
            yield f"{one[:3].strip()}-{other[:3].strip().lower()}"
        elif draw < _HYPHENATED + _SPLICED:
            yield one[: (len(one) + 1) // 2].strip() + other[len(other) // 2 :].strip().lower()
        else:
            yield one
