"""Where the learned mention finder looks: at likely names and at person nouns. Also their features."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from polyco.model.ranker import Row
from polyco.papers.analysis.names import DOUBTFUL, Name
from polyco.papers.analysis.text import NOUN_TAGS, PROPER_TAGS, Text
from polyco.text.english import COPULAS, KIN, NUMERALS, PARTICLES, RELATIVES, is_title
from polyco.text.lexicon import PERSON, fold, shape

# Names that the CRF finds this much less like a person than like something else are not looked at again.
_LEAST_MARGIN = -1.2
_LONGEST_DOUBTFUL_NAME = 4
_NAMING_WORDS = frozenset("also known born née named called name spelled spelling or titled entitled".split())
ARTICLE, GENERAL = "article", "general"
MODIFIER_TAGS = NOUN_TAGS | {"JJ", "JJR", "JJS", "CD", "HYPH"}
DETERMINER_TAGS = frozenset({"DT", "PRP$", "POS"})


class Anchor(NamedTuple):
    """`label` is the name CRF's, "none" for capitalised words that it left out, or "noun"."""

    start: int
    end: int
    label: str
    margin: float


class Context:
    """What the rest of a text says about its words."""

    def __init__(self, text: Text) -> None:
        self.text = text
        # GREC leaves out some names in articles, such as the subject's other names. In other text all count.
        self.convention = ARTICLE if text.title.strip() else GENERAL
        self.title_words = frozenset(fold(text.title.partition("(")[0]).replace(",", " ").split())
        self.labels = {token: name.label for name in text.names for token in range(name.start, name.end)}
        self.in_people: Counter[str] = Counter()
        self.in_full_names: set[str] = set()
        for start, end, label, _ in text.names:
            if label == "PERS":
                self.in_people.update(text.words[start:end])
                if end - start > 1:
                    self.in_full_names.update((text.words[start], text.words[end - 1]))
        self.in_others = Counter(
            text.words[token] for token, label in self.labels.items() if label not in ("PERS", DOUBTFUL)
        )

    @cached_property
    def capitalised_inside(self) -> set[str]:
        """The words of names that do not open their sentence."""
        return {self.text.words[token] for token in self.labels.keys() - self.text.tokens.bounds}

    def in_title(self, token: int) -> bool:
        return bool(self.title_words) and fold(self.text.words[token]) in self.title_words


def find_anchors(context: Context) -> list[Anchor]:
    text = context.text
    anchors = [Anchor(*part) for name in text.names for part in _parts(text, name) if _may_be_person(context, part)]
    tags, labels = text.tags, context.labels
    start = None
    for token, tag in enumerate(tags):
        if tag not in NOUN_TAGS or token in labels:
            continue
        entry = text.entries[token]
        is_role = entry.noun >= PERSON and (tag == "NN" or entry.common >= 2 and entry.first < 3)
        if is_role and tag != "NNS":
            if tags[token + 1] not in NOUN_TAGS or _is_kin_before_name(text, token):
                anchors.append(Anchor(token, token + 1, "noun", 0.0))
        elif text.words[token][0].isupper() and (entry.common <= 2 or entry.first >= 3 and tag in PROPER_TAGS):
            if start is not None and anchors[-1] == (start, token, "none", 0.0) and text.bounds_at(token)[0] < token:
                anchors.pop()
            else:
                start = token
            anchors.append(Anchor(start, token + 1, "none", 0.0))
    return sorted(anchors)


def _parts(text: Text, name: Name) -> list[Name]:
    """The CRF takes "Hana and Robin" for one name, since so many bands and songs are called that."""
    start, end, _, margin = name
    if end - start == 3 and text.words[start + 1] == "and" and text.tags[start] == "FNAME" and not text.inside[start]:
        return [Name(token, token + 1, DOUBTFUL, max(margin, 0)) for token in (start, end - 1)]
    return [name]


def _is_kin_before_name(text: Text, noun: int) -> bool:
    """GREC has two mentions in "his son Tom"."""
    is_owned = text.tags[phrase_start(text, noun)] in ("PRP$", "POS")
    return is_owned and text.lower[noun] in RELATIVES and text.tags[noun + 1] in PROPER_TAGS


