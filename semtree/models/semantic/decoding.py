"""Read the best trees off a chart, and place them in the original text."""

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
from semtree.core.results.opinions import Opinion
from semtree.core.results.tree import FlatTree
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
    tree: FlatTree | None = None
    rival: FlatTree | None = None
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
) -> list[FlatTree]:
    """Return the best tree of each sentence's class."""
    best = [tree for tree in trees.best_trees(trees.rooted_in(classes)) if tree]
    marginals = _marginals(trees, list(map(_root, best)))
    grammar = trees.potentials.grammar
    return [_placed(grammar, *found) for found in zip(best, marginals, passages, strict=True)]


def decode_ranked(
    trees: TreeDistribution, found: Sequence[Derivation], passage: SentenceInText
) -> list[FlatTree]:
    """Return several trees of a batch of one sentence."""
    marginals = {root: _marginals(trees, [root])[0] for root in set(map(_root, found))}
    return [_placed(trees.potentials.grammar, t, marginals[_root(t)], passage) for t in found]


def _root(tree: Derivation) -> str:
    return tree.labels[0, len(tree.roles)]


def _marginals(trees: TreeDistribution, roots: Sequence[str]) -> NDArray:
    symbols = trees.potentials.grammar.symbols
    given = torch.tensor([[label == root for label in symbols] for root in roots])
    marginals = trees.node_marginals(allow(given).to(trees.potentials.node.device))
    return marginals.clamp_(max=1.0).cpu().numpy()


def _placed(
    grammar: Grammar, tree: Derivation, marginals: NDArray, passage: SentenceInText
) -> FlatTree:
    """Put a derivation in its text, with the rule and the probability of each node."""
    entries: list[str | None] = [None] * len(passage.words)
    for i, j, _ in (change for change in passage.changes if isinstance(change, Match)):
        entries[i:j] = [passage.slice(i, j)] * (j - i)
    spans, labels = list(tree.labels), list(tree.labels.values())
    rules, probabilities = [], []
    for at, ((i, j), label) in enumerate(tree.labels.items()):
        if j - i == 1:
            rules.append(grammar.kind_of(tree.roles[i], label))
        else:
            rules.append(grammar.kind_of(tree.labels[i, spans[at - 1][0]], labels[at - 1], label))
        probabilities.append(marginals.item(i, j - 1, grammar.index[label]))
    _, starts, ends = zip(*passage.words, strict=True)
    text = passage.slice(0, len(starts))
    return FlatTree(
        grammar, text, starts, ends, tree.roles, entries, spans, labels, rules, probabilities
    )
