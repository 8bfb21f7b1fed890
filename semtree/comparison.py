"""Set a semantic tree beside a constituency parse of the same words."""

from collections.abc import Iterable
from dataclasses import dataclass

from semtree.errors import SemtreeError
from semtree.explanation import Node
from semtree.parse import Parse, Span


@dataclass(frozen=True)
class Comparison:
    """Spans of two or more words, each as (first word, last word + 1)."""

    shared: frozenset[Span]
    crossing: frozenset[Span]  # the tree's, which overlap a constituent without nesting
    crossed: frozenset[Span]  # those constituents
    f1: float  # the paper's tree F1, in percent


def compare(tree: Node, parse: Parse) -> Comparison:
    if (words := len(tree.leaves())) != len(parse.words):
        raise SemtreeError(
            f"the tree has {words} words and the parse {len(parse.words)}; "
            "explain the parse's words as a list"
        )
    ours, theirs = _phrases(tree.by_words()), _phrases(parse.spans)
    pairs = [(a, b) for a in ours for b in theirs if _cross(a, b) or _cross(b, a)]
    crossing, crossed = (frozenset(pair[side] for pair in pairs) for side in (0, 1))
    return Comparison(ours & theirs, crossing, crossed, 100 * span_f1(ours, theirs))


def span_f1(found: Iterable[Span], true: Iterable[Span]) -> float:
    """Unlabelled F1 on spans of two or more words."""
    ours, theirs = _phrases(found), _phrases(true)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def right_branching(words: int) -> set[Span]:
    """The trivial baseline, in which the last word is attached at the root."""
    return {(0, words)} | {(start, words - 1) for start in range(words - 1)}


def _phrases(spans: Iterable[Span]) -> frozenset[Span]:
    return frozenset((i, j) for i, j in spans if j > i + 1)


def _cross(a: Span, b: Span) -> bool:
    return a[0] < b[0] < a[1] < b[1]
