"""Read the best trees off a chart as nodes over the original text."""

from collections.abc import Sequence

import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.chart import Derivation, TreeDistribution
from semtree.chart.logspace import allow
from semtree.explanation import Node
from semtree.grammar import INDEX, LABELS, Grammar
from semtree.text import Word


def decode(
    trees: TreeDistribution, classes: Tensor, sentences: Sequence[tuple[str, Sequence[Word]]]
) -> list[Node]:
    """Return the best tree of each sentence's class. A sentence is a whole text and its words."""
    best = [tree for tree in trees.best_trees(trees.rooted_in(classes)) if tree]
    roots = [tree.labels[0, len(tree.roles)] for tree in best]
    given = torch.tensor([[label == root for label in LABELS] for root in roots])
    marginals = trees.marginals(allow(given).to(classes.device)).node.cpu().numpy()
    return [
        _nodes(trees.potentials.grammar, tree, probabilities, text, words)
        for tree, probabilities, (text, words) in zip(best, marginals, sentences, strict=True)
    ]


def _nodes(
    grammar: Grammar, tree: Derivation, marginals: NDArray, text: str, words: Sequence[Word]
) -> Node:
    built: list[Node] = []
    # Children come before their parent in this order, and are the last two nodes built.
    for (i, j), label in sorted(tree.labels.items(), key=lambda item: (item[0][1], -item[0][0])):
        start, end = words[i].start, words[j - 1].end
        place = (start, end, text[start:end], min(1.0, float(marginals[i, j - 1, INDEX[label]])))
        if j - i == 1:
            rule = "word" if tree.roles[i] == label else "cancelled"
            built.append(Node(label, rule, *place, role=tree.roles[i]))
        else:
            right, left = built.pop(), built.pop()
            rule = grammar.kind(left.label, right.label, label)
            built.append(Node(label, rule, *place, children=(left, right)))
    return built[0]
