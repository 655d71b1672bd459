"""One key text against one response: comparable spans, counts, and errors by kind."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix

import numpy as np

from polyco.document import Document, Mention, Span
from polyco.errors import InputError
from polyco.formats.annotated.chains import token_spans
from polyco.scoring.metrics import METRICS, best_alignment, overlaps, without_repeats

# GREC files put line breaks around each REF, and may or may not have "_" for an empty subject.
_COUNTED = re.compile(r"[^\s_]")
_POSSESSIVE_MARK = re.compile(r"(?<=\S)\s*['’][sS]?$")
Chain = dict[Span, Mention]


def counted_text(text: str) -> str:
    return "".join(_COUNTED.findall(text))


def first_difference(expected: str, found: str) -> str | None:
    """Describes where two texts part, spaces aside."""
    expected, found = counted_text(expected), counted_text(found)
    if expected == found:
        return None
    at = len(commonprefix([expected, found]))
    before = expected[max(at - 25, 0) : at]
    return f"after {before!r}, expected {expected[at : at + 15]!r} but found {found[at : at + 15]!r}"


@dataclass(frozen=True)
class Comparison:
    key: Document
    response: Document
    group: str = ""
    singletons: bool = True

    def verify(self) -> None:
        """Raises if the two are not the same text. CoNLL-2012 files are matched by token position alone."""
        if self.key.layout.format == self.response.layout.format == "conll":
            expected, found = len(token_spans(self.key)), len(token_spans(self.response))
            if expected != found:
                raise InputError(f"the text was changed: {found} tokens where the key has {expected}")
        elif difference := first_difference(self.key.text, self.response.text):
            raise InputError(f"the text was changed: {difference}")

    @cached_property
    def chains(self) -> tuple[list[Chain], list[Chain]]:
        key, response = (document.layout for document in (self.key, self.response))
        by_token = key.format == response.format and key.format in ("conll", "conllu", "jsonlines")
        by_token = by_token and len(token_spans(self.key)) == len(token_spans(self.response))
        return self._chains(self.key, by_token), self._chains(self.response, by_token)

    def _chains(self, document: Document, by_token: bool) -> list[Chain]:
        if by_token:
            units = [start for start, _ in token_spans(document)]
        else:
            units = [match.start() for match in _COUNTED.finditer(document.text)]

        def span(mention: Mention) -> Span:
            length = len(mention.text if by_token else _POSSESSIVE_MARK.sub("", mention.text))
            return bisect_left(units, mention.start), bisect_left(units, mention.start + length)

        chains = [{span(m): m for m in entity.mentions if m.kind != "empty"} for entity in document.entities]
        return [chain for chain in chains if len(chain) >= (1 if self.singletons else 2)]

    @cached_property
    def counts(self) -> np.ndarray:
        """One row of `Counts` for each of `METRICS`."""
        key, response = map(without_repeats, self.chains)
        return np.array([metric(key, response) for metric in METRICS.values()], float)

    def errors(self) -> tuple[dict[Mention, str], dict[Mention, str]]:
        """The mistaken mentions of the key and of the response, each with its kind of error."""
        key, response = self.chains
        shared = overlaps([frozenset(chain) for chain in key], [frozenset(chain) for chain in response])
        pairing = best_alignment(dict(shared))
        in_key, in_response = (_by_span(chains) for chains in (key, response))
        key_errors = {key[in_key[span]][span]: "missed" for span in in_key.keys() - in_response.keys()}
        response_errors = {}
        missed = sorted(in_key.keys() - in_response.keys())
        for span, r in in_response.items():
            mention = response[r][span]
            if span not in in_key:
                near = next((x for x in missed if x[0] < span[1] and span[0] < x[1]), None)
                response_errors[mention] = "boundary" if near else "spurious"
                if near:
                    missed.remove(near)
                    key_errors[key[in_key[near]][near]] = "boundary"
            elif pairing.get(in_key[span]) != r:
                kind = "wrong link" if r in pairing.values() else "split"
                key_errors[key[in_key[span]][span]] = response_errors[mention] = kind
        return key_errors, response_errors


def _by_span(chains: Iterable[Chain]) -> dict[Span, int]:
    return {span: number for number, chain in enumerate(chains) for span in chain}
