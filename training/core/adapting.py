"""Goes on training one of the learned systems on a user's documents."""

from dataclasses import replace

from polyco.core.grec_conventions import GREC_STYLE
from polyco.core.parts import Shared
from polyco.document import Document
from polyco.model.bundle import Part
from training.core.corpora import from_document, harmonised
from training.core.export import from_part, to_part
from training.core.fit import Schedule, fit
from training.core.sources import DRAW_CHARACTERS, Source

# Chosen on LitBank's development split. Small sets get more passes, so that the rate has time to warm up.
_PASSES, _LEAST_STEPS, _RATE = 5, 40, 6e-4


def adapted(part: Part, shared: Shared, documents: list[Document]) -> Part:
    """The part of `fast`, with the calibration that it had."""
    items = [replace(from_document(x), style=GREC_STYLE * (x.layout.format == "grec")) for x in documents if x.text]
    items = harmonised(items, shared.tokenizer, teacher=None)
    steps = _PASSES * sum(min(len(item.text), DRAW_CHARACTERS) for item in items) // DRAW_CHARACTERS
    model = from_part(part)
    fit(model, shared, [Source(items, 1)], Schedule(max(steps, _LEAST_STEPS), _RATE))
    return to_part(model, None) | {"calibration": part["calibration"]}