def is_ordinary_opener(context: Context, anchor: Anchor) -> bool:
    """A sentence's first word has a capital anyway. "Hope faded" names nobody, unless the text says more."""
    text, token = context.text, anchor.start
    if anchor.label in ("PERS", "noun") or anchor.end - token > 1 or text.entries[token].common < 3:
        return False
    is_name_elsewhere = context.in_title(token) or text.words[token] in context.capitalised_inside
    return text.bounds_at(token)[0] == token and not is_name_elsewhere


def _is_regnal(text: Text, start: int, end: int) -> bool:
    """ "Edward VI", which the CRF may take for a sequel or a ship."""
    if NUMERALS.isdisjoint(text.lower[start + 1 : end + 1]):
        return False
    numerals = (i for i in range(start + 1, end + 1) if text.words[i].isupper() and text.lower[i] in NUMERALS)
    return any(text.entries[numeral - 1].first >= 2 and text.entries[numeral - 1].common <= 2 for numeral in numerals)


def _may_be_person(context: Context, name: Name) -> bool:
    if name.label in ("PERS", DOUBTFUL):
        return True
    if name.label in ("DATE", "TIME"):
        return False
    last = name.end - 1
    if _is_regnal(context.text, name.start, name.end):
        return True
    if context.in_title(last) or context.in_title(name.start) and name.start < 2:
        return True
    is_likely = name.margin > _LEAST_MARGIN or context.text.words[last] in context.in_people
    return is_likely and name.end - name.start <= _LONGEST_DOUBTFUL_NAME


def phrase_start(text: Text, token: int) -> int:
    """Where the simple noun phrase that ends at `token` starts, determiner included."""
    floor = text.bounds_at(token)[0]
    while token > floor and (
        text.tags[token - 1] in MODIFIER_TAGS
        or text.tags[token - 1] in ("RBS", "RBR", "VBN", "VBG", "RB")
        and text.tags[token - 2] in DETERMINER_TAGS
    ):
        token -= 1
    return token - (token > floor and text.tags[token - 1] in DETERMINER_TAGS)


def governor(text: Text, start: int) -> str:
    """The word before a phrase, looking past adverbs, and past the earlier items of "a poet, critic and X"."""
    floor = text.bounds_at(start)[0]
    token = start - 1
    listed = False
    while token >= floor:
        if text.tags[token] == "RB":
            token -= 1
        elif text.lower[token] in (",", "and", "or") and text.entries[token - 1].noun >= PERSON and token > floor:
            token, listed = phrase_start(text, token - 1) - 1, True
        elif text.lower[token] == "and" and text.lower[token - 1] == ",":
            token -= 1
        else:
            break
    word = "start" if token < floor else "copula" if text.lower[token] in COPULAS else text.lower[token]
    return f"{word} list" if listed and word != "copula" else word


def _surroundings(context: Context, start: int, end: int) -> dict[str, str | int]:
    text = context.text
    first, last = text.bounds_at(start)
    opens = start == first
    phrase = phrase_start(text, start)
    return {
        "word before": "" if opens else text.lower[start - 1],
        "tag before": "" if opens else text.tags[start - 1],
        "class before": 0 if opens else text.entries[start - 1].broad,
        "noun before": 0 if opens else text.entries[start - 1].noun,
        "label before": "" if opens else context.labels.get(start - 1, ""),
        "word after": text.lower[end] if end < last else "",
        "tag after": text.tags[end] if end < last else "",
        "class after": text.entries[end].broad if end < last else 0,
        "label after": context.labels.get(end, ""),
        "second tag after": text.tags[end + 1],
        "second label after": context.labels.get(end + 1, ""),
        "governor": governor(text, phrase),
        "governor tag": text.tags[phrase - 1] if phrase > first else "",
        "second word before": text.lower[phrase - 2] if phrase - 1 > first else "",
        "determiner": text.lower[phrase] if text.tags[phrase] in DETERMINER_TAGS else "",
        "inside": text.inside[start],
        "lead sentence": first == 0 and "(" in text.words[first:last],
    }


