"""Compiled CKY: the inside pass, its backward pass and Viterbi.

A chart is [label, cell]. The cells of one width lie side by side, ordered by first word and then by
sentence, so every inner loop runs along a row of them and compiles to vector instructions.
`starts[0, w]` is where the left children with w + 1 words begin, and `starts[1, w]` the right ones.
The two differ only for single words.

A total is a float times 2 to the power of an integer. So it neither overflows nor underflows,
whatever the scores, and a sum needs no logarithm.

Most labels are operators or short phrases, which no wide span has. A rule is skipped at a width
where its parent is forbidden, and a split where no cell of the batch can be one of its children.

The kernels release the GIL and start no threads, so they are safe to call from many.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import float32, njit
from numba.extending import overload
from numpy.typing import NDArray

from semtree.util.compiling import cached_njit

Array = NDArray[Any]
Totals = tuple[Array, Array]  # the floats and the powers
ZERO = -(2**28)  # the power of a total of 0
compiled = cached_njit(nogil=True, error_model="numpy")
stepwise = njit(forceinline=True, no_cpython_wrapper=True, error_model="numpy")


def _shifted(value: Any, power: Any) -> Any:
    """Return value × 2^power, or 0 where that is negligible beside 1."""
    return math.ldexp(value, power)


@overload(_shifted, jit_options={"forceinline": True})
def _shifted_by_bits(value: Any, power: Any) -> Callable[[Any, Any], Any]:
    def single(value: Any, power: Any) -> Any:
        # Stopping early keeps clear of subnormal numbers, which are very slow.
        bits = np.int32(np.int32(power + 127) << 23) if np.int32(power) > -50 else np.int32(0)
        return value * np.int32(bits).view(np.float32)

    def double(value: Any, power: Any) -> Any:
        exponent: Any = max(np.int32(power) + 1023, 0)
        return value * np.int64(exponent << 52).view(np.float64)

    return single if value == float32 else double


@stepwise
def _part(totals: Totals, label: int, start: int) -> Totals:
    return totals[0][label, start:], totals[1][label, start:]


@stepwise
def _clear(totals: Totals, count: int) -> None:
    for at in range(count):
        totals[0][at], totals[1][at] = 0, ZERO


@stepwise
def _any_above(values: Array, floor: float, count: int) -> bool:
    found = False
    for at in range(count):
        found |= values[at] > floor
    return found


@stepwise
def _set_products(into: Totals, a: Totals, b: Totals, count: int) -> None:
    for at in range(count):
        into[0][at] = a[0][at] * b[0][at]
    for at in range(count):
        into[1][at] = a[1][at] + b[1][at]


@stepwise
def _add_products(into: Totals, a: Totals, b: Totals, count: int) -> None:
    values, powers = into
    for at in range(count):
        old, new = powers[at], np.int32(a[1][at] + b[1][at])
        top = max(old, new)
        values[at] = _shifted(values[at], old - top) + _shifted(a[0][at] * b[0][at], new - top)
        powers[at] = top


@stepwise
def _multiply(into: Totals, a: Totals, count: int) -> bool:
    """Leave each float near 1, and return whether any total is more than 0."""
    values, powers = into
    live = False
    for at in range(count):
        value = values[at] * a[0][at]
        excess = np.int32((np.float32(value).view(np.int32) >> 23) - 127)
        values[at] = _shifted(value, -excess)
        powers[at] = powers[at] + a[1][at] + excess if value > 0 else ZERO
        live |= value > 0
    return live


@compiled
def inside(
    rules: Array, starts: Array, batch: int, chart: Totals, factors: Totals, live: Array
) -> None:
    """Turn the cells' own factors in `chart` into their inside values.

    `factors` is [rule, cell of a width]. `live` [side, width, label] comes filled for single
    words, and says where some cell is more than 0.
    """
    labels, words = len(chart[0]), starts.shape[1]
    shape = (labels + 1, words * batch)  # the last row sums a pair of children over splits
    sums = np.empty(shape, chart[0].dtype), np.empty(shape, np.int32)
    pair, allowed = _part(sums, labels, 0), np.empty(labels, np.bool_)
    for width in range(1, words):
        count, start = (words - width) * batch, starts[0, width]
        for a in range(labels):
            allowed[a] = _any_above(chart[0][a, start:], 0, count)
            _clear(_part(sums, a, 0), count if allowed[a] else 0)
        for r in range(len(rules)):
            b, c, a = rules[r, 0], rules[r, 1], rules[r, 2]
            begun = False
            for k in range(width if allowed[a] else 0):
                if live[0, k, b] and live[1, width - k - 1, c]:
                    left = _part(chart, b, starts[0, k])
                    right = _part(chart, c, starts[1, width - k - 1] + (k + 1) * batch)
                    if begun:
                        _add_products(pair, left, right, count)
                    else:
                        _set_products(pair, left, right, count)
                    begun = True
            if begun:
                _add_products(_part(sums, a, 0), pair, _part(factors, r, 0), count)
        for a in range(labels):
            found = allowed[a] and _multiply(_part(chart, a, start), _part(sums, a, 0), count)
            live[0, width, a] = live[1, width, a] = found


@stepwise
def _products(into: Array, a: Totals, b: Totals, c: Totals, count: int) -> None:
    for at in range(count):
        value = a[0][at] * b[0][at] * c[0][at]
        into[at] = _shifted(value, min(np.int32(a[1][at] + b[1][at] + c[1][at]), np.int32(9)))


@stepwise
def _add(into: Array, values: Array, count: int) -> None:
    for at in range(count):
        into[at] += values[at]


@compiled
def inside_backward(
    rules: Array,
    starts: Array,
    batch: int,
    chart: Totals,
    factors: Totals,
    live: Array,
    own: Totals,
    flow: Array,
    by_rule: Array,
) -> None:
    """Turn `flow`, a gradient for the log inside values, into one for the cells' own scores.

    The gradient for the rule scores is added to `by_rule`.
    """
    words = starts.shape[1]
    parts = np.empty(words * batch, flow.dtype)
    unit = np.empty_like(parts), np.empty(len(parts), np.int32)
    negligible = np.finfo(flow.dtype).tiny * 2.0**60
    for width in range(words - 1, 0, -1):
        count, start = (words - width) * batch, starts[0, width]
        for r in range(len(rules)):
            b, c, a = rules[r, 0], rules[r, 1], rules[r, 2]
            wanted = False
            for k in range(width if live[0, width, a] else 0):
                wanted |= live[0, k, b] and live[1, width - k - 1, c]
            if not wanted:
                continue
            above, factor = flow[a, start:], _part(factors, r, 0)
            mine, whole = _part(own, a, start), _part(chart, a, start)
            for at in range(count):
                share = above[at] * factor[0][at] * mine[0][at] / whole[0][at]
                unit[0][at] = share if whole[0][at] > 0 and abs(share) > negligible else 0
            for at in range(count):
                unit[1][at] = factor[1][at] + mine[1][at] - whole[1][at]
            for k in range(width):
                if live[0, k, b] and live[1, width - k - 1, c]:
                    left, right = starts[0, k], starts[1, width - k - 1] + (k + 1) * batch
                    _products(parts, unit, _part(chart, b, left), _part(chart, c, right), count)
                    _add(flow[b, left:], parts, count)
                    _add(flow[c, right:], parts, count)
                    _add(by_rule[r], parts, count)


@stepwise
def _raise_to_sums(into: Array, a: Array, b: Array, count: int) -> None:
    for at in range(count):
        score = a[at] + b[at]
        into[at] = score if score > into[at] else into[at]


@compiled
def maxima(
    rules: Array, starts: Array, batch: int, chart: Array, scores: Array, live: Array
) -> None:
    """Turn the cells' own log scores in `chart` into those of their best subtrees.

    `live` is as in `inside`.
    """
    labels, words = len(chart), starts.shape[1]
    best, allowed = np.empty((labels + 1, words * batch), chart.dtype), np.empty(labels, np.bool_)
    for width in range(1, words):
        count, start = (words - width) * batch, starts[0, width]
        for a in range(labels):
            allowed[a] = _any_above(chart[a, start:], -np.inf, count)
            best[a, : count if allowed[a] else 0] = -np.inf
        for r in range(len(rules)):
            b, c, a = rules[r, 0], rules[r, 1], rules[r, 2]
            begun = False
            for k in range(width if allowed[a] else 0):
                if live[0, k, b] and live[1, width - k - 1, c]:
                    best[labels, : 0 if begun else count] = -np.inf
                    right = chart[c, starts[1, width - k - 1] + (k + 1) * batch :]
                    _raise_to_sums(best[labels], chart[b, starts[0, k] :], right, count)
                    begun = True
            if begun:
                _raise_to_sums(best[a], best[labels], scores[r], count)
        for a in range(labels):
            _add(chart[a, start:], best[a], count if allowed[a] else 0)
            found = allowed[a] and _any_above(chart[a, start:], -np.inf, count)
            live[0, width, a] = live[1, width, a] = found


@compiled
def unfold(
    rules: Array, starts: Array, chart: Array, scores: Array, live: Array, trees: Array
) -> None:
    """Label the nodes below each root in `trees` [batch, first, last], from the `maxima`."""
    batch, words, _ = trees.shape
    for row in range(batch):
        for i in range(words):
            for j in range(words - 1, i, -1):
                label, best, rule, split = trees[row, i, j], -np.inf, 0, i
                for r in range(len(rules) if label >= 0 else 0):
                    b, c = rules[r, 0], rules[r, 1]
                    for k in range(i, j if rules[r, 2] == label else i):
                        if live[0, k - i, b] and live[1, j - k - 1, c]:
                            left = chart[b, starts[0, k - i] + i * batch + row]
                            right = chart[c, starts[1, j - k - 1] + (k + 1) * batch + row]
                            total = left + right + scores[r, row]
                            if total > best:
                                best, rule, split = total, r, k
                if label >= 0:
                    trees[row, i, split], trees[row, split + 1, j] = rules[rule, 0], rules[rule, 1]
