"""The parts of a bundle as ready objects. Each is decoded on first use, so a system pays only for its own."""

from functools import cached_property
from pathlib import Path

from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from polyco.model.crf import Crf
from polyco.model.ranker import Ranker
from polyco.papers.analysis.parser import Parser
from polyco.papers.resolvers.factors import Algorithm, parse_algorithm
from polyco.papers.resolvers.wordnet import WordNet
from polyco.text.lexicon import Lexicon
from polyco.text.surface_forms import Aliases
from polyco.text.tokens import Tokenizer


class Model:
    def __init__(self, source: Bundle | Path | None = None) -> None:
        self.bundle = source if isinstance(source, Bundle) else Bundle(source or DEFAULT_BUNDLE)
        self.rankers: dict[str, Ranker] = {}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return self.bundle.load("sentences", Tokenizer)

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.bundle.load("lexicon", Lexicon)

    @cached_property
    def tagger(self) -> Crf:
        return self.bundle.load("tagger", Crf)

    @cached_property
    def names(self) -> Crf:
        return self.bundle.load("names", Crf)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.bundle.load("parser-base", Crf), self.bundle.load("parser-upper", Crf))

    @cached_property
    def wordnet(self) -> WordNet:
        return self.bundle.load("wordnet", WordNet)

    @cached_property
    def aliases(self) -> Aliases:
        return self.bundle.load("aliases", Aliases)

    @cached_property
    def searched_algorithm(self) -> Algorithm:
        return self.bundle.load("factors", lambda part: parse_algorithm(part["algorithm"]))

    @cached_property
    def rule_precision(self) -> dict[str, dict[str, float]]:
        """By system, then by rule."""
        return self.bundle.load("confidence", lambda part: {name: dict(rules) for name, rules in part.items()})

    def ranker(self, name: str) -> Ranker:
        if name not in self.rankers:
            self.rankers[name] = self.bundle.load(f"ranker-{name}", Ranker)
        return self.rankers[name]
