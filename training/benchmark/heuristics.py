"""How often each COCKTAIL heuristic fires on GUM dev (all entities) and GREC dev, and how often it is right."""

from polyco.papers.loaded_model import Model
from polyco.papers.pipeline import Pipeline
from polyco.settings import Settings
from training import gold
from training.benchmark.tables import table
from training.papers.confidence import rule_outcomes
from training.workspace import Workspace

_FAMILIES = {"R": 4, "Pos": 4, "Pron": 6, "Rel": 1, "First": 2, "Nom": 9}


def measure(workspace: Workspace) -> str:
    model = Model(workspace.out)
    gum, grec = gold.gum(workspace, "dev"), gold.grec(workspace, "dev/key")
    results = [
        rule_outcomes(keys, Pipeline(Settings("cocktail", entities=entities), model).run(keys))
        for keys, entities in ((gum, "all"), (grec, "people"))
    ]

    def cells(outcomes: list[bool]) -> list[object]:
        return [len(outcomes), 100 * sum(outcomes) / len(outcomes) if outcomes else ""]

    names = [f"H{number}{family}" for family, count in _FAMILIES.items() for number in range(1, count + 1)]
    rows = ([name, *cells(results[0][name]), *cells(results[1][name])] for name in names)
    return table(["Heuristic", "GUM links", "Precision", "GREC links", "Precision"], rows)
