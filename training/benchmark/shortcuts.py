"""What `fast` gives up in accuracy for its speed: its scores with each shortcut undone."""

from dataclasses import replace

import numpy as np
import torch

from polyco.core.parts import Trained
from polyco.settings import Settings
from polyco.tagger import Models, Tagger
from training import gold
from training.benchmark.gap import score_gap
from training.benchmark.people import SETS
from training.benchmark.systems import on_people
from training.benchmark.tables import compare, f1_scores, table
from training.core.corpora import rows
from training.core.export import from_part
from training.workspace import Workspace


def measure(workspace: Workspace) -> str:
    part, models = workspace.part("fast"), Models(workspace.out)
    shipped, model = Trained.of(part), from_part(part | {"shape": part["shape"] | {"dropout": 0.0}})

    def exact(inputs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        return model.encode(torch.from_numpy(inputs), bounds - bounds[0]).detach().numpy()

    variants = {
        "as it is": shipped,
        "the encoder in float32": replace(shipped, recurrent=exact),  # type: ignore[arg-type]
        "twice the shortlist": replace(shipped, shortlist=2 * shipped.shortlist),
    }
    gap, grec, lines = gold.gap(workspace, "validation"), gold.grec(workspace, "dev/key"), []
    for name, variant in variants.items():
        models.trained["fast"] = variant
        tagger = Tagger(Settings("fast"), models)
        people = [on_people(tagger, rows(workspace, each)).conll for each in SETS]
        on_grec = f1_scores(compare(grec, tagger.run(grec)), "bcub")[0]
        lines.append([name, *people, score_gap(gap, tagger.run(gap)).f1, on_grec])
    return table(["`fast`", *SETS, "GAP", "GREC dev"], lines)
