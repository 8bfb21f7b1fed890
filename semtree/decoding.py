"""Read the best trees off a chart as nodes over the original text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.chart import Derivation, TreeDistribution
from semtree.chart.logspace import allow
from semtree.edits import Match
from semtree.explanation import Node
from semtree.grammar import INDEX, LABELS, Grammar
from semtree.text import Word


@dataclass
class Passage:
    """A sentence of a text, with the lexicon entries that apply to it."""

    text: str  # the whole text
    words: Sequence[Word]
    matches: list[Match] = field(default_factory=list)

    def slice(self, start: int, end: int) -> str:
        """Return the original text of words `start` to `end` - 1."""
        return self.text[self.words[start].start : self.words[end - 1].end]


def decode(trees: TreeDistribution, classes: Tensor, passages: Sequence[Passage]) -> list[Node]:
    """Return the best tree of each sentence's class."""
    best = [tree for tree in trees.best_trees(trees.rooted_in(classes)) if tree]
    roots = [tree.labels[0, len(tree.roles)] for tree in best]
    given = torch.tensor([[label == root for label in LABELS] for root in roots])
    marginals = trees.marginals(allow(given).to(classes.device)).node.cpu().numpy()
    grammar = trees.potentials.grammar
    return [_nodes(grammar, *found) for found in zip(best, marginals, passages, strict=True)]


def _nodes(grammar: Grammar, tree: Derivation, marginals: NDArray, passage: Passage) -> Node:
    entries = {at: passage.slice(i, j) for i, j, _ in passage.matches for at in range(i, j)}
    built: list[Node] = []
    # Children come before their parent in this order, and are the last two nodes built.
    for (i, j), label in sorted(tree.labels.items(), key=lambda item: (item[0][1], -item[0][0])):
        probability = min(1.0, float(marginals[i, j - 1, INDEX[label]]))
        place = (passage.words[i].start, passage.words[j - 1].end, passage.slice(i, j), probability)
        if j - i == 1:
            rule = "word" if tree.roles[i] == label else "cancelled"
            built.append(Node(label, rule, *place, role=tree.roles[i], entry=entries.get(i)))
        else:
            right, left = built.pop(), built.pop()
            rule = grammar.kind(left.label, right.label, label)
            built.append(Node(label, rule, *place, children=(left, right)))
    return built[0]
