"""What an encoder gives the heads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from semtree.store import BaseIdentity

Sentences = Sequence[Sequence[str]]


class Encoding(NamedTuple):
    """Word representations [batch, word, size], zero in the padding."""

    low: Tensor  # what word roles are read from
    top: Tensor


class Encoder(nn.Module):
    """Maps `Sentences` to an `Encoding` of these sizes."""

    low_size: int
    top_size: int
    base: BaseIdentity | None = None  # the pretrained encoder under it, if any

    def use_int8(self, *, training: bool) -> None:
        """Multiply in integers where that is quicker. Unless training, weights must not change."""

    def merge_adapters(self) -> None:
        """Add any adapters into the weights that they change, which ends their training."""


def pad_rows(rows: Sequence[Sequence[int]], fill: int) -> Tensor:
    padded = np.full((len(rows), max(map(len, rows))), fill, np.int64)
    for into, row in zip(padded, rows, strict=True):
        into[: len(row)] = row
    return torch.from_numpy(padded)


def pool_pieces(low: Tensor, top: Tensor, owners: Sequence[Sequence[int]]) -> Encoding:
    """Average pieces into words. `owners` gives each piece's word, or -1."""
    owner = pad_rows(owners, -1)
    member = (owner[:, None, :] == torch.arange(int(owner.max()) + 1)[:, None]).to(top)
    mean = member / member.sum(-1, keepdim=True).clamp(min=1)
    return Encoding(mean @ low, mean @ top)
