"""The two losses on what is known of a sentence's tree: its nodes, and its words' roles.

Both are marginal likelihoods: they sum over all the trees, or all the roles, that agree.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.chart import Potentials, TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, allow, logsumexp
from semtree.core.grammar.definition import CANCELLED, CLASSES, Grammar
from semtree.models.semantic.edits import mask_pins, other_labels
from semtree.training.data.examples import Sentence

WeightedLosses = tuple[Tensor, Tensor]  # losses, and a weight for each
Mask = NDArray[np.bool_]
KnownRoles = Iterable[tuple[int, Mask]]  # positions of words, each with the roles that it may have
# For a node that crosses the parse: in an annotated sentence, and in one that is only guided.
_ANNOTATED_CROSSING_COST, _GUIDED_CROSSING_COST = 0.7, 1.5
_DISAGREEMENT_COSTS = (3.0, 1.5, 3.0)  # for a node that is not of its phrase's class, by class


def tree_terms(
    trees: TreeDistribution, batch: Sequence[Sentence], labels: Sequence[int | None]
) -> tuple[Tensor, Tensor]:
    """Return the negative log probability of the trees that agree with all that is known.

    An annotated sentence learns its verdict with its tree. Any other is only guided: its verdict
    is given, so it needs one. The second tensor says which of the losses are of annotated ones.
    """
    rows = [
        row
        for row, (sentence, label) in enumerate(zip(batch, labels, strict=True))
        if sentence.annotated or (label is not None and (sentence.pins or sentence.brackets))
    ]
    every = trees.class_scores[rows]
    annotated = every.new_tensor([batch[row].annotated for row in rows], dtype=torch.bool)
    if not rows:
        return every.flatten(), annotated
    potentials = trees.potentials if len(rows) == len(batch) else trees.potentials.select(rows)
    agreeing = TreeDistribution(_constrained(potentials, [batch[row] for row in rows])).class_scores
    classes = [[labels[row] in (at, None) for at in range(len(CLASSES))] for row in rows]
    verdict = annotated.new_tensor(classes)
    given = verdict | annotated[:, None]
    return logsumexp(every + allow(given)) - logsumexp(agreeing + allow(verdict)), annotated


def _constrained(potentials: Potentials, batch: Sequence[Sentence]) -> Potentials:
    """Forbid what contradicts a pin or a scope. A parse or a phrase's class only sets a cost."""
    grammar, device = potentials.grammar, potentials.node.device
    label_classes = np.array([CLASSES.index(grammar.polarity(x)) for x in grammar.symbols])
    barred = np.zeros(potentials.node.shape, dtype=bool)
    costs = np.zeros(barred.shape, dtype=np.float32)
    for own_barred, own_costs, sentence in zip(barred, costs, batch, strict=True):
        mask_pins(own_barred, sentence.pins, grammar)
        if sentence.annotated:
            _mask_runs(own_barred, sentence, grammar)
            _mask_groups(own_barred, sentence, grammar)
        if sentence.brackets:
            cost = _ANNOTATED_CROSSING_COST if sentence.annotated else _GUIDED_CROSSING_COST
            words = len(sentence.forms)
            own_costs[:words, :words] = cost * sentence.crossing[..., None]
        for (start, end), wanted in sentence.phrases.items():
            own_costs[start, end - 1, wanted != label_classes] += _DISAGREEMENT_COSTS[wanted]
    node = potentials.node - torch.from_numpy(costs).to(device)
    node = node.masked_fill(torch.from_numpy(barred).to(device), IMPOSSIBLE)
    roles = _role_mask(potentials, (_possible_roles(sentence, grammar) for sentence in batch))
    return replace(potentials, word=potentials.word + allow(roles), node=node)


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


def role_terms(potentials: Potentials, known: Iterable[KnownRoles]) -> WeightedLosses:
    """The negative log probability of the roles that a word may have: equation 15, for sets."""
    allowed = _role_mask(potentials, known)
    return -logsumexp(potentials.word + allow(allowed)), (~allowed).any(-1).float()


def lexicon_roles(
    sentence: Sentence, grammar: Grammar, lexicon: Mapping[str, str], *, yield_to_pins: bool
) -> KnownRoles:
    """A listed word has its role. With `yield_to_pins`, not where a pin makes it act."""
    pins = (pin for pin in sentence.pins if yield_to_pins and pin.end == pin.start + 1)
    acting = {pin.start for pin in pins if grammar.neutral not in pin.labels[:1]}
    for at, form in enumerate(sentence.forms):
        if form in lexicon and at not in acting:
            yield at, _only(grammar, (lexicon[form],))


def pinned_roles(sentence: Sentence, grammar: Grammar) -> KnownRoles:
    """A word's role is one that its pin names. An idle function word may keep its usual role."""
    entries = {at for match in sentence.matches for at in range(match.start, match.end)}
    for at, labels in _annotated_words(sentence):
        if at not in entries:
            usual = grammar.usual_roles.get(sentence.forms[at])
            yield at, _roles_below(grammar, labels) & _only(grammar, (*labels, usual))


def _possible_roles(sentence: Sentence, grammar: Grammar) -> KnownRoles:
    """A word's role is any from which the grammar can make a label that its pin names."""
    return [(at, _roles_below(grammar, labels)) for at, labels in _annotated_words(sentence)]


def _annotated_words(sentence: Sentence) -> Iterator[tuple[int, tuple[str, ...]]]:
    for start, end, labels in sentence.pins if sentence.annotated else ():
        if labels and end == start + 1:
            yield start, labels


def _role_mask(potentials: Potentials, known: Iterable[KnownRoles]) -> Tensor:
    """Return which roles are allowed [batch, word, role]. `known` has an item for each sentence."""
    allowed = np.ones(potentials.word.shape, dtype=bool)
    for own, words in zip(allowed, known, strict=True):
        for at, roles in words:
            own[at] = roles
    return torch.from_numpy(allowed).to(potentials.word.device)


@cache
def _roles_below(grammar: Grammar, labels: tuple[str, ...]) -> Mask:
    """Which roles can give a word one of these labels. A part that is named is the only way."""
    if labels[0] in grammar.parts:
        return np.array([role in labels and role in grammar.parts for role in grammar.roles])
    idle = (rule.role for rule in grammar.unary if rule.kind == CANCELLED and rule.parent in labels)
    return _only(grammar, (*labels, *idle))


@cache
def _only(grammar: Grammar, roles: tuple[str | None, ...]) -> Mask:
    return np.array([role in roles for role in grammar.roles])
