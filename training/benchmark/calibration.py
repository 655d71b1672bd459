"""How well the learned systems' confidences hold, on LitBank's and GUM's development splits."""

from polyco.document import Document
from polyco.settings import LEARNED, Settings
from polyco.tagger import Tagger
from training.benchmark.people import SETS, Alignment
from training.benchmark.tables import calibration_table
from training.core.calibration import judge_links
from training.core.contexts import CachingModels
from training.core.corpora import rows
from training.workspace import Workspace


def measure(workspace: Workspace) -> str:
    models, keys = CachingModels(workspace.out, workspace.work), [key for name in SETS for key in rows(workspace, name)]
    tables = []
    for system in (system for system in workspace.systems if system in LEARNED):
        results = Tagger(Settings(system), models).run([Document(key["id"], key["text"]) for key in keys])
        judged = [
            (x.confidence, is_right) for pair in zip(keys, results) for x, is_right in judge_links(Alignment(*pair))
        ]
        tables.append(calibration_table(f"Confidence of `{system}`", judged))
    return "\n\n".join(tables)
