"""Give each of the processor's cores a batch of its own.

PyTorch shares out only large operations, which leaves the other cores idle during look-ups,
Numba's kernels and Python's own work.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import torch

B = TypeVar("B")
R = TypeVar("R")

_MOST_WORKERS = 4  # each holds a batch in memory, and all share one Python interpreter


def map_batches(work: Callable[[B], R], batches: Sequence[B]) -> Iterator[R]:
    """Yield each batch's result in order. The workers divide PyTorch's threads among them."""
    threads = torch.get_num_threads()
    workers = min(threads, _MOST_WORKERS, len(batches) // 2)
    if workers < 2:
        yield from map(work, batches)
        return
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(workers, initializer=_use_threads, initargs=(threads // workers,))
    try:
        for batch in batches:
            pending.append(pool.submit(copy_context().run, work, batch))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)  # a worker's number is also the default for later threads


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # a thread's first call takes the default, which would undo the next
    torch.set_num_threads(count)
