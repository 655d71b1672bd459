"""Who appears with whom, and who speaks to whom."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from polyco.document import Document
from polyco.text.english import PRONOUN_CLASSES
from polyco.views.passages import paragraph_starts, span_at

# A longer paragraph is cut, or a text without breaks would tie everyone to everyone. About 200 words.
_LONGEST_PASSAGE = 1200
# Characters of narration that two turns of one conversation can have between them: a few sentences.
_LONGEST_PAUSE = 400


@dataclass(frozen=True)
class Tie:
    """`kind` is "appears_with", counted in paragraphs and given once a pair, or "speaks_to", counted in quotations."""

    source: str
    target: str
    kind: str
    count: int


class Ties:
    def __init__(self) -> None:
        self._together: Counter[frozenset[object]] = Counter()
        self._spoken: Counter[tuple[object, object]] = Counter()

    def add(self, document: Document, keys: Mapping[int, object]) -> None:
        """`keys` say who each entity is. Other entities are passed over."""
        starts = [0, *paragraph_starts(document)]
        present: dict[tuple[int, int], set[object]] = defaultdict(set)
        for entity in document.entities:
            for mention in entity.mentions if entity.id in keys else ():
                start = starts[bisect_right(starts, mention.start) - 1]
                present[start, (mention.start - start) // _LONGEST_PASSAGE].add(keys[entity.id])
        self._together.update(frozenset(pair) for people in present.values() for pair in combinations(people, 2))
        self._spoken.update((keys[a], keys[b]) for a, b in _addressed(document) if a in keys and b in keys)

    def between(self, names: Mapping[object, str]) -> tuple[Tie, ...]:
        """The strongest of each kind first. `names` are in order of rank, which settles the rest of the order."""
        rank, listed = {key: number for number, key in enumerate(names)}, list(names.values())
        together = [(-n, *sorted(map(rank.__getitem__, x))) for x, n in self._together.items() if x <= rank.keys()]
        spoken = [(-n, rank[a], rank[b]) for (a, b), n in self._spoken.items() if a != b and {a, b} <= rank.keys()]
        return tuple(
            Tie(listed[source], listed[target], kind, -negated)
            for kind, rows in (("appears_with", together), ("speaks_to", spoken))
            for negated, source, target in sorted(rows)
        )


def _addressed(document: Document) -> Iterator[tuple[int, int]]:
    """Each quotation's speaker and hearer. Stored results may state none: then its "you", or another speaker near."""
    quotes = sorted(document.quotes, key=lambda quote: quote.start)
    spans = [(quote.start, quote.end) for quote in quotes]
    hearers: dict[int | None, Counter[int]] = defaultdict(Counter)
    for entity in document.entities:
        for mention in entity.mentions:
            if PRONOUN_CLASSES.get(mention.text.lower()) == "you":
                hearers[span_at(spans, mention.start)][entity.id] += 1
    earlier, later = _other_speakers(document, reverse=False), _other_speakers(document, reverse=True)[::-1]
    for index, quote in enumerate(quotes):
        options = (
            quote.addressee,
            *(number for number, _ in hearers[index].most_common()),
            earlier[index],
            later[index],
        )
        hearer = next((number for number in options if number not in (None, quote.speaker)), None)
        if quote.speaker is not None and hearer is not None:
            yield quote.speaker, hearer


def _other_speakers(document: Document, reverse: bool) -> list[int | None]:
    """For each quotation in turn, the last other speaker of the same conversation."""
    others: list[int | None] = []
    last = other = None
    for quote in sorted(document.quotes, key=lambda quote: quote.start, reverse=reverse):
        if last is None or max(quote.start - last.end, last.start - quote.end) > _LONGEST_PAUSE:
            other = None
        elif last.speaker != quote.speaker:
            other = last.speaker
        others.append(other)
        last = quote
    return others
