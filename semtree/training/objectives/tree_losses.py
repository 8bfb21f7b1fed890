"""The losses of annotated sentences, whose pins tell most of the tree."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from semtree.chart import Potentials, TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, allow, logsumexp
from semtree.core.grammar import CLASSES
from semtree.models.semantic.edits import with_pins
from semtree.training.data.examples import Sentence

Terms = tuple[Tensor, Tensor]  # losses and their weights
_CROSSING_COST = 0.7  # for a node that crosses the parse


def tree_terms(
    trees: TreeDistribution, batch: Sequence[Sentence], labels: Sequence[int | None]
) -> Terms:
    """The negative log probability of the trees that agree with all that is known."""
    rows = [row for row, sentence in enumerate(batch) if sentence.annotated]
    every = trees.log_partition[rows]
    if not rows:
        return every, every.detach()
    potentials = with_pins(trees.potentials.select(rows), [batch[row].pins for row in rows])
    costs = np.zeros(potentials.node.shape[:3], dtype=np.float32)
    for cost, row in zip(costs, rows, strict=True):
        words = len(batch[row].forms)
        cost[:words, :words] = _CROSSING_COST * batch[row].crossing
        _keep_opinions_apart(cost, batch[row])
    node = potentials.node - torch.from_numpy(costs).to(every.device)[..., None]
    agreeing = TreeDistribution(replace(potentials, node=node)).class_scores
    classes = [[labels[row] in (at, None) for at in range(len(CLASSES))] for row in rows]
    allowed = allow(torch.tensor(classes, device=every.device))
    return every - logsumexp(agreeing + allowed), torch.ones_like(every)


def _keep_opinions_apart(cost: np.ndarray, sentence: Sentence) -> None:
    """An opinion's words join one another before they join any other: that is its scope."""
    groups = sentence.groups
    for at, (start, end) in enumerate(groups):
        if at:
            cost[: groups[at - 1][1], start : end - 1] = -IMPOSSIBLE
        if at + 1 < len(groups):
            cost[start + 1 : end, groups[at + 1][0] :] = -IMPOSSIBLE


def pinned_role_terms(potentials: Potentials, batch: Sequence[Sentence]) -> Terms:
    """A word's role is one that its pin allows. An idle function word keeps its usual role."""
    grammar = potentials.grammar
    allowed = np.ones(potentials.word.shape, dtype=bool)
    known = np.zeros(allowed.shape[:2], dtype=np.float32)
    for row, sentence in enumerate(batch):
        entries = {at for match in sentence.matches for at in range(match.start, match.end)}
        for start, end, labels in sentence.pins if sentence.annotated else ():
            if labels and end == start + 1 and start not in entries:
                usual = grammar.usual_roles.get(sentence.forms[start])
                roles = (*labels, usual) if grammar.neutral in labels else labels
                allowed[row, start] = [role in roles for role in grammar.roles]
                known[row, start] = 1
    device = potentials.word.device
    chosen = logsumexp(potentials.word + allow(torch.from_numpy(allowed).to(device)))
    return -chosen, torch.from_numpy(known).to(device)


def target_terms(scores: Tensor, batch: Sequence[Sentence]) -> Terms:
    """Each word belongs to an opinion's target, or does not. `scores` is [batch, word, word]."""
    opinions = [(row, opinion) for row, s in enumerate(batch) for opinion in s.targets]
    shares, wanted, real = np.zeros((3, len(opinions), scores.shape[1]), dtype=np.float32)
    for at, (row, (words, target)) in enumerate(opinions):
        shares[at, list(words)] = 1 / len(words)
        wanted[at, list(target)] = 1
        real[at, : len(batch[row].forms)] = 1
    share, truth, weights = (torch.from_numpy(x).to(scores.device) for x in (shares, wanted, real))
    odds = (share[..., None] * scores[[row for row, _ in opinions]]).sum(1)
    losses = (binary_cross_entropy_with_logits(odds, truth, reduction="none") * weights).sum(1)
    return losses, torch.ones_like(losses)
