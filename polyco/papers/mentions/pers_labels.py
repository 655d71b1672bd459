"""Which of the CRF's names Poly-co takes for people. The CRF favours precision, so the text gets a second say."""

from collections.abc import Iterator

from polyco.papers.analysis.names import DOUBTFUL, Name
from polyco.papers.analysis.text import Text

# Above this margin most doubtful names in GREC train are mentions, and below it most are not.
_LIKELY_MARGIN = 0.5
# Below this one, fewer than 1 in 50 of the other names in GREC train are.
_POSSIBLE_MARGIN = -1.0
# The lexicon's class for words that are in lower case over a fifth of the time.
_OFTEN_LOWER_CASE = 3
_OTHER_LABELS = ("LOC", "ORG", "PROD")
_LOCATIVES = frozenset({"in", "at", "the", "near", "of"})
_LIST_JOINS = ([","], ["and"], [",", "and"])


def people_among_names(text: Text) -> Iterator[tuple[Name, bool]]:
    """Each name that may be a person's, and whether it surely is."""
    likely = {name for name in text.names if _is_likely(text, name)}
    known = {text.words[token] for start, end, _, _ in likely if end - start > 1 for token in (start, end - 1)}
    for before, name, after in zip([None, *text.names], text.names, [*text.names[1:], None]):
        is_known = text.words[name.end - 1] in known
        if name in likely:
            yield name, True
        elif name.label == DOUBTFUL:
            pairs = ((before, name), (name, after))
            is_listed = any(x and y and (x in likely or y in likely) and _are_listed(text, x, y) for x, y in pairs)
            yield name, is_known or is_listed
        elif is_known and name.label in _OTHER_LABELS and _stands_alone(text, name):
            yield name, True


def _is_likely(text: Text, name: Name) -> bool:
    """A biography opens with its subject: "Ann Lee (born 1950)"."""
    if name.label == DOUBTFUL:
        return not _is_ordinary_opener(text, name) and (name.margin > _LIKELY_MARGIN or name.start == 0)
    opens_a_life = name.start == 0 and text.words[name.end] == "(" and name.margin > _POSSIBLE_MARGIN
    return name.label == "PERS" or name.label in _OTHER_LABELS and opens_a_life


def _is_ordinary_opener(text: Text, name: Name) -> bool:
    """A sentence's first word has a capital anyway: "Hope faded"."""
    is_first_word = text.bounds_at(name.start)[0] == name.start == name.end - 1
    return is_first_word and text.entries[name.start].common >= _OFTEN_LOWER_CASE


def _are_listed(text: Text, one: Name, following: Name) -> bool:
    return following.start - one.end <= 2 and text.lower[one.end : following.start] in _LIST_JOINS


def _stands_alone(text: Text, name: Name) -> bool:
    """One word, and not where a place would be: "Waters wrote", but not "in Waters"."""
    return name.end - name.start == 1 and text.lower[name.start - 1] not in _LOCATIVES
