"""Frozen linear maps in 8-bit arithmetic, for x86 processors.

Each row of a factor gets its own scale, so a word's result does not depend on its batch. The
gradient for the input is computed the same way, and the weights need none.

A few of BERT's activations dwarf the rest, and would make a row's scale coarse. So a row may have
outliers, which lie beyond 8 bits and whose excess is multiplied apart.
"""

from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn.functional import pad

from semtree.util.compiling import cached_njit

compiled = cached_njit(nogil=True, fastmath=True, error_model="numpy")


_OUTLIERS = 128  # at most one value of a row in this many
_HALF_OCTAVE = 1 << 22  # in the bits of a float


@compiled
def _round_rows(values: NDArray[np.float32], outliers: int, limit: int) -> tuple[NDArray, NDArray]:
    """Return integers within ±limit and each row's scale. Up to `outliers` of a row are clipped."""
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
        scales[row] /= np.float32(limit)
        inverse, most = np.float32(1) / scales[row], np.float32(limit)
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
    values = torch.full((32, 64), _VnniWeight.LIMIT, dtype=torch.int8)
    return bool((_VnniWeight(values).sums(values) == 64 * _VnniWeight.LIMIT**2).all())


def has_avx() -> bool:
    """Its kernel is private to PyTorch, so it is tried on a known product first."""
    if torch.backends.cpu.get_cpu_capability() not in ("AVX2", "AVX512"):
        return False
    values = torch.full((8, 64), _AvxWeight.LIMIT, dtype=torch.int8)
    try:
        return bool((_AvxWeight(values).sums(values) == 64 * _AvxWeight.LIMIT**2).all())
    except (AttributeError, RuntimeError):
        return False


def suits(*, training: bool) -> bool:
    """Without VNNI the weights get 7 bits, which moves too many trees to explain with."""
    return has_vnni() or (training and has_avx())


class _VnniWeight:
    LIMIT = 127

    def __init__(self, whole: Tensor) -> None:
        self.whole = whole

    def sums(self, values: Tensor) -> Tensor:
        return torch._int_mm(values, self.whole.T)


class _AvxWeight:
    """Without VNNI, two products are added in 16 bits, so weights of more than 7 could overflow."""

    LIMIT = 63

    def __init__(self, whole: Tensor) -> None:
        self.whole = whole
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._unscaled = torch.ones(len(whole)), torch.zeros(len(whole), dtype=torch.long)

    def sums(self, values: Tensor) -> Tensor:
        padded = pad(values, (0, 0, 0, -len(values) % 8))  # each new shape is compiled anew
        unsigned = padded.view(torch.uint8) ^ 128, 1.0, 128  # with its scale and its zero
        # No bias, rounding or activation.
        plain: tuple[object, ...] = None, 1.0, 0, torch.float32, "none", [], ""
        found = torch.ops.onednn.qlinear_pointwise(*unsigned, self._packed, *self._unscaled, *plain)
        return found[: len(values)].int()


class Int8Map:
    """x ↦ x Wᵀ + b, for x [row, size]."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None, *, fine: bool = False) -> None:
        """With `fine`, rows may have outliers."""
        kind = _VnniWeight if has_vnni() else _AvxWeight
        whole, self._scales = _round_rows(weight.detach().contiguous().numpy(), 0, kind.LIMIT)
        self._weight = kind(torch.from_numpy(whole))
        self._by_input = whole.T.copy() if fine else None
        self._bias = np.zeros_like(self._scales) if bias is None else bias.detach().numpy()

    def __call__(self, values: Tensor) -> Tensor:
        return _Product.apply(values, self) if values.requires_grad else self.apply(values)

    def apply(self, values: Tensor) -> Tensor:
        rows = values.detach().contiguous().numpy()
        outliers = 0 if self._by_input is None else rows.shape[1] // _OUTLIERS
        whole, scales = _round_rows(rows, outliers, 127)
        sums = self._weight.sums(torch.from_numpy(whole)).numpy()
        if self._by_input is not None:
            _add_excess(sums, rows, scales, self._by_input)
        _rescale(sums, scales, self._scales, self._bias)
        return torch.from_numpy(sums.view(np.float32))

    @cached_property
    def transposed(self) -> "Int8Map":
        return Int8Map(self._weight.whole.T * torch.from_numpy(self._scales))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, onward: Int8Map) -> Tensor:
        ctx.onward = onward
        return onward.apply(values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.onward.transposed.apply(gradient), None
