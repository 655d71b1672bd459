"""The nodes of a batch: its mentions and speeches, in the order in which they choose their antecedents."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyco.core.cast import Character
from polyco.core.forms import Named
from polyco.core.habits import Uses
from polyco.core.network import ROLES
from polyco.core.vocabulary import WordClass
from polyco.model.features import code


class NodeClass(IntEnum):
    """A node is a mention, or a speech: a quotation or a transcript's turn. OTHER is a pronoun such as "who"."""

    HE = 0
    SHE = 1
    ME = 2
    YOU = 3
    WE = 4
    THEY = 5
    OTHER = 6
    NAMED = 7
    DESCRIBED = 8
    QUOTATION = 9
    SPOKEN_TURN = 10


CLASSES = len(NodeClass)


class Determiner(IntEnum):
    """How a description opens."""

    NO_DESCRIPTION = 0
    DEFINITE = 1
    INDEFINITE = 2
    DEMONSTRATIVE = 3
    POSSESSIVE = 4
    OTHER = 5


_DETERMINERS = {
    Determiner.DEFINITE: [code("the")],
    Determiner.INDEFINITE: [code(word) for word in ("a", "an", "some", "any", "no", "every", "another", "one")],
    Determiner.DEMONSTRATIVE: [code(word) for word in ("this", "that", "these", "those")],
}


class Spans(NamedTuple):
    """Mentions as tokens. Each column is (mentions,)."""

    head: np.ndarray
    first: np.ndarray
    last: np.ndarray
    kind: np.ndarray


class Grammar(NamedTuple):
    """What the encoder reads in each mention: an index into ROLES, and (mentions, 3) for male, female and plural."""

    role: np.ndarray
    agreement: np.ndarray


@dataclass(frozen=True)
class Nodes:
    """Each column is (nodes,), unless its shape is given."""

    # The node's row among the spans followed by the speeches.
    source: np.ndarray
    # Tokens. A speech's head is its last token.
    head: np.ndarray
    first: np.ndarray
    last: np.ndarray
    node_class: np.ndarray
    document: np.ndarray
    sentence: np.ndarray
    paragraph: np.ndarray
    # The speech that the node is, or is in; or -1.
    speech: np.ndarray
    # A name or description with a pause on both sides.
    is_vocative: np.ndarray
    # Codes of the head, of the first word, and of a name's title or first part.
    word: np.ndarray
    first_word: np.ndarray
    name_word: np.ndarray
    # The WordClass of the next word.
    next_class: np.ndarray
    # Of descriptions: "the Hatter"; and "Ann and Tom".
    is_capital: np.ndarray
    is_pair: np.ndarray
    # Whether a speech ends with punctuation of its own, or has a comma after it.
    ends_with_pause: np.ndarray
    # As in Grammar.
    role: np.ndarray
    agreement: np.ndarray
    # (nodes, features) Rows of the network's table of node features.
    features: np.ndarray
    # (nodes, CLASSES) How many nodes of each class there are, up to and with this one.
    seen: np.ndarray
    # An index into `characters`, or -1; and whether several people answer to the name.
    character: np.ndarray
    is_ambiguous: np.ndarray
    characters: list[Character]
    # (characters,) The node of each one's first name.
    introduction: np.ndarray
    # By node, each name's form; and all the names together.
    named: dict[int, Named]
    uses: Uses

    def __len__(self) -> int:
        return len(self.head)

    @cached_property
    def is_speech(self) -> np.ndarray:
        return (self.node_class == NodeClass.QUOTATION) | (self.node_class == NodeClass.SPOKEN_TURN)

    @cached_property
    def is_name(self) -> np.ndarray:
        return self.node_class == NodeClass.NAMED

    @cached_property
    def is_third_person(self) -> np.ndarray:
        """Names, descriptions, "he" and "she"."""
        return np.isin(self.node_class, (NodeClass.HE, NodeClass.SHE, NodeClass.NAMED, NodeClass.DESCRIBED))

    @cached_property
    def is_subject(self) -> np.ndarray:
        return (np.array(ROLES) == "subject")[self.role]

    @cached_property
    def is_object(self) -> np.ndarray:
        return (np.array(ROLES) == "object")[self.role]

    @cached_property
    def is_address(self) -> np.ndarray:
        """A description that calls to the hearer, as "sir" and "my dear" do."""
        return self.is_vocative & (self.node_class == NodeClass.DESCRIBED) & (self.speech >= 0) & ~self.is_pair

    @cached_property
    def is_joined(self) -> np.ndarray:
        return self.next_class == WordClass.AND

    @cached_property
    def possessor(self) -> np.ndarray:
        """The "her" of "her father", and the "Ann" of "Ann's father"; or -1."""
        order = np.lexsort((self.last, self.first))
        inner, outer = order[:-1], order[1:]
        opens = (self.first[inner] == self.first[outer]) & (self.last[inner] < self.head[outer])
        opens &= (self.node_class[outer] == NodeClass.DESCRIBED) & ~np.isin(
            self.next_class[inner], (WordClass.AND, WordClass.COMMA)
        )
        possessor = np.full(len(self), -1)
        possessor[outer[opens]] = inner[opens]
        return possessor

    @cached_property
    def families(self) -> dict[tuple[int, str], list[int]]:
        """By document and surname, the characters that have it."""
        families = defaultdict(list)
        for number, document in enumerate(self.document[self.introduction].tolist()):
            for surname in self.characters[number].surnames:
                families[document, surname].append(number)
        return dict(families)

    @cached_property
    def determiner(self) -> np.ndarray:
        tests = [self.node_class != NodeClass.DESCRIBED, self.possessor >= 0]
        tests += [np.isin(self.first_word, codes) for codes in _DETERMINERS.values()]
        return np.select(tests, [Determiner.NO_DESCRIPTION, Determiner.POSSESSIVE, *_DETERMINERS], Determiner.OTHER)
