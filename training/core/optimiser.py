"""Muon (Jordan and others 2024) for the hidden matrices, and AdamW for tables and biases."""

import torch
from torch import Tensor

from training.core.model import Model

_MOMENTUM, _DECAY = 0.9, 0.1
# The paper's polynomial, which pushes every singular value toward 1.
_POLYNOMIAL, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5
# A step's root mean square, as a share of the rate. Chosen on the development splits, in short runs.
_STEP_SIZE = 0.4


class Optimiser:
    def __init__(self, model: Model) -> None:
        self._matrices = model.hidden_matrices()
        self._momenta = [torch.zeros_like(matrix) for matrix in self._matrices]
        self._model, taken = model, set(self._matrices)
        rest = [x for x in model.parameters() if x not in taken]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)

    def step(self, loss: Tensor, rate: float) -> None:
        self._model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0, foreach=True)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        with torch.no_grad():
            for matrix, momentum in zip(self._matrices, self._momenta):
                if matrix.grad is not None:
                    momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                    change = _orthogonalised(matrix.grad.lerp(momentum, _MOMENTUM))
                    matrix.mul_(1 - rate * _DECAY).sub_(change, alpha=rate * _STEP_SIZE * max(matrix.shape) ** 0.5)

    def state(self) -> dict:
        return {"adam": self._adam.state_dict(), "momenta": self._momenta}

    def restore(self, state: dict) -> None:
        self._adam.load_state_dict(state["adam"])
        self._momenta = state["momenta"]


def _orthogonalised(matrix: Tensor) -> Tensor:
    """PyTorch's own Muon does this in half-width numbers, which many processors can only emulate."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    a, b, c = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
