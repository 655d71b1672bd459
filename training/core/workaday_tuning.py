"""python -m training.core.workaday_tuning: teach workaday texts to a `fast` that was trained without them.

It takes minutes on one core, where training afresh needs a transformer's labels for thousands of texts.
"""

import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click

from polyco.cli.reporting import user_errors
from polyco.core.grec_conventions import GREC_STYLE
from polyco.model.bundle import DEFAULT_BUNDLE, Bundle
from training import gold
from training.core import store, unlabelled
from training.core.anchored import Anchored
from training.core.corpora import rows
from training.core.export import to_part
from training.core.fit import Schedule, train
from training.core.free_names import pronouns_named, with_names
from training.core.labelled import Labelled
from training.core.scenes import Scenes
from training.core.sources import Source
from training.core.workaday import Workaday
from training.core.world_names import WorldNames
from training.workspace import Workspace, default_corpora

# Chosen on the development splits.
_STEPS, _RATE = 4000, 1.5e-3
_WORKADAY, _SCENES = 80_000, 8000
# Each source's share of the draws.
_LABELLED = {"workaday": 40, "scenes": 5}
_DISTILLED = {"novels": 24, "news": 10, "wikipedia": 9, "introductions": 5, "gum": 7}
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--corpora", "data", type=_FOLDER, default=default_corpora, help="Laid out as corpora/README.md says.")
@click.option("--model", type=_FOLDER, default=DEFAULT_BUNDLE, help="The bundle to start from.")
@click.option("-o", "--out", type=_FOLDER, required=True, help="The new bundle.")
@click.option("--work", type=_FOLDER, default="build/work", show_default=True, help="Where `articles` has been run.")
@click.option("--steps", type=click.IntRange(1), default=_STEPS, show_default=True)
def main(data: Path, model: Path, out: Path, work: Path, steps: int) -> None:
    """Go on training the mention finder of `fast`. After a kill, the same command goes on."""
    with user_errors():
        part = Bundle(model).load("fast", dict)
        shutil.copytree(model, out, dirs_exist_ok=True)
        workspace, network = Workspace(data, out, work), Anchored(part)
        train(workspace, network, sources(workspace), Schedule(steps, _RATE))
        workspace.save("fast", part | to_part(network, None) | {"shape": part["shape"]})


def sources(workspace: Workspace) -> list[Source]:
    names = WorldNames(workspace)
    texts: store.Examples = {
        "workaday": list(islice(Workaday(workspace, names).generate(seed=2), _WORKADAY)),
        "scenes": list(islice(Scenes(workspace, names).generate(seed=2), _SCENES)),
        "gum": [Labelled(row["text"]) for row in rows(workspace, "gum-train")],
        "novels": with_names(unlabelled.novel_passages(workspace)),
        "news": unlabelled.news(workspace),
        "wikipedia": unlabelled.wikipedia_paragraphs(workspace)
        + [Labelled(key.text) for key in gold.gap(workspace, "development")],
        "introductions": unlabelled.introductions(workspace)
        + [Labelled(key.text, title=key.title, style=GREC_STYLE) for key in gold.grec_training(workspace)],
    }
    labelled = [Source(texts[name], share) for name, share in _LABELLED.items()]
    return labelled + [Source([*map(_bare, texts[x])], share, pronouns_named(names)) for x, share in _DISTILLED.items()]


def _bare(item: Labelled) -> Labelled:
    return replace(item, marks=(), has_all_marks=False)


if __name__ == "__main__":
    main()
