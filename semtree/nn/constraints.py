"""Closed classes and scope: which words may be operators, and on which side they act."""

import torch
from torch import Tensor

from semtree.chart.logspace import allow
from semtree.function_words import FunctionWords
from semtree.grammar import LABELS, ROLES
from semtree.nn.encoding import Sentences, pad_rows

_ENDINGS = frozenset((".", "!", "?", "...", ")", '"', ";"))


def _inside_clause(word: str, following: str) -> bool:
    # A comma closes the clause of "though", but after "however" it opens one.
    return following[0].isalnum() if word == "though" else following not in _ENDINGS


class Constraints:
    def __init__(self, function_words: FunctionWords) -> None:
        allowed = {word: "PNO" + roles for word, roles in function_words.operators.items()}
        allowed |= dict.fromkeys(function_words.neutral, "O")
        self._rows = {word: row for row, word in enumerate(allowed, 1)}
        table = [[role in roles for role in ROLES] for roles in ("PNO", *allowed.values())]
        self._roles = allow(torch.tensor(table))
        self._forward_only = torch.tensor([label in ("+", "-") for label in LABELS])

    def roles(self, sentences: Sentences) -> Tensor:
        """Return 0 or -inf for each [batch, word, role]."""
        return self._roles[pad_rows([[self._rows.get(f, 0) for f in s] for s in sentences], 0)]

    def sides(self, sentences: Sentences) -> Tensor:
        """Return 0 or -inf for each [batch, word, side, label].

        The rules commute, so "but" could raise the clause on its left. A riser or reducer may do
        that only where it closes its clause, as in "It works, though."
        """
        inner = pad_rows([list(map(_inside_clause, s, (*s[1:], "."))) for s in sentences], 0)
        as_right_child = allow(~(inner.bool()[..., None] & self._forward_only))
        return torch.stack([torch.zeros_like(as_right_child), as_right_child], 2)
