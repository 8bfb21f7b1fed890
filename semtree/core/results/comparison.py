"""Set a semantic tree beside a constituency parse of the same words."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from semtree.core.parse import Parse, Span
from semtree.core.results.explanation import Node
from semtree.util.errors import SemtreeError


@dataclass(frozen=True)
class Comparison:
    """Spans of two or more words, each as (first word, last word + 1)."""

    shared: frozenset[Span]
    crossing: frozenset[Span]  # the tree's, which overlap a constituent without nesting
    crossed: frozenset[Span]  # those constituents
    f1: float  # the paper's tree F1, in percent


def compare(tree: Node, parse: Parse) -> Comparison:
    """Find the spans that a tree shares with a parse of its words, and those that cross."""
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
    """Unlabelled F1 on spans of two or more words. Two trees of one word agree in full."""
    ours, theirs = _phrases(found), _phrases(true)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def right_branching(words: int, closing_marks: int = 1) -> set[Span]:
    """The trivial baseline. The marks that close the sentence are attached last, one by one.

    The figure on SST-2 takes every sentence to end in one mark, as nearly all do.
    """
    body = words - closing_marks
    return {(start, body) for start in range(body)} | {(0, end) for end in range(body, words + 1)}


def baseline_f1(parse: Parse) -> float:
    """Return the tree F1, in percent, of the right-branching tree over a parse's words."""
    marks = takewhile(lambda word: not any(map(str.isalnum, word)), reversed(parse.words))
    return 100 * span_f1(right_branching(len(parse.words), len(list(marks))), parse.spans)


def _phrases(spans: Iterable[Span]) -> frozenset[Span]:
    return frozenset((i, j) for i, j in spans if j > i + 1)


def _cross(a: Span, b: Span) -> bool:
    return a[0] < b[0] < a[1] < b[1]