def name_features(context: Context, anchor: Anchor) -> Row:
    text, (start, end, label, margin) = context.text, anchor
    first, last, word = text.entries[start], text.entries[end - 1], text.words[end - 1]
    own = label == "PERS"
    nearest_first = range(start - 1, max(start - 5, -1), -1)
    naming = (text.lower[i] for i in nearest_first if text.lower[i] in _NAMING_WORDS and text.tags[i] != "VBD")
    after = end + (text.tags[end] in ("POS", "CC"))
    return _surroundings(context, start, end) | {
        "label": label,
        "margin": max(-6, min(7, round(3 * margin))),
        "length": min(end - start, 4),
        "shape": shape(word),
        "first name": f"{first.first} {end - start > 1}",
        "surname": last.surname,
        "place": last.place,
        "organisation": last.org,
        "common": f"{first.common} {last.common}",
        "class": last.broad,
        "noun": last.noun,
        "in title": f"{context.in_title(start)} {context.in_title(end - 1)}",
        "opens an article": start < 2 and (context.in_title(start) or text.words[end] == "("),
        "tags": f"{text.tags[start]} {text.tags[end - 1]}",
        "elsewhere a person": min(context.in_people[word] - own, 3),
        "elsewhere not": min(context.in_others[word] - (label not in ("PERS", DOUBTFUL, "none")), 2),
        "part of a full name": end - start == 1 and word in context.in_full_names,
        "regnal": _is_regnal(text, start, end),
        "after a title": is_title(text.lower[start - 1]),
        "after a particle": text.lower[start - 1] in PARTICLES,
        "usual gender": f"{first.female} {end - start > 1}",
        "lexicon": f"{end - start > 1} {first.first >= 2} {last.surname >= 2} {last.place >= 2} {last.common >= 3}",
        "capital next": f"{runs_on(text, start - 1, start)} {runs_on(text, after, start)}",
        "noun before the comma": text.entries[start - 2].noun if text.words[start - 1] == "," else -1,
        "naming word": next(naming, ""),
        "after the subject's name": text.inside[start] & 2 and text.sentence_of[start] == 0,
        "preposition before": text.lower[start - 1] if text.tags[start - 1] == "IN" else "",
        "convention": context.convention,
        "listed with": context.labels.get(start - 2, "") if text.tags[start - 1] in (",", "CC") else "no",
    }


def runs_on(text: Text, token: int, neighbour: int) -> bool:
    """Whether the name runs on into more capitals, as in "Bobby's Burger Palace"."""
    is_inner = text.sentence_of[token] == text.sentence_of[neighbour] == text.sentence_of[token - 1]
    return is_inner and text.words[token].istitle() and not is_title(text.lower[token])


def _is_named_by_verb(context: Context, head: int) -> bool:
    """ "His father was Jack Kamen"."""
    return context.text.lower[head + 1] in COPULAS and context.labels.get(head + 2) in ("PERS", DOUBTFUL)


def is_particular_relative(context: Context, head: int) -> bool:
    """ "His wife" is always somebody, unless it only describes somebody else."""
    text = context.text
    start = phrase_start(text, head)
    is_owned = text.tags[start] in ("PRP$", "POS") and text.lower[head] in KIN
    return is_owned and governor(text, start) not in ("copula", "as") and not _is_named_by_verb(context, head)


def noun_features(context: Context, anchor: Anchor) -> Row:
    text, head = context.text, anchor.start
    phrase = phrase_start(text, head)
    return _surroundings(context, head, head + 1) | {
        "noun": text.lower[head],
        "class": text.entries[head].broad,
        "cluster": text.entries[head].cluster,
        "gender": text.entries[head].noun,
        "relative": text.lower[head] in RELATIVES,
        "capital": text.words[head].istitle(),
        "modifiers": min(head - phrase, 4),
        "after a name": text.words[phrase - 1] in (",", "(") and context.labels.get(phrase - 2) == "PERS",
        "named by the verb": _is_named_by_verb(context, head),
        "before a name": text.words[head + 1] in (",", "named", "called") and context.labels.get(head + 2) == "PERS",
    }
