"""Offsets to the rules' scores that trade the precision of opinions against their recall."""

import torch
from torch import Tensor

from semtree.core.grammar.definition import WORD, Grammar


def rule_offsets(
    grammar: Grammar, *, expression: float, word: float = 0.0
) -> tuple[Tensor, Tensor]:
    """Return an offset for each unary rule, and one for each binary rule.

    `word` goes to each polar word and each part. An expression, an event or a request earns
    `expression` once, so more are found without being stretched.
    """
    polar = {label for label in grammar.symbols if grammar.polarity(label) != "neutral"}
    unary, binary = torch.zeros(len(grammar.unary)), torch.zeros(len(grammar.binary))
    for at, own in enumerate(grammar.unary):
        if own.kind == WORD and (own.parent in grammar.parts or own.parent in polar):
            unary[at] = word
        elif own.role in grammar.parts and own.parent in polar:
            unary[at] = expression
    for at, rule in enumerate(grammar.binary):
        if rule.parent in polar and not polar & {rule.left, rule.right}:
            binary[at] = expression
    return unary, binary
