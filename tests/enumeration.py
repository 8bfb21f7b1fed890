"""The brute-force twin of the chart: list every tree, and add up its parts."""

import math
from collections import Counter
from functools import cache

import torch

from semtree.chart import Potentials
from semtree.chart.potentials import PARTS


def random_potentials(grammar, lengths, seed, scale=1.0, forbidden=0.0):
    generator = torch.Generator().manual_seed(seed)
    zeros = Potentials.zeros(grammar, torch.tensor(lengths), max(lengths))

    def draw(part):
        scores = scale * torch.randn(part.shape, generator=generator, dtype=torch.float64)
        return scores.masked_fill(
            torch.rand(part.shape, generator=generator) < forbidden, -math.inf
        )

    return zeros.with_parts(*map(draw, zeros.parts))


class Enumeration:
    """All trees of one sentence. A tree is (root label, score, parts); a part is (name, *index)."""

    def __init__(self, potentials, row):
        self.grammar = potentials.grammar
        self.length = int(potentials.lengths[row])
        self.scores = {name: getattr(potentials, name)[row].detach().numpy() for name in PARTS}
        self.trees = cache(self._trees)

    def _score(self, parts):
        return sum(float(self.scores[name][tuple(index)]) for name, *index in parts)

    def _trees(self, i, j):
        found, index = [], self.grammar.index
        if i == j:
            for u, rule in enumerate(self.grammar.unary):
                parts = (
                    ("word", i, self.grammar.role_index[rule.role]),
                    ("unary", u),
                    ("node", i, i, index[rule.parent]),
                )
                found.append((rule.parent, self._score(parts), parts))
        for k in range(i, j):
            for r, rule in enumerate(self.grammar.binary):
                own = (("binary", r), ("node", i, j, index[rule.parent]))
                own += (("side", i, 0, index[rule.left]),) if i == k else ()
                own += (("side", j, 1, index[rule.right]),) if j == k + 1 else ()
                score = self._score(own)
                lefts = [tree for tree in self.trees(i, k) if tree[0] == rule.left]
                rights = [tree for tree in self.trees(k + 1, j) if tree[0] == rule.right]
                found += [
                    (rule.parent, score + a + b, own + left + right)
                    for _, a, left in lefts
                    for _, b, right in rights
                ]
        return [tree for tree in found if tree[1] > -math.inf]

    def inside(self, i, j, label):
        return log_total([tree for tree in self.trees(i, j) if tree[0] == label])

    def rooted(self, labels):
        return [tree for tree in self.trees(0, self.length - 1) if tree[0] in labels]

    def marginals(self, labels):
        trees, counts = self.rooted(labels), Counter()
        total = log_total(trees)
        for _, score, parts in trees:
            for part in parts:
                counts[part] += math.exp(score - total)
        return counts


def log_total(trees):
    return float(torch.tensor([tree[1] for tree in trees], dtype=torch.float64).logsumexp(0))


def bracketings(i, j):
    """Yield every binary bracketing of words i to j, as a set of (first, last)."""
    if i == j:
        yield {(i, i)}
    for k in range(i, j):
        for left in bracketings(i, k):
            for right in bracketings(k + 1, j):
                yield {(i, j)} | left | right
