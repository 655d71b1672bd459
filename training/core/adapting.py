"""Goes on training one of the learned systems on a user's documents."""

from dataclasses import replace

from polyco.core.grec_conventions import GREC_STYLE
from polyco.core.parts import Trained
from polyco.core.pipeline import Core
from polyco.document import Document
from polyco.model.bundle import Part
from polyco.tagger import Models
from training.core.corpora import from_document, harmonised
from training.core.export import from_part, to_part
from training.core.fit import Schedule, fit
from training.core.linker import stage
from training.core.linker.answers import Key
from training.core.linker.lessons import lessons_of, taught
from training.core.sources import DRAW_CHARACTERS, Source

# Chosen on LitBank's development split. Small sets get more passes, so that the rate has time to warm up.
_PASSES, _LEAST_STEPS, _RATE = 5, 40, 6e-4
# A tenth of the rate that trained it, so that a few documents do not undo that.
_LINKER_RATE = 4e-4


def adapted(models: Models, part: Part, documents: list[Document]) -> dict[str, Part]:
    """The parts `fast` and `linker`. The calibration stays as it was."""
    shared = models.shared
    items = [replace(from_document(x), style=GREC_STYLE * (x.layout.format == "grec")) for x in documents if x.text]
    items = harmonised(items, shared.tokenizer, teacher=None)
    # The linker learns first, while the network's mistakes on these texts are still those that it makes on new ones.
    lessons = list(lessons_of(Core(shared, Trained.of(part), models.linker), [Key(item) for item in items]))
    linker = taught(models.linker, lessons, rounds=1, rate=_LINKER_RATE)
    steps = _PASSES * sum(min(len(item.text), DRAW_CHARACTERS) for item in items) // DRAW_CHARACTERS
    model = from_part(part)
    fit(model, shared, [Source(items, 1)], Schedule(max(steps, _LEAST_STEPS), _RATE))
    return {"fast": to_part(model, None), "linker": stage.to_part(linker)}
