"""CKY in PyTorch, for any device: a few operations per span width, and no host sync.

A GPU spends more time on starting an operation than on doing it. So the backward pass is written
out, in place of autograd's, and computes the scores of the splits again rather than keep them.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable
from torch.nn.functional import pad

from semtree.chart.logspace import IMPOSSIBLE
from semtree.chart.problem import Inside, Problem, RuleTable


class _Rules(NamedTuple):
    """Index tensors. A last, impossible rule is added, to pad `by_parent` with."""

    children: Tensor  # [2 × rule]: every left label, then every right one
    parents: Tensor  # [rule]
    by_parent: Tensor  # [most rules of a label × label]


class _Scores(NamedTuple):
    """A problem with its leaves added to its nodes, and its padding forbidden."""

    own: Tensor  # [batch, first, last, label]
    side: Tensor  # [batch, word, 2, label]
    binary: Tensor  # [batch, 1, rule]


def inside(problem: Problem) -> Inside:
    chart = _Inside.apply(_rules(problem.table, problem.node.device), *_scores(problem))
    return Inside(chart[_roots(problem.lengths)], lambda: chart)


@torch.no_grad()
def maxima(problem: Problem) -> Tensor:
    """Return the score of the best subtree for each [batch, first, last, label]."""
    return _fill(_rules(problem.table, problem.node.device), _scores(problem), torch.amax)


@torch.no_grad()
def viterbi(problem: Problem, root: Tensor) -> Tensor:
    """Send a flow of 1 down from the best root, through each node's best rule and split."""
    rules, scores = _rules(problem.table, problem.node.device), _scores(problem)
    chart = _fill(rules, scores, torch.amax)
    best, label = (chart[_roots(problem.lengths)] + root).max(-1)
    flow = torch.zeros_like(chart)
    flow[*_roots(problem.lengths), label] = (best > IMPOSSIBLE).to(flow.dtype)

    def best_split(_: int, splits: Tensor, above: Tensor) -> Tensor:
        by_rule, split = splits.max(2, keepdim=True)
        by_rule = (by_rule + scores.binary[:, None]).masked_fill_(above == 0, IMPOSSIBLE)
        chosen = torch.zeros_like(by_rule).scatter_(3, by_rule.argmax(3, keepdim=True), 1.0)
        return splits.zero_().scatter_(2, split, chosen)

    by_child = _descend(rules, _as_children(rules, chart, scores.side), flow, best_split)
    _cells(flow, 1).index_add_(2, rules.children, _cells(by_child, 1))
    return torch.where(flow.any(-1), flow.argmax(-1), -1)


class _Inside(torch.autograd.Function):
    """Gives the log inside values [batch, first, last, label] for the parts of `_Scores`."""

    @staticmethod
    def forward(ctx: Any, rules: _Rules, own: Tensor, side: Tensor, binary: Tensor) -> Tensor:
        chart = _fill(rules, _Scores(own, side, binary), _log_total)
        ctx.rules = rules
        ctx.save_for_backward(chart, own, side, binary)
        return chart

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rules, (chart, own, side, binary) = ctx.rules, ctx.saved_tensors
        possible = chart > IMPOSSIBLE
        flow = torch.where(possible, gradient, 0.0).contiguous()
        totals = torch.where(possible, chart - own, torch.inf).index_select(3, rules.parents)
        totals -= binary[:, None]

        def shares(width: int, splits: Tensor, _: Tensor) -> Tensor:
            # Rounding can lift a log share above 0, and by much where the scores are huge.
            return splits.sub_(_cells(totals, width)[:, :, None]).clamp_(max=0.0).exp_()

        by_child = _descend(rules, _as_children(rules, chart, side), flow, shares)
        by_hand = _cells(by_child, 1).unflatten(2, (2, -1))
        hands = rules.children.view(2, -1).expand_as(by_hand)
        by_side = torch.zeros_like(side).scatter_add_(3, hands, by_hand)
        _cells(flow, 1).add_(by_side.sum(2))
        return None, flow, by_side, by_child[..., : len(rules.parents)].sum((1, 2))[:, None]


