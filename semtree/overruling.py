"""Where a lexicon's entries leave a sentence no tree, give up as few of them as possible."""

from collections.abc import Sequence
from itertools import combinations, islice

from semtree.chart import Potentials, TreeDistribution
from semtree.edits import Match, with_entries

_MOST_TRIALS = 128  # sets of one size; with more entries than that allows, search greedily


def fewest_overruled(sentence: Potentials, matches: Sequence[Match]) -> list[Match]:
    """Return the smallest set of matches to drop. Of equal sets, the model likes the rest best."""
    dropped: tuple[Match, ...] = ()
    for size in range(1, len(matches) + 1):
        trials = list(islice(combinations(matches, size), _MOST_TRIALS + 1))
        if len(trials) > _MOST_TRIALS:
            return _greedily(sentence, matches)
        score, dropped = max((_score(sentence, matches, trial), trial) for trial in trials)
        if score > float("-inf"):
            break
    return list(dropped)


def _greedily(sentence: Potentials, matches: Sequence[Match]) -> list[Match]:
    """Drop all, then restore each that still leaves a tree."""
    dropped = list(matches)
    for match in matches:
        rest = [other for other in dropped if other != match]
        if _score(sentence, matches, rest) > float("-inf"):
            dropped = rest
    return dropped


def _score(sentence: Potentials, matches: Sequence[Match], dropped: Sequence[Match]) -> float:
    kept = [match for match in matches if match not in dropped]
    return float(TreeDistribution(with_entries(sentence, [kept])).log_partition)
