"""The account of a verdict, as plain values."""

import math
from dataclasses import dataclass

BYPASS = ("context", "phrase")
_COMPOSED = ("word", "rule")


@dataclass(frozen=True)
class Contribution:
    """Log-odds for the verdict; a negative value speaks for the runner-up."""

    kind: str  # such as "word", "rule", "context" or "calibration"
    value: float
    name: str = ""  # the words, or the kind of rule
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Account:
    """The log-odds of a verdict against the runner-up, split into the parts that add up to them."""

    label: str
    against: str
    log_odds: float  # the sum of the contributions
    contributions: tuple[Contribution, ...]

    def total(self, *kinds: str) -> float:
        """Return the sum of the contributions of some kinds, such as "word" and "rule"."""
        return math.fsum(c.value for c in self.contributions if c.kind in kinds)

    @property
    def bypass_share(self) -> float:
        """The share of label scores, which read the whole sentence, in the size of all scores."""
        bypass, composed = (
            math.fsum(abs(c.value) for c in self.contributions if c.kind in kinds)
            for kinds in (BYPASS, _COMPOSED)
        )
        return bypass / (bypass + composed) if bypass else 0.0
