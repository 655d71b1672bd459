"""The core's parts of a bundle as ready objects."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyco.core import pairs, vocabulary
from polyco.core.arranging import NODE_FEATURES
from polyco.core.columns import Columns, Gap, Voice
from polyco.core.encoders import Recurrent
from polyco.core.network import Network
from polyco.core.nodes import NodeClass
from polyco.core.things import phrases
from polyco.core.things.pairs import THINGS
from polyco.core.things.words import Phrase
from polyco.core.transformer import Adapters
from polyco.core.vocabulary import Vocabulary
from polyco.model.bundle import Bundle, Part
from polyco.model.features import code
from polyco.text.lexicon import Lexicon
from polyco.text.surface_forms import Aliases
from polyco.text.tokens import Tokenizer

Contexts = Callable[[Columns, int, int], np.ndarray]
# A code for what the rows of the network's tables mean. Weights are stored with theirs, but for those of versions 2
# and 3, which all have the first.
LAYOUT = code(
    repr([vocabulary.FEATURES, NODE_FEATURES, pairs.FEATURES, *(list(x.__members__) for x in (Gap, Voice, NodeClass))])
)
_FIRST_LAYOUT = 40073408
THINGS_LAYOUT = code(repr([LAYOUT, phrases.NODE_FEATURES, THINGS.features, list(Phrase.__members__), phrases.TYPES]))


class Shared:
    """What both systems read text with."""

    def __init__(self, bundle: Bundle) -> None:
        lexicon = bundle.load("lexicon", Lexicon)
        self.tokenizer = bundle.load("sentences", Tokenizer)
        self.vocabulary = bundle.load("vectors", lambda part: Vocabulary(part, lexicon))
        self.aliases = bundle.load("aliases", Aliases)


@dataclass(frozen=True)
class Trained:
    """One system's weights. `transformer` says which pretrained encoder they read, if any."""

    network: Network
    recurrent: Recurrent
    shortlist: int
    transformer: dict | None
    adapters: Adapters

    @classmethod
    def of(cls, part: Part, layout: int = LAYOUT) -> "Trained":
        if part.get("layout", _FIRST_LAYOUT) != layout:
            raise ValueError("its weights are for other features than this polyco computes")
        weights = {name: part[name].astype(np.float32) for name in part["weights"]}
        if len(weights["spelling"]) != sum(vocabulary.FEATURES.values()):
            raise ValueError("its table of spellings has the wrong length")
        graph = Recurrent(part["graph"].tobytes())
        adapters = {name: (part[f"{name}.down"], part[f"{name}.up"]) for name in part.get("adapters", ())}
        return cls(Network(weights), graph, part["shortlist"], part["transformer"], adapters)


class ThingLayers(NamedTuple):
    """They read one system's encoder, so each system has its own."""

    trained: Trained
    calibration: dict[str, list[float]]

    @classmethod
    def of(cls, part: Part) -> "ThingLayers":
        return cls(Trained.of(part, THINGS_LAYOUT), part["calibration"])
