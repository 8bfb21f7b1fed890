"""The scores of the parts of a tree."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor

from semtree.core.grammar.definition import Grammar
from semtree.core.parse import Span

PARTS = ("word", "unary", "node", "side", "binary")


@dataclass(frozen=True)
class Derivation:
    """One tree: the label of each of its spans, and each word's role below the unary rule."""

    labels: dict[Span, str]  # children before their parent, and the left one's before the right's
    roles: tuple[str, ...]


@dataclass(frozen=True)
class Potentials:
    """Log scores for a padded batch. A tree scores the sum of its parts; -inf forbids a part.

    A span is indexed by its first and its last word. Padding is never read.
    """

    grammar: Grammar
    lengths: Tensor  # [batch]
    word: Tensor  # [batch, word, role]
    unary: Tensor  # [batch, unary rule]
    node: Tensor  # [batch, first, last, label]
    side: Tensor  # [batch, word, 2, label]: a leaf as a left (0) or right (1) child
    binary: Tensor  # [batch, binary rule]

    @classmethod
    def zeros(cls, grammar: Grammar, lengths: Tensor, words: int) -> Self:
        """Return potentials under which every tree is equally likely."""

        def part(*shape: int) -> Tensor:
            return torch.zeros(len(lengths), *shape, device=lengths.device)

        return cls(
            grammar,
            lengths,
            word=part(words, len(grammar.roles)),
            unary=part(len(grammar.unary)),
            node=part(words, words, len(grammar.labels)),
            side=part(words, 2, len(grammar.labels)),
            binary=part(len(grammar.binary)),
        )

    @property
    def parts(self) -> tuple[Tensor, ...]:
        return tuple(getattr(self, name) for name in PARTS)

    def with_parts(self, *parts: Tensor) -> Self:
        """Return a copy that holds other tensors, given in the order of `parts`."""
        word, unary, node, side, binary = parts
        return replace(self, word=word, unary=unary, node=node, side=side, binary=binary)

    def select(self, rows: list[int]) -> Self:
        """Return the potentials of some sentences of the batch."""
        chosen = self.with_parts(*(part[rows] for part in self.parts))
        return replace(chosen, lengths=self.lengths[rows])

    def sentence(self, row: int) -> Self:
        """Return one sentence as a batch, without padding and in double precision.

        It is on the processor: Apple's GPU has no doubles, and one sentence is little work.
        """
        one, n = self.select([row]), int(self.lengths[row])
        parts = one.word[:, :n], one.unary, one.node[:, :n, :n], one.side[:, :n], one.binary
        one = replace(one, lengths=one.lengths.cpu())
        return one.with_parts(*(part.cpu().double() for part in parts))
