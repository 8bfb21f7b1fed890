"""Dropout that is several times quicker on a CPU than PyTorch's."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """Drawing a random number is the slow part, so each draw decides four values."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and self.p):
            return values
        draws = torch.empty(values.numel() // 4 + 1, dtype=torch.int64, device=values.device)
        quarters = draws.random_(-(2**63), None).view(torch.int16)[: values.numel()]
        kept = quarters.view(values.shape) >= int((self.p - 0.5) * 2**16)
        return values * kept.to(values.dtype).div_(1 - self.p)
