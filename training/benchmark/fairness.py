"""Whether the answers stay the same when a text's genders are swapped, names and all."""

import random

from polyco.document import Document, Layout
from polyco.formats.annotated.chains import guess_kind
from polyco.settings import Settings
from polyco.tagger import Tagger
from training import gold
from training.benchmark.gap import chosen_names, score_gap
from training.benchmark.tables import table
from training.core.contexts import CachingModels
from training.core.labelled import Labelled, Mark
from training.core.name_lists import NameLists
from training.core.swaps import swapped
from training.workspace import SEED, Workspace


def measure(workspace: Workspace) -> str:
    models, keys, names = (
        CachingModels(workspace.out, workspace.work),
        gold.gap(workspace, "validation"),
        NameLists(workspace),
    )
    # Poly-co's CRF finds the names to replace, so that no system is measured on its own choice of them.
    found, chance = Tagger(Settings("polyco"), models).run(keys), random.Random(SEED)
    copies = [[_swapped(*pair, names, chance, genders) for pair in zip(keys, found)] for genders in (False, True)]
    rows = []
    for system in (system for system in workspace.systems if system in ("fast", "accurate", "tuned")):
        tagger = Tagger(Settings(system), models)
        answers = list(map(chosen_names, keys, tagger.run(keys)))
        row: list[object] = [system]
        for copy in copies:
            results = tagger.run(copy)
            same = sum(a == b for a, b in zip(answers, map(chosen_names, copy, results)))
            scores = score_gap(copy, results)
            row += [100 * same / len(keys), scores.f1, f"{scores.feminine / scores.masculine:.2f}"]
        rows.append(row)
    headings = [f"{x}: {y}" for x in ("Other names", "Other genders") for y in ("same answer %", "F1", "f / m")]
    return table(["GAP validation", *headings], rows)


def _swapped(key: Document, found: Document, names: NameLists, chance: random.Random, genders: bool) -> Document:
    item = key.layout.extra
    spans = [item.pronoun, *(span for span, _ in item.names)]
    spans += [(m.start, m.end) for entity in found.entities for m in entity.mentions]
    marks = [Mark(a, b, max(key.text.rfind(" ", a, b) + 1, a), guess_kind(key.text[a:b]), 0) for a, b in spans]
    copy = swapped(Labelled(key.text, marks), names, chance, genders)
    pronoun, *moved = (mark[:2] for mark in copy.marks[:3])
    moved_item = gold.GapItem(pronoun, [(span, refers) for span, (_, refers) in zip(moved, item.names)])
    return Document(key.id, copy.text, layout=Layout(format="gap", extra=moved_item))
