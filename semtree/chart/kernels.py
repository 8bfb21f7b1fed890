"""Compiled CKY: the inside pass, its backward pass and Viterbi.

Each cell keeps its log values, and a linear copy scaled to a maximum of 1. The quick path sums
products of the copies over split points before it applies the rules. All factors are at most 1,
so whatever underflows is negligible unless a label's whole sum is below TINY. Such a label is
computed again in log space, so the result is exact for any scores.

The kernels release the GIL and start no threads, so they are safe to call from many.
"""

import math
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
TINY = 1e-200
NEVER = -math.inf
# Sums may be reordered, but infinities must keep their meaning.
compiled = njit(cache=True, nogil=True, fastmath={"contract", "reassoc"}, error_model="numpy")


@compiled
def _workspace(words: int, labels: int) -> tuple[Array, Array, Array, Array]:
    """Return the cells as children: [0, first, last] on the left, [1, last, first] on the right.

    The arrays are log values, scaled copies, the scales, and a bit per possible label.
    """
    shape = (2, words, words)
    return (
        np.empty((2, words, words, labels)),
        np.empty((2, words, words, labels)),
        np.empty(shape),
        np.empty(shape, np.int64),
    )


@compiled
def _store(cells: Any, value: Array, side: Array, i: int, j: int) -> None:
    logs, scaled, scale, live = cells
    for hand in range(2):
        a, b = (i, j) if hand == 0 else (j, i)
        top, bits = NEVER, 0
        for label in range(value.shape[2]):
            score = value[i, j, label] + (side[i, hand, label] if i == j else 0.0)
            logs[hand, a, b, label] = score
            if score > NEVER:
                top, bits = max(top, score), bits | 1 << label
        scale[hand, a, b], live[hand, a, b] = top, bits
        for label in range(value.shape[2]):
            score = logs[hand, a, b, label]
            if hand == 1 and i != j:
                scaled[1, a, b, label] = scaled[0, i, j, label]
            else:
                scaled[hand, a, b, label] = math.exp(score - top) if score > NEVER else 0.0


@compiled
def _sum_splits(cells: Any, i: int, j: int, weight: Array, pairs: Array) -> float:
    """Fill each split's weight and each label pair's sum over splits; return their log scale."""
    _, scaled, scale, _ = cells
    top = NEVER
    for k in range(i, j):
        top = max(top, scale[0, i, k] + scale[1, j, k + 1])
    pairs[:] = 0.0
    if top == NEVER:
        return top
    for k in range(i, j):
        weight[k] = math.exp(scale[0, i, k] + scale[1, j, k + 1] - top)
        for b in range(len(pairs)):
            left = weight[k] * scaled[0, i, k, b]
            if left > 0.0:
                for c in range(len(pairs)):
                    pairs[b, c] += left * scaled[1, j, k + 1, c]
    return top


@compiled
def _sum_rules(rules: Array, factor: Array, pairs: Array, total: Array) -> None:
    total[:] = 0.0
    for r in range(len(rules)):
        total[rules[r, 2]] += factor[r] * pairs[rules[r, 0], rules[r, 1]]


@compiled
def _rule_factors(binary: Array) -> tuple[Array, float]:
    top = binary.max() if binary.max() > NEVER else 0.0
    return np.exp(binary - top), top


@compiled
def _live_children(live: Array, i: int, j: int) -> tuple[int, int]:
    left, right = 0, 0
    for k in range(i, j):
        left, right = left | live[0, i, k], right | live[1, j, k + 1]
    return left, right


@compiled
def _exact_sum(cells: Any, rules: Array, binary: Array, i: int, j: int, label: int) -> float:
    logs = cells[0]
    left, right = _live_children(cells[3], i, j)
    top, total = NEVER, 0.0
    for r in range(len(rules)):
        b, c = rules[r, 0], rules[r, 1]
        if rules[r, 2] == label and left >> b & 1 and right >> c & 1:
            for k in range(i, j):
                score = binary[r] + logs[0, i, k, b] + logs[1, j, k + 1, c]
                if score > top:
                    top, total = score, total * math.exp(top - score) + 1.0
                elif score > NEVER:
                    total += math.exp(score - top)
    return top + math.log(total) if top > NEVER else NEVER


@compiled
def _buildable(live: Array, rules: Array, i: int, j: int) -> int:
    """Return a bit for each label that some rule might build over the span."""
    left, right = _live_children(live, i, j)
    bits = 0
    for r in range(len(rules)):
        bits |= (left >> rules[r, 0] & right >> rules[r, 1] & 1) << rules[r, 2]
    return bits


@compiled
def inside(rules: Array, lengths: Array, node: Array, side: Array, binary: Array) -> Array:
    """Return the log inside values [batch, first, last, label]."""
    _, words, _, labels = node.shape
    chart = np.full(node.shape, NEVER)
    cells = _workspace(words, labels)
    weight, pairs, total = np.empty(words), np.empty((labels, labels)), np.empty(labels)
    for row in range(len(lengths)):
        value, sides, scores = chart[row], side[row], binary[row]
        factor, rule_scale = _rule_factors(scores)
        for j in range(lengths[row]):
            value[j, j] = node[row, j, j]
            _store(cells, value, sides, j, j)
            for i in range(j - 1, -1, -1):
                scale = _sum_splits(cells, i, j, weight, pairs) + rule_scale
                _sum_rules(rules, factor, pairs, total)
                buildable = _buildable(cells[3], rules, i, j)
                for a in range(labels):
                    own = node[row, i, j, a]
                    if total[a] > TINY:
                        value[i, j, a] = own + scale + math.log(total[a])
                    elif own > NEVER and buildable >> a & 1:
                        value[i, j, a] = own + _exact_sum(cells, rules, scores, i, j, a)
                _store(cells, value, sides, i, j)
    return chart


