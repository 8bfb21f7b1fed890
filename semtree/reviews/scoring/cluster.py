"""Run a function on chunks of work on a Dask cluster."""

import operator
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar

from semtree.util.errors import SemtreeError

T = TypeVar("T")

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 120


def map_on_cluster(
    function: Callable[[list[str]], list[T]], chunks: Iterable[list[str]], address: str
) -> Iterator[list[T]]:
    """Yield each chunk's results in order.

    Only a few chunks are under way at a time. Dask repeats those of a worker that dies.
    """
    try:
        import distributed
    except ImportError as error:
        raise SemtreeError(
            "--scheduler needs Dask: install semtree with its extra [dask]"
        ) from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SemtreeError(f"cannot reach a Dask scheduler at {address}") from error

    def finished(future: Any) -> list[T]:
        while future is not None:
            with suppress(TimeoutError):
                return future.result(timeout=5)
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        return []

    waiting: deque[Any] = deque()
    try:
        with client:
            # The scheduler unpickles every task. As bytes, the function needs no semtree there.
            remote = client.submit(pickle.loads, pickle.dumps(function), pure=False)
            for chunk in chunks:
                task = client.submit(operator.call, remote, chunk, pure=False) if chunk else None
                waiting.append(task)
                while len(waiting) > 2 * max(1, sum(client.nthreads().values())):
                    yield finished(waiting.popleft())
            while waiting:
                yield finished(waiting.popleft())
    except ImportError as error:
        raise SemtreeError(
            f"a worker of the cluster at {address} cannot import {error.name or 'a module'}; "
            "install this version of semtree on every worker"
        ) from error
    except (OSError, CancelledError, distributed.KilledWorker) as error:
        raise SemtreeError(
            f"the cluster at {address} has no workers, or has failed; run again to resume"
        ) from error
