"""Compile functions with Numba, and keep the result on disk wherever that is possible."""

import warnings
from collections.abc import Callable
from typing import Any

from numba import njit

from semtree.util.warning import SemtreeWarning


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Like `njit(cache=True)`, which fails in a read-only installation with no home folder."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            message = (
                "no folder can hold compiled code, so every start is slow; "
                "set NUMBA_CACHE_DIR to one that you can write to"
            )
            warnings.warn(message, SemtreeWarning, stacklevel=1)
            return njit(**options)(function)

    return compiled
