"""A transformer that learns with the core, through low-rank adapters (Hu and others 2021). It needs a GPU."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from polyco.core.columns import Columns, document_ranges
from polyco.core.roberta.files import Pretrained
from polyco.core.roberta.on_torch import OnTorch
from polyco.core.roberta.pieces import in_pieces
from training.core.fit import Encode
from training.core.model import Model

# The adapters of roberta-base then take 4 MB.
_RANK = 16


def adapting_encoder(model: Model, spec: dict[str, Any], folder: str | None = None) -> Encode:
    """Gives `model` an adapter for each linear layer of the transformer."""
    pretrained = Pretrained(spec, folder)
    transformer = OnTorch(pretrained, {}, model.device)
    for name, layer in transformer.model.train().encoder.named_modules(prefix="encoder"):
        if isinstance(layer, nn.Linear):
            down = torch.randn(layer.in_features, _RANK) / (3 * layer.in_features) ** 0.5
            pair = (
                nn.Parameter(down.to(model.device)),
                nn.Parameter(torch.zeros(_RANK, layer.out_features).to(model.device)),
            )
            model.adapters[name] = pair
            model.registered.extend(pair)
            layer.register_forward_hook(partial(_adapted, *pair))

    def encode(columns: Columns) -> Tensor:
        pieces = in_pieces(pretrained, columns, [(a, b) for a, b in document_ranges(columns) if a < b])
        with torch.autocast(torch.device(model.device).type, torch.bfloat16):
            return transformer.tensor(pieces)

    return encode


def _adapted(down: Tensor, up: Tensor, layer: nn.Module, inputs: tuple[Tensor], outputs: Tensor) -> Tensor:
    return outputs + inputs[0] @ down @ up
