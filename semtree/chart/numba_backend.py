"""The CPU back end: the compiled kernels, joined to PyTorch's autograd."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from semtree.chart import kernels
from semtree.chart.kernels import Array, Totals
from semtree.chart.logspace import IMPOSSIBLE
from semtree.chart.problem import Problem, RuleTable


class _Layout(NamedTuple):
    """The kernels' order of cells: words as left children, as right ones, then every span."""

    rules: Array
    starts: Array
    batch: int
    places: Tensor  # of the spans, in a flat [batch, first, last]
    padding: Tensor  # [cell]

    @property
    def leaves(self) -> int:
        return self.batch * self.starts.shape[1]


def inside(problem: Problem) -> Tensor:
    layout = _layout(problem)
    totals = _Inside.apply(_cells(problem, layout), problem.binary, layout)
    chart = totals.new_full((problem.node.numel() // len(totals), len(totals)), IMPOSSIBLE)
    return chart.index_copy_(0, layout.places, totals[:, 2 * layout.leaves :].T).view_as(
        problem.node
    )


def viterbi(problem: Problem, root: Tensor) -> Tensor:
    layout = _layout(problem)
    rules, starts, batch, *_ = layout
    chart = _cells(problem, layout).detach().numpy()
    scores = np.tile(problem.binary.detach().numpy().T, starts.shape[1]).copy(order="C")
    kernels.maxima(rules, starts, batch, chart, scores)
    rows, last = np.arange(batch), problem.lengths.numpy() - 1
    whole = np.where(last, starts[0, last], 2 * layout.leaves) + rows
    rooted = chart[:, whole].T + root.numpy()
    trees = np.full(problem.node.shape[:3], -1)
    trees[rows, 0, last] = np.where(rooted.max(1) > IMPOSSIBLE, rooted.argmax(1), -1)
    kernels.unfold(rules, starts, chart, scores, trees)
    return torch.from_numpy(trees)


class _Inside(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, cells: Tensor, binary: Tensor, layout: _Layout) -> Tensor:
        words = layout.starts.shape[1]
        ctx.own = _totals(cells)
        values, powers = chart = ctx.own[0].copy(), ctx.own[1].copy()
        factors = tuple(np.tile(part, words) for part in _totals(binary.T.contiguous()))
        live = np.zeros((2, words, len(cells)), bool)
        live[:, 0] = values[:, : 2 * layout.leaves].reshape(len(cells), 2, -1).any(2).T
        ctx.arguments = *layout[:3], chart, factors, live
        kernels.inside(*ctx.arguments)
        with np.errstate(divide="ignore"):
            return torch.from_numpy(np.log(values) + powers.astype(values.dtype) * math.log(2))

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        _, _, batch, (values, _), (factors, _), _ = ctx.arguments
        flow = np.ascontiguousarray(np.where(values > 0, gradient.numpy(), 0))
        by_rule = np.zeros_like(factors)
        kernels.inside_backward(*ctx.arguments, ctx.own, flow, by_rule)
        by_sentence = by_rule.reshape(len(factors), -1, batch).sum(1).T
        return torch.from_numpy(flow), torch.from_numpy(by_sentence), None


def _totals(scores: Tensor) -> Totals:
    exponents = scores.detach() / math.log(2)
    powers = exponents.floor().clamp_(min=kernels.ZERO)
    return exponents.sub_(powers).exp2_().numpy(), powers.int().numpy()


def _cells(problem: Problem, layout: _Layout) -> Tensor:
    """Return the scores [label, cell]."""
    spans = problem.node.flatten(0, 2).index_select(0, layout.places)
    children = spans[: layout.leaves] + problem.side.permute(2, 1, 0, 3).flatten(1, 2)
    cells = torch.cat([children.flatten(0, 1), spans]).T.contiguous()
    return cells.masked_fill_(layout.padding, IMPOSSIBLE)


def _layout(problem: Problem) -> _Layout:
    lengths, words = tuple(problem.lengths.tolist()), problem.node.shape[1]
    # The kernels do not check bounds.
    if len(lengths) != len(problem.node) or not 1 <= min(lengths) <= max(lengths) <= words:
        raise ValueError("every length must lie between 1 and the width of the chart")
    return _laid_out(problem.table, lengths, words)


@lru_cache(maxsize=8)
def _laid_out(table: RuleTable, lengths: tuple[int, ...], words: int) -> _Layout:
    batch, position = len(lengths), np.arange(words)
    width, first = np.nonzero(position[:, None] + position < words)
    last = (first + width)[:, None]
    places = first[:, None] * words + last + np.arange(batch) * words**2
    padding = (last >= np.array(lengths)).ravel()
    starts = np.tile(batch * (2 * words + np.flatnonzero(first == 0)), (2, 1))
    starts[:, 0] = 0, batch * words
    leaves = padding[: batch * words]
    with torch.inference_mode(False):  # a later call may need gradients
        tensors = map(torch.from_numpy, (places.ravel(), np.concatenate([leaves, leaves, padding])))
        return _Layout(np.array(table.rules, dtype=np.int64), starts, batch, *tensors)
