"""What `training.adapt` gains: on fiction, for a short-trained model that has seen none, and for the given model."""

from dataclasses import replace

from polyco.core.linker.linking import Linker
from polyco.core.parts import Trained
from polyco.document import Document
from polyco.formats.tabular.json_lines import stored_entities, stored_quotes
from polyco.formats.tabular.records import from_row
from polyco.model.bundle import Part
from polyco.settings import Settings
from polyco.tagger import Models, Tagger
from training.benchmark.systems import on_people
from training.benchmark.tables import table
from training.core import fast
from training.core.adapting import adapted
from training.core.corpora import rows
from training.core.export import to_part
from training.core.fit import fit
from training.workspace import Workspace

_STEPS, _TEXTS = 1200, 40
# The scenes are left out too, since they are filled with clauses from novels.
_FICTION = ("litbank", "novels", "scenes")


def measure(workspace: Workspace) -> str:
    models, keys = Models(workspace.out), rows(workspace, "litbank-dev")
    model, schedule = fast.recipe(workspace)
    sources = [x for name, each in fast.sources(workspace).items() if not name.startswith(_FICTION) for x in each]
    fit(model, models.shared, sources, schedule._replace(steps=_STEPS))
    texts = [_with_people(from_row(row, row["id"], "")) for row in rows(workspace, "litbank-train")[:_TEXTS]]

    def scores(fast: Part, linker: Part | None = None) -> list[float]:
        tried = Models(workspace.out)
        tried.trained["fast"], tried.linker = Trained.of(fast), Linker.of(linker) if linker else models.linker
        found = on_people(Tagger(Settings("fast"), tried), keys)
        return [found.conll, found.speaker]

    parts = {f"{_STEPS:,} steps without fiction": to_part(model, None), "the bundled one": workspace.part("fast")}
    lines = [[name, *scores(x), *scores(**adapted(models, x, texts))] for name, x in parts.items()]
    return table(
        [f"litbank-dev, adapted on {_TEXTS} LitBank texts", "CoNLL", "Speakers", "CoNLL after", "Speakers after"], lines
    )


def _with_people(document: Document) -> Document:
    people = tuple(entity for entity in stored_entities(document) if entity.type == "person")
    return replace(document, entities=people, quotes=stored_quotes(document))
