"""Learned mention detection: which anchors are people, and how far each mention reaches."""

from collections.abc import Callable
from itertools import islice

from polyco.analysis.text import Text
from polyco.english import GENERATIONS, HONOURS, PARTICLES, TITLES
from polyco.hints import HINTED
from polyco.mentions.anchors import (
    Anchor,
    Context,
    find_anchors,
    governor,
    is_particular_relative,
    name_features,
    noun_features,
    phrase_start,
)
from polyco.mentions.edges import Options, left_options, right_options
from polyco.mentions.ref import Ref, name_ref, noun_ref, with_titles
from polyco.model.ranker import Ranker, probabilities

# Between these two, an anchor is a mention only if a pronoun turns out to need it.
_SURE, _POSSIBLE = 0.5, 0.04


def find_people(ranker: Callable[[str], Ranker], text: Text) -> list[Ref]:
    """Names and descriptions, the surest first."""
    context = Context(text)
    anchors = find_anchors(context)
    names = [anchor for anchor in anchors if anchor.label != "noun"]
    nouns = [anchor for anchor in anchors if anchor.label == "noun"]
    scores = ranker("names").scores([name_features(context, anchor) for anchor in names])
    scores += ranker("nouns").scores([noun_features(context, anchor) for anchor in nouns])
    likely = [
        (anchor, likelihood)
        for anchor, score in zip(names + nouns, scores)
        if (likelihood := _likelihood(context, anchor, score)) >= _POSSIBLE
        or anchor.label == "noun"
        and _may_be_antecedent(text, anchor.start)
    ]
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


def _likelihood(context: Context, anchor: Anchor, score: float) -> float:
    if anchor.margin == HINTED or anchor.label == "noun" and is_particular_relative(context, anchor.start):
        return 1.0
    return probabilities([score])[0]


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
