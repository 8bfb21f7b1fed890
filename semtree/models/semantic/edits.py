"""Edits are pure functions from potentials to potentials: they never run the encoder."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.chart import Potentials
from semtree.chart.logspace import IMPOSSIBLE, allow
from semtree.core.grammar.definition import Grammar
from semtree.core.matches import Match

_EVEN_ODDS = math.log(0.5)
_CANCELLING = -8.0  # the score for cancelling a word that only an entry makes an operator


class Pin(NamedTuple):
    """Words `start` to `end` - 1 form a node, which has one of `labels`, if given."""

    start: int
    end: int
    labels: tuple[str, ...] = ()


Change = Match | Pin | str  # a string is a kind of rule to switch off


def crossing(spans: Iterable[tuple[int, int]], words: int) -> NDArray[np.bool_]:
    """Return which spans [first, last] overlap one of the given ones without nesting."""
    mask = np.zeros((words, words), dtype=bool)
    for start, end in spans:
        mask[:start, start : end - 1] = True
        mask[start + 1 : end, end:] = True
    return mask


@lru_cache(maxsize=1_000)  # bounded, since each visitor of the app may bring a grammar
def other_labels(grammar: Grammar, labels: tuple[str, ...]) -> NDArray[np.bool_]:
    return np.array([symbol not in labels for symbol in grammar.symbols])


def mask_pins(barred: NDArray[np.bool_], pins: Sequence[Pin], grammar: Grammar) -> None:
    """Mark, in [first, last, label], the nodes that contradict a pin."""
    if phrases := [pin[:2] for pin in pins if pin.end > pin.start + 1]:
        barred[crossing(phrases, len(barred))] = True
    for start, end, labels in pins:
        if labels:
            barred[start, end - 1] |= other_labels(grammar, tuple(labels))


def with_pins(potentials: Potentials, pins: Sequence[Iterable[Pin]]) -> Potentials:
    """Keep only the trees that have the pinned nodes; `pins` has an item for each sentence."""
    barred = np.zeros(potentials.node.shape, dtype=bool)
    for own, sentence in zip(barred, pins, strict=True):
        mask_pins(own, list(sentence), potentials.grammar)
    mask = torch.from_numpy(barred).to(potentials.node.device)
    return replace(potentials, node=potentials.node.masked_fill(mask, IMPOSSIBLE))


def with_entries(potentials: Potentials, matches: Sequence[Sequence[Match]]) -> Potentials:
    """Overwrite the role scores of the matched words; `matches` has an item for each sentence.

    In a phrase, one word carries the role, the others are neutral and the span stays together.
    But an operator such as "far from" is left open, and its last word acts.
    """
    if not any(matches):
        return potentials
    grammar = potentials.grammar
    roles, operators = grammar.role_index, grammar.operators
    only = allow(torch.eye(len(roles), dtype=torch.bool, device=potentials.word.device))
    word, node = potentials.word.clone(), potentials.node.clone()
    for row, sentence in enumerate(matches):
        _dissolve_expressions(word[row], sentence, grammar)
        for start, end, role in sentence:
            beliefs = potentials.word[row, :, roles[role]]
            carrier = end - 1 if role in operators else start + int(beliefs[start:end].argmax())
            word[row, start:end] = only[roles[grammar.neutral]]
            word[row, carrier] = only[roles[role]]
            if role in operators and beliefs[carrier] < _EVEN_ODDS:
                # The model's view of this leaf was formed for another kind of word.
                node[row, carrier, carrier] = 0.0
                node[row, carrier, carrier, grammar.index[grammar.neutral]] = _CANCELLING
    phrases = [
        [Pin(start, end) for start, end, role in found if end > start + 1 and role not in operators]
        for found in matches
    ]
    edited = replace(potentials, word=word, node=node)
    return with_pins(edited, phrases) if any(phrases) else edited


def _dissolve_expressions(word: Tensor, matches: Sequence[Match], grammar: Grammar) -> None:
    """An entry on a part overrides its whole expression: the other parts become neutral words."""
    if not grammar.parts or not matches:
        return
    parts = [grammar.role_index[part] for part in grammar.parts]
    neutral = grammar.role_index[grammar.neutral]
    shares = word.detach()[:, parts].logsumexp(-1)
    position = 0
    for inside, run in groupby((shares > _EVEN_ODDS).tolist()):
        start, position = position, position + len(list(run))
        if inside and any(match.start < position and start < match.end for match in matches):
            word[start:position, parts] = IMPOSSIBLE
            word[start:position, neutral] = 0.0


def with_changes(potentials: Potentials, changes: Sequence[Sequence[Change]]) -> Potentials:
    """Apply entries, then pins and switches; `changes` has an item for each sentence."""
    potentials = with_entries(potentials, [[c for c in s if isinstance(c, Match)] for s in changes])
    pins = [[change for change in sentence if isinstance(change, Pin)] for sentence in changes]
    if any(pins):
        potentials = with_pins(_with_roles_open(potentials, pins), pins)
    if any(isinstance(change, str) for sentence in changes for change in sentence):
        grammar, device = potentials.grammar, potentials.binary.device
        binary, unary = (
            allow(torch.tensor([[r.kind not in s for r in rules] for s in changes], device=device))
            for rules in (grammar.binary, grammar.unary)
        )
        binary, unary = potentials.binary + binary, potentials.unary + unary
        return replace(potentials, binary=binary, unary=unary)
    return potentials


def _with_roles_open(potentials: Potentials, pins: Sequence[Sequence[Pin]]) -> Potentials:
    """A pin on a word holds even where the closed classes or an entry forbid its role."""
    word = potentials.word.clone()
    for row, sentence in enumerate(pins):
        for start, end, labels in sentence:
            role = potentials.grammar.role_index.get(labels[0]) if labels else None
            if end == start + 1 and role is not None and word[row, start, role] == IMPOSSIBLE:
                word[row, start, role] = 0.0
    return replace(potentials, word=word)
