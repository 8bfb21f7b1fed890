"""Binary trees with a tag on every node."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from semtree.core.parse import Parse, Span

OTHER = "other"
_MOST_TAGS = 50
# Where the head is among a phrase's children: the first with one of these labels, or else this one.
_HEADS = {
    "S": (("VP", "S"), 0),
    "SINV": (("VP",), 0),
    "NP": (("NP",), -1),
    "NML": ((), -1),
    "ADJP": (("ADJP",), -1),
    "ADVP": (("ADVP",), -1),
}


@dataclass(frozen=True)
class TaggedTree:
    """The nodes are the words in order, and then the phrases, each after its children."""

    forms: tuple[str, ...]
    spans: tuple[Span, ...]
    tags: tuple[str, ...]

    @classmethod
    def tagged(cls, forms: Sequence[str], spans: Iterable[Span], parse: Parse) -> Self:
        """Copy tags by span. A span that the parse lacks gets @ and the label of the one above."""

        def tag(i: int, j: int) -> str:
            if (i, j) in parse.labels:
                return parse.labels[i, j][-1]
            around = min((b - a, (a, b)) for a, b in parse.labels if a <= i and j <= b)[1]
            return f"@{parse.labels[around][-1]}"

        ordered = tuple(sorted(spans, key=lambda span: (span[1] - span[0], span)))
        return cls(tuple(forms), ordered, tuple(tag(*span) for span in ordered))

    @classmethod
    def of(cls, forms: Sequence[str], parse: Parse) -> Self:
        """Binarise as SST does: a head takes its right sisters first, and then its left ones."""
        return cls.tagged(forms, {*parse.labels, *_around_heads(parse)}, parse)

    @cached_property
    def children(self) -> NDArray[np.int64]:
        """[node, 2], with -1 for a word."""
        words = len(self.forms)
        children = np.full((len(self.spans), 2), -1)
        widest = list(range(words))  # so far, by first word
        for node, (start, _) in enumerate(self.spans[words:], words):
            children[node] = widest[start], widest[self.spans[widest[start]][1]]
            widest[start] = node
        return children

    @cached_property
    def heights(self) -> NDArray[np.int64]:
        heights = [0] * len(self.forms)
        for left, right in self.children[len(heights) :].tolist():
            heights.append(1 + max(heights[left], heights[right]))
        return np.array(heights)


def _around_heads(parse: Parse) -> Iterator[Span]:
    for span, labels in parse.labels.items():
        if len(children := list(parse.children(span))) > 2:
            wanted, default = _HEADS.get(labels[-1], ((), 0))
            head = next((c for c in children if parse.spans[c] in wanted), children[default])
            yield from ((head[0], end) for _, end in children if end > head[1])
            yield from ((start, span[1]) for start, _ in children if start < head[0])


def commonest_tags(trees: Iterable[TaggedTree]) -> tuple[str, ...]:
    """Return the phrases' tags by falling frequency, then the words', then one for all others."""
    counts = Counter(
        (node < len(tree.forms), tag) for tree in trees for node, tag in enumerate(tree.tags)
    )
    kept = sorted((key for key, _ in counts.most_common(_MOST_TAGS - 1)), key=lambda key: key[0])
    return (*dict.fromkeys(tag for _, tag in kept), OTHER)
