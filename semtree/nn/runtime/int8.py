"""Frozen linear maps in 8-bit arithmetic, for x86 processors with VNNI instructions.

Each row of a factor gets its own scale, so a word's result does not depend on its batch.

A few of BERT's activations dwarf the rest, and would make a row's scale coarse. So a row may have
outliers, which lie beyond 8 bits and whose excess is multiplied apart.
"""

from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.util.compiling import cached_njit

compiled = cached_njit(nogil=True, fastmath=True, error_model="numpy")


_OUTLIERS = 128  # at most one value of a row in this many
_HALF_OCTAVE = 1 << 22  # in the bits of a float


@compiled
def _round_rows(values: NDArray[np.float32], outliers: int) -> tuple[NDArray, NDArray]:
    """Return integers within ±127 and each row's scale. Up to `outliers` of a row are clipped."""
    whole, scales = np.empty(values.shape, np.int8), np.empty(len(values), np.float32)
    # The bits of a float without its sign order as it does, and integer maxima vectorise.
    bits, tops = values.view(np.int32), scales.view(np.int32)
    for row in range(len(values)):
        top = np.int32(0x0D000000)  # about 4e-31, for a row of zeros
        for column in range(values.shape[1]):
            top = max(top, np.int32(bits[row, column] & 0x7FFFFFFF))
        for _ in range(12 if outliers else 0):
            lower, above = np.int32(top - _HALF_OCTAVE), np.int32(0)
            for column in range(values.shape[1]):
                above = np.int32(above + (np.int32(bits[row, column] & 0x7FFFFFFF) > lower))
            if above > outliers:
                break
            top = lower
        tops[row] = top
        scales[row] /= np.float32(127)
        inverse, most = np.float32(1) / scales[row], np.float32(127)
        for column in range(values.shape[1]):
            whole[row, column] = np.int8(
                np.rint(min(max(values[row, column] * inverse, -most), most))
            )
    return whole, scales


@compiled
def _add_excess(sums: NDArray, values: NDArray, scales: NDArray, weight: NDArray) -> None:
    """Add the products of what `_round_rows` clipped; `weight` is [input, output]."""
    for row in range(len(values)):
        limit = np.float32(127) * scales[row]
        for column in range(values.shape[1]):
            value = values[row, column]
            if abs(value) > limit:
                excess = np.int32(np.rint((value - np.copysign(limit, value)) / scales[row]))
                for j in range(weight.shape[1]):
                    sums[row, j] += excess * np.int32(weight[column, j])


@compiled
def _rescale(sums: NDArray[np.int32], rows: NDArray, columns: NDArray, bias: NDArray) -> None:
    """Overwrite the sums with floats."""
    for i in range(len(rows)):
        scale = rows[i]
        for j in range(len(columns)):
            value = np.float32(np.float32(sums[i, j]) * scale * columns[j] + bias[j])
            sums[i, j] = value.view(np.int32)


@cache
def has_vnni() -> bool:
    """A cap such as ONEDNN_MAX_CPU_ISA makes products saturate, so the largest one is tried."""
    if not getattr(torch.cpu, "_is_vnni_supported", bool)():
        return False
    values = torch.full((32, 64), 127, dtype=torch.int8)
    return bool((torch._int_mm(values, values.T) == 64 * 127**2).all())


class Int8Map:
    """x ↦ x Wᵀ + b, for x [row, size]."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None, *, fine: bool = False) -> None:
        """With `fine`, rows may have outliers."""
        whole, self._scales = _round_rows(weight.detach().contiguous().numpy(), 0)
        self._weight = torch.from_numpy(whole)
        self._by_input = whole.T.copy() if fine else None
        self._bias = np.zeros_like(self._scales) if bias is None else bias.detach().numpy()

    def __call__(self, values: Tensor) -> Tensor:
        rows = values.detach().contiguous().numpy()
        outliers = 0 if self._by_input is None else rows.shape[1] // _OUTLIERS
        whole, scales = _round_rows(rows, outliers)
        sums = torch._int_mm(torch.from_numpy(whole), self._weight.T).numpy()
        if self._by_input is not None:
            _add_excess(sums, rows, scales, self._by_input)
        _rescale(sums, scales, self._scales, self._bias)
        return torch.from_numpy(sums.view(np.float32))
