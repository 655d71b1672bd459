"""The core's parts of a bundle as ready objects."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from polyco.core.columns import Columns
from polyco.core.encoders import Recurrent
from polyco.core.network import Network
from polyco.core.transformer import Adapters
from polyco.core.vocabulary import FEATURES, Vocabulary
from polyco.model.bundle import Bundle, Part
from polyco.text.lexicon import Lexicon
from polyco.text.surface_forms import Aliases
from polyco.text.tokens import Tokenizer

Contexts = Callable[[Columns, int, int], np.ndarray]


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
    calibration: dict[str, list[float]]

    @classmethod
    def of(cls, part: Part) -> "Trained":
        weights = {name: part[name].astype(np.float32) for name in part["weights"]}
        if len(weights["spelling"]) != sum(FEATURES.values()):
            raise ValueError("its table of spellings has the wrong length")
        graph = Recurrent(part["graph"].tobytes())
        adapters = {name: (part[f"{name}.down"], part[f"{name}.up"]) for name in part.get("adapters", ())}
        return cls(Network(weights), graph, part["shortlist"], part["transformer"], adapters, part["calibration"])
