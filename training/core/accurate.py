"""Stage `accurate`: the core on a frozen transformer, from the annotated corpora and the scenes."""

import click

from training.core import examples
from training.core.contexts import Contexts
from training.core.fit import Source, train
from training.core.model import Shape
from training.workspace import Workspace

_STEPS, RATE = 1500, 1.5e-3
# Each scene costs a pass of the transformer, which learns their kinds from few.
_SCENES = 2500


def run(workspace: Workspace) -> None:
    if workspace.encoder is None:
        click.echo("no encoder: the model gets no system 'accurate', and 'fast' gets no teacher", err=True)
        return
    known, contexts = examples.load(workspace, "examples"), Contexts(workspace.encoder, workspace.work)
    sources = [
        Source(known["litbank"] + known["litbank swapped"], 3),
        Source(known["gum"], 2),
        Source(known["gap"] + known["gap swapped"], 3.2),
        Source(known["grec"], 0.8),
        Source(known["scenes"][:_SCENES], 0.8),
    ]
    train(workspace, "accurate", shape_for(contexts), sources, _STEPS, RATE, contexts)


def shape_for(contexts: Contexts) -> Shape:
    width = contexts.spec["width"] * len(contexts.spec["layers"])
    return Shape(inputs=224, hidden=128, head=160, node=256, pair=128, shortlist=24, dropout=0.3, contexts=width)
