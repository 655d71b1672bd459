"""The default system on GREC's longer training texts with several people, by five-fold cross-validation."""

from polyco.document import Document
from polyco.model.ranker import Ranker
from polyco.papers.loaded_model import Model
from polyco.papers.pipeline import Pipeline
from polyco.scoring.comparison import Comparison
from polyco.settings import Settings
from training import gold
from training.benchmark.tables import b_cubed, table
from training.papers import links, mentions
from training.workspace import Workspace

FOLDS = 5


def measure(workspace: Workspace) -> str:
    grec = gold.grec(workspace, "train/key")
    pairs = list(zip(grec, held_out_responses(workspace, grec)))
    longer = [
        pair for pair in pairs if len(pair[0].entities) > 1 and sum(len(x.mentions) for x in pair[0].entities) >= 10
    ]
    rows = [
        [name, len(chosen), target, b_cubed([Comparison(*pair) for pair in chosen])]
        for name, target, chosen in (("10+ references, several people", 82, longer), ("all", "", pairs))
    ]
    return table(["GREC train, cross-validated", "Texts", "Target B³", "B³"], rows)


def held_out_responses(workspace: Workspace, grec: list[Document]) -> list[Document]:
    """Every ranker is trained afresh for each fold, without Wikipedia's pronoun examples, which need its work files."""
    gum, gap = gold.gum(workspace, "train"), gold.gap(workspace, "development")
    responses = list(grec)
    for fold in range(FOLDS):
        model, rest = Model(workspace.out), [document for i, document in enumerate(grec) if i % FOLDS != fold]
        model.rankers |= {name: Ranker(part) for name, part in mentions.fit(model, rest, gum).items()}
        links.fit(model, rest, gum + gap, free=())
        responses[fold::FOLDS] = Pipeline(Settings(), model).run(grec[fold::FOLDS])
    return responses
