"""Opinions, read off a tree together with the operators that change them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from semtree.core.parse import Span
from semtree.core.tree import Node


@dataclass(frozen=True)
class Target:
    """What an opinion is about. `text` is `original[start:end]`."""

    start: int
    end: int
    text: str

    def to_dict(self) -> dict[str, Any]:
        return {"start": self.start, "end": self.end, "text": self.text}


@dataclass(frozen=True)
class Opinion:
    """Praise or a complaint. One with two targets occurs twice, once with each."""

    start: int
    end: int
    text: str
    label: str  # "negative" or "positive"
    node: Node  # where the tree gives it that polarity
    target: Target | None = None

    def to_dict(self) -> dict[str, Any]:
        node = self.node
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "label": self.label,
            "node": {"start": node.start, "end": node.end, "label": node.label, "rule": node.rule},
            "target": self.target.to_dict() if self.target else None,
        }


class Voice(NamedTuple):
    """An opinion before its target is known. It covers words `start` to `end` - 1."""

    start: int
    end: int
    node: Node


FindTargets = Callable[[Sequence[Node], Voice], Iterable[Span]]  # is given the sentence's leaves


def read_opinions(tree: Node, find_targets: FindTargets) -> tuple[Opinion, ...]:
    """The losing side of a contrast is still an opinion, but what is only imagined is not."""
    leaves = tree.leaves()

    def placed(start: int, end: int) -> tuple[int, int, str]:
        first, last = leaves[start].start, leaves[end - 1].end
        return first, last, tree.text[first - tree.start : last - tree.start]

    opinions = []
    for voice in _voices(tree, 0)[0]:
        place, label = placed(*_whole_words(leaves, voice)), voice.node.polarity
        spans = list(find_targets(leaves, voice))
        targets: list[Target | None] = [Target(*placed(*span)) for span in spans]
        opinions += [Opinion(*place, label, voice.node, target) for target in targets or [None]]
    return tuple(opinions)


def _voices(node: Node, start: int) -> tuple[list[Voice], int]:
    """Return the voices below a node whose first word is `start`, and the end of its words."""
    if not node.children:
        return [Voice(start, start + 1, node)] * (node.polarity != "neutral"), start + 1
    left, right = node.children
    on_the_left, middle = _voices(left, start)
    on_the_right, end = _voices(right, middle)
    found = on_the_left + on_the_right
    polar = [child.polarity for child in node.children if child.polarity != "neutral"]
    if node.polarity == "neutral":
        return [], end
    if node.polarity in polar:
        return found, end
    if not polar:
        return [Voice(start, end, node)], end
    operator = (start, middle) if left.polarity == "neutral" else (middle, end)
    return [
        voice
        if voice.node.polarity == node.polarity
        else Voice(min(voice.start, operator[0]), max(voice.end, operator[1]), node)
        for voice in found
    ], end


def _whole_words(leaves: Sequence[Node], voice: Voice) -> Span:
    """Take in the rest of a contraction, and of the words that a lexicon entry matched."""
    start, end = voice.start, voice.end
    while start and _same_entry(leaves[start - 1], leaves[start], leaves[end - 1]):
        start -= 1
    while end < len(leaves) and _same_entry(leaves[end], leaves[end - 1], leaves[start]):
        end += 1
    before = leaves[start - 1] if start else None
    if before and before.end == leaves[start].start and before.text.isalpha():
        start -= leaves[start].is_operator
    return start, end


def _same_entry(candidate: Node, edge: Node, far_edge: Node) -> bool:
    if not edge.entry or candidate.entry != edge.entry:
        return False
    extent = max(candidate.end, edge.end) - min(candidate.start, edge.start)
    if far_edge.entry == edge.entry:
        extent = max(candidate.end, far_edge.end) - min(candidate.start, far_edge.start)
    return extent <= len(edge.entry)
