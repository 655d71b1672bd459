"""The table of quotations against the labelled statements in news."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polyco
from polyco.document import Span
from polyco.text.lexicon import fold
from polyco.views.quotations.attributions import KINDS
from polyco.views.quotations.table import Statement, quotations
from training.benchmark.tables import calibration_table, table
from training.core.corpora import rows
from training.workspace import ROOT, Workspace


class Label(NamedTuple):
    """A speaker is right if their name holds one of `speakers`."""

    document: str
    kind: str
    start: int
    end: int
    speakers: list[str]


def labelled(workspace: Workspace) -> tuple[list[dict[str, str]], list[Label]]:
    texts = {row["id"]: row["text"] for row in rows(workspace, "tne-dev")}
    records, labels = [], []
    for section in (ROOT / "corpora" / "news-statements.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        name, *lines = section.strip().splitlines()
        records.append({"id": name, "text": texts[name]})
        for kind, place, *speakers in map(str.split, lines):
            labels.append(Label(name, kind, *_span(place), [texts[name][slice(*_span(x))] for x in speakers]))
    return records, labels


def _span(offsets: str) -> Span:
    start, end = offsets.split("-")
    return int(start), int(end)


def pairs(labels: Sequence[Label], found: Sequence[Statement]) -> Iterator[tuple[Label, Statement]]:
    """One to one. The two must share at least half of the longer."""
    left = list(found)
    for label in labels:
        for row in left:
            shared = min(label.end, row.end) - max(label.start, row.start)
            if row.document == label.document and 2 * shared >= max(label.end - label.start, row.end - row.start):
                left.remove(row)
                yield label, row
                break


def has_speaker(label: Label, row: Statement) -> bool:
    return any(fold(words) in fold(row.speaker or "") for words in label.speakers)


def _counts(labels: Sequence[Label], found: Sequence[Statement]) -> Counter[tuple[str, str]]:
    """A statement of one kind must be found as that kind. Under "all", its kind does not matter."""
    counts = Counter((kind, "labelled") for label in labels for kind in (label.kind, "all"))
    counts.update((kind, "found") for row in found for kind in (row.kind, "all"))
    for label, row in pairs(labels, found):
        for kind in ["all", label.kind] if label.kind == row.kind else ["all"]:
            counts[kind, "both"] += 1
            counts[kind, "speaker"] += has_speaker(label, row)
    return counts


def measure(workspace: Workspace) -> str:
    records, labels = labelled(workspace)
    lines, calibration = [], []
    for system in (name for name in workspace.systems if name in ("fast", "accurate", "tuned")):
        found = quotations(polyco.load(workspace.out, system=system).resolve_many(records))
        counts, right = _counts(labels, found), {row for label, row in pairs(labels, found) if has_speaker(label, row)}
        judged = [(row.confidence, row in right) for row in found if row.confidence is not None]
        calibration.append(calibration_table(f"Confidence, {system}", judged))
        for kind in (*KINDS, "all"):
            shares = (("both", "labelled"), ("both", "found"), ("speaker", "both"))
            figures = [100 * counts[kind, part] / max(counts[kind, whole], 1) for part, whole in shares]
            lines.append([system, kind, counts[kind, "labelled"], *figures])
    scores = table(["System", "Kind", "Labelled", "Recall", "Precision", "Speaker right"], lines)
    return "\n\n".join([scores, *calibration])
