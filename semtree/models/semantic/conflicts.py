"""Where edits leave a sentence no tree, give up as few of them as possible."""

from collections.abc import Callable, Sequence
from itertools import combinations, islice
from typing import TypeVar

from semtree.chart.logspace import IMPOSSIBLE

_MOST_TRIALS = 128  # sets of one size; with more edits than that allows, search greedily

T = TypeVar("T")


def fewest_overruled(edits: Sequence[T], log_partition: Callable[[list[T]], float]) -> list[T]:
    """Return the smallest set of edits to drop. Of equal sets, the model likes the rest best."""

    def without(dropped: Sequence[T]) -> float:
        return log_partition([edit for edit in edits if edit not in dropped])

    for size in range(1, len(edits) + 1):
        trials = list(islice(combinations(edits, size), _MOST_TRIALS + 1))
        if len(trials) > _MOST_TRIALS:
            break
        if without(best := max(trials, key=without)) > IMPOSSIBLE:
            return list(best)
    # Drop all, then restore each that still leaves a tree.
    dropped = list(edits)
    for edit in edits:
        if without(rest := [other for other in dropped if other != edit]) > IMPOSSIBLE:
            dropped = rest
    return dropped
