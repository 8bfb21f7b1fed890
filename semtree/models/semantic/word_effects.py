"""What each word does for the verdict: an exact what-if for all words at once.

The trees in which a word's role is O hold its marginal's share of each class's total, so one
backward pass for each class gives the verdict of every such what-if.
"""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from semtree.chart import Potentials, TreeDistribution
from semtree.chart.logspace import allow, logsumexp
from semtree.core.grammar.definition import CLASSES

_BARELY = -100.0  # the score of O for a word whose entry forbids it


def odds_if_neutral(
    potentials: Potentials, verdicts: Tensor, calibrated: Callable[[Tensor], Tensor]
) -> Tensor:
    """Return each verdict's log-odds [batch, word] if the word is made neutral. Pins still hold."""
    neutral = potentials.grammar.role_index[potentials.grammar.neutral]
    word = potentials.word.clone()
    word[..., neutral] = word[..., neutral].clamp(min=_BARELY)
    trees = TreeDistribution(replace(potentials, word=word)).for_marginals()
    marginals = [
        trees.marginals(trees.rooted_in(torch.full_like(verdicts, at))).word[..., neutral]
        for at in range(len(CLASSES))
    ]
    shares = torch.stack(marginals, -1).clamp(min=torch.finfo(word.dtype).tiny).log()
    own = one_hot(verdicts, len(CLASSES)).bool()[:, None]
    given = calibrated(trees.class_scores[:, None] + shares)
    return logsumexp(given + allow(own)) - logsumexp(given + allow(~own))
