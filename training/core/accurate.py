"""Stage `accurate`: the core on a transformer, from the annotated corpora and the scenes."""

from typing import Any

import click
import torch

from training.core import store
from training.core.adapters import adapting_encoder
from training.core.contexts import ENCODERS, CachedEncoder
from training.core.export import to_part
from training.core.fit import Encode, Schedule, new_model, train
from training.core.model import Shape
from training.core.name_lists import NameLists
from training.core.sources import Source
from training.core.swaps import varied
from training.workspace import Workspace

FROZEN, _ADAPTED = Schedule(steps=1500, rate=1.5e-3), Schedule(steps=1600, rate=1e-3, draws=4)
_SHARES = {"litbank": 3, "gum": 2, "gap": 3.2, "grec": 0.8, "scenes": 0.8}
# Each scene costs a pass of the frozen transformer, which learns their kinds from few.
_FROZEN_SCENES = 2500


def run(workspace: Workspace) -> None:
    if workspace.encoder is None:
        click.echo("no encoder: the model gets no system 'accurate', and 'fast' gets no teacher", err=True)
        return
    known, spec = store.load(workspace, "examples"), ENCODERS[workspace.encoder]
    model = new_model(workspace, shape_for(spec))
    if workspace.has_gpu:
        vary = varied(NameLists(workspace))
        sources = [Source(known[x], share, vary) for x, share in _SHARES.items() if x != "scenes"]
        sources.append(Source(known["scenes"], _SHARES["scenes"]))
        train(workspace, model, sources, _ADAPTED, adapting_encoder(model, spec))
    else:
        known["scenes"] = known["scenes"][:_FROZEN_SCENES]
        sources = [Source(known[x] + known.get(f"{x} swapped", []), share) for x, share in _SHARES.items()]
        train(workspace, model, sources, FROZEN, frozen_encoder(workspace, spec))
    workspace.save("accurate", to_part(model, spec))


def shape_for(spec: dict[str, Any]) -> Shape:
    width = spec["width"] * len(spec["layers"])
    return Shape(inputs=224, hidden=128, head=160, node=256, pair=128, shortlist=24, dropout=0.3, contexts=width)


def frozen_encoder(workspace: Workspace, spec: dict[str, Any]) -> Encode:
    cached = CachedEncoder(spec, workspace.work)
    return lambda columns: torch.from_numpy(cached.of_batch(columns))
