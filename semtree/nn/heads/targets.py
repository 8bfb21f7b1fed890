"""The head that finds what an opinion is about."""

import torch
from torch import Tensor, nn

_FARTHEST = 12  # words; greater distances share one score


class TargetHead(nn.Module):
    """Scores, for each pair of words, that the second belongs to the target of the first."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.pairs = nn.Sequential(nn.Linear(size, 2 * width), nn.GELU())
        self.opinion = nn.Linear(2 * width, width + 2 * _FARTHEST + 1)
        self.target = nn.Linear(2 * width, width + 1)

    def forward(self, words: Tensor) -> Tensor:
        """Turn [batch, word, size] into log-odds [batch, opinion word, target word]."""
        hidden = self.pairs(words)
        query, by_distance = self.opinion(hidden).tensor_split([self.width], -1)
        key, alone = self.target(hidden).tensor_split([self.width], -1)
        position = torch.arange(words.shape[1], device=words.device)
        distance = (position - position[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        near = by_distance.gather(2, distance.expand(len(words), -1, -1))
        return query @ key.transpose(1, 2) / self.width**0.25 + near + alone.transpose(1, 2) - 3
