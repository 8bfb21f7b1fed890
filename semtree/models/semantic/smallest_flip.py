"""Find the smallest change that gives a sentence, or a text, another verdict."""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from semtree.chart import TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, logsumexp
from semtree.core.grammar.definition import CLASSES
from semtree.core.results.whatif import Edit, PinLabel, SwitchOff
from semtree.models.semantic.decoding import SentenceInText
from semtree.models.semantic.edits import Pin, with_changes

Calibrate = Callable[[Tensor], Tensor]  # class scores to log probabilities


def smallest_flip(
    trees: TreeDistribution, passage: SentenceInText, target: int, calibrate: Calibrate
) -> Edit | None:
    """Try a word, then a kind of rule, then ever longer phrases; of equals, take the likeliest.

    The trees of a class that hold a node have its total score times the node's marginal, so one
    backward pass for each class gives the verdict under every single pin.
    """
    words, device = len(passage.words), trees.class_scores.device
    grammar = trees.potentials.grammar
    roots = [trees.rooted_in(torch.tensor([at], device=device)) for at in range(len(CLASSES))]
    joint = torch.stack([trees.node_marginals(root)[0].log() for root in roots], -1)
    joint = joint + trees.class_scores[0]  # [first, last, label, class]
    pinned = {(c.start, c.end) for c in passage.changes if isinstance(c, Pin)}
    for width in range(1, max(2, words)):
        scores = joint.diagonal(width - 1).permute(2, 0, 1)  # [span, label, class]
        if width == 1:
            labels = grammar.entry_roles
            scores = scores[:, [grammar.index[label] for label in labels]]
        else:
            labels = tuple(grammar.plain[name] for name in CLASSES)
            unfinished = [grammar.index[label] for label in (*grammar.operators, *grammar.parts)]
            scores[:, unfinished] = IMPOSSIBLE
            scores = trees.by_class(scores.transpose(1, 2)).transpose(1, 2)
        totals = _log_totals(scores, target, calibrate)
        totals[[start for start, end in pinned if end - start == width]] = IMPOSSIBLE
        if totals.max() > IMPOSSIBLE:
            at, label = divmod(int(totals.argmax()), len(labels))
            first, last = passage.words[at], passage.words[at + width - 1]
            return PinLabel(first.start, last.end, labels[label])
        if width == 1 and (switch := _switch(trees, target, calibrate)):
            return switch
    return None


def fewest_edits(
    candidates: Iterable[Edit], suffice: Callable[[Sequence[Edit]], bool]
) -> tuple[Edit, ...] | None:
    """Take candidates until they suffice, then drop each that is not needed, from the last."""
    taken: list[Edit] = []
    for edit in candidates:
        if edit not in taken and suffice(taken := [*taken, edit]):
            break
    else:
        return None
    for edit in reversed(taken[:-1]):
        if suffice(rest := [other for other in taken if other != edit]):
            taken = rest
    return tuple(taken)


def _log_totals(scores: Tensor, target: int, calibrate: Calibrate) -> Tensor:
    """Return the log total of class scores [..., class] whose verdict is the target, or -inf."""
    return logsumexp(scores).masked_fill(calibrate(scores).argmax(-1) != target, IMPOSSIBLE)


def _switch(trees: TreeDistribution, target: int, calibrate: Calibrate) -> SwitchOff | None:
    kinds = trees.potentials.grammar.switches
    trials = with_changes(trees.potentials.select([0] * len(kinds)), [[kind] for kind in kinds])
    totals = _log_totals(TreeDistribution(trials).class_scores, target, calibrate)
    return SwitchOff(kinds[int(totals.argmax())]) if totals.max() > IMPOSSIBLE else None
