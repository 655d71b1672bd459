"""LitBank (Bamman, Lewke and Mansoor 2020; Sims and Bamman 2020), and the books behind its two splits."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain
from pathlib import Path

from polyco.text.english import words
from training.fetch import addresses
from training.fetch.alignment import Alignment
from training.fetch.downloads import Downloads
from training.fetch.layout import Row, entities_of, write_rows
from training.workspace import progress

_TYPES = {"PER": "person", "ORG": "organisation", "FAC": "place", "GPE": "place", "LOC": "place", "VEH": "thing"}
_KINDS = {"PROP": "name", "NOM": "common", "PRON": "pronoun"}
_AFTER_HEAD = words(
    ", ( -- — ; : of in on at from with without for to by near under behind above about like as among between over "
    "who whom whose which that where when named called i he she we they you himself herself"
)
_NEVER_HEADS = words("'s ’s the a an")


def fetch(downloads: Downloads, out: Path) -> None:
    for split, novels in (("train", "novels"), ("dev", "novels-dev")):
        listed = downloads.text(addresses.LITBANK_SPLIT.format(split)).split()
        names = sorted(name.removesuffix("_brat.tsv") for name in listed)
        layers = addresses.LITBANK_BOOK, addresses.LITBANK_TOKENS, addresses.LITBANK_MENTIONS, addresses.LITBANK_QUOTES
        rows = (
            convert(name, *(downloads.text(layer.format(name)) for layer in layers))
            for name in progress(names, f"litbank {split}")
        )
        write_rows(out / f"people/litbank-{split}.jsonl.gz", rows)
        books = ({"id": name, "text": downloads.text(addresses.LITBANK_BOOK.format(name))} for name in names)
        write_rows(out / f"people/{novels}.jsonl.gz", books)


class _Passage:
    """LitBank places things by sentence and token, both counted from 0, and includes the last token."""

    def __init__(self, tokenised: str, book: str) -> None:
        sentences = [line.split(" ") for line in tokenised.split("\n")]
        self.tokens = list(chain.from_iterable(sentences))
        self._firsts = list(accumulate(map(len, sentences), initial=0))
        self._positions = list(accumulate((len("".join(token.split())) for token in self.tokens), initial=0))
        self.alignment = Alignment(tokenised, book)

    def tokens_at(self, place: Sequence[str]) -> range:
        sentence, token, last_sentence, last_token = map(int, place)
        return range(self._firsts[sentence] + token, self._firsts[last_sentence] + last_token + 1)

    def span(self, tokens: range) -> Row | None:
        found = self.alignment.span(self._positions[tokens.start], self._positions[tokens.stop])
        return found and {"start": found[0], "end": found[1]}


def convert(name: str, book: str, tokenised: str, coreference: str, quotations: str) -> Row:
    passage = _Passage(tokenised, book)
    lines: dict[str, list[list[str]]] = defaultdict(list)
    for line in f"{coreference}\n{quotations}".split("\n"):
        kind, *cells = line.split("\t")
        lines[kind].append(cells)
    chain_of, speaker_of = ({cells[0]: cells[1] for cells in lines[kind]} for kind in ("COREF", "ATTRIB"))
    mentions: dict[str, list[Row]] = defaultdict(list)
    types: dict[str, str] = {}
    for number, *place, _, category, form in lines["MENTION"]:
        tokens = passage.tokens_at(place)
        if span := passage.span(tokens):
            head = passage.span(tokens[head_of(passage.tokens[tokens.start : tokens.stop]) :]) or span
            label = chain_of.get(number, number)
            mentions[label].append(span | {"head": head["start"], "kind": _KINDS[form]})
            types.setdefault(label, _TYPES[category])
    entities = entities_of(mentions, types)
    numbers = {label: entity["id"] for label, entity in entities.items()}
    quotes: list[Row] = [
        span | {"speaker": numbers.get(speaker_of.get(cells[0], ""))}
        for cells in lines["QUOTE"]
        if (span := passage.span(passage.tokens_at(cells[1:5])))
    ]
    quotes.sort(key=lambda quote: quote["start"])
    return {"id": name, "text": passage.alignment.text, "entities": list(entities.values()), "quotes": quotes}


def head_of(mention: Sequence[str]) -> int:
    """LitBank marks no heads. This is the last word before any modifier that follows."""
    lower = [word.lower() for word in mention]
    possible = [at for at, word in enumerate(lower) if word not in _NEVER_HEADS and any(map(str.isalnum, word))] or [0]
    end = next((at for at in range(possible[0] + 1, len(lower)) if lower[at] in _AFTER_HEAD), len(lower))
    return max(at for at in possible if at < end)
