"""The type of a Wikipedia page, from its infobox and categories, or from its title alone."""

import re

_INFOBOX = re.compile(r"\{\{\s*Infobox[ _]+([^|\n}<]+)", re.IGNORECASE)
_CATEGORY = re.compile(r"\[\[\s*Category\s*:([^|\]]+)", re.IGNORECASE)


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words.replace(' ', '|')})\b", re.IGNORECASE)


# Words for a kind of thing, as infoboxes, categories and bracketed qualifiers use them. First match wins.
_KINDS = {
    "PROD": _any_of(
        "albums? songs? singles? films? novels? books? series opera play musical magazine newspapers? game EP "
        "software mixtape soundtrack poem painting ship show program award video"
    ),
    "ORG": _any_of(
        "bands? groups? duos? trios? compan(?:y|ies) labels? organi[sz]ations? universit(?:y|ies) schools? "
        "part(?:y|ies) teams? clubs? agency network channel unit"
    ),
    "PERS": _any_of(
        "person officeholder politician singer rapper musician songwriter producer actor actress writer author "
        "poet artist composer scientist footballer cricketer biography royalty philosopher DJ guitarist "
        "journalist director officer bishop historian architect painter"
    ),
    "LOC": _any_of("settlement country state county city town village river mountain island region province"),
}
_PERSON_CATEGORY = re.compile(r"\d+s?(?: BC)? (?:births|deaths)|Living people|Year of birth")
_BAND_CATEGORY = re.compile(r"(?:groups|duos|trios|quartets|bands)\b", re.IGNORECASE)
# The head word of a name, as in "Duke University" or "Battle of Hastings".
_HEADS = {
    word: label
    for label, words in {
        "ORG": "University College School Institute Academy Company Corporation Inc. Ltd. Records Party Society "
        "Association Committee Council Department Ministry Army Navy Corps Regiment Division Brigade Band "
        "Orchestra Club F.C. League Union Congress Senate Parliament Assembly Commission Agency Bureau Foundation "
        "Group Entertainment Press Network Bank Airlines Railway Federation Brothers Boys Studios Pictures "
        "Administration Force Squadron Battalion Legislature Organization Service Caucus Productions Board",
        "LOC": "County River Island Islands Mountains Valley Sea Ocean Bay Street Avenue Road Square Park Castle "
        "Palace Abbey Cathedral Stadium Airport Bridge Province District Township City Cemetery Theatre Theater "
        "Center Centre Arena Auditorium Peninsula Creek Empire Kingdom Republic Canal Museum Hospital Building",
        "PROD": "Award Awards Prize Medal War Wars Battle Siege Treaty Act Festival Cup Championship Championships "
        "Games Olympics Show Tour Magazine Times Journal Revolution Trophy Symphony Concerto Amendment Fame",
    }.items()
    for word in words.split()
}
_FIRST_WORDS = {"Lake": "LOC", "Mount": "LOC", "Fort": "LOC", "Cape": "LOC", "USS": "PROD", "HMS": "PROD"}


def title_key(title: str) -> str:
    """One form for a title as links spell it. Some collections have hyphens for its spaces."""
    title = " ".join(title.partition("#")[0].replace("_", " ").replace("-", " ").split())
    return title[:1].upper() + title[1:]


def bare_title(title: str) -> str:
    return re.sub(r"\s*\([^()]*\)$", "", title)


def type_of_page(wikitext: str) -> str | None:
    categories = " | ".join(_CATEGORY.findall(wikitext))
    infobox = match[1].strip() if (match := _INFOBOX.search(wikitext)) else ""
    if _PERSON_CATEGORY.search(categories):
        return "PERS"
    if infobox.lower() == "musical artist":
        if re.search(r"group_or_band|(?:current|past)_members\s*= *[^\s|]", wikitext) or _BAND_CATEGORY.search(
            categories
        ):
            return "ORG"
        return "PERS" if re.search(r"solo_singer|birth_(?:date|name)\s*= *[^\s|]", wikitext) else None
    return _kind(infobox) or ("PERS" if re.search(r"\|\s*birth_date\s*= *[^\s|]", wikitext) else None)


def type_of_title(title: str) -> str | None:
    """From a qualifier ("Help (album)") or a head word ("Duke University")."""
    bare = bare_title(title)
    if bare != title:
        qualifier = title[len(bare) :].strip(" ()").split()
        if qualifier and (kind := _kind(qualifier[-1])):
            return kind
    words = re.split(r" (?:of|for|at|on) |,", bare)[0].split()
    if not words or len(bare.split()) < 2:
        return None
    return _HEADS.get(words[-1]) or _FIRST_WORDS.get(words[0])


def _kind(description: str) -> str | None:
    return next((label for label, pattern in _KINDS.items() if pattern.search(description)), None)
