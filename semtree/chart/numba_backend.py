"""The CPU back end: the compiled kernels, joined to PyTorch's autograd."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from semtree.chart import kernels
from semtree.chart.kernels import Array, Totals
from semtree.chart.layout import Layout, layout_of
from semtree.chart.logspace import IMPOSSIBLE
from semtree.chart.problem import Inside, Problem


def inside(problem: Problem) -> Inside:
    layout = layout_of(problem)
    parts = problem.leaf, problem.node, problem.side, problem.binary
    roots, values, powers = _Inside.apply(problem, *parts)

    def spans() -> Tensor:
        cells = _logs(values, powers)
        chart = cells.new_full((problem.node.numel() // len(cells), len(cells)), IMPOSSIBLE)
        chart.index_copy_(0, torch.from_numpy(layout.places), cells[:, layout.children :].T)
        return chart.view_as(problem.node)

    return Inside(roots, spans)


def viterbi(problem: Problem, root: Tensor) -> Tensor:
    layout = layout_of(problem)
    chart = layout.cells(problem)
    scores = np.tile(problem.binary.detach().numpy().T, layout.words).copy(order="C")
    live = _live_words(layout, chart[:, : layout.children] > IMPOSSIBLE)
    kernels.maxima(layout.rules, layout.starts, layout.batch, chart, scores, live)
    rooted = chart[:, layout.roots].T + root.numpy()
    trees = np.full(problem.node.shape[:3], -1)
    best = np.where(rooted.max(1) > IMPOSSIBLE, rooted.argmax(1), -1)
    trees[np.arange(layout.batch), 0, layout.lengths - 1] = best
    kernels.unfold(layout.rules, layout.starts, chart, scores, live, trees)
    return torch.from_numpy(trees)


class _Inside(torch.autograd.Function):
    """Gives the log inside values of the roots [batch, label], and the totals [label, cell]."""

    @staticmethod
    def forward(ctx: Any, problem: Problem, *_: Tensor) -> tuple[Tensor, ...]:
        ctx.set_materialize_grads(False)
        ctx.layout = layout = layout_of(problem)
        ctx.own = _totals(layout.cells(problem))
        values, powers = chart = ctx.own[0].copy(), ctx.own[1].copy()
        binary = _totals(problem.binary.detach().numpy().T.copy())
        factors = tuple(np.tile(part, layout.words) for part in binary)
        live = _live_words(layout, values[:, : layout.children] > 0)
        ctx.arguments = layout.rules, layout.starts, layout.batch, chart, factors, live
        kernels.inside(*ctx.arguments)
        roots = _logs(*(torch.from_numpy(part.T[layout.roots]) for part in chart))
        return roots, torch.from_numpy(values), torch.from_numpy(powers)

    @staticmethod
    @once_differentiable
    def backward(
        ctx: Any, roots: Tensor | None, cells: Tensor | None, __: None
    ) -> tuple[Tensor | None, ...]:
        _, _, batch, (values, _), (factors, _), _ = ctx.arguments
        flow, by_rule, at = np.zeros_like(values), np.zeros_like(factors), ctx.layout.roots
        if cells is not None:
            np.multiply(cells.numpy(), values, flow, where=values > 0)
        if roots is not None:
            flow[:, at] += np.where(values[:, at] > 0, roots.numpy().T, 0)
        kernels.inside_backward(*ctx.arguments, ctx.own, flow, by_rule)
        by_sentence = by_rule.reshape(len(factors), -1, batch).sum(1).T
        return None, *map(torch.from_numpy, (*ctx.layout.gradients(flow), by_sentence))


def _live_words(layout: Layout, possible: Array) -> Array:
    """Begin the kernels' `live` from which words [label, cell] can be children."""
    live = np.zeros((2, layout.words, len(possible)), bool)
    live[:, 0] = possible.reshape(len(possible), 2, -1).any(2).T
    return live


def _logs(values: Tensor, powers: Tensor) -> Tensor:
    return values.log() + powers.to(values.dtype) * math.log(2)


def _totals(scores: Array) -> Totals:
    """The floats take the place of the scores."""
    scores *= 1 / math.log(2)
    powers = np.maximum(scores, kernels.ZERO)
    np.floor(powers, powers)
    scores -= powers
    return torch.from_numpy(scores).exp2_().numpy(), powers.astype(np.int32)
