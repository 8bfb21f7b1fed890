"""Frozen linear maps in 16-bit integers, which AVX2 multiplies twice as fast as floats.

Each row of a factor is scaled to one Euclidean norm. So no sum can overflow 32 bits, outliers need
no care, and a word's result does not depend on its batch.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray
from torch import Tensor

from semtree.util.compiling import cached_njit

compiled = cached_njit(nogil=True, fastmath=True, error_model="numpy")

_NORM = 32_000
_TILE_ROWS, _TILE_COLUMNS = 6, 32
_PANEL = 16  # columns whose weights lie side by side, for each pair of inputs
_BLOCK_BYTES = 200_000  # of the rows that meet all weights together, and so stay in the cache
_PRODUCTS_PER_THREAD = 20_000_000  # fewer are done before a thread has started


class Int16Map:
    """x ↦ x Wᵀ + b, for x [row, size]."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._outputs = len(weight)
        whole, self._scales = _round_rows(weight.detach().contiguous().numpy(), _TILE_COLUMNS)
        pairs = whole.view(np.int32).reshape(
            -1, _TILE_COLUMNS // _PANEL, _PANEL, whole.shape[1] // 2
        )
        self._panels = pairs.swapaxes(2, 3).copy()  # [tile, panel, pair of inputs, column]
        self._bias = np.zeros_like(self._scales)
        self._bias[: len(weight)] = 0 if bias is None else bias.detach().numpy()

    def __call__(self, values: Tensor) -> Tensor:
        rows = values.detach().contiguous().numpy()
        if (rows.shape[1] + 1) // 2 != self._panels.shape[2]:  # the kernel does not check bounds
            raise ValueError("the rows do not have the size of the map's input")
        found = torch.empty(len(rows), len(self._scales), dtype=torch.float32)
        threads = min(torch.get_num_threads(), rows.size * self._outputs // _PRODUCTS_PER_THREAD)

        def multiply(part: NDArray, into: NDArray) -> None:
            _multiply(part, self._panels, self._scales, self._bias, into)

        if threads < 2:
            multiply(rows, found.numpy())
        else:
            with ThreadPoolExecutor(threads) as pool:
                list(
                    pool.map(multiply, *(np.array_split(x, threads) for x in (rows, found.numpy())))
                )
        return found[:, : self._outputs].contiguous()


@compiled
def _round_rows(values: NDArray[np.float32], multiple: int) -> tuple[NDArray, NDArray]:
    """Return integers and each row's scale, padded to a `multiple` of rows and an even width."""
    count, size = values.shape
    whole = np.zeros((count + -count % multiple, size + size % 2), np.int16)
    scales = np.zeros(len(whole), np.float32)
    for row in range(count):
        squares = np.float32(1e-30)  # for a row of zeros, or one whose squares underflow
        for column in range(size):
            squares += values[row, column] * values[row, column]
        scales[row] = np.sqrt(squares) / np.float32(_NORM)
        inverse = np.float32(1) / scales[row]
        for column in range(size):
            whole[row, column] = np.int32(np.rint(values[row, column] * inverse))
    return whole, scales


@compiled
def _multiply(
    rows: NDArray, panels: NDArray, scales: NDArray, bias: NDArray, into: NDArray
) -> None:
    block = _TILE_ROWS * (1 + _BLOCK_BYTES // (2 * _TILE_ROWS * rows.shape[1]))
    sums = np.empty((block, _TILE_COLUMNS), np.int32)
    for first in range(0, len(rows), block):
        count = min(block, len(rows) - first)
        whole, row_scales = _round_rows(rows[first : first + count], _TILE_ROWS)
        pairs = whole.view(np.int32)
        for tile in range(len(panels)):
            weights, start = panels[tile], np.uint64(tile * _TILE_COLUMNS)
            for row in range(0, count, _TILE_ROWS):
                _sum_tile(pairs, weights, sums, row)
            for row in range(count):
                scale, target = row_scales[row], np.uint64(first + row)
                for at in range(_TILE_COLUMNS):
                    column = start + np.uint64(at)
                    total = np.float32(sums[row, at]) * scale
                    into[target, column] = total * scales[column] + bias[column]


@intrinsic
def _sum_tile(_: Any, pairs: Any, weights: Any, sums: Any, first_row: Any) -> Any:
    """Fill a tile's rows of `sums` [row, column] from `pairs` [row, pair of inputs].

    Numba does not find the instruction that multiplies pairs and adds them, so this is written in
    LLVM's vectors. Six rows by two vectors of sums fill AVX2's registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pairs, weights, sums = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:3], arguments[:3], strict=True)
        )
        lanes = 16 if "+avx512bw" in context.codegen().magic_tuple()[2] else 8
        depth, int32 = builder.extract_value(pairs.shape, 1), ir.IntType(32)
        vector, number = ir.VectorType(int32, lanes), depth.type
        rows = [builder.add(arguments[3], number(at)) for at in range(_TILE_ROWS)]

        def address(array: Any, row: Any, width: Any, column: Any, kind: Any) -> Any:
            offset = builder.add(builder.mul(row, width), column)
            return builder.bitcast(builder.gep(array.data, [offset]), kind.as_pointer())

        def widened(packed: Any) -> Any:
            halves = builder.bitcast(packed, ir.VectorType(ir.IntType(16), 2 * lanes))
            return builder.sext(halves, ir.VectorType(int32, 2 * lanes))

        def picked(values: Any, places: Any) -> Any:
            return builder.shuffle_vector(values, values, vector(list(places)))

        def load_weights(pair: Any, column: int) -> Any:
            row = builder.add(builder.mul(depth, number(column // _PANEL)), pair)
            place = address(weights, row, number(_PANEL), number(column % _PANEL), vector)
            return widened(builder.load(place, align=4))

        for start in range(0, _TILE_COLUMNS, 2 * lanes):
            columns = start, start + lanes
            totals = [
                [cgutils.alloca_once_value(builder, vector(None)) for _ in columns] for _ in rows
            ]
            with cgutils.for_range(builder, depth) as loop:
                factors = [load_weights(loop.index, column) for column in columns]
                for row, own in zip(rows, totals, strict=True):
                    pair = builder.load(address(pairs, row, depth, loop.index, int32))
                    spread = picked(
                        builder.insert_element(vector(None), pair, int32(0)), [0] * lanes
                    )
                    for factor, total in zip(factors, own, strict=True):
                        products = builder.mul(widened(spread), factor)
                        even, odd = (picked(products, range(at, 2 * lanes, 2)) for at in (0, 1))
                        builder.store(
                            builder.add(builder.load(total), builder.add(even, odd)), total
                        )
            for row, own in zip(rows, totals, strict=True):
                for column, total in zip(columns, own, strict=True):
                    place = address(sums, row, number(_TILE_COLUMNS), number(column), vector)
                    builder.store(builder.load(total), place, align=4)

    return types.void(pairs, weights, sums, types.intp), generate
