"""Stand-ins that read as names. They are built from syllables, so that they are unlikely to be anyone's."""

from polyco.text.english import FEMALE, MALE

_GIVEN = "Tav Orl Ves Kel Dov Ysm Brev Nol Jor Quen Halv Zeph Sev Ulm Fenr Iv Corv".split()
_ENDINGS = {MALE: ("rik", "und", "omar"), FEMALE: ("etha", "ira", "essa")}
_NEUTRAL_ENDINGS = ("ery", "lin", "ade")
_OPENINGS = "Marr Thess Okk Brund Vell Askr Drenn Lum Pell Grov Welk Istr Carv Hobr Nesk Rudd Tolv Emb Skarr".split()
_MIDDLES = "an el in or ul".split()
_CLOSINGS = "owick enby ath holt isse combe uro stead ovane mere ith".split()


def invented_name(number: int, gender: str) -> str:
    """No two numbers give the same surname. The lists' lengths share no factor, so neighbours differ throughout."""
    given = _GIVEN[number % len(_GIVEN)] + _ENDINGS.get(gender, _NEUTRAL_ENDINGS)[number % len(_NEUTRAL_ENDINGS)]
    middle, rounds = "", number // (len(_OPENINGS) * len(_CLOSINGS))
    while rounds:
        rounds, digit = divmod(rounds - 1, len(_MIDDLES))
        middle += _MIDDLES[digit]
    return f"{given} {_OPENINGS[number % len(_OPENINGS)]}{middle}{_CLOSINGS[number % len(_CLOSINGS)]}"
