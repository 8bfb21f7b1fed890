"""Find an opinion's targets from the scores of a model's head."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from numpy.typing import NDArray

from semtree.core.opinions import OpinionSpan
from semtree.core.parse import Span
from semtree.core.tree import Node

_LEAST_ODDS = -1.0  # the log-odds from which a word may belong to a target


def targets_by_head(odds: NDArray, leaves: Sequence[Node], span: OpinionSpan) -> Iterator[Span]:
    """Yield the likeliest run of words, and any other that is likelier than not.

    `odds` is [opinion word, target word].
    """
    own = odds[span.own_words(leaves), : len(leaves)].mean(0).tolist()
    for at in range(span.start, span.end):
        if leaves[at].polarity != "neutral" or leaves[at].is_operator:
            own[at] = _LEAST_ODDS
    needed = min(max(own), 0.0)
    for inside, run in groupby(range(len(leaves)), lambda at: own[at] > _LEAST_ODDS):
        places = list(run)
        if inside and max(own[at] for at in places) >= needed:
            yield places[0], places[-1] + 1
