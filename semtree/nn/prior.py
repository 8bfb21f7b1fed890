"""What a word means out of context, read from the shared word vectors."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from semtree.nn.encoding import Sentences, pad_rows
from semtree.nn.vectors import UNKNOWN, shared_vectors

_WIDTH = 256


class WordPrior(nn.Module):
    """Scores the roles P, N and O. It is fitted to a lexicon before training, and then frozen.

    Sentences show a rare word too seldom to teach its polarity, and a tree that leaves
    "magnificent" neutral is wrong even when its verdict is right.
    """

    def __init__(self) -> None:
        super().__init__()
        self.table = shared_vectors()
        self.layers = nn.Sequential(
            nn.Linear(self.table.size, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 3)
        ).requires_grad_(False)

    def vectors(self, forms: Sequence[str]) -> Tensor:
        """Return the mean over each word's pieces [word, size]; a hyphen says nothing."""
        rows = pad_rows([self.table.pieces(form) for form in forms], UNKNOWN)
        rows = rows.masked_fill(rows == self.table.rows["-"], UNKNOWN)
        known = (rows != UNKNOWN).sum(1, keepdim=True).clamp(min=1)
        return (self.table.lookup(rows).sum(1) / known).to(next(self.parameters()).device)

    def forward(self, sentences: Sentences) -> Tensor:
        """Return log probabilities [batch, word, 3], floored so that context can overrule them."""
        distinct = {form: at for at, form in enumerate({f: 0 for s in sentences for f in s})}
        beliefs = self.layers(self.vectors(list(distinct))).softmax(-1)
        return torch.log(beliefs + 0.02)[pad_rows([[distinct[f] for f in s] for s in sentences], 0)]
