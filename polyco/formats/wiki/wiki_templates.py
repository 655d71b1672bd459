"""The words that a wiki's inline templates put into a sentence.

A dump's templates are Lua programs, so the common ones of the English Wikipedia are imitated. Any other gives nothing.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import mwparserfromhell

_MONTHS = "January February March April May June July August September October November December".split()
_NUMBER = re.compile(r"[-−+]?[\d.,]+(?:[+/][\d/]+|e-?\d+)?")
_RANGE_WORDS = {word: f" {word} " for word in ("to", "and", "or", "by", "x", "×", "±", "+")} | {
    "-": "–",
    "–": "–",
    ",": ", ",
    "to(-)": " to ",
    "and(-)": " and ",
    "+/-": " ± ",
    "to about": " to about ",
    ", and": ", and ",
    ", or": ", or ",
}
# An apostrophe is an entity here, or it would join the emphasis marks beside it.
_FIXED_TEXT = (
    dict.fromkeys(("nbsp", "nbs", "sp", "space", "spaces", "thinsp", "hsp", "ensp", "emsp", "br", "break"), " ")
    | dict.fromkeys(("snd", "snds", "spnd", "sndash", "spaced ndash", "spaced en dash", "dash"), " – ")
    | dict.fromkeys(("ndash", "en dash", "endash"), "–")
    | dict.fromkeys(("mdash", "em dash", "emdash", "--"), "—")
    | dict.fromkeys(("nbhyph", "nbh", "hyphen"), "-")
    | dict.fromkeys(("·", "dot", "middot", "•"), " · ")
    | {"'s": "&#39;s", "'": "&#39;", "`": "&#39;", "' \"": '&#39;"', "\" '": '"&#39;', "=": "&#61;", "!": "&#124;"}
)


class _Arguments(NamedTuple):
    """`numbered` has the arguments 1, 2 and so on, whether or not they were written with their numbers.

    `named` has all of the arguments.
    """

    numbered: list[str]
    named: dict[str, str]

    def first_of(self, *keys: int | str) -> str:
        return next(filter(None, (self.named.get(str(key)) for key in keys)), "")


def template_text(call: str) -> str:
    """`call` is a whole template, braces included, with no other inside it. The result is wikitext."""
    name = " ".join(call[2:-2].partition("|")[0].replace("_", " ").lower().split()).removeprefix("template:")
    if name.startswith("formatnum:"):
        return name.partition(":")[2].strip()
    render = _RENDERERS.get(name) or (_first if name.startswith("lang-") else None)
    if render is None:
        return _FIXED_TEXT.get(name, "")
    templates = mwparserfromhell.parse(call, skip_style_tags=True).filter_templates(recursive=False)
    named = {str(x.name).strip(): str(x.value).strip() for template in templates[:1] for x in template.params}
    numbered = [named.get(str(number), "") for number in range(1, len(named) + 2)]
    while numbered and not numbered[-1]:
        numbered.pop()
    return render(_Arguments(numbered, named))


def _first(arguments: _Arguments) -> str:
    return arguments.first_of(1, "text")


def _prefixed(prefix: str, arguments: _Arguments) -> str:
    return (prefix + arguments.first_of(1)).strip()


def _ship(prefix: str, arguments: _Arguments) -> str:
    return f"{prefix} ''{arguments.first_of(1)}''"


def _measure(arguments: _Arguments) -> str:
    """The amount as it was given, such as "5 to 8 km" or "6 ft 2 in", without its conversion."""
    text, rest = arguments.first_of(1), arguments.numbered[1:]
    while len(rest) > 1 and rest[0] in _RANGE_WORDS:
        text, rest = text + _RANGE_WORDS[rest[0]] + rest[1], rest[2:]
    # A number with no unit after it is the precision.
    while len(rest) > 2 and _NUMBER.fullmatch(rest[1]) and rest[2].isalpha():
        text, rest = f"{text} {rest[0]} {rest[1]}", rest[2:]
    return " ".join([text, *rest[:1]])


def _date(arguments: _Arguments) -> str:
    year, month, day = (arguments.first_of(*keys) for keys in ((1, "year"), (2, "month"), (3, "day")))
    if re.fullmatch("0?[1-9]|1[0-2]", month):
        month = _MONTHS[int(month) - 1]
    day = day.lstrip("0")
    if month and day and not arguments.first_of("df").lower().startswith("y"):
        return f"{month} {day}, {year}"
    return " ".join(filter(None, (day, month, year)))


def _as_of(arguments: _Arguments) -> str:
    opening = "" if arguments.first_of("bare") else "as of " if arguments.first_of("lc") else "As of "
    return arguments.first_of("alt") or opening + _date(arguments)


def _fraction(arguments: _Arguments) -> str:
    parts = arguments.numbered if len(arguments.numbered) > 1 else ["1", *arguments.numbered]
    return " ".join([*parts[:-2], "/".join(parts[-2:])])


def _height(arguments: _Arguments) -> str:
    return " ".join(f"{arguments.named[unit]} {unit}" for unit in ("m", "cm", "ft", "in") if arguments.first_of(unit))


def _named(names: str, render: Callable[[_Arguments], str]) -> dict[str, Callable[[_Arguments], str]]:
    return dict.fromkeys(names.split(","), render)


_RENDERERS = (
    _named("nowrap,nobr,no wrap,nobreak,small,big,smallcaps,small caps,sc,em,strong,nobold,noitalic,var,mvar", _first)
    | _named("abbr,tooltip,proper name,not a typo,as written,keypress,angbr,val,linktext,flag,vanchor", _first)
    | _named("birth-date,death-date,birth-date and age,death-date and age,start-date,end-date,date", _first)
    | _named("birth year and age,death year and age,birth year,death year", _first)
    | _named("sic", lambda x: "".join(x.numbered))
    | _named("lang,langx,wikt-lang,script", lambda x: x.first_of(2, "text"))
    | _named("transl,tlit,transliteration", lambda x: x.first_of(3, 2))
    | _named("nihongo,nihongo2,nihongo foot", lambda x: x.first_of(1, 3, 2))
    | _named("nihongo3,nihongo krt", lambda x: x.first_of(3, 1, 2))
    | _named("ill,illm,interlanguage link,interlanguage link multi,link-interwiki", lambda x: x.first_of("lt", 1))
    | _named("sortname", lambda x: " ".join(x.numbered[:2]))
    | _named("convert,cvt", _measure)
    | _named("height", _height)
    | _named("frac,sfrac,fraction", _fraction)
    | _named("birth date,birthdate,dob,birth date and age,bda,death date,death date and age,dda", _date)
    | _named("start date,start date and age,end date,film date,dts", _date)
    | _named("oldstyledate", lambda x: " ".join(x.numbered[:2]))
    | _named("as of,asof", _as_of)
    | _named("circa,c.,ca", partial(_prefixed, "c. "))
    | _named("floruit,fl,fl.", partial(_prefixed, "fl. "))
    | _named("numero", partial(_prefixed, "No. "))
    | _named("us$,usd", partial(_prefixed, "US$"))
    | _named("gbp,£", partial(_prefixed, "£"))
    | _named("euro,eur,€", partial(_prefixed, "€"))
    | {prefix.lower(): partial(_ship, prefix) for prefix in ("HMS", "HMAS", "HMCS", "USS", "SS", "RMS", "SMS", "MV")}
)