def _fill(rules: _Rules, scores: _Scores, reduce: Callable[[Tensor, int], Tensor]) -> Tensor:
    """Return the chart [batch, first, last, label], with `reduce` over splits and rules."""
    chart = scores.own.clone(memory_format=torch.contiguous_format)
    children = _as_children(rules, chart, scores.side)
    batch, words, _, labels = chart.shape
    for width in range(2, words + 1):
        by_rule = reduce(torch.add(*_splits(children, width)), 2) + scores.binary
        grouped = by_rule.index_select(2, rules.by_parent).view(
            batch, words - width + 1, -1, labels
        )
        cells = _cells(chart, width).add_(reduce(grouped, 2))
        _cells(children, width).copy_(cells.index_select(2, rules.children))
    return chart


def _descend(
    rules: _Rules, children: Tensor, flow: Tensor, divide: Callable[[int, Tensor, Tensor], Tensor]
) -> Tensor:
    """Pass each cell's `flow` on to its children, and return what they got, like `children`.

    `divide` is given a width, the scores of its splits [batch, span, split, rule] and the flow of
    each rule's parent, and returns each split's share. `flow` gains what reaches phrases.
    """
    by_child = torch.zeros_like(children)
    for width in range(flow.shape[1], 1, -1):
        cells = _cells(flow, width).index_add_(2, rules.children, _cells(by_child, width))
        above = cells.index_select(2, rules.parents)[:, :, None]
        shares = divide(width, torch.add(*_splits(children, width)), above)
        for hand in _splits(by_child, width):
            hand.addcmul_(shares, above)
    return by_child


def _log_total(scores: Tensor, dim: int) -> Tensor:
    """`logsumexp` is several operations where a scan is one, but Apple's GPU may lack the scan."""
    return scores.logsumexp(dim) if scores.is_mps else scores.logcumsumexp(dim).select(dim, -1)


def _as_children(rules: _Rules, chart: Tensor, side: Tensor) -> Tensor:
    """Return each cell's score as each rule's children [batch, first, last, 2 × rule]."""
    children = chart.index_select(3, rules.children)
    hands = rules.children.view(2, -1).expand(*side.shape[:3], -1)
    _cells(children, 1).add_(side.gather(3, hands).flatten(2))
    return children


def _cells(chart: Tensor, width: int) -> Tensor:
    """View one width's spans [batch, span, size] in a contiguous [batch, first, last, size]."""
    batch, words, _, size = chart.shape
    strides = words * words * size, (words + 1) * size, 1
    return chart.as_strided((batch, words - width + 1, size), strides, (width - 1) * size)


def _splits(children: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """View the left and the right children of one width's spans [batch, span, split, rule]."""
    batch, words, _, size = children.shape
    shape = batch, words - width + 1, width - 1, size // 2
    outer = words * words * size, (words + 1) * size
    first_right = (words + width - 1) * size + size // 2
    return (
        children.as_strided(shape, (*outer, size, 1), 0),
        children.as_strided(shape, (*outer, words * size, 1), first_right),
    )


def _roots(lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    rows = torch.arange(len(lengths), device=lengths.device)
    return rows, torch.zeros_like(rows), lengths - 1


def _scores(problem: Problem) -> _Scores:
    _, lengths, leaf, node, side, binary = problem
    node = node + torch.diag_embed(leaf.transpose(1, 2), dim1=1, dim2=2)
    position = torch.arange(node.shape[1], device=node.device)
    real = (position[:, None] <= position) & (position < lengths[:, None, None])
    return _Scores(
        torch.where(real[..., None], node, IMPOSSIBLE),
        torch.where(real[:, 0, :, None, None], side.to(node.dtype), 0.0),
        pad(binary.to(node.dtype), (0, 1), value=IMPOSSIBLE)[:, None],
    )


@cache
def _rules(table: RuleTable, device: torch.device) -> _Rules:
    left, right, parents = zip(*table.rules, (0, 0, 0), strict=True)
    groups = [
        [r for r, rule in enumerate(table.rules) if rule[2] == x] for x in range(table.labels)
    ]
    by_parent = [
        group[at] if at < len(group) else len(table.rules)
        for at in range(max(map(len, groups)))
        for group in groups
    ]
    return _Rules(*(torch.tensor(x, device=device) for x in (left + right, parents, by_parent)))
