"""What a word means out of context, read from the shared word vectors."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from semtree.nn.encoders.encoding import Sentences, pad_rows
from semtree.nn.encoders.vectors import UNKNOWN, shared_vectors

_WIDTH = 256


class WordPrior(nn.Module):
    """Scores a word's class. It is fitted to a lexicon before training, and then frozen.

    Sentences show a rare word too seldom to teach its polarity, and a tree that leaves
    "magnificent" neutral is wrong even when its verdict is right.
    """

    CLASSES = ("positive", "negative", "neutral")  # the order of its outputs

    def __init__(self) -> None:
        super().__init__()
        self.table = shared_vectors()
        self.layers = nn.Sequential(
            nn.Linear(self.table.size, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, 3)
        ).requires_grad_(False)

    def vectors(self, forms: Sequence[str]) -> Tensor:
        """Return the mean over each word's pieces [word, size]; a hyphen says nothing."""
        hyphen = self.table.rows["-"]
        pieces = [
            [r for r in self.table.pieces(f) if r not in (hyphen, UNKNOWN)] or [UNKNOWN]
            for f in forms
        ]
        return self.table.means(pieces).to(next(self.parameters()).device)

    def forward(self, sentences: Sentences) -> Tensor:
        """Return log probabilities [batch, word, 3], floored so that context can overrule them."""
        distinct = {form: at for at, form in enumerate({f: 0 for s in sentences for f in s})}
        beliefs = self.layers(self.vectors(list(distinct))).softmax(-1)
        return torch.log(beliefs + 0.02)[pad_rows([[distinct[f] for f in s] for s in sentences], 0)]
