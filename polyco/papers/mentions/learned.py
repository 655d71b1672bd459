"""Learned mention detection: which anchors are people, and how far each mention reaches."""

import math
from collections.abc import Callable
from itertools import islice

from polyco.model.ranker import Ranker
from polyco.papers.analysis.text import FINITE_TAGS, NOUN_TAGS, Text
from polyco.papers.mentions.anchors import (
    GENERAL,
    Anchor,
    Context,
    find_anchors,
    governor,
    is_ordinary_opener,
    is_particular_relative,
    name_features,
    noun_features,
    phrase_start,
    runs_on,
)
from polyco.papers.mentions.edges import Options, left_options, right_options
from polyco.papers.mentions.hinted import HINTED
from polyco.papers.mentions.ref import Ref, name_ref, noun_ref, with_titles
from polyco.text.english import GENERATIONS, HONOURS, PARTICLES, TITLES

# Between these two, an anchor is a mention only if a pronoun turns out to need it.
_SURE, _POSSIBLE = 0.5, 0.04
_NEAR_MISS = 0.3
# GUM, which teaches names outside articles, has few that are not people. Chosen on Re-DocRED, in log-odds.
_CAUTION = 0.6


def find_people(ranker: Callable[[str], Ranker], text: Text) -> list[Ref]:
    """Names and descriptions, the surest first."""
    context = Context(text)
    anchors = find_anchors(context)
    sure = [anchor for anchor in anchors if _is_plainly_a_person(context, anchor)]
    doubtful = sorted(set(anchors).difference(sure))
    names = [anchor for anchor in doubtful if anchor.label != "noun"]
    nouns = [anchor for anchor in doubtful if anchor.label == "noun"]
    scores = ranker("names").scores([name_features(context, anchor) for anchor in names])
    scores += ranker("nouns").scores([noun_features(context, anchor) for anchor in nouns])
    likely = [(anchor, 1.0) for anchor in sure] + [
        (anchor, likelihood)
        for anchor, score in zip(names + nouns, scores)
        if (likelihood := _likelihood(context, anchor, score)) >= _POSSIBLE
        or anchor.label == "noun"
        and _may_be_antecedent(text, anchor.start)
    ]
    likely = _shared_within_text(text, likely)
    starts = _choose(ranker("left"), [left_options(context, anchor) for anchor, _ in likely])
    ends = _choose(ranker("right"), [right_options(context, anchor) for anchor, _ in likely])
    refs, absorbed = [], set[int]()
    # Of a name's pieces the longest reach claims its words first: "England" in "Henry VIII of England" is nobody.
    for (anchor, likelihood), start, end in sorted(zip(likely, starts, ends), key=_precedence):
        span = anchor.start if start is None else start, end or anchor.end
        if anchor.start in absorbed or anchor.end - 1 in absorbed:
            continue
        if anchor.label == "noun":
            refs.append(noun_ref(text, anchor.start, span, "person", likelihood, likelihood < _SURE))
            continue
        span = with_titles(text, span[0]), span[1]
        own_start = next((i + 1 for i in reversed(range(span[0], anchor.start)) if text.tags[i] == "POS"), span[0])
        if not absorbed.isdisjoint(range(own_start, anchor.start)):
            span = anchor.start, span[1]
        if not absorbed.isdisjoint(range(anchor.end, span[1])):
            span = span[0], anchor.end
        refs.append(name_ref(text, _whole_name(text, anchor, span), span, likelihood, likelihood < _SURE))
        absorbed.update(range(max(own_start, span[0]), span[1]))
    return refs


def _is_plainly_a_person(context: Context, anchor: Anchor) -> bool:
    """These need no network: a hinted name, "his wife", a PERS subject and, outside articles, a known name."""
    text, (start, end, label, margin) = context.text, anchor
    if label == "noun":
        return is_particular_relative(context, start)
    if label != "PERS" or margin == HINTED:
        return margin == HINTED
    if text.inside[start] % 2 or text.tags[start - 1] == "DT" or runs_on(text, start - 1, start):
        return False
    if text.tags[end] in FINITE_TAGS and not text.inside[start]:
        return True
    is_whole = text.tags[end] not in NOUN_TAGS and not runs_on(text, end + (text.tags[end] == "POS"), start)
    is_full = end - start > 1 or text.words[start] in context.in_full_names
    return context.convention == GENERAL and is_full and is_whole


def _likelihood(context: Context, anchor: Anchor, score: float) -> float:
    if context.convention == GENERAL and anchor.label != "noun":
        score -= _CAUTION
    likelihood = 1 / (1 + math.exp(-score))
    if is_ordinary_opener(context, anchor):
        return min(likelihood, _NEAR_MISS)
    # A birth name that an article does not mark must still be there for a later short form to join.
    return max(likelihood, _POSSIBLE) if anchor.label == "PERS" else likelihood


def _shared_within_text(text: Text, likely: list[tuple[Anchor, float]]) -> list[tuple[Anchor, float]]:
    """A near miss is a person if the same name surely is one elsewhere in the text."""
    sure = {tuple(text.words[x.start : x.end]) for x, chance in likely if chance >= _SURE and x.label != "noun"}
    return [
        (x, _SURE if _NEAR_MISS <= chance < _SURE and tuple(text.words[x.start : x.end]) in sure else chance)
        for x, chance in likely
    ]


def _precedence(choice: tuple[tuple[Anchor, float], int | None, int | None]) -> tuple[bool, bool, bool, int]:
    (anchor, likelihood), start, end = choice
    reach = (end or anchor.end) - (anchor.start if start is None else start)
    return likelihood < _SURE, anchor.label == "noun", anchor.label != "PERS", -reach


def _may_be_antecedent(text: Text, head: int) -> bool:
    start = phrase_start(text, head)
    return text.tags[start] in ("DT", "PRP$", "POS") and governor(text, start) not in ("copula", "as")


def _choose(ranker: Ranker, options: list[Options]) -> list[int | None]:
    """For each anchor its best edge, or None to keep its own."""
    scores = iter(ranker.scores([row for each in options for _, row in each]))
    best = (max(zip(islice(scores, len(each)), (edge for edge, _ in each)), default=(0, 0)) for each in options)
    return [edge if score > 0 else None for score, edge in best]


def _whole_name(text: Text, anchor: Anchor, span: tuple[int, int]) -> tuple[int, int]:
    """The anchor with the further names, particles, nicknames and Jr. that the mention took in."""
    start, end = anchor.start, anchor.end
    for token in range(end, span[1]):
        word = text.lower[token].rstrip(".")
        if word in HONOURS or word in TITLES:
            break
        if text.words[token][0].isupper():
            end = token + 1
        elif not (word in PARTICLES or word in "\"'()" or text.lower[token + 1].rstrip(".") in GENERATIONS):
            break
    while start > span[0] and (text.lower[start - 1] in PARTICLES or text.tags[start - 1] == "FNAME"):
        start -= 1
    return start, end
