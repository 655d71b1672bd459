"""Name labels for an article, from its links, its markup and the later short forms of its names."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from polyco.text.english import GENERATIONS, MONTHS, NUMERALS, PARTICLES, WEEKDAYS, is_title
from polyco.text.lexicon import PERSON, Entry, Lexicon, fold
from polyco.text.tokens import Tokenizer
from training.wikipedia.articles import Article, Wikipedia
from training.wikipedia.pages import bare_title, type_of_title

# A name of unknown type. Training skips these tokens, since calling them "outside" teaches the CRF to miss names.
UNTYPED = "?"
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")
_DAY = re.compile(r"[0-3]?\d(?:st|nd|rd|th)?")
_CLOCK = re.compile(r"[0-2]?\d:[0-5]\d")


class Typer:
    """Types link targets and unlinked names from what the whole collection says."""

    def __init__(self, wikipedia: Wikipedia, lexicon: Lexicon, sample: Iterable[Article]) -> None:
        self._wikipedia = wikipedia
        self.entry = lru_cache(maxsize=300_000)(lambda word: lexicon.entries([word])[0])
        self.of_target = lru_cache(maxsize=300_000)(self._of_target)
        votes: dict[str, Counter[str | None]] = defaultdict(Counter)
        for article in sample:
            for start, end, kind, target in article.markup:
                if kind == "link" and article.text[start].isupper():
                    votes[article.text[start:end]][self.of_target(target)] += 1
        self._usual = {
            anchor: label
            for anchor, counts in votes.items()
            for label, count in counts.most_common(1)
            if label and count >= max(2, 0.8 * counts.total())
        }

    def of_unlinked(self, words: list[str]) -> str | None:
        name = " ".join(words)
        label = self._usual.get(name) or self.of_target(name)
        if len(words) > 1:
            return label
        entry = self.entry(name)
        # A bare surname or first name may be anyone, whatever the article of that title is about.
        personal = max(entry.first, entry.surname) >= max(entry.place, entry.org, 2)
        return None if label == "PERS" or personal else label

    def _of_target(self, title: str) -> str | None:
        by_page, by_list = self._wikipedia.lookup(title)
        if by_page:
            return by_page
        by_title, personal = type_of_title(title), self.looks_personal(bare_title(title).split())
        if by_list == "PERS" and by_title in (None, "PERS") or by_list == by_title is not None:
            return by_list
        if by_title or by_list:
            # The list files some people under organisations.
            return None if personal and title == bare_title(title) else by_title or by_list
        if "," in title and self._wikipedia.lookup(title.rpartition(",")[2])[1] == "LOC":
            return "LOC"
        return "PERS" if personal and title == bare_title(title) else None

    def looks_personal(self, words: list[str]) -> bool:
        if not 2 <= len(words) <= 4 or not all(word[0].isupper() or word in PARTICLES for word in words):
            return False
        first, last = self.entry(words[0]), self.entry(words[-1])
        has_first_name = first.first >= max(2, first.place, first.org) and first.common <= 2
        is_surname = last.surname >= max(last.place, last.org) and (last.common <= 2 or last.surname >= 3)
        return has_first_name and is_surname and words[-1].isalpha() and not words[-1].isupper()


def annotate(
    article: Article, typer: Typer, tokenizer: Tokenizer, demonyms: frozenset[str]
) -> Iterator[tuple[list[str], list[str]]]:
    """The words and BIO labels of each sentence."""
    annotation = _Annotation(article, typer, tokenizer, demonyms)
    annotation.label_markup()
    for start, end in pairwise(annotation.tokens.bounds):
        annotation.label_quoted_works(start, end)
        annotation.label_dates(start, end)
        annotation.label_unlinked_names(start, end)
        yield annotation.words[start:end], [label or "O" for label in annotation.labels[start:end]]


class _Annotation:
    def __init__(self, article: Article, typer: Typer, tokenizer: Tokenizer, demonyms: frozenset[str]) -> None:
        self.article, self.typer, self.demonyms = article, typer, demonyms
        self.tokens = tokenizer(article.text)
        self.words = self.tokens.words
        self.labels = [""] * len(self.words)
        self.known: dict[tuple[str, ...], str] = {}
        self.name_words: set[str] = set()

    def label_markup(self) -> None:
        # Italics come first: a link inside a title is part of the title.
        for first, last, kind, target in sorted(self.article.markup, key=lambda span: span.kind != "italic"):
            start, end = bisect_left(self.tokens.starts, first), bisect_left(self.tokens.starts, last)
            while end > start and self.words[end - 1] in (",", ".", "'s", "'", '"'):
                end -= 1
            if start == end or any(self.labels[start:end]) or not any(w[0].isupper() for w in self.words[start:end]):
                continue
            if kind == "italic":
                self._mark(start, end, "PROD" if self.words[start][0].isupper() else None, remember=False)
            elif kind == "bold":
                self._mark_typed(start, end, self.article.type, None)
            elif self.words[start][0].isupper() and not (end - start == 1 and self.words[start] in self.demonyms):
                self._mark_link(start, end, target)

    def _mark_link(self, start: int, end: int, target: str) -> None:
        label = self.typer.of_target(target)
        is_description = self.words[end - 1].islower() or all(map(self._is_plain, self.words[start:end]))
        if label == "PERS" or label and not self.words[end - 1].islower():
            self._mark_typed(start, end, label, target)
        elif not is_description:
            self._mark(start, end, self.typer.of_unlinked(self.words[start:end]))

    def _mark_typed(self, start: int, end: int, label: str | None, target: str | None) -> None:
        if label in ("PERS", "LOC") and "," in self.words[start:end]:
            comma = self.words.index(",", start)
            if self.words[end - 1].lower().rstrip(".") not in GENERATIONS:
                self._mark(comma + 1, end, "LOC" if label == "LOC" else None)
                end = comma
        if label == "PERS":
            while end - start > 1 and is_title(self.words[start].lower()):
                self.labels[start] = "O"
                start += 1
            # "[[Queen Victoria|the Queen]]" and "[[Bill Clinton|President]]" are no names.
            unrelated = target and not set(fold(target).split()) & set(map(fold, self.words[start:end]))
            if unrelated or self.words[start] == "of":
                label = None
        self._mark(start, end, label)

    def _mark(self, start: int, end: int, label: str | None, remember: bool = True) -> None:
        if start >= end:
            return
        self.labels[start:end] = [f"I-{label}" if label else UNTYPED] * (end - start)
        if not label:
            return
        self.labels[start] = f"B-{label}"
        name = self.words[start:end]
        if remember:
            self.known.setdefault(tuple(name), label)
        if label == "PERS":
            name = name[: name.index("of")] if "of" in name else name
            self.name_words.update(word for word in name if word[0].isupper() and word.lower() not in NUMERALS)

    def label_quoted_works(self, start: int, end: int) -> None:
        quotes = [i for i in range(start, end) if self.words[i] == '"']
        for opening, closing in zip(quotes[::2], quotes[1::2]):
            closing -= self.words[closing - 1] in ",."
            inner = self.words[opening + 1 : closing]
            is_title_case = all(not word[0].islower() or len(word) < 5 for word in inner)
            unlabelled = all(label in ("", UNTYPED) for label in self.labels[opening + 1 : closing])
            if 0 < len(inner) < 9 and inner[0].istitle() and inner[-1].istitle() and is_title_case and unlabelled:
                is_nickname = opening > start + 1 and self.words[opening - 1].istitle() or inner[-1] in self.name_words
                self._mark(opening + 1, closing, None if is_nickname else "PROD", remember=False)

    def label_dates(self, start: int, end: int) -> None:
        for i in range(start, end):
            word = self.words[i]
            if self.labels[i]:
                continue
            if _CLOCK.fullmatch(word) or word.isdigit() and self.words[i + 1 : i + 2] in (["a.m."], ["p.m."]):
                self._mark(i, i + 1 + (self.words[i + 1 : i + 2] in (["a.m."], ["p.m."])), "TIME", remember=False)
            elif word.istitle() and word.lower() in MONTHS and word not in self.name_words:
                first, last = i - bool(i > start and _DAY.fullmatch(self.words[i - 1])), i + 1
                last += bool(last < end and _DAY.fullmatch(self.words[last]))
                comma = last + 1 < end and self.words[last] == "," and last > i + 1
                if last + comma < end and _YEAR.fullmatch(self.words[last + comma]):
                    last += comma + 1
                if last - first > 1 or not (last < end and self.words[last].istitle()):
                    self._mark(first, last, "DATE", remember=False)
            elif _YEAR.fullmatch(word) or word.istitle() and word.lower() in WEEKDAYS:
                self._mark(i, i + 1, "DATE", remember=False)

    def label_unlinked_names(self, start: int, end: int) -> None:
        position = start
        while position < end:
            stop = position
            while stop < end and not self.labels[stop] and self._continues_name(stop, position, end):
                stop += 1
            if stop > position:
                self._label_run(position, stop, position == start or self.words[position - 1] in '":')
            position = max(stop, position + 1)

    def _continues_name(self, index: int, start: int, end: int) -> bool:
        word = self.words[index]
        joins = word in PARTICLES and start < index < end - 1 and not self.labels[index + 1]
        return word[0].isupper() or joins and self.words[index + 1][0].isupper()

    def _label_run(self, start: int, end: int, opens_sentence: bool) -> None:
        """Try the whole run, then again without each leading title, adjective or ordinary first word."""
        titled = False
        for first in range(start, end):
            name, entry = self.words[first:end], self.typer.entry(self.words[first])
            ordinary = opens_sentence and first == start and entry.common >= 4 and name[0] not in self.name_words
            label = None if ordinary and (len(name) == 1 or entry.noun == 0) else self._type_of(name, titled)
            if label and not (label == "PERS" and len(name) > 1 and is_title(name[0].lower())):
                self._mark(first, end, label)
                return
            titled = is_title(name[0].lower())
            is_role = entry.noun >= PERSON and entry.common >= 3 and entry.first < 3
            if not (titled or is_role or ordinary or name[0] in self.demonyms or self._is_plain_run(name)):
                break
        else:
            return
        # Part of the run may belong to the name, so none of it is safe to call "outside".
        self._mark(start, end, None)

    def _type_of(self, name: list[str], titled: bool) -> str | None:
        if tuple(name) in self.known:
            return self.known[tuple(name)]
        if len(name) == 1 and (
            name[0] in self.demonyms and name[0] not in self.name_words or is_title(name[0].lower())
        ):
            return None
        if all(word in self.name_words or word in PARTICLES for word in name):
            return "PERS"
        entries: list[Entry] = list(map(self.typer.entry, name))
        if titled and len(name) < 4 and all(x.common <= 2 and x.surname >= x.place for x in entries):
            return "PERS"
        if len(name) == 2 and name[1] in self.name_words and entries[0].first >= 2 and entries[0].common <= 2:
            return "PERS"
        return self.typer.of_unlinked(name)

    def _is_plain_run(self, name: list[str]) -> bool:
        return len(name) == 1 and self._is_plain(name[0])

    def _is_plain(self, word: str) -> bool:
        """A dictionary word that happens to be capitalised, such as "Renaissance" or "I"."""
        entry = self.typer.entry(word)
        return word == "I" or (entry.noun > 0 or entry.common >= 3) and max(entry.first, entry.surname) < 2
