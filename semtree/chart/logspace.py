"""Log-space arithmetic in which -inf is an ordinary value."""

import math

import torch
from torch import Tensor

IMPOSSIBLE = -math.inf


def logsumexp(scores: Tensor, dim: int = -1) -> Tensor:
    """Like `torch.logsumexp`, but an all -inf row has gradient 0 and not NaN."""
    if not (scores.requires_grad and torch.is_grad_enabled()):
        return scores.logsumexp(dim)
    possible = (scores > IMPOSSIBLE).any(dim, keepdim=True)
    total = torch.where(possible, scores, 0.0).logsumexp(dim, keepdim=True)
    return torch.where(possible, total, IMPOSSIBLE).squeeze(dim)


def log_normalise(scores: Tensor) -> Tensor:
    """Like `log_softmax` over the last axis, but an all -inf row stays -inf."""
    if not (scores.requires_grad and torch.is_grad_enabled()):
        return scores.log_softmax(-1).masked_fill_(scores == IMPOSSIBLE, IMPOSSIBLE)
    total = logsumexp(scores).unsqueeze(-1)
    return scores - torch.where(total > IMPOSSIBLE, total, 0.0)


def allow(mask: Tensor) -> Tensor:
    """Return scores that are 0 where the mask holds and -inf elsewhere."""
    return torch.where(mask, 0.0, IMPOSSIBLE)
