"""CKY in PyTorch, for any device: one step per span width, and no host sync in the loop."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import pad

from semtree.chart.logspace import IMPOSSIBLE, logsumexp
from semtree.chart.problem import Inside, Problem, RuleTable

Reduce = Callable[[Tensor, int], Tensor]


def inside(problem: Problem) -> Inside:
    chart = _chart(problem, logsumexp)
    return Inside(_roots(chart, problem.lengths), lambda: chart)


def maxima(problem: Problem) -> Tensor:
    """Return the score of the best subtree for each [batch, first, last, label]."""
    return _chart(problem, _maximum)


def viterbi(problem: Problem, root: Tensor) -> Tensor:
    """Read the best tree off the gradient of its score, which is 1 at each of its nodes."""
    with torch.enable_grad():
        node = problem.node.detach().requires_grad_()
        chart = maxima(problem._replace(node=node))
        best = _maximum(_roots(chart, problem.lengths) + root, -1)
        # A sum, since giving `grad` a weight for each sentence would import SymPy, which is slow.
        (used,) = torch.autograd.grad(best.where(best > IMPOSSIBLE, 0.0).sum(), node)
    return torch.where(used.any(-1), used.argmax(-1), -1)


def _roots(chart: Tensor, lengths: Tensor) -> Tensor:
    return chart[torch.arange(len(chart), device=chart.device), 0, lengths - 1]


def _maximum(scores: Tensor, dim: int) -> Tensor:
    # Unlike amax, max gives the whole gradient to one of several equal scores.
    return scores.max(dim).values


@cache
def _indices(table: RuleTable, device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """Return each rule's two children, and each label's rules, padded with one past the last."""
    left, right, parent = zip(*table.rules, strict=True)
    groups = [[r for r, p in enumerate(parent) if p == label] for label in range(table.labels)]
    most = max(map(len, groups))
    padded = [group + [len(parent)] * (most - len(group)) for group in groups]
    return (
        torch.tensor(left, device=device),
        torch.tensor(right, device=device),
        torch.tensor(padded, device=device),
    )


def _chart(problem: Problem, reduce: Reduce) -> Tensor:
    table, lengths, leaf, node, side, binary = problem
    node = node + torch.diag_embed(leaf.transpose(1, 2), dim1=1, dim2=2)
    words = node.shape[1]
    left_of, right_of, rules_of = _indices(table, node.device)
    position = torch.arange(words, device=node.device)
    real = (position[:, None] <= position) & (position < lengths[:, None, None])
    node = torch.where(real[..., None], node, IMPOSSIBLE)
    side = torch.where(real[:, 0, :, None, None], side, 0.0)

    # Two layouts of one chart, so that all children of all spans of a width are plain slices.
    by_first = torch.full_like(node, IMPOSSIBLE)  # [batch, first, width - 1, label]
    by_last = torch.full_like(node, IMPOSSIBLE)  # [batch, last, words - width, label]
    leaves = node.diagonal(0, 1, 2).transpose(1, 2)
    by_first[:, :, 0] = leaves + side[:, :, 0]
    by_last[:, :, -1] = leaves + side[:, :, 1]
    for width in range(2, words + 1):
        spans = words - width + 1
        left = by_first[:, :spans, : width - 1].index_select(-1, left_of)
        right = by_last[:, width - 1 :, spans:].index_select(-1, right_of)
        by_rule = reduce(left + right, 2) + binary[:, None]  # [batch, span, rule]
        by_label = reduce(pad(by_rule, (0, 1), value=IMPOSSIBLE)[:, :, rules_of], -1)
        cells = by_label + node.diagonal(width - 1, 1, 2).transpose(1, 2)
        by_first[:, :spans, width - 1] = cells
        by_last[:, width - 1 :, words - width] = cells

    extent = position - position[:, None]
    wide = by_first[:, position[:, None], extent.clamp(min=0)]
    return torch.where((extent > 0)[..., None], wide, node)
