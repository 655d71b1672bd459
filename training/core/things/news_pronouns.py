"""TNE marks no "it", "its" or "their". `corpora/news-pronouns.txt` is a model-labelled key that adds them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from polyco.text.tokens import Tokens
from training.core.labelled import Labelled, Mark
from training.workspace import ROOT

_PRONOUN = re.compile(r"\b(?:[Ii]ts?|[Tt]heir)\b")
_NOTHING, _NO_PHRASE, _UNCLEAR, _LATER = "-", "*", "?", ">"
# Beyond the number of any of TNE's entities.
_ADDED = 10_000


def read_key() -> dict[str, list[str]]:
    """By a text's id, a label for each of its pronouns."""
    lines = (ROOT / "corpora" / "news-pronouns.txt").read_text(encoding="utf-8").splitlines()
    return {name: labels for name, *labels in map(str.split, lines) if name != "#"}


def with_pronouns(item: Labelled, labels: Sequence[str], tokens: Tokens) -> Labelled:
    """`item` has its heads. A text that is not the one that was labelled comes back as it is."""
    pronouns, marks = list(_PRONOUN.finditer(item.text)), {mark.head: mark for mark in item.marks}
    if len(pronouns) != len(labels):
        return item
    empty = set[int]()
    for pronoun, label in zip(pronouns, labels):
        start, entity = pronoun.start(), _ADDED + pronoun.start()
        if label == _NOTHING:
            empty.add(start)
            continue
        if label != _NO_PHRASE:
            if label == _UNCLEAR or (token := _meant(item.text, start, label, tokens)) is None:
                continue
            antecedent = _phrase_at(token, tokens, list(marks.values()))
            entity = marks.setdefault(antecedent.head, antecedent).entity
        marks.setdefault(start, Mark(start, pronoun.end(), start, "pronoun", entity))
    return replace(item, marks=sorted(marks.values()), nouns=[x for x in item.nouns if x not in empty])


def _meant(text: str, pronoun: int, label: str, tokens: Tokens) -> int | None:
    """The token in which the label's words end, where they last came before the pronoun or first come after it."""
    words = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, label.removeprefix(_LATER).split("_"))) + r"(?!\w)")
    places = list(words.finditer(text, pronoun))[:1] if label[0] == _LATER else list(words.finditer(text, 0, pronoun))
    return bisect_left(tokens.starts, places[-1].end()) - 1 if places else None


def _phrase_at(token: int, tokens: Tokens, marks: Sequence[Mark]) -> Mark:
    """TNE's phrase with this head, or else a new one: TNE has no owners, modifiers or pairs joined by "and"."""
    start, end, word = tokens.starts[token], tokens.ends[token], tokens.words[token]
    if own := next((x for x in marks if x.head == start or x.start <= start and x.end == end), None):
        return own
    is_name = word != word.lower()
    alike = (x.entity for x in marks if is_name and tokens.words[bisect_left(tokens.starts, x.head)] == word)
    return Mark(start, end, start, "name" if is_name else "common", next(alike, _ADDED + start))