@compiled
def inside_backward(
    rules: Array, lengths: Array, node: Array, side: Array, binary: Array, chart: Array, d: Array
) -> tuple[Array, Array, Array]:
    """Turn `d`, a gradient for the chart, into gradients for node, side and rule scores."""
    _, words, _, labels = node.shape
    d_node, d_side, d_binary = np.zeros(node.shape), np.zeros(side.shape), np.zeros(binary.shape)
    cells = _workspace(words, labels)
    logs, scaled = cells[0], cells[1]
    weight, pairs, total = np.empty(words), np.empty((labels, labels)), np.empty(labels)
    d_pairs, share = np.empty((labels, labels)), np.empty(labels)
    for row in range(len(lengths)):
        value, sides, n = chart[row], side[row], lengths[row]
        factor, _ = _rule_factors(binary[row])
        for j in range(n):
            for i in range(j + 1):
                _store(cells, value, sides, i, j)
        d_logs = np.zeros((2, n, n, labels))
        for j in range(n - 1, -1, -1):
            for i in range(j + 1):
                needed = False
                for a in range(labels):
                    if value[i, j, a] > NEVER:
                        flow = d[row, i, j, a] + d_logs[0, i, j, a] + d_logs[1, j, i, a]
                        d_node[row, i, j, a], needed = flow, needed or flow != 0.0
                if i == j:
                    d_side[row, i, 0], d_side[row, i, 1] = d_logs[0, i, i], d_logs[1, i, i]
                if i == j or not needed:
                    continue
                _sum_splits(cells, i, j, weight, pairs)
                _sum_rules(rules, factor, pairs, total)
                for a in range(labels):
                    share[a] = d_node[row, i, j, a] / total[a] if total[a] > TINY else 0.0
                d_pairs[:] = 0.0
                for r in range(len(rules)):
                    b, c, a = rules[r, 0], rules[r, 1], rules[r, 2]
                    d_pairs[b, c] += share[a] * factor[r]
                    d_binary[row, r] += share[a] * factor[r] * pairs[b, c]
                    if total[a] <= TINY and d_node[row, i, j, a] != 0.0:
                        offset = binary[row, r] + node[row, i, j, a] - value[i, j, a]
                        for k in range(i, j):
                            part = math.exp(offset + logs[0, i, k, b] + logs[1, j, k + 1, c])
                            part *= d_node[row, i, j, a]
                            d_binary[row, r] += part
                            d_logs[0, i, k, b] += part
                            d_logs[1, j, k + 1, c] += part
                for k in range(i, j):
                    for b in range(labels):
                        left = weight[k] * scaled[0, i, k, b]
                        if left > 0.0:
                            flow = 0.0
                            for c in range(labels):
                                part = left * d_pairs[b, c] * scaled[1, j, k + 1, c]
                                d_logs[1, j, k + 1, c] += part
                                flow += part
                            d_logs[0, i, k, b] += flow
    return d_node, d_side, d_binary


@compiled
def viterbi(
    rules: Array, lengths: Array, node: Array, side: Array, binary: Array, root: Array
) -> Array:
    """Return the best tree's labels [batch, first, last], with -1 where it has no node."""
    batch, words, _, labels = node.shape
    trees = np.full((batch, words, words), -1)
    left, right = np.empty((words, labels, words)), np.empty((words, labels, words))
    choice = np.zeros((words, words, labels, 2), np.int64)  # rule, split
    best = np.empty(labels)
    for row in range(batch):
        n = lengths[row]
        for j in range(n):
            best[:] = node[row, j, j]
            left[j, :, j], right[j, :, j] = best + side[row, j, 0], best + side[row, j, 1]
            for i in range(j - 1, -1, -1):
                best[:] = NEVER
                for r in range(len(rules)):
                    b, c, a = rules[r, 0], rules[r, 1], rules[r, 2]
                    for k in range(i, j):
                        score = binary[row, r] + left[i, b, k] + right[j, c, k + 1]
                        if score > best[a]:
                            best[a], choice[i, j, a, 0], choice[i, j, a, 1] = score, r, k
                for a in range(labels):
                    best[a] += node[row, i, j, a]
                    left[i, a, j] = right[j, a, i] = best[a]
        rooted = best + root[row]
        if rooted.max() == NEVER:
            continue
        trees[row, 0, n - 1] = rooted.argmax()
        for j in range(n - 1, 0, -1):
            for i in range(j):
                if trees[row, i, j] >= 0:
                    r, k = choice[i, j, trees[row, i, j]]
                    trees[row, i, k], trees[row, k + 1, j] = rules[r, 0], rules[r, 1]
    return trees
