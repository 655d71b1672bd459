"""Draws the README's plot of accuracy against speed, into docs/systems.png."""

import time

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from polyco.document import Document
from polyco.settings import LEARNED, Settings
from polyco.tagger import Models, Tagger
from training.benchmark.people import SETS, score_people
from training.benchmark.tables import table
from training.core.corpora import rows
from training.workspace import ROOT, Workspace

# In points of F1. A label goes to the left when another dot is in its way.
_LABEL_HEIGHT = 3


def measure(workspace: Workspace) -> str:
    sets = [rows(workspace, name) for name in SETS]
    words = sum(len(key["text"].split()) for keys in sets for key in keys)
    points = []
    for system in workspace.systems:
        tagger = Tagger(Settings(system), Models(workspace.out))
        tagger.run([Document("", "Ann Lee, who sang, met Tom Reed and his wife. The king thanked her.")])
        started = time.process_time()
        results = [tagger.run([Document(key["id"], key["text"]) for key in keys]) for keys in sets]
        rate = words / (time.process_time() - started)
        points.append((system, rate, sum(score_people(*pair).conll for pair in zip(sets, results)) / len(sets)))
    draw(points)
    return table(["System", "Words a CPU second", "Mean CoNLL F1"], ([x, f"{y:,.0f}", z] for x, y, z in points))


def draw(points: list[tuple[str, float, float]]) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for system, rate, score in points:
        axes.scatter(rate, score, s=50, color="#0b5cad" if system in LEARNED else "#777777")
        side = -1 if any(x > rate and abs(y - score) < _LABEL_HEIGHT for _, x, y in points) else 1
        axes.annotate(system, (rate, score), (7 * side, -3), textcoords="offset points", ha=("right", "left")[side > 0])
    axes.set(xscale="log", xlabel="words a CPU second", ylabel="CoNLL F1, mean of LitBank and GUM")
    axes.margins(0.18)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "systems.png", dpi=110)
