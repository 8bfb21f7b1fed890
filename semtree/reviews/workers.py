"""Score chunks of rows here, or on a Dask cluster. Either way, results come in order."""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import semtree
from semtree import storage
from semtree.errors import SemtreeError
from semtree.reviews.scoring import Result, score

if TYPE_CHECKING:
    from semtree.classifier import Classifier

_LOADING = threading.Lock()
_CONNECT_SECONDS, _WORKER_SECONDS = 10, 120


@dataclass(frozen=True)
class Scorer:
    """All that a worker must know. It is sent with each chunk, and the model is not."""

    model: str
    fingerprint: str
    device: str
    base: str | None
    int8: bool
    entries: tuple[tuple[str, str], ...]
    trees: bool

    def __call__(self, texts: list[str]) -> list[Result]:
        with _LOADING:
            model = _load(self.model, self.fingerprint, self.device, self.base, self.int8)
            lexicon = _lexicon(self.entries)
        return score(model, texts, lexicon, trees=self.trees)


@lru_cache(maxsize=2)
def _load(
    model: str, fingerprint: str, device: str, base: str | None, int8: bool
) -> "Classifier[Any, Any]":
    if storage.fingerprint(storage.locate(model)) != fingerprint:
        raise SemtreeError(f"a worker has another version of the model {model}")
    logging.getLogger(__name__).info("Loading %s", model)
    return semtree.load(model, device, base=base, int8=int8)


@lru_cache(maxsize=2)
def _lexicon(entries: tuple[tuple[str, str], ...]) -> semtree.Lexicon:
    return semtree.Lexicon(dict(entries))


def on_cluster(scorer: Scorer, chunks: Iterable[list[str]], address: str) -> Iterator[list[Result]]:
    """Only a few chunks are under way at a time. Dask repeats those of a worker that dies."""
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

    def finished(future: Any) -> list[Result]:
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=5)
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)

    waiting: deque[Any] = deque()
    try:
        with client:
            for chunk in chunks:
                waiting.append(client.submit(scorer, chunk, pure=False))
                while len(waiting) > 2 * max(1, sum(client.nthreads().values())):
                    yield finished(waiting.popleft())
            while waiting:
                yield finished(waiting.popleft())
    except (OSError, CancelledError, distributed.KilledWorker) as error:
        raise SemtreeError(
            f"the cluster at {address} has no workers, or has failed; run again to resume"
        ) from error
