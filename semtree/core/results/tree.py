"""A semantic tree: as plain and immutable nodes, and as the arrays from which they are made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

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


class _DeferredChildren:
    """A node from `FlatTree.node` lacks its children, and builds them when they are first read."""

    __slots__ = ("_origin",)
    _origin: tuple["FlatTree", int]

    if not TYPE_CHECKING:  # or else any misspelt attribute would pass

        def __getattr__(self, name: str) -> tuple["Node", ...]:
            if name != "children":
                return object.__getattribute__(self, name)
            tree, at = self._origin
            object.__setattr__(self, name, children := tree.child_nodes(at))
            return children


@dataclass(frozen=True, slots=True)
class Node(Branching, _DeferredChildren):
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


@dataclass(frozen=True, eq=False)
class FlatTree:
    """A tree without an object for each node. Models give these, and opinions are read from them.

    A node is a position in `spans`, `labels`, `rules` and `probabilities`. Children come before
    their parent, and the left one's subtree before the right one's.
    """

    grammar: Grammar
    text: str  # from the first word to the last
    # For each word:
    starts: Sequence[int]
    ends: Sequence[int]
    roles: Sequence[str | None]
    entries: Sequence[str | None]
    # For each node:
    spans: Sequence[Span]
    labels: Sequence[str]
    rules: Sequence[str]
    probabilities: Sequence[float]

    @classmethod
    def of(cls, root: Node) -> "FlatTree":
        """Flatten a tree in which every phrase has two children, unless it came from a flat one."""
        origin, at = getattr(root, "_origin", (None, 0))
        if origin and at == len(origin.spans) - 1:
            return origin
        words: list[tuple[int, int, str | None, str | None]] = []
        nodes: list[tuple[Span, str, str, float]] = []

        def add(node: Node) -> None:
            first = len(words)
            for child in node.children:
                add(child)
            if not node.children:
                words.append((node.start, node.end, node.role, node.entry))
            nodes.append(((first, len(words)), node.label, node.rule, node.probability))

        add(root)
        return cls(root.grammar, root.text, *zip(*words, strict=True), *zip(*nodes, strict=True))

    @cached_property
    def word_labels(self) -> list[str]:
        return [x for (i, j), x in zip(self.spans, self.labels, strict=True) if j - i == 1]

    def children(self, at: int) -> tuple[int, int]:
        """Return the positions of a phrase's left and right child."""
        start, end = self.spans[at - 1]
        return at - 2 * (end - start), at - 1

    def characters(self, start: int, end: int) -> tuple[int, int, str]:
        """Return the offsets and the text of words `start` to `end` - 1."""
        first, last, offset = self.starts[start], self.ends[end - 1], self.starts[0]
        return first, last, self.text[first - offset : last - offset]

    def node(self, at: int = -1) -> Node:
        """Return a node, by default the root. Those below it are built if they are asked for."""
        node = self._node(at, ())
        if node.role is None:
            object.__delattr__(node, "children")
            object.__setattr__(node, "_origin", (self, at % len(self.spans)))
        return node

    def child_nodes(self, at: int) -> tuple[Node, ...]:
        """Build all the nodes below one, and return its children."""
        start, end = self.spans[at]
        built: list[Node] = []
        for below in range(at - 2 * (end - start - 1), at):
            i, j = self.spans[below]
            if j - i == 1:
                built.append(self._node(below, ()))
            else:
                built[-2:] = [self._node(below, (built[-2], built[-1]))]
        return tuple(built)

    def _node(self, at: int, children: tuple[Node, ...]) -> Node:
        i, j = self.spans[at]
        role, entry = (self.roles[i], self.entries[i]) if j - i == 1 else (None, None)
        start, end, text = self.characters(i, j)
        label, rule, probability = self.labels[at], self.rules[at], self.probabilities[at]
        return Node(label, rule, start, end, text, probability, children, role, entry, self.grammar)
