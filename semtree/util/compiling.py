"""Compile functions with Numba, and keep the result on disk wherever that is possible."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache

from semtree.util.warning import SemtreeWarning


class _RepairingCache(FunctionCache):
    """Numba's own cache raises if one of its files is damaged, or if the disk is full."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Like `njit(cache=True)`, which fails in a read-only installation with no home folder."""

    def compiled(function: Callable[..., Any]) -> Any:
        dispatcher = njit(**options)(function)
        try:
            dispatcher._cache = _RepairingCache(function)  # as `enable_caching` sets Numba's own
        except RuntimeError:
            message = (
                "no folder can hold compiled code, so every start is slow; "
                "set NUMBA_CACHE_DIR to one that you can write to"
            )
            warnings.warn(message, SemtreeWarning, stacklevel=1)
        return dispatcher

    return compiled
