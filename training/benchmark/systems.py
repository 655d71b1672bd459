"""All four systems on GREC, GAP, GUM and the small cases."""

from polyco.api import Resolver
from polyco.papers.loaded_model import Model
from polyco.papers.pipeline import Pipeline
from polyco.settings import Settings
from training import gold
from training.benchmark.gap import score_gap
from training.benchmark.tables import b_cubed, compare, f1_scores, table
from training.cases import faults, read_cases
from training.workspace import Workspace

_TARGETS = {"polyco": "74", "cocktail": "75", "factors": "75", "tuned": "86"}


def measure(workspace: Workspace) -> str:
    model = Model(workspace.out)
    dev, longer = gold.grec(workspace, "dev/key"), gold.grec(workspace, "neg-submission")
    gap, gum = gold.gap(workspace, "validation"), gold.gum(workspace, "dev")
    case_file = workspace.corpora.parent / "cases.txt"
    cases = read_cases(case_file) if case_file.exists() else []
    on_grec, elsewhere = [], []
    for system, target in _TARGETS.items():
        pipeline = Pipeline(Settings(system), model)
        comparisons = compare(dev, pipeline.run(dev))
        on_grec.append(
            [
                system,
                target,
                b_cubed(comparisons),
                *f1_scores(comparisons, "mentions", "muc", "ceafm", "ceafe", "conll"),
            ]
        )
        scores = score_gap(gap, pipeline.run(gap))
        everything = Pipeline(Settings(system, entities="all"), model).run(gum)
        elsewhere.append(
            [
                system,
                f"{scores.f1:.1f} ({scores.low:.1f}–{scores.high:.1f})",
                f"{scores.feminine / scores.masculine:.2f}",
                b_cubed(compare(longer, pipeline.run(longer))),
                *f1_scores(compare(gum, everything, singletons=False), "conll"),
                f"{sum(not faults(Resolver(pipeline), case) for case in cases)}/{len(cases)}",
            ]
        )
    return "\n\n".join(
        [
            table(["GREC dev, F1", "Target B³", "B³", "Mentions", "MUC", "CEAF-m", "CEAF-e", "CoNLL"], on_grec),
            table(
                [
                    "System",
                    "GAP validation F1",
                    "Feminine / masculine",
                    "GREC-NEG B³",
                    "GUM dev CoNLL, all entities",
                    "Small cases",
                ],
                elsewhere,
            ),
        ]
    )
