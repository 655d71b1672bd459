"""Labelled texts, kept between stages."""

import pickle

from polyco.atomic import atomic_file
from training.core.labelled import Labelled
from training.workspace import Workspace

Examples = dict[str, list[Labelled]]
_MADE_BY = {"examples": "examples", "unlabelled": "examples", "taught": "teach"}


def save(workspace: Workspace, name: str, examples: Examples) -> None:
    with atomic_file(workspace.work / f"{name}.pickle") as stream:
        pickle.dump(examples, stream)


def load(workspace: Workspace, name: str) -> Examples:
    return pickle.loads(workspace.made_by(_MADE_BY[name], f"{name}.pickle").read_bytes())
