"""Distributions over trees. Everything is derived from a back end's two operations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Self

import torch
from torch import Tensor

from semtree.chart import torch_backend
from semtree.chart.logspace import IMPOSSIBLE, allow, log_normalise, logsumexp
from semtree.chart.potentials import Derivation, Potentials
from semtree.chart.problem import Backend, Inside, Problem, RuleTable
from semtree.chart.ranking import Ranking
from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.parse import Span
from semtree.util.caching import unlocked_cached_property

_MAY_COMPILE = ContextVar("may_compile", default=True)


@contextmanager
def without_compiling() -> Iterator[None]:
    """Use the tensor back end on the processor too: for one short text, it is done sooner."""
    earlier = _MAY_COMPILE.set(False)
    try:
        yield
    finally:
        _MAY_COMPILE.reset(earlier)


def backend_for(device: torch.device) -> Backend:
    if device.type != "cpu" or not _MAY_COMPILE.get():
        return torch_backend
    from semtree.chart import numba_backend  # slow to import

    return numba_backend


@dataclass(frozen=True)
class _Tables:
    binary: RuleTable
    unary_role: Tensor  # [unary rule]
    unary_parent: Tensor  # [unary rule]
    roots: Tensor  # [label], 0 or -inf
    classes: Tensor  # [class, label], 0 or -inf


@cache
def _tables(grammar: Grammar, device: torch.device) -> _Tables:
    def mask(rows: Sequence[Sequence[bool]] | Sequence[bool]) -> Tensor:
        return allow(torch.tensor(rows, device=device))

    index, labels = grammar.index, grammar.symbols
    rules = tuple((index[r.left], index[r.right], index[r.parent]) for r in grammar.binary)
    return _Tables(
        binary=RuleTable(rules, len(labels)),
        unary_role=torch.tensor([grammar.role_index[r.role] for r in grammar.unary], device=device),
        unary_parent=torch.tensor([index[r.parent] for r in grammar.unary], device=device),
        roots=mask([label in grammar.roots for label in labels]),
        classes=mask([[grammar.polarity(label) == name for label in labels] for name in CLASSES]),
    )


class TreeDistribution:
    """The Gibbs distribution over the trees of each sentence in a batch.

    A sentence with no tree has a log partition of -inf, probabilities and marginals of 0, and
    no best tree. Where a method takes `root` [batch, label], those scores are added to the root:
    `rooted_in` gives the ones that condition on a class.
    """

    def __init__(self, potentials: Potentials, backend: Backend | None = None) -> None:
        self.potentials = potentials
        self.backend = backend or backend_for(potentials.node.device)
        self._tables = _tables(potentials.grammar, potentials.node.device)

    @unlocked_cached_property
    def inside(self) -> Tensor:
        """Log inside values [batch, first, last, label]."""
        return self._inside.spans()

    @unlocked_cached_property
    def root_scores(self) -> Tensor:
        """The log total score of the trees under each root label [batch, label]."""
        return self._inside.roots + self._tables.roots

    @unlocked_cached_property
    def log_partition(self) -> Tensor:
        """[batch]"""
        return logsumexp(self.root_scores)

    @unlocked_cached_property
    def root_probabilities(self) -> Tensor:
        """[batch, label]"""
        return log_normalise(self.root_scores).exp()

    @unlocked_cached_property
    def class_scores(self) -> Tensor:
        """The log total score of the trees of each class [batch, class]."""
        return self.by_class(self.root_scores)

    def by_class(self, scores: Tensor) -> Tensor:
        """Sum log scores [..., label] into [..., class]."""
        return logsumexp(scores.unsqueeze(-2) + self._tables.classes)

    def rooted_in(self, classes: Tensor) -> Tensor:
        """Return the `root` that allows only each sentence's given class [batch]."""
        return self._tables.classes[classes]

    def marginals(self, root: Tensor | None = None) -> Potentials:
        """Return how often each part is expected in a tree, laid out like the potentials."""
        return self.potentials.with_parts(*self._counts(self._tracked[0].parts, root))

    def node_marginals(self, root: Tensor | None = None) -> Tensor:
        """Return `marginals(root).node`, with less work."""
        return self._counts([self._tracked[0].node], root)[0]

    def _counts(self, parts: Sequence[Tensor], root: Tensor | None) -> tuple[Tensor, ...]:
        scores = self._tracked[1]
        shares = (scores.detach() + (0.0 if root is None else root)).softmax(-1).nan_to_num()
        with torch.enable_grad():  # giving the shares to `grad` would import SymPy, which is slow
            total = (scores * shares).sum()  # may be NaN, but its gradient is the shares
        return torch.autograd.grad(total, parts, retain_graph=True, materialize_grads=True)

    def for_marginals(self) -> Self:
        """Let one inside pass serve both the scores and any marginals, but not training."""
        self.root_scores = self._tracked[1].detach()
        return self

    @unlocked_cached_property
    def _tracked(self) -> tuple[Potentials, Tensor]:
        """Marginals are the gradients of these root scores for this copy of the potentials."""
        with torch.enable_grad():
            parts = (part.detach().requires_grad_() for part in self.potentials.parts)
            copy = self.potentials.with_parts(*parts)
            return copy, TreeDistribution(copy, self.backend).root_scores

    def viterbi(self, root: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return the best tree's labels [batch, first, last] and roles [batch, word], or -1."""
        with torch.no_grad():
            scores, leaves = self._unary_scores()
            roots = self._tables.roots.expand(len(leaves), -1) + (0.0 if root is None else root)
            labels = self.backend.viterbi(self._problem(leaves), roots)
            leaf_labels = labels.diagonal(0, 1, 2)
            others = self._tables.unary_parent != leaf_labels[..., None]
            rule = scores.masked_fill(others, IMPOSSIBLE).argmax(-1)
            return labels, torch.where(leaf_labels >= 0, self._tables.unary_role[rule], -1)

    def best_trees(self, root: Tensor | None = None) -> list[Derivation | None]:
        """Return each sentence's best tree, or None where there is none."""
        labels, roles = (found.cpu().numpy() for found in self.viterbi(root))
        grammar = self.potentials.grammar
        spans: list[dict[Span, str]] = [{} for _ in labels]
        rows, lasts, from_the_end = (labels.swapaxes(1, 2)[..., ::-1] >= 0).nonzero()
        used = rows, labels.shape[1] - 1 - from_the_end, lasts  # in a `Derivation`'s order
        for row, i, j, label in zip(*(own.tolist() for own in (*used, labels[used])), strict=True):
            spans[row][i, j + 1] = grammar.symbols[label]
        return [
            Derivation(found, tuple(grammar.roles[at] for at in row if at >= 0)) if found else None
            for found, row in zip(spans, roles.tolist(), strict=True)
        ]

    def top_k(self, k: int, root: Tensor) -> list[tuple[float, Derivation]]:
        """Return the first sentence's k best trees with their scores; `root` is [label]."""
        with torch.no_grad():
            maxima = torch_backend.maxima(self._problem(self._unary_scores()[1]))
            ranking = Ranking(self.potentials, maxima[0].cpu().numpy(), k)
        last = int(self.potentials.lengths[0]) - 1
        return ranking.best(last, (self._tables.roots + root).cpu().numpy())

    @unlocked_cached_property
    def _inside(self) -> Inside:
        scores, best = self._unary_scores()
        parent = self._tables.unary_parent.expand_as(scores)
        # A log-sum-exp by label. Where no rule is possible, the clamp leaves a gradient of 0.
        shares = (scores - best.gather(2, parent)).nan_to_num(-40.0, neginf=-40.0).exp()
        sums = torch.zeros_like(best).scatter_add(2, parent, shares)
        return self.backend.inside(self._problem(sums.clamp(min=0.5).log() + best))

    def _unary_scores(self) -> tuple[Tensor, Tensor]:
        """Return the scores [batch, word, unary rule], and their maxima [batch, word, label]."""
        p, tables = self.potentials, self._tables
        scores = (
            p.word.gather(2, tables.unary_role.expand(*p.word.shape[:2], -1)) + p.unary[:, None]
        )
        best = scores.new_full((*scores.shape[:2], len(p.grammar.labels)), IMPOSSIBLE)
        parent = tables.unary_parent.expand_as(scores)
        return scores, best.scatter_reduce_(2, parent, scores.detach(), "amax")

    def _problem(self, leaves: Tensor) -> Problem:
        p = self.potentials
        return Problem(self._tables.binary, p.lengths, leaves, p.node, p.side, p.binary)


class SpanDistribution:
    """The unlabelled CRF over binary bracketings, from span scores [batch, first, last]."""

    def __init__(self, scores: Tensor, lengths: Tensor, backend: Backend | None = None) -> None:
        batch, words, _ = scores.shape
        self.backend = backend or backend_for(scores.device)
        self._problem = Problem(
            RuleTable(((0, 0, 0),), labels=1),
            lengths,
            leaf=scores.new_zeros(batch, words, 1),
            node=scores.unsqueeze(-1),
            side=scores.new_zeros(batch, words, 2, 1),
            binary=scores.new_zeros(batch, 1),
        )

    @unlocked_cached_property
    def log_partition(self) -> Tensor:
        """[batch]"""
        return self.backend.inside(self._problem).roots[:, 0]

    def marginals(self) -> Tensor:
        """Return the probability of each span [batch, first, last]."""
        with torch.enable_grad():
            scores = self._problem.node[..., 0].detach().requires_grad_()
            total = SpanDistribution(scores, self._problem.lengths, self.backend).log_partition
            return torch.autograd.grad(total.sum(), scores)[0]

    def viterbi(self) -> Tensor:
        """Return which spans [batch, first, last] the best bracketing holds."""
        return self.backend.viterbi(self._problem, torch.zeros_like(self._problem.binary)) >= 0
