"""The kernels' order of cells, and the way from padded tensors to it and back."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from semtree.chart.kernels import Array, compiled
from semtree.chart.problem import Problem, RuleTable


class Layout(NamedTuple):
    """Words as left children come first, then as right ones, and then every span."""

    rules: Array
    starts: Array
    batch: int
    lengths: Array
    roots: Array  # [batch]: the cell of each whole sentence
    places: Array  # of the spans, in a flat [batch, first, last]

    @property
    def words(self) -> int:
        return self.starts.shape[1]

    @property
    def children(self) -> int:
        """The number of cells before the spans."""
        return 2 * self.batch * self.words

    def cells(self, problem: Problem) -> Array:
        """Return the scores [label, cell], with -inf in padding."""
        parts = problem.leaf, problem.node, problem.side
        leaf, node, side = (part.detach().contiguous().numpy() for part in parts)
        cells = np.empty((node.shape[-1], self.children + len(self.places)), node.dtype)
        _gather(self.lengths, leaf, node, side, cells)
        return cells

    def gradients(self, flow: Array) -> tuple[Array, Array, Array]:
        """Turn a gradient for `cells` into those for `leaf`, `node` and `side`."""
        shapes = (), (self.words,), (2,)
        leaf, node, side = (
            np.zeros((self.batch, self.words, *shape, len(flow)), flow.dtype) for shape in shapes
        )
        _scatter(leaf, node, side, flow)
        return leaf, node, side


def layout_of(problem: Problem) -> Layout:
    lengths, (batch, words, _, labels) = tuple(problem.lengths.tolist()), problem.node.shape
    # The kernels do not check bounds.
    if len(lengths) != batch or not 1 <= min(lengths) <= max(lengths) <= words:
        raise ValueError("every length must lie between 1 and the width of the chart")
    if (problem.leaf.shape, problem.side.shape) != (
        (batch, words, labels),
        (batch, words, 2, labels),
    ):
        raise ValueError("the scores of words must be as wide as the chart")
    return _laid_out(problem.table, lengths, words)


@lru_cache(maxsize=8)
def _laid_out(table: RuleTable, lengths: tuple[int, ...], words: int) -> Layout:
    batch, position, sizes = len(lengths), np.arange(words), np.array(lengths)
    width, first = np.nonzero(position[:, None] + position < words)
    places = (first * words + first + width)[:, None] + np.arange(batch) * words**2
    starts = np.tile(batch * (2 * words + np.flatnonzero(first == 0)), (2, 1))
    roots = starts[0, sizes - 1] + np.arange(batch)
    starts[:, 0] = 0, batch * words
    return Layout(np.array(table.rules, np.int64), starts, batch, sizes, roots, places.ravel())


@compiled
def _gather(lengths: Array, leaf: Array, node: Array, side: Array, cells: Array) -> None:
    batch, words, labels = leaf.shape
    at = 2 * batch * words
    cells[:, :at] = -np.inf
    for width in range(words):
        for i in range(words - width):
            for row in range(batch):
                real = i + width < lengths[row]
                for a in range(labels):
                    cells[a, at] = node[row, i, i + width, a] if real else -np.inf
                for a in range(labels if real and not width else 0):
                    cells[a, at] += leaf[row, i, a]
                    for hand in range(2):
                        child = (hand * words + i) * batch + row
                        cells[a, child] = cells[a, at] + side[row, i, hand, a]
                at += 1


@compiled
def _scatter(leaf: Array, node: Array, side: Array, flow: Array) -> None:
    batch, words, labels = leaf.shape
    at = 2 * batch * words
    for width in range(words):
        for i in range(words - width):
            for row in range(batch):
                for a in range(labels):
                    node[row, i, i + width, a] = flow[a, at]
                for a in range(0 if width else labels):
                    for hand in range(2):
                        side[row, i, hand, a] = flow[a, (hand * words + i) * batch + row]
                        node[row, i, i, a] += side[row, i, hand, a]
                    leaf[row, i, a] = node[row, i, i, a]
                at += 1
