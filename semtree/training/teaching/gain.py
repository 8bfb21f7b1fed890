"""Whether a new model is better than the old one, judged on the same held-out texts."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple, Self

from semtree.evaluation.metrics import percent

_Z_95 = NormalDist().inv_cdf(0.975)


class Gain(NamedTuple):
    """Percentages right before and after, and a 95% interval for their difference."""

    held_out: int
    before: float
    after: float
    low: float
    high: float

    @classmethod
    def of(cls, before: Sequence[bool], after: Sequence[bool]) -> Self:
        """The interval is Agresti and Min's for paired proportions, which suits small samples."""
        pairs = list(zip(before, after, strict=True))
        won, lost = pairs.count((False, True)) + 0.5, pairs.count((True, False)) + 0.5
        size = len(pairs) + 2
        margin = _Z_95 * math.sqrt(won + lost - (won - lost) ** 2 / size)
        low, high = (100 * (won - lost + sign * margin) / size for sign in (-1, 1))
        return cls(len(pairs), percent(before), percent(after), max(low, -100.0), min(high, 100.0))

    def __str__(self) -> str:
        return (
            f"{self.before:.1f} before, {self.after:.1f} after: {self.after - self.before:+.1f} "
            f"points (95% interval: {self.low:+.1f} to {self.high:+.1f})"
        )

    @property
    def doubt(self) -> str | None:
        """What speaks against using the new model, if anything does."""
        if self.high < 0:
            return "the new model is worse than the old one"
        if self.after <= self.before:
            return "the new model is no better than the old one"
        return "the new model's gain may be chance" if self.low <= 0 else None
