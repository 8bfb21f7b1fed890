"""Read the best trees off a chart as nodes over the original text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.chart import Derivation, TreeDistribution
from semtree.chart.logspace import allow
from semtree.core.grammar.definition import Grammar
from semtree.core.matches import Match
from semtree.core.parse import Span
from semtree.core.results.explanation import Node
from semtree.core.results.opinions import Opinion
from semtree.core.results.whatif import Edit, SwitchOff
from semtree.models.semantic.edits import Change, Pin
from semtree.text import Word


@dataclass
class SentenceInText:
    """A sentence of a text on its way through the model."""

    text: str  # the whole text
    words: Sequence[Word]
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tree: Node | None = None
    rival: Node | None = None
    opinions: tuple[Opinion, ...] | None = None  # if the model has a head for targets

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]

    def span(self, start: int, end: int) -> Span | None:
        """Return the words that make up exactly `text[start:end]`, if some of these do."""
        first = next((at for at, word in enumerate(self.words) if word.start == start), None)
        last = next((at for at, word in enumerate(self.words) if word.end == end), None)
        return None if first is None or last is None or last < first else (first, last + 1)

    def placed(self, edits: Iterable[Edit], grammar: Grammar) -> Iterator[Change]:
        """Yield the edits that concern this sentence, in terms of its words."""
        for edit in edits:
            if isinstance(edit, SwitchOff):
                yield edit.kind
            elif span := self.span(edit.start, edit.end):
                yield Pin(*span, grammar.family(edit.label))

    def slice(self, start: int, end: int) -> str:
        """Return the original text of words `start` to `end` - 1."""
        return self.text[self.words[start].start : self.words[end - 1].end]


def decode(
    trees: TreeDistribution, classes: Tensor, passages: Sequence[SentenceInText]
) -> list[Node]:
    """Return the best tree of each sentence's class."""
    best = [tree for tree in trees.best_trees(trees.rooted_in(classes)) if tree]
    marginals = _marginals(trees, list(map(_root, best)))
    grammar = trees.potentials.grammar
    return [_nodes(grammar, *found) for found in zip(best, marginals, passages, strict=True)]


def nodes_of(
    trees: TreeDistribution, found: Sequence[Derivation], passage: SentenceInText
) -> list[Node]:
    """Return several trees of a batch of one sentence."""
    marginals = {root: _marginals(trees, [root])[0] for root in set(map(_root, found))}
    return [_nodes(trees.potentials.grammar, t, marginals[_root(t)], passage) for t in found]


def _root(tree: Derivation) -> str:
    return tree.labels[0, len(tree.roles)]


def _marginals(trees: TreeDistribution, roots: Sequence[str]) -> NDArray:
    symbols = trees.potentials.grammar.symbols
    given = torch.tensor([[label == root for label in symbols] for root in roots])
    return trees.node_marginals(allow(given).to(trees.potentials.node.device)).cpu().numpy()


def _nodes(grammar: Grammar, tree: Derivation, marginals: NDArray, passage: SentenceInText) -> Node:
    matches = (change for change in passage.changes if isinstance(change, Match))
    entries = {at: passage.slice(i, j) for i, j, _ in matches for at in range(i, j)}
    text, words = passage.text, passage.words
    # Children come before their parent in this order, and are the last two nodes built.
    order = sorted([(j, -i, label) for (i, j), label in tree.labels.items()])
    built: list[Node] = []
    for j, minus_i, label in order:
        i = -minus_i
        probability = min(1.0, marginals.item(i, j - 1, grammar.index[label]))
        start, end = words[i].start, words[j - 1].end
        children: tuple[Node, ...] = ()
        role: str | None
        if j - i == 1:
            role, entry = tree.roles[i], entries.get(i)
            rule = grammar.kind_of(role, label)
        else:
            right, left = built.pop(), built.pop()
            children, role, entry = (left, right), None, None
            rule = grammar.kind_of(left.label, right.label, label)
        own = text[start:end]
        built.append(
            Node(label, rule, start, end, own, probability, children, role, entry, grammar)
        )
    return built[0]
