"""Composition cells: how two children make a parent."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from semtree.core.syntax_settings import RecursiveSettings, TreeLSTMSettings


class Composed(NamedTuple):
    states: Tensor  # [node, state], of which the first `size` values are what a classifier reads
    gates: Tensor | None  # [node, 2]: the mean of each child's forget gate


class Cell(nn.Module):
    """Maps children [node, 2, state] and tags [node, 3] (own, left, right) to `Composed`."""

    size: int
    leaf: nn.Linear
    embedding: nn.Embedding | None

    def words(self, vectors: Tensor) -> Tensor:
        """Return the states of leaves."""
        raise NotImplementedError


class RecursiveCell(Cell):
    """RNN and RNTN. The parent's tag may choose the matrix (TG), or the children's join in (TE)."""

    def __init__(self, settings: RecursiveSettings, inputs: int, tags: int) -> None:
        super().__init__()
        self.size = size = settings.size
        self.leaf = nn.Linear(inputs, size)
        embedded = settings.tags == "embedded"
        self.embedding = nn.Embedding(tags, settings.tag_size) if embedded else None
        joined = 2 * (size + settings.tag_size * embedded)
        self.count = 1 + settings.private_matrices * (settings.tags == "guided")
        self.matrices = nn.Linear(joined, self.count * size)
        self.tensor = nn.Parameter(torch.zeros(joined, size * joined)) if settings.tensor else None
        with torch.no_grad():  # start near the mean of the children, so that deep words are heard
            mean = torch.eye(size, joined // 2).repeat(self.count, 2) / 2
            self.matrices.weight.mul_(0.3).add_(mean)
            if self.embedding:
                self.embedding.weight.mul_(0.1)

    def words(self, vectors: Tensor) -> Tensor:
        return self.leaf(vectors).tanh()

    def forward(self, children: Tensor, tags: Tensor) -> Composed:
        if self.embedding:
            children = torch.cat([children, self.embedding(tags[:, 1:])], -1)
        joined = children.flatten(1)
        total = self.matrices(joined)
        if self.count > 1:
            chosen = tags[:, :1, None].clamp(max=self.count - 1).expand(-1, 1, self.size)
            total = total.view(-1, self.count, self.size).gather(1, chosen).squeeze(1)
        if self.tensor is not None:
            slices = (joined @ self.tensor).view(len(joined), self.size, -1)
            # A mean: summed, one Adam step on all the entries of a slice saturates the tanh.
            total = total + (slices * joined[:, None]).mean(-1)
        return Composed(total.tanh(), None)


class TreeLSTMCell(Cell):
    """Tree-LSTM, with gates from a table of tags (TW) or from their embeddings (TE).

    A state is h and then c. Gates are in the order input, output, left forget, right forget.
    """

    def __init__(self, settings: TreeLSTMSettings, inputs: int, tags: int) -> None:
        super().__init__()
        self.settings, self.tag_count = settings, tags
        self.size = size = settings.size
        self.leaf = nn.Linear(inputs, 2 * size)
        self.reads_children = settings.tags == "none" or settings.combined
        self.by_children = nn.Linear(2 * size, size * (5 if self.reads_children else 1))
        self.embedding = None
        if settings.tags == "embedded":
            self.embedding = nn.Embedding(tags, settings.tag_size)
            nn.init.normal_(self.embedding.weight, std=0.1)
            self.own: nn.Module = nn.Linear(settings.tag_size, 2 * size)
            self.forget: nn.Module = nn.Linear(settings.tag_size * (1 + settings.paired), size)
        elif settings.tags == "weighted":
            self.own = nn.Embedding.from_pretrained(torch.zeros(tags, 2 * size), freeze=False)
            rows = tags ** (1 + settings.paired)
            self.forget = nn.Embedding.from_pretrained(torch.zeros(rows, size), freeze=False)

    def words(self, vectors: Tensor) -> Tensor:
        memory, output = self.leaf(vectors).chunk(2, -1)
        return torch.cat([output.sigmoid() * memory.tanh(), memory], -1)

    def _by_tags(self, tags: Tensor) -> Tensor:
        paired = self.settings.paired
        own, below = tags[:, 0], tags[:, 1:]
        if self.embedding:
            own, below = self.embedding(own), self.embedding(below)
            below = torch.cat([own[:, None].expand_as(below), below], -1) if paired else below
        elif paired:
            below = own[:, None] * self.tag_count + below
        return torch.cat([self.own(own), self.forget(below).flatten(1)], -1)

    def forward(self, children: Tensor, tags: Tensor) -> Composed:
        hidden, memory = children.chunk(2, -1)
        update, gates = self.by_children(hidden.flatten(1)).tensor_split([self.size], -1)
        if not self.reads_children:
            gates = self._by_tags(tags)
        elif self.settings.tags != "none":
            gates = gates.lerp(self._by_tags(tags), self.settings.tag_share)
        enter, output, forget = gates.sigmoid().view(-1, 4, self.size).split([1, 1, 2], 1)
        memory = enter.squeeze(1) * update.tanh() + (forget * memory).sum(1)
        states = torch.cat([output.squeeze(1) * memory.tanh(), memory], -1)
        return Composed(states, forget.detach().mean(-1))
