"""Frozen linear maps in 8-bit arithmetic, for processors with instructions for it (VNNI).

Each row of a factor gets its own scale, so a word's result does not depend on its batch. The
gradient for the input is computed the same way, and the weights need none.
"""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray
from torch import Tensor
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
def _rescale(sums: NDArray[np.int32], rows: NDArray, columns: NDArray, bias: NDArray) -> None:
    """Overwrite the sums with floats."""
    for i in range(len(rows)):
        scale = rows[i]
        for j in range(len(columns)):
            value = np.float32(np.float32(sums[i, j]) * scale * columns[j] + bias[j])
            sums[i, j] = value.view(np.int32)


def is_quick() -> bool:
    """Without VNNI, PyTorch multiplies integers far more slowly than floats."""
    return bool(getattr(torch.cpu, "_is_vnni_supported", bool)())


class Int8Map:
    """x ↦ x Wᵀ + b, for x [row, size]."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        whole, self._scales = _round_rows(weight.detach().contiguous().numpy())
        self._weight = torch.from_numpy(whole)
        self._bias = np.zeros_like(self._scales) if bias is None else bias.detach().numpy()

    def __call__(self, values: Tensor) -> Tensor:
        return _Product.apply(values, self) if values.requires_grad else self.apply(values)

    def apply(self, values: Tensor) -> Tensor:
        whole, scales = _round_rows(values.detach().contiguous().numpy())
        sums = torch._int_mm(torch.from_numpy(whole), self._weight.T).numpy()
        _rescale(sums, scales, self._scales, self._bias)
        return torch.from_numpy(sums.view(np.float32))

    @cached_property
    def transposed(self) -> "Int8Map":
        return Int8Map(self._weight.T * torch.from_numpy(self._scales))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, onward: Int8Map) -> Tensor:
        ctx.onward = onward
        return onward.apply(values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.onward.transposed.apply(gradient), None
