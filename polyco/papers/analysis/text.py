"""One document's tokens with everything that is known about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from polyco.papers.analysis.names import Name
from polyco.papers.analysis.trees import Node
from polyco.text.lexicon import Entry
from polyco.text.tokens import Tokens

NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "FNAME"})
PROPER_TAGS = frozenset({"NNP", "NNPS", "FNAME"})
FINITE_TAGS = frozenset({"VBD", "VBZ", "VBP", "MD"})
# Blank tokens after the last one, so that a look two ahead, or two back from the first, needs no bounds check.
PADDING = 3


@dataclass(frozen=True, slots=True)
class Text:
    """The lists run over tokens, and end with `PADDING` blanks. `trees` has only the sentences parsed so far."""

    title: str
    tokens: Tokens
    words: list[str]
    lower: list[str]
    tags: list[str]
    entries: list[Entry]
    sentence_of: list[int]
    # 1 within quotes, 2 within brackets, 3 within both.
    inside: list[int]
    names: list[Name]
    trees: Mapping[int, Node] = field(default_factory=dict)

    def bounds_at(self, token: int) -> tuple[int, int]:
        """The start and end of the token's sentence."""
        sentence = self.sentence_of[token]
        return self.tokens.bounds[sentence], self.tokens.bounds[sentence + 1]

    def has_possessive_mark(self, token: int) -> bool:
        if self.tags[token] == "POS" and self.words[token][0] == "'":
            return True
        return self.words[token] == "'s" and self.tags[token + 1] in NOUN_TAGS
