"""A semantic tree, as plain and immutable nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from semtree.core.grammar.definition import Grammar, Polarity
from semtree.core.grammar.files import vocabulary
from semtree.core.parse import Span
from semtree.core.results.schema import Stored


class Branching(Stored):
    """What the nodes of every kind of tree have in common."""

    __slots__ = ()
    start: int
    end: int
    text: str
    children: tuple[Any, ...]

    def walk(self) -> Iterator[Self]:
        """Yield this node and all below it, parents first and from left to right."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def leaves(self) -> list[Self]:
        """Return the words below this node, from left to right."""
        return [node for node in self.walk() if not node.children]


@dataclass(frozen=True, slots=True)
class Node(Branching):
    """A phrase of a semantic tree. `text` is `original[start:end]`."""

    label: str
    rule: str  # its kind; "word" or "cancelled" on a leaf
    start: int
    end: int
    text: str
    probability: float  # that a tree with this root label has this node
    children: tuple["Node", ...] = ()
    role: str | None = None  # a leaf's label before the unary rule
    entry: str | None = None  # on a leaf, the text around it that a lexicon entry matched
    grammar: Grammar = field(default_factory=vocabulary, compare=False, repr=False)

    @property
    def polarity(self) -> Polarity:
        """ "negative", "neutral" or "positive", as its grammar says of its label."""
        return self.grammar.labels[self.label].polarity

    @property
    def is_operator(self) -> bool:
        """Whether it is an operator that acts. An idle one has the neutral label."""
        return self.label in self.grammar.operators

    def by_words(self) -> dict[Span, "Node"]:
        """Return every node by its first word and the one after its last, counted from 0."""
        leaves = self.leaves()
        first = {leaf.start: at for at, leaf in enumerate(leaves)}
        after = {leaf.end: at for at, leaf in enumerate(leaves, 1)}
        return {(first[node.start], after[node.end]): node for node in self.walk()}

    def differences(self, other: "Node") -> list["Node"]:
        """Return the nodes that another tree of the same sentence lacks, or labels otherwise."""
        theirs = {(node.start, node.end, node.label, node.role) for node in other.walk()}
        return [n for n in self.walk() if (n.start, n.end, n.label, n.role) not in theirs]
