"""The measures themselves. Each returns a percentage."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Protocol

from semtree.core.grammar.definition import CLASSES
from semtree.core.parse import Parse, Span
from semtree.core.results.comparison import span_f1
from semtree.core.results.verdicts import Verdict, leaning


class GivesVerdicts(Protocol):
    def predict_many(self, inputs: Iterable[str]) -> Sequence[Verdict]: ...


def percent(hits: Iterable[float]) -> float:
    return 100 * fmean(list(hits) or [0.0])


def tree_f1(pairs: Iterable[tuple[Iterable[Span], Iterable[Span]]]) -> float:
    """The mean over sentences."""
    return percent(span_f1(*pair) for pair in pairs)


def parse_scores(found: Sequence[Parse], true: Sequence[Parse]) -> dict[str, float]:
    """F1 over all labelled brackets above the tags, punctuation included, and tagging accuracy."""

    def brackets(parses: Sequence[Parse]) -> Counter[tuple[int, int, int, str]]:
        return Counter(
            (row, i, j, label)
            for row, parse in enumerate(parses)
            for (i, j), labels in parse.labels.items()
            for label in labels[: -1 if j == i + 1 else None]
        )

    ours, theirs = brackets(found), brackets(true)
    tags = (zip(a.tags, b.tags, strict=True) for a, b in zip(found, true, strict=True))
    return {
        "bracket_f1": 200 * (ours & theirs).total() / (ours.total() + theirs.total() or 1),
        "tagging_accuracy": percent(a == b for pairs in tags for a, b in pairs),
    }


def mean_recall(pairs: Iterable[tuple[str, str]]) -> float:
    """The mean over true classes of recall, from (found, true) pairs."""
    hits = defaultdict(list)
    for found, true in pairs:
        hits[true].append(found == true)
    return percent(map(fmean, hits.values()))


def is_right(scores: Sequence[float], label: int | None, *, two_way: bool) -> bool:
    """Whether the best of the negative, neutral and positive scores is at a position.

    With `two_way`, neutral is not on offer.
    """
    best = CLASSES.index(leaning(scores[2] - scores[0])) if two_way else scores.index(max(scores))
    return best == label


def calibration_error(answers: Sequence[tuple[float, bool]], bins: int = 10) -> float:
    """Expected calibration error over equal bins, from (confidence, is right) pairs."""
    gaps = [0.0] * bins
    for confidence, right in answers:
        gaps[min(int(confidence * bins), bins - 1)] += confidence - right
    return 100 * sum(map(abs, gaps)) / len(answers)
