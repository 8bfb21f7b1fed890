"""Orders of examples that are mixed, but the same in every run."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import TypeVar

T = TypeVar("T")


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def in_mixed_order(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=lambda text: (stable_hash(text), text))


def round_robin(streams: Iterable[Iterable[T]]) -> Iterator[T]:
    """Yield an item of each stream in turn, until all have ended."""
    return filter(None, chain.from_iterable(zip_longest(*streams)))
