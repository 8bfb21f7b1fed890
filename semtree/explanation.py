"""Results: plain, immutable values that hold no tensors."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

FORMAT = 1


@dataclass(frozen=True)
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

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "model": self.model,
            "text": self.text,
            **super().to_dict(),
            "warnings": list(self.warnings),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }
