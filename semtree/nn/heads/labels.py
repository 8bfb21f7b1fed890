"""Heads: from word representations to the scores of word roles, labels and spans."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from semtree.core.results.opinions import STRONGEST
from semtree.nn.encoders.encoding import Encoding


class Scores(NamedTuple):
    word: Tensor  # [batch, word, role]
    label: Tensor  # [batch, first, last, label]
    span: Tensor  # [batch, first, last]


def span_means(values: Tensor) -> Tensor:
    """Turn [batch, word, size] into the mean over each span [batch, first, last, size]."""
    totals = pad(values.cumsum(1), (0, 0, 1, 0))
    position = torch.arange(values.shape[1], device=values.device)
    widths = (position - position[:, None] + 1).clamp(min=1)
    return (totals[:, None, 1:] - totals[:, :-1, None]) / widths[..., None]


class LinearHeads(nn.Module):
    """Equations 10 and 11 of the paper. A linear map commutes with the mean, so it comes first."""

    def __init__(self, low_size: int, top_size: int, roles: int, labels: int) -> None:
        super().__init__()
        self.word = nn.Linear(low_size, roles)
        self.phrase = nn.Linear(top_size, labels + 1)

    @staticmethod
    def named_rows(roles: Sequence[str], labels: Sequence[str]) -> dict[str, Sequence[str]]:
        """Say what each output of a layer stands for."""
        return {"word": roles, "phrase": (*labels, "any span")}

    def forward(self, encoding: Encoding) -> Scores:
        phrase = span_means(self.phrase(encoding.top))
        return Scores(self.word(encoding.low), phrase[..., :-1], phrase[..., -1])


class DeepHeads(nn.Module):
    """Heads with a hidden layer, which score a span by the words on both sides of its ends."""

    def __init__(self, low_size: int, top_size: int, roles: int, labels: int, width: int) -> None:
        super().__init__()

        def perceptron(size: int, outputs: int) -> nn.Module:
            return nn.Sequential(nn.Linear(size, width), nn.GELU(), nn.Linear(width, outputs))

        self.word = perceptron(low_size, roles)
        self.label = perceptron(top_size, 2 * labels)
        self.projection = nn.Linear(top_size, width)
        self.first = perceptron(2 * width, width // 2)
        self.last = perceptron(2 * width, width // 2)

    @staticmethod
    def named_rows(roles: Sequence[str], labels: Sequence[str]) -> dict[str, Sequence[str]]:
        """Say what each output of a layer stands for."""
        return {
            "word.2": roles,
            "label.2": [f"{x} {y}" for x in ("leaf", "phrase") for y in labels],
        }

    def forward(self, encoding: Encoding) -> Scores:
        leaf, phrase = self.label(encoding.top).chunk(2, -1)
        alone = torch.eye(leaf.shape[1], dtype=torch.bool, device=leaf.device)[..., None]
        label = torch.where(alone, leaf[:, :, None], span_means(phrase))
        # Padding is zero before the map, so a sentence's end looks the same in any batch.
        around = self.projection(pad(encoding.top, (0, 0, 1, 1)))
        first = self.first(torch.cat([around[:, :-2], around[:, 1:-1]], -1))
        last = self.last(torch.cat([around[:, 1:-1], around[:, 2:]], -1))
        span = first @ last.transpose(1, 2) / first.shape[-1] ** 0.25
        return Scores(self.word(encoding.low), label, span)


class StrengthHead(nn.Linear):
    """Gives each word the strength, from 0.5 to 3, of an opinion that is made of it."""

    def __init__(self, size: int) -> None:
        super().__init__(size, 1)

    def forward(self, words: Tensor) -> Tensor:
        return 0.5 + (STRONGEST - 0.5) * super().forward(words).squeeze(-1).sigmoid()
