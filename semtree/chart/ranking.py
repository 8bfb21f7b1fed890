"""The k best trees of one sentence, found lazily (Huang and Chiang 2005, Algorithm 3)."""

import heapq
from typing import NamedTuple

import numpy as np

from semtree.chart.logspace import IMPOSSIBLE
from semtree.chart.potentials import Derivation, Potentials
from semtree.core.parse import Span

Item = tuple[int, int, int]  # first word, last word, label


class _Way(NamedTuple):
    """One way to build an item. The best sorts first."""

    cost: float
    rule: int  # binary, or unary on a leaf
    split: int = 0  # the last word of the left child
    ranks: tuple[int, int] = (0, 0)  # which of each child's ways


class Ranking:
    def __init__(self, sentence: Potentials, maxima: np.ndarray, k: int) -> None:
        """`maxima` [first, last, label] holds the score of each item's best way."""
        self.grammar, self.k = sentence.grammar, k
        self.word, self.unary, self.node, side, self.binary = (
            part[0].cpu().numpy() for part in sentence.parts
        )
        index = self.grammar.index
        self.rules = np.array([[index[x] for x in rule.symbols] for rule in self.grammar.binary])
        self.as_left, self.as_right = maxima.copy(), maxima.copy()
        words = np.arange(len(maxima))
        self.as_left[words, words] += side[:, 0]
        self.as_right[words, words] += side[:, 1]
        self._found: dict[Item, list[_Way]] = {}
        self._waiting: dict[Item, list[_Way]] = {}

    def best(self, last: int, root: np.ndarray) -> list[tuple[float, Derivation]]:
        """Return scores and trees, the best first. `root` [label] is added to each score."""
        ways = [
            (way.cost - root[label], label, rank)
            for label in np.flatnonzero(root > IMPOSSIBLE).tolist()
            for rank in range(self.k)
            if (way := self._way((0, last, label), rank))
        ]
        trees = []
        for cost, label, rank in sorted(ways)[: self.k]:
            labels: dict[Span, str] = {}
            roles = self._read((0, last, label), rank, labels)
            trees.append((-float(cost), Derivation(labels, roles)))
        return trees

    def _children(self, item: Item, way: _Way) -> tuple[Item, Item]:
        left, right, _ = self.rules[way.rule].tolist()
        return (item[0], way.split, left), (way.split + 1, item[1], right)

    def _first_ways(self, item: Item) -> list[_Way]:
        i, j, label = item
        if i == j:
            roles = self.grammar.role_index
            ways = [
                _Way(-(self.word[i, roles[rule.role]] + self.unary[at] + self.node[item]), at)
                for at, rule in enumerate(self.grammar.unary)
                if rule.parent == self.grammar.symbols[label]
            ]
        else:
            rules = np.flatnonzero(self.rules[:, 2] == label)
            left, right, _ = self.rules[rules].T
            scores = self.as_left[i, i:j][:, left] + self.as_right[i + 1 : j + 1, j][:, right]
            costs = -(scores + self.binary[rules] + self.node[item])
            best = (divmod(at, len(rules)) for at in costs.argsort(None)[: self.k].tolist())
            ways = [_Way(costs[split, at], rules[at], i + split) for split, at in best]
        return sorted(way for way in ways if -way.cost > IMPOSSIBLE)

    def _way(self, item: Item, rank: int) -> _Way | None:
        if item not in self._found:
            first = self._first_ways(item)
            self._found[item], self._waiting[item] = first[:1], first[1:]
        found, waiting = self._found[item], self._waiting[item]
        while found and len(found) <= rank:
            if item[0] < item[1]:
                self._add_successors(item, found[-1])
            if not waiting:
                break
            found.append(heapq.heappop(waiting))
        return found[rank] if rank < len(found) else None

    def _add_successors(self, item: Item, way: _Way) -> None:
        """Try the next way of one child. Each pair of ranks is reached by one path only."""
        a, b = way.ranks
        for side, child in enumerate(self._children(item, way)):
            if side == 0 and b > 0:
                continue
            rank = way.ranks[side]
            if (worse := self._way(child, rank + 1)) is not None:
                cost = way.cost + worse.cost - self._found[child][rank].cost
                ranks = (a, b + 1) if side else (a + 1, b)
                heapq.heappush(self._waiting[item], way._replace(cost=cost, ranks=ranks))

    def _read(self, item: Item, rank: int, labels: dict[Span, str]) -> tuple[str, ...]:
        """Add the item's nodes to `labels`, and return its words' roles."""
        self._way(item, rank)
        way = self._found[item][rank]
        if item[0] == item[1]:
            roles: tuple[str, ...] = (self.grammar.unary[way.rule].role,)
        else:
            (left, right), ranks = self._children(item, way), way.ranks
            roles = self._read(left, ranks[0], labels) + self._read(right, ranks[1], labels)
        labels[item[0], item[1] + 1] = self.grammar.symbols[item[2]]
        return roles
