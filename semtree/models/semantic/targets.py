"""Find an opinion's targets from the scores of a model's head."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from numpy.typing import NDArray

from semtree.core.opinions import OpinionSpan
from semtree.core.parse import Span
from semtree.core.tree import Node

_LEAST_ODDS = 0.0  # the log-odds from which a word belongs to a target


def targets_by_head(odds: NDArray, leaves: Sequence[Node], span: OpinionSpan) -> Iterator[Span]:
    """`odds` is [opinion word, target word]."""
    neutral = span.node.grammar.neutral
    own = range(span.start, span.end)
    telling = [at for at in own if leaves[at].label != neutral] or list(own)
    chosen = (odds[telling, : len(leaves)].mean(0) > _LEAST_ODDS).tolist()
    for at, leaf in enumerate(leaves):
        chosen[at] &= leaf.polarity == "neutral" or at not in own
    for inside, run in groupby(range(len(leaves)), chosen.__getitem__):
        if inside and (places := list(run)):
            yield places[0], places[-1] + 1
