"""The losses of annotated sentences, whose pins tell most of the tree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from semtree.chart import Potentials, TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, allow, logsumexp
from semtree.core.grammar.definition import CANCELLED, CLASSES, Grammar
from semtree.core.results.opinions import STRONGEST
from semtree.models.semantic.edits import mask_pins, other_labels
from semtree.training.data.examples import Sentence

WeightedLosses = tuple[Tensor, Tensor]  # losses, and a weight for each
Mask = NDArray[np.bool_]
_CROSSING_COST = 0.7  # for a node that crosses the parse


def tree_terms(
    trees: TreeDistribution, batch: Sequence[Sentence], labels: Sequence[int | None]
) -> WeightedLosses:
    """The negative log probability of the trees that agree with all that is known."""
    rows = [row for row, sentence in enumerate(batch) if sentence.annotated]
    every = trees.log_partition[rows]
    if not rows:
        return every, every.detach()
    potentials = trees.potentials if len(rows) == len(batch) else trees.potentials.select(rows)
    barred = np.zeros(potentials.node.shape, dtype=bool)
    costs = np.zeros(barred.shape[:3], dtype=np.float32)
    for at, sentence in enumerate(batch[row] for row in rows):
        mask_pins(barred[at], sentence.pins, potentials.grammar)
        _mask_runs(barred[at], sentence, potentials.grammar)
        _mask_groups(barred[at], sentence, potentials.grammar)
        if sentence.brackets:
            words = len(sentence.forms)
            costs[at, :words, :words] = _CROSSING_COST * sentence.crossing
    roles = _pinned_roles(potentials, [batch[row] for row in rows])
    node = potentials.node - torch.from_numpy(costs).to(every.device)[..., None]
    node = node.masked_fill(torch.from_numpy(barred).to(every.device), IMPOSSIBLE)
    agreeing = TreeDistribution(replace(potentials, word=potentials.word + allow(roles), node=node))
    classes = [[labels[row] in (at, None) for at in range(len(CLASSES))] for row in rows]
    allowed = allow(torch.tensor(classes, device=every.device))
    return every - logsumexp(agreeing.class_scores + allowed), torch.ones_like(every)


def _mask_runs(barred: Mask, sentence: Sentence, grammar: Grammar) -> None:
    """The parts of one expression make nothing of their own before all have joined."""
    phrases = [pin for pin in sentence.pins if pin.end > pin.start + 1]
    words = {pin.start: pin.labels for pin in sentence.pins if pin.end == pin.start + 1}
    for start, end, _ in phrases:
        own = words.get(start, ())
        joins = len(own) == 1 and grammar.labels[own[0]].function != "value"
        if joins and all(words.get(at) == own for at in range(start, end)):
            barred[start : end - 1, start : end - 1] |= other_labels(grammar, own)
            barred[start + 1 : end, start + 1 : end] |= other_labels(grammar, own)


def _mask_groups(barred: Mask, sentence: Sentence, grammar: Grammar) -> None:
    """An opinion's words join one another before they join any other: that is its scope."""
    groups = sentence.groups
    for at, (start, end, polarity) in enumerate(groups):
        before = groups[at - 1].end if at else 0
        after = groups[at + 1].start if at + 1 < len(groups) else len(barred)
        barred[:before, start : end - 1] = True
        barred[start + 1 : end, after:] = True
        if polarity:
            family = grammar.family(grammar.plain[polarity])
            barred[before : start + 1, end - 1 : after] |= other_labels(grammar, family)


@cache
def _roles_below(grammar: Grammar, labels: tuple[str, ...]) -> Mask:
    """Which roles can give a word one of these labels. A part that is named is the only way."""
    if labels and labels[0] in grammar.parts:
        return np.array([role in labels and role in grammar.parts for role in grammar.roles])
    idle = {rule.role for rule in grammar.unary if rule.kind == CANCELLED and rule.parent in labels}
    return np.array([not labels or role in labels or role in idle for role in grammar.roles])


def _pinned_roles(potentials: Potentials, batch: Sequence[Sentence]) -> Tensor:
    """Return which roles [batch, word, role] agree with the pins on words."""
    allowed = np.ones(potentials.word.shape, dtype=bool)
    for row, sentence in enumerate(batch):
        for start, end, labels in sentence.pins:
            if end == start + 1:
                allowed[row, start] = _roles_below(potentials.grammar, labels)
    return torch.from_numpy(allowed).to(potentials.word.device)


def pinned_role_terms(potentials: Potentials, batch: Sequence[Sentence]) -> WeightedLosses:
    """A word's role is one that its pin names. An idle function word may keep its usual role."""
    grammar = potentials.grammar
    allowed = np.ones(potentials.word.shape, dtype=bool)
    for row, sentence in enumerate(batch):
        entries = {at for match in sentence.matches for at in range(match.start, match.end)}
        for start, end, labels in sentence.pins if sentence.annotated else ():
            if labels and end == start + 1 and start not in entries:
                usual = grammar.usual_roles.get(sentence.forms[start])
                allowed[row, start] = _roles_below(grammar, labels) & _named(grammar, labels, usual)
    mask = torch.from_numpy(allowed).to(potentials.word.device)
    return -logsumexp(potentials.word + allow(mask)), (~mask).any(-1).float()


@cache
def _named(grammar: Grammar, labels: tuple[str, ...], usual: str | None) -> Mask:
    return np.array([role in labels or role == usual for role in grammar.roles])


def target_terms(logits: Tensor, batch: Sequence[Sentence]) -> WeightedLosses:
    """Each word belongs to an opinion's target, or does not. `logits` is [batch, word, word]."""
    known = [(row, o) for row, s in enumerate(batch) for o in s.opinions if o.target is not None]
    shares, wanted, real = np.zeros((3, len(known), logits.shape[1]), dtype=np.float32)
    for at, (row, (words, target, _)) in enumerate(known):
        shares[at, list(words)] = 1 / len(words)
        wanted[at, list(target or ())] = 1
        real[at, : len(batch[row].forms)] = 1
    share, truth, weights = (torch.from_numpy(x).to(logits.device) for x in (shares, wanted, real))
    odds = (share[..., None] * logits[[row for row, _ in known]]).sum(1)
    losses = (binary_cross_entropy_with_logits(odds, truth, reduction="none") * weights).sum(1)
    return losses, torch.ones_like(losses)


def strength_terms(strengths: Tensor, batch: Sequence[Sentence]) -> WeightedLosses:
    """Each word of an opinion has its strength. `strengths` is [batch, word]."""
    wanted, shares = np.zeros((2, *strengths.shape), dtype=np.float32)
    for row, sentence in enumerate(batch):
        for words, _, strength in sentence.opinions:
            if strength:
                wanted[row, list(words)] = min(strength, STRONGEST)
                shares[row, list(words)] = 1 / len(words)
    truth, weights = (torch.from_numpy(x).to(strengths.device) for x in (wanted, shares))
    return smooth_l1_loss(strengths, truth, reduction="none"), weights
