"""Tokens and sentences, with offsets into the untouched text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

from polyco.document import Document, Span
from polyco.limits import MAX_SENTENCE_TOKENS
from polyco.model.bundle import Part

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_ACCENTS = "\u0300-\u036f"
_LETTERS = rf"[^\W_]+(?:[{_ACCENTS}{_INVISIBLE}]+[^\W_]*)*"
_CLITIC = r"(?i:s|d|m|ll|re|ve)\b"
_TOKEN = re.compile(
    rf"""(?=\S)(
      [A-Za-z]++(?=[ ,\n])                                # most words and marks, found without backtracking
    | [,;:()"] | \.(?!\.) | [A-Za-z]{{3,}}+(?=[.;)"])
    | \[(?:\d{{1,3}}|[a-z]|note\s\d+|citation\sneeded)\]  # footnote mark, dropped below
    | </?(?:[abipu]|em|strong|br|span|sup)>                # markup left in a text, dropped too
    | https?://[^\s<>"]*[^\s<>".,;:)\]]
    | (?:[A-Za-z]{{1,2}}\.){{2,6}}(?![a-z])               # U.S., Ph.D.
    | \d+(?:[.,:]\d+)+
    | \d+(?=[-‐‑])(?![-‐‑][a-z])
    | [A-Za-z]{{1,6}}(?=n['’]t\b) | n['’]t\b
    | ['’]{_CLITIC}
    | {_LETTERS}(?:(?:[-‐‑&]|['’](?!{_CLITIC})){_LETTERS})*
    | \.{{2,}} | -{{2,}} | `` | ''
    | [^\s{_INVISIBLE}]
    )""",
    re.VERBOSE,
)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\u2029")
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"', "–": "-", "‐": "-", "‑": "-"}
    | {"—": "--", "…": "..."}
    | dict.fromkeys(_INVISIBLE, "")
)
_ASCII_QUOTES = {"``": '"', "''": '"', "`": "'"}
_NOTABLE = frozenset({".", "?", "!", "...", "_", *_ASCII_QUOTES})
_LOWER_CASE_OPENERS = frozenset({"he", "she", "his", "her", "they", "their"})
# These come before a name, so they never end a sentence.
_PREFIXES = frozenset(
    "mr mrs ms mx dr prof rev fr st ste mt gen col lt maj capt sgt cpl pvt adm cmdr gov sen rep pres hon "
    "messrs mme mlle vs v c ca b d fl cf op".split()
)


@dataclass(frozen=True, slots=True)
class Tokens:
    """`words` are normalised forms. `bounds` holds each sentence's first token, then the token count."""

    words: list[str]
    starts: list[int]
    ends: list[int]
    bounds: list[int]
    paragraph_starts: frozenset[int] = frozenset()
    # Offsets of bare underscores, by the index of the next token: GREC's mark for an empty subject.
    gaps: tuple[tuple[int, int], ...] = ()

    def sentences(self) -> list[list[str]]:
        return [self.words[start:end] for start, end in pairwise(self.bounds)]


@lru_cache(maxsize=20_000)
def normalise(word: str) -> str:
    """One spelling for a word's typographic variants."""
    return _ASCII_QUOTES.get(word) or unicodedata.normalize("NFC", word.translate(_PLAIN)) or word


def given_tokens(text: str, sentences: Sequence[Sequence[tuple[int, int]]]) -> Tokens:
    """Tokens from spans that the input supplied."""
    spans = [span for sentence in sentences for span in sentence]
    words = [normalise(text[start:end].strip() or " ") for start, end in spans]
    bounds = sorted({0, *accumulate(map(len, sentences))})
    return Tokens(words, [start for start, _ in spans], [end for _, end in spans], _cut_long(words, bounds))


class Tokenizer:
    """Splits with a regular expression, then settles each full stop with lists learned by Punkt."""

    def __init__(self, part: Part) -> None:
        self._abbreviations = frozenset(part["abbreviations"]) | _PREFIXES | {"jr", "sr"}
        self._openers = frozenset(part["openers"])

    def __call__(self, text: str, paragraphs: Iterable[int] | None = None) -> Tokens:
        """`paragraphs` are offsets where one starts; without them a blank line starts one."""
        pieces = _TOKEN.split(_COLOUR_CODE.sub(lambda match: " " * len(match[0]), text))
        offsets = list(accumulate(map(len, pieces)))
        words, starts, ends = pieces[1::2], offsets[0:-1:2], offsets[1::2]
        if not text.isascii():
            words = [word if word.isascii() else normalise(word) for word in words]
        kept, stops, gaps = self._settle_marks(words, starts, ends)
        if len(kept) < len(words):
            words, starts, ends = ([column[i] for i in kept] for column in (words, starts, ends))  # type: ignore[assignment]
        if paragraphs is None:
            paragraphs = (match.end() for match in _BLANK_LINE.finditer(text))
        paragraph_starts = frozenset(bisect_left(starts, offset) for offset in paragraphs)
        breaks = (self._break_after(bisect_left(kept, stop), words, starts, ends) for stop in stops)
        bounds = sorted({0, len(words), *paragraph_starts, *breaks})
        for first in bounds[:-1]:
            if words[first] in _LOWER_CASE_OPENERS:
                words[first] = words[first].capitalize()
        slots = tuple((bisect_left(starts, offset), offset) for offset in gaps)
        return Tokens(words, starts, ends, _cut_long(words, bounds), paragraph_starts, slots)

    def _settle_marks(
        self, words: list[str], starts: list[int], ends: list[int]
    ) -> tuple[Sequence[int], list[int], list[int]]:
        """Join abbreviations to their stops. Returns kept tokens, possible sentence ends, and gaps."""
        dropped, stops, gaps = set(), [], []
        for index in [i for i, word in enumerate(words) if word in _NOTABLE or word[-1] in ".]>"]:
            word = words[index]
            if word in _ASCII_QUOTES:
                words[index] = _ASCII_QUOTES[word]
            elif word == "_":
                dropped.add(index)
                gaps.append(starts[index])
            elif word[-1] in "]>":
                if len(word) > 1:
                    dropped.add(index)
            elif word == "." and index and ends[index - 1] == starts[index] and self._is_short(words, index - 1):
                words[index - 1] += "."
                ends[index - 1] = ends[index]
                dropped.add(index)
                stops.append(index - 1)
            else:
                stops.append(index)
        every = range(len(words))
        return [i for i in every if i not in dropped] if dropped else every, stops, gaps

    def _is_short(self, words: list[str], index: int) -> bool:
        word = words[index]
        if len(word) == 1 and word.isupper():
            # "Charles I. He ruled" has a numeral; "John I. Smith" has an initial.
            return index + 2 < len(words) and (words[index + 2] == "A" or not self._opens(words[index + 2]))
        if word in ("No", "no"):
            return index + 2 < len(words) and words[index + 2][0].isdigit()
        return word.lower() in self._abbreviations

    def _opens(self, word: str) -> bool:
        return word in self._openers or word in _LOWER_CASE_OPENERS

    def _break_after(self, stop: int, words: list[str], starts: list[int], ends: list[int]) -> int:
        """The first token of the next sentence, or 0 if the sentence goes on."""
        after = stop + 1
        while after < min(len(words), stop + 5) and (
            words[after] in ")]" or (words[after] in "\"'" and _closes(after, starts, ends))
        ):
            after += 1
        if after == len(words):
            return 0
        word, following = words[stop], words[after]
        if word == "." and after == stop + 1:
            return 0 if following[0].islower() and not self._opens(following) or following in ",;:." else after
        if word in ".?!":
            # In '"Go!" he said' the pronoun is no new sentence.
            opens = following[0].isupper() or following in '"(' or word == "." and self._opens(following)
            return after if opens else 0
        is_prefix = word[:-1].lower() in _PREFIXES or len(word) == 2
        return after if self._opens(following) and not is_prefix else 0


def tokens_of(document: Document, tokenizer: Tokenizer) -> Tokens:
    """The input's own tokens, if it came with any."""
    layout = document.layout
    if layout.sentences is not None:
        return given_tokens(document.text, layout.sentences)
    return tokenizer(document.text, [start for start, _ in layout.paragraphs] if layout.paragraphs else None)


def token_spans(source: str, tokens: Tokens) -> tuple[tuple[Span, ...], ...]:
    """Footnote marks and underscores play no part in analysis, but a tokenised format must not lose them."""
    starts, ends = [*tokens.starts, len(source)], tokens.ends
    skipped = re.compile(r"\S+")

    def between(start: int, end: int) -> list[Span]:
        return [match.span() for match in skipped.finditer(source, start, end)]

    sentences = [
        [span for i in range(first, last) for span in [(starts[i], ends[i]), *between(ends[i], starts[i + 1])]]
        for first, last in pairwise(tokens.bounds)
    ] or [[]]
    sentences[0][:0] = between(0, starts[0])
    return tuple(tuple(spans) for spans in sentences if spans)


def _closes(quote: int, starts: list[int], ends: list[int]) -> bool:
    return starts[quote] == ends[quote - 1]


def _cut_long(words: list[str], bounds: list[int]) -> list[int]:
    cut = [0]
    for end in bounds[1:]:
        while end - cut[-1] > MAX_SENTENCE_TOKENS:
            limit = cut[-1] + MAX_SENTENCE_TOKENS
            pauses = (i for i in range(limit, limit - MAX_SENTENCE_TOKENS // 2, -1) if words[i - 1] in ",;:")
            cut.append(next(pauses, limit))
        cut.append(end)
    return cut
