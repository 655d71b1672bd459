"""The one table of systems: fiction, other genres, GAP, GREC, the everyday cases and whole novels."""

from collections.abc import Sequence
from functools import partial

from polyco.api import Resolver
from polyco.document import Document
from polyco.settings import Settings
from polyco.tagger import Tagger
from training import gold
from training.benchmark.books import score_books
from training.benchmark.gap import score_gap
from training.benchmark.people import SETS, Key, PeopleScores, score_people
from training.benchmark.tables import b_cubed, compare, table, with_range
from training.cases import faults, read_cases
from training.core.contexts import CachingModels
from training.core.corpora import rows
from training.workspace import Workspace

_CASES = ("cases.txt", "everyday-cases.txt", "story-cases.txt")


def measure(workspace: Workspace) -> str:
    models = CachingModels(workspace.out, workspace.work)
    columns = [_measure(workspace, Tagger(Settings(system), models)) for system in workspace.systems]
    return table(["Measure", *workspace.systems], ([name, *(x[name] for x in columns)] for name in columns[0]))


def on_people(tagger: Tagger, keys: Sequence[Key]) -> PeopleScores:
    return score_people(keys, tagger.run([Document(key["id"], key["text"]) for key in keys]))


def _measure(workspace: Workspace, tagger: Tagger) -> dict[str, object]:
    figures: dict[str, object] = {}
    for name, scores in zip(SETS, map(partial(on_people, tagger), map(partial(rows, workspace), SETS))):
        figures[f"{name} CoNLL F1"] = scores.conll
        figures[f"{name} he/she named rightly, wrongly %"] = f"{scores.right:.1f}, {scores.wrong:.1f}"
        figures[f"{name} names found %"] = scores.names_found
        if name == "litbank-dev":
            figures[f"{name} speakers right %"] = scores.speaker
    gap = gold.gap(workspace, "validation")
    on_gap = score_gap(gap, tagger.run(gap))
    figures["GAP validation F1"] = with_range(on_gap.f1, on_gap.low, on_gap.high)
    figures["GAP feminine / masculine"] = f"{on_gap.feminine / on_gap.masculine:.2f}"
    for name, folder in (("GREC dev B³", "dev/key"), ("GREC-NEG B³", "neg-submission")):
        if (workspace.corpora / "grec" / folder).exists():
            keys = gold.grec(workspace, folder)
            figures[name] = b_cubed(compare(keys, tagger.run(keys)))
    for path in (x for name in _CASES for x in workspace.corpora.parent.glob(name)):
        cases = read_cases(path)
        figures[f"{path.name}, of {len(cases)}"] = sum(not faults(Resolver(tagger), case) for case in cases)
    # Five novels take the transformer a quarter of an hour, and it shares the cast's rules with `fast`.
    books = ("", "") if tagger.settings.system == "accurate" else score_books(workspace, tagger.run)
    return figures | dict(zip(("novels: B³ over names", "novels: places taken for people %"), books))
