"""Find an opinion's targets from the scores of a model's head."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from numpy.typing import NDArray

from semtree.core.parse import Span
from semtree.core.results.opinions import OpinionSpan
from semtree.core.results.tree import Node


def targets_by_head(
    odds: NDArray, leaves: Sequence[Node], span: OpinionSpan, least: float = 0.0
) -> Iterator[Span]:
    """Yield the likeliest run of words, and any other that is likelier than not.

    `odds` is [opinion word, target word]. A word of a target has log-odds above `least`.
    """
    words, neutral = range(span.start, span.end), span.node.grammar.neutral
    telling = [at for at in words if leaves[at].label != neutral] or list(words)
    own = odds[telling, : len(leaves)].mean(0).tolist()
    for at in words:
        if leaves[at].polarity != "neutral":
            own[at] = least
    needed = min(max(own), 0.0)
    for inside, run in groupby(range(len(leaves)), lambda at: own[at] > least):
        places = list(run)
        if inside and max(own[at] for at in places) >= needed:
            yield places[0], places[-1] + 1
