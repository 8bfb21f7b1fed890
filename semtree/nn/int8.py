"""Frozen linear maps in 8-bit arithmetic, for processors with instructions for it (VNNI).

Each row of a factor gets its own scale, so a word's result does not depend on its batch. The
gradient for the input is computed the same way, and the weights need none.
"""

from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

compiled = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@compiled
def _round_rows(values: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    whole, scales = np.empty(values.shape, np.int8), np.empty(len(values), np.float32)
    # The bits of a float without its sign order as it does, and integer maxima vectorise.
    bits, tops = values.view(np.int32), scales.view(np.int32)
    for row in range(len(values)):
        top = np.int32(0x0D000000)  # about 4e-31, for a row of zeros
        for column in range(values.shape[1]):
            top = max(top, np.int32(bits[row, column] & 0x7FFFFFFF))
        tops[row] = top
        scales[row] /= np.float32(127)
        inverse = np.float32(1) / scales[row]
        for column in range(values.shape[1]):
            whole[row, column] = np.int8(np.rint(values[row, column] * inverse))
    return whole, scales


@compiled
def _rescale(sums: NDArray[np.int32], rows: NDArray, columns: NDArray, bias: NDArray) -> NDArray:
    result = np.empty(sums.shape, np.float32)
    for i in range(len(rows)):
        for j in range(len(columns)):
            result[i, j] = np.float32(sums[i, j]) * rows[i] * columns[j] + bias[j]
    return result


class _Map:
    """x ↦ x Wᵀ + b"""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        whole, self.scales = _round_rows(weight.detach().contiguous().numpy())
        self.weight = torch.from_numpy(whole).T.contiguous()
        self.bias = np.zeros_like(self.scales) if bias is None else bias.detach().numpy()

    def __call__(self, values: Tensor) -> Tensor:
        whole, scales = _round_rows(values.detach().flatten(0, -2).contiguous().numpy())
        sums = torch._int_mm(torch.from_numpy(whole), self.weight).numpy()
        result = _rescale(sums, scales, self.scales, self.bias)
        return torch.from_numpy(result).view(*values.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, onward: _Map, back: _Map) -> Tensor:
        ctx.back = back
        return onward(values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.back(gradient), None, None


class _Linear(nn.Module):
    """Uses 8 bits in training mode only."""

    def __init__(self, exact: nn.Linear) -> None:
        super().__init__()
        self.exact = exact
        self.maps = _Map(exact.weight, exact.bias), _Map(exact.weight.T)

    def forward(self, values: Tensor) -> Tensor:
        return _Product.apply(values, *self.maps) if self.training else self.exact(values)


def train_in_int8(model: nn.Module) -> None:
    """Replace a CPU model's frozen linear maps."""
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            model.set_submodule(name, _Linear(module))
