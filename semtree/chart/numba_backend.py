"""The CPU back end: the compiled kernels, joined to PyTorch's autograd."""

from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from semtree.chart import kernels
from semtree.chart.problem import Problem, RuleTable


def inside(problem: Problem) -> Tensor:
    return _Inside.apply(*problem)


def viterbi(problem: Problem, root: Tensor) -> Tensor:
    return torch.from_numpy(kernels.viterbi(*_arrays(problem), _array(root)))


class _Inside(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *fields: Any) -> Tensor:
        problem = Problem(*fields)
        ctx.arrays = _arrays(problem)
        ctx.chart = kernels.inside(*ctx.arrays)
        return torch.tensor(ctx.chart, dtype=problem.node.dtype)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, d_chart: Tensor) -> tuple[Tensor | None, ...]:
        gradients = kernels.inside_backward(*ctx.arrays, ctx.chart, _array(d_chart))
        return None, None, *(torch.from_numpy(g).to(d_chart.dtype) for g in gradients)


@cache
def _rules(table: RuleTable) -> kernels.Array:
    return np.array(table.rules, dtype=np.int64)


def _array(scores: Tensor) -> kernels.Array:
    return np.array(scores.detach().numpy(), dtype=np.float64, order="C")


def _arrays(problem: Problem) -> tuple[kernels.Array, ...]:
    table, lengths, node, side, binary = problem
    # The kernels do not check bounds.
    if not 1 <= int(lengths.min()) <= int(lengths.max()) <= node.shape[1]:
        raise ValueError("every length must lie between 1 and the width of the chart")
    sizes = np.ascontiguousarray(lengths.numpy(), dtype=np.int64)
    return _rules(table), sizes, _array(node), _array(side), _array(binary)
