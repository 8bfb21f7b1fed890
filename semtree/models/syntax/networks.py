"""The two kinds of network: along a tree, and word by word."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from semtree.core.syntax_settings import (
    RecursiveSettings,
    SequentialSettings,
    SyntaxSettings,
    TreeLSTMSettings,
)
from semtree.models.syntax import levels
from semtree.models.syntax.cells import Cell, RecursiveCell, TreeLSTMCell
from semtree.models.syntax.regularisers import Regularisers
from semtree.models.syntax.trees import TaggedTree
from semtree.nn.dropout import Dropout
from semtree.nn.encoders.bilstm import mirrored
from semtree.nn.encoders.encoding import Sentences
from semtree.nn.encoders.vectors import UNKNOWN, shared_vectors
from semtree.nn.weights import StoredModule

_COMMON = 30_000  # rows of the vector table that get learned values too


class Words(nn.Module):
    """A word is the mean of its pieces' frozen vectors and learned values."""

    def __init__(self, settings: SyntaxSettings) -> None:
        super().__init__()
        self.table = shared_vectors()
        self.size = self.table.size + settings.word_size
        self.learned = nn.Parameter(torch.zeros(_COMMON, settings.word_size))
        self.dropout = Dropout(settings.vector_dropout)

    def forward(self, forms: Sequence[str]) -> Tensor:
        """Return [word, size]."""
        device, hyphen = self.learned.device, self.table.rows["-"]
        distinct = {form: at for at, form in enumerate(dict.fromkeys(forms))}
        pieces = [
            [r for r in self.table.pieces(form) if r != hyphen] or [hyphen] for form in distinct
        ]
        rows = torch.tensor([row for word in pieces for row in word])
        common = torch.where(rows < _COMMON, rows, UNKNOWN).to(device)
        frozen = self.table.lookup(rows).to(device)
        vectors = torch.cat([frozen, self.learned.index_select(0, common)], -1)
        counts = torch.tensor(list(map(len, pieces)), device=device)
        owners = torch.repeat_interleave(counts)
        totals = vectors.new_zeros(len(pieces), self.size).index_add(0, owners, vectors)
        places = torch.tensor([distinct[form] for form in forms], device=device)
        return self.dropout((totals / counts[:, None]).index_select(0, places))


class NodeScores(NamedTuple):
    """For all nodes of a batch, tree after tree."""

    logits: Tensor  # [node, class]
    gates: Tensor  # [node, 2]; NaN for a word, and in a cell that has none


class TreeNetwork(StoredModule):
    def __init__(
        self,
        settings: SyntaxSettings,
        cell: RecursiveSettings | TreeLSTMSettings,
        classes: int,
        tags: Sequence[str],
    ) -> None:
        super().__init__()
        self.tags = {tag: at for at, tag in enumerate(tags)}
        self.words = Words(settings)
        self.cell: Cell = (
            RecursiveCell(cell, self.words.size, len(tags))
            if isinstance(cell, RecursiveSettings)
            else TreeLSTMCell(cell, self.words.size, len(tags))
        )
        self.dropout = Dropout(settings.dropout)
        self.classifier = nn.Linear(cell.size, classes)

    def forward(self, trees: Sequence[TaggedTree]) -> NodeScores:
        vectors = self.words([form for tree in trees for form in tree.forms])
        other = len(self.tags) - 1
        tags = torch.tensor([self.tags.get(tag, other) for tree in trees for tag in tree.tags])
        states, gates = levels.encode(self.cell, trees, vectors, tags.to(vectors.device))
        assert gates is not None
        return NodeScores(self.classifier(self.dropout(states)), gates)


class WordScores(NamedTuple):
    last: Tensor  # [direction, batch, class]: each reader's logits after its last word
    readers: Tensor  # [direction, batch, word, class]: probabilities, first from the right

    @property
    def logits(self) -> Tensor:
        return self.last.mean(0)


class SequentialNetwork(StoredModule):
    """A lone LSTM reads from the right, so that it meets a negator after what that acts on."""

    def __init__(self, settings: SyntaxSettings, lstm: SequentialSettings, classes: int) -> None:
        super().__init__()
        self.words = Words(settings)
        directions = range(1 + lstm.bidirectional)
        self.readers = nn.ModuleList(
            nn.LSTM(self.words.size, lstm.size, batch_first=True) for _ in directions
        )
        self.dropout = Dropout(settings.dropout)
        self.classifiers = nn.ModuleList(nn.Linear(lstm.size, classes) for _ in directions)
        self.regularisers = Regularisers(lstm, classes) if lstm.regularisers else None

    def forward(self, sentences: Sentences) -> WordScores:
        vectors = self.words([form for forms in sentences for form in forms])
        lengths = torch.tensor(list(map(len, sentences)), device=vectors.device)
        rows = torch.arange(len(sentences), device=vectors.device)
        mirror = mirrored(lengths, max(map(len, sentences)))
        orders = mirror, torch.arange(mirror.shape[1], device=mirror.device).expand_as(mirror)
        last, steps = [], []
        for order, reader, classifier in zip(orders, self.readers, self.classifiers, strict=False):
            places = ((lengths.cumsum(0) - lengths)[:, None] + order).clamp(max=len(vectors) - 1)
            states = reader(vectors.index_select(0, places.flatten()).unflatten(0, places.shape))[0]
            last.append(classifier(self.dropout(states[rows, lengths - 1])))
            steps.append(classifier(states)[rows[:, None], order].softmax(-1))
        return WordScores(torch.stack(last), torch.stack(steps))


SyntaxNetwork = TreeNetwork | SequentialNetwork


def build(settings: SyntaxSettings, classes: int, tags: Sequence[str]) -> SyntaxNetwork:
    if isinstance(settings.encoder, SequentialSettings):
        return SequentialNetwork(settings, settings.encoder, classes)
    return TreeNetwork(settings, settings.encoder, classes, tags)
