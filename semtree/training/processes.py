"""Share one run among the processes that `torchrun` starts. Alone, these functions do nothing.

One process cannot keep a GPU busy: most of a step is Python, and the starting of small operations.
"""

import os
from collections.abc import Sequence
from datetime import timedelta
from typing import TypeVar

import torch
from torch import Tensor, distributed, nn

T = TypeVar("T")


def _place() -> tuple[int, int]:
    """Return this process's number, and how many there are."""
    count = int(os.environ.get("WORLD_SIZE", 1))
    if count == 1:
        return 0, 1
    if not distributed.is_initialized():
        distributed.init_process_group("gloo", timeout=timedelta(hours=6))
    return distributed.get_rank(), count


def is_first() -> bool:
    """Only the first process writes the checkpoints and the model."""
    return _place()[0] == 0


def own_share(items: Sequence[T]) -> list[T]:
    """Deal the items out forth and back, so that sorted ones make shares of like size."""
    rank, count = _place()
    turns = (rank, 2 * count - 1 - rank)
    return [item for at, item in enumerate(items) if at % (2 * count) in turns]


def add_up(values: Tensor) -> None:
    """Replace each process's values with the sum of them all."""
    if _place()[1] > 1:
        total = values.cpu()
        distributed.all_reduce(total)
        values.copy_(total)


def wait_for_all() -> None:
    if _place()[1] > 1:
        distributed.barrier()


def average_gradients(weights: Sequence[nn.Parameter]) -> None:
    if (count := _place()[1]) == 1:
        return
    gradients = (torch.zeros_like(w) if w.grad is None else w.grad for w in weights)
    flat = torch.cat([gradient.flatten() for gradient in gradients])
    add_up(flat)
    parts = flat.div_(count).split([weight.numel() for weight in weights])
    for weight, part in zip(weights, parts, strict=True):
        weight.grad = part.view_as(weight).clone()
