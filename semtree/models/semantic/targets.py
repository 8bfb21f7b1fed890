"""Find an opinion's targets from the scores of a model's head."""

from collections.abc import Iterator
from itertools import groupby

from numpy.typing import NDArray

from semtree.core.parse import Span
from semtree.core.results.opinions import OpinionSpan, telling_words
from semtree.core.results.target_rules import words_in_reach
from semtree.core.results.tree import FlatTree


def targets_by_head(
    odds: NDArray, tree: FlatTree, span: OpinionSpan, least: float = 0.0
) -> Iterator[Span]:
    """Yield the likeliest run of words, and any other that is likelier than not.

    `odds` is [opinion word, target word]. A word of a target has log-odds above `least`.
    """
    words, labels = range(span.start, span.end), tree.word_labels
    telling = telling_words(tree, words) or words
    own = (odds.take(telling, 0).sum(0)[: len(labels)] / len(telling)).tolist()
    for at in words:
        if tree.grammar.polarity(labels[at]) != "neutral":
            own[at] = least
    reach = words_in_reach(tree, span)
    needed = min(max(own[reach.start : reach.stop]), 0.0)
    for inside, run in groupby(reach, lambda at: own[at] > least):
        places = list(run)
        if inside and max(own[at] for at in places) >= needed:
            yield places[0], places[-1] + 1
