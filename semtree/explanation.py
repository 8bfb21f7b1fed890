"""Results: plain, immutable values that hold no tensors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from semtree.parse import Span
from semtree.whatif import Edit

FORMAT = 1
NOT_ENGLISH = "The text is probably not English, so the verdict means little."


@dataclass(frozen=True, slots=True)
class Node:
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

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, parents first and from left to right."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def leaves(self) -> list["Node"]:
        return [node for node in self.walk() if not node.children]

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

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            **({"role": self.role} if self.role else {}),
            **({"entry": self.entry} if self.entry else {}),
            "rule": self.rule,
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "probability": self.probability,
            "children": [child.to_dict() for child in self.children],
        }


@dataclass(frozen=True)
class Verdict:
    label: str  # "negative", "neutral" or "positive"
    probabilities: dict[str, float]

    @property
    def score(self) -> float:
        """p(positive) − p(negative)."""
        return self.probabilities["positive"] - self.probabilities["negative"]

    @property
    def runner_up(self) -> str:
        """The likeliest other label."""
        others = (label for label in self.probabilities if label != self.label)
        return max(others, key=self.probabilities.__getitem__)

    @property
    def opposite(self) -> str:
        """The other polarity; for a neutral verdict, the likelier one."""
        return {"positive": "negative", "negative": "positive"}.get(self.label, self.runner_up)

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "score": self.score, "probabilities": dict(self.probabilities)}


@dataclass(frozen=True)
class SentenceExplanation(Verdict):
    """A sentence's own verdict, its best tree, and its share in the verdict on the whole text."""

    weight: float
    tree: Node

    @property
    def start(self) -> int:
        return self.tree.start

    @property
    def end(self) -> int:
        return self.tree.end

    def to_dict(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "weight": self.weight}
        return place | super().to_dict() | {"tree": self.tree.to_dict()}


@dataclass(frozen=True)
class Explanation(Verdict):
    """The verdict on a text, with a tree for each sentence."""

    model: str
    text: str
    sentences: tuple[SentenceExplanation, ...]
    warnings: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()  # the what-ifs under which it holds

    @property
    def leading_sentence(self) -> SentenceExplanation:
        """Of the sentences that share the verdict, the one with the most weight."""
        return max(self.sentences, key=lambda s: (s.label == self.label, s.weight))

    def _repr_html_(self) -> str:
        from semtree.render.html import fragment

        return fragment(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "model": self.model,
            "text": self.text,
            **super().to_dict(),
            "warnings": list(self.warnings),
            "edits": [edit.to_dict() for edit in self.edits],
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }
