"""Quotations: double or single marks, straight or curly, over several paragraphs, or opened by a dash."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from polyco.text.english import COMMUNICATION_VERBS, words
from polyco.text.tokens import Tokens

_MARKS = ('"', "'")
_OPENING, _CLOSING = "“‘„«`", "”’»"
# An apostrophe stands for the first letters of these.
_ELIDED = words("em tis twas twere twould twill till til cause bout n im er ere un ud ee ad ave")
_PAUSES = frozenset({",", "?", "!", "..."})
# A speech tag's verb is this near the pause that ends the speech: ", Buck Mulligan said".
_TAG_TOKENS = 3


def find_quotations(text: str, tokens: Tokens, paragraphs: Sequence[int]) -> list[tuple[int, int]]:
    """The first and last token of each outermost quotation. `paragraphs` are first tokens, then the token count."""
    found: list[tuple[int, int]] = []
    is_open = False
    for first, end in pairwise(paragraphs):
        own = tokens.words[first:end]
        continues, is_open = is_open, False
        if own[0] == "--" and len(own) > 1:
            found.append((first, _dashed_end(tokens.words, first, end)))
        elif '"' in own or "'" in own:
            marks = [i for i, word in enumerate(own, first) if word in _MARKS]
            for opening, closing in _pairs(text, tokens, marks, first, end):
                is_open = closing is None
                if is_open and tokens.words[opening] == "'" and tokens.words[end : end + 1] != ["'"]:
                    is_open = False
                    continue
                # A speech that goes on has a new opening mark, but no closing one before it.
                start = found.pop()[0] if continues and opening == first else opening
                found.append((start, end - 1 if closing is None else closing))
    return found


def inner_quotations(text: str, tokens: Tokens, outer: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The closed quotations, in the other kind of mark, that lie directly within the outermost ones."""
    for first, last in outer:
        other, own = "'" if tokens.words[first] == '"' else '"', tokens.words[first:last]
        if own.count(other) > 1:
            marks = [i for i, word in enumerate(own, first) if word == other]
            yield from ((a, b) for a, b in _pairs(text, tokens, marks, first + 1, last) if b is not None)


def _pairs(text: str, tokens: Tokens, marks: list[int], first: int, end: int) -> Iterator[tuple[int, int | None]]:
    opened: int | None = None
    # In "‘the boys’ dinner is cold,’ she said" the first closing mark is an apostrophe, since a surer one follows.
    unsure: int | None = None
    for mark in marks:
        word, side = tokens.words[mark], _side(text, tokens, mark, first, end)
        if opened is None:
            if side > 0 or side == 0 and word == '"':
                opened = mark
        elif word != tokens.words[opened]:
            continue
        elif word == '"':
            if side <= 0 or not tokens.words[mark - 1][-1].isalpha() and text[tokens.starts[mark]] == '"':
                yield opened, mark
                opened = None
        elif side < 0 and not tokens.words[mark - 1][-1].isalnum():
            yield opened, mark
            opened = unsure = None
        elif side < 0:
            unsure = unsure or mark
        elif side > 0 and unsure:
            yield opened, unsure
            opened, unsure = mark, None
    if opened is not None and (unsure or opened < end - 1):
        yield opened, unsure


def _side(text: str, tokens: Tokens, mark: int, first: int, end: int) -> int:
    """1 for a mark that opens, -1 for one that closes, and 0 if nothing shows which."""
    written, following = text[tokens.starts[mark]], tokens.words[mark + 1] if mark + 1 < end else ""
    touches_next = bool(following) and tokens.ends[mark] == tokens.starts[mark + 1]
    touches_last = mark > first and tokens.ends[mark - 1] == tokens.starts[mark]
    if tokens.words[mark] == "'" and touches_next and (following.lower() in _ELIDED or following[0].isdigit()):
        return int(written == "‘" and mark == first)
    if written in _OPENING:
        return 1
    if written in _CLOSING:
        return 0 if touches_next and following[0].isalpha() and written == "’" else -1
    if touches_last and touches_next:
        return 1 if following[0].isalnum() and not tokens.words[mark - 1][-1].isalnum() else -1
    return touches_next - touches_last


def _dashed_end(words: Sequence[str], first: int, end: int) -> int:
    """Speech that opens with a dash runs to its speech tag, or else to the end of the paragraph."""
    pauses = (i for i in range(first + 1, end) if words[i] in _PAUSES)
    tagged = (i for i in pauses if COMMUNICATION_VERBS.intersection(words[i + 1 : min(i + 1 + _TAG_TOKENS, end)]))
    return next(tagged, end - 1)
