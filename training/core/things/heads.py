"""One convention for the head, kind and end of a noun phrase, whatever its corpus gives."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from polyco.text.english import PARTICLES, PRONOUN_CLASSES, words
from polyco.text.tokens import Tokens
from training.core.labelled import Labelled, Mark

_PRONOUNS = {*PRONOUN_CLASSES, *words("it its itself this that these those there here")}
_ARTICLES = words("the a an this its our their")
_POSSESSIVES = words("'s '")
# A mention is cut before these, since a rewrite or a reader has no use for a whole relative clause.
_ASIDES = words(", ( ; : -- who whom whose which that where when")
# After a noun, these tags end the words that lead up to a head.
_AFTER_HEAD = words("IN TO , -LRB- : WDT WP WRB DT PRP RB VBG VBN VBD VBZ")
_NOUN_TAGS = ("NN", "PRP", "CD", "FW")
_CLAUSE_HEADS = words("VB VBD VBN VBP VBZ MD JJ")


def with_heads(item: Labelled, tokens: Tokens, tags: Sequence[str]) -> Iterator[Mark]:
    """No two share a head. The clauses that GUM marks where a "this" points back at one are left out."""
    words, taken = tokens.words, set[int]()
    for mark in sorted(item.marks, key=lambda mark: mark.end - mark.start):
        first, stop = bisect_right(tokens.ends, mark.start), bisect_left(tokens.starts, mark.end)
        stop -= words[stop - 1] in _POSSESSIVES
        if first >= stop:
            continue
        if mark.head < 0:
            head = _tagged_head(words, tags, first, stop)
        else:
            head = min(max(bisect_right(tokens.ends, mark.head), first), stop - 1)
            if mark.kind == "common" and tags[head] in _CLAUSE_HEADS and words[first].lower() not in _ARTICLES:
                continue
        if mark.kind == "name":
            head = _end_of_name(words, head, stop)
        is_pronoun = stop - first == 1 and words[head].lower() in _PRONOUNS and words[head] not in ("US", "IT")
        kind = "pronoun" if is_pronoun else mark.kind or _kind(words[head], head in tokens.bounds)
        joints = [x for x in range(first + 1, stop - 1) if words[x] in ("and", "or", "&") and x not in taken]
        if head in taken and joints:
            head, kind = joints[-1], "common"
        if head not in taken:
            taken.add(head)
            end = tokens.ends[next((x for x in range(head + 1, stop) if words[x] in _ASIDES), stop) - 1]
            yield mark._replace(start=tokens.starts[first], end=end, head=tokens.starts[head], kind=kind)


def possible_heads(item: Labelled, tokens: Tokens, tags: Sequence[str]) -> list[int]:
    """Were no word known to head nothing, a network would learn to take every word of such a text for a head."""
    names = [x for x in item.marks if x.kind == "name"] if item.has_all_chains else []
    within = {offset for mark in names for offset in range(mark.start, mark.head)}
    return [
        start
        for start, word, tag in zip(tokens.starts, tokens.words, tags)
        if (tag.startswith(_NOUN_TAGS) or word.lower() in _PRONOUNS) and not (start in within and word[0].isupper())
    ]


def _tagged_head(words: Sequence[str], tags: Sequence[str], first: int, stop: int) -> int:
    """The last word before what follows the noun. "Route 66" has "Route"."""
    ends = (
        x
        for x in range(first + 1, stop - 1)
        if tags[x] in _AFTER_HEAD
        and not words[x][0].isupper()
        and words[x - 1] not in ("-", *_POSSESSIVES)
        and (tags[x - 1].startswith(("NN", "CD")) or words[x] == "of")
    )
    head = next(ends, stop) - 1
    while head > first and not words[head][0].isalpha() and words[head - 1][0].isupper():
        head -= 1
    return head


def _end_of_name(words: Sequence[str], head: int, stop: int) -> int:
    """The last word with a capital, as far as any "of"."""
    for token in range(head + 1, stop):
        if words[token][0].isupper():
            head = token
        elif words[token] == "of" or words[token] not in (*PARTICLES, "-", ".", "&"):
            break
    return head


def _kind(word: str, opens_sentence: bool) -> str:
    """Empty where a capital may be the sentence's."""
    return "common" if word == word.lower() else "" if opens_sentence else "name"
