"""The uncertainty of a report's figures. Each review counts as one independent observation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z_95 = 1.96
SIGNIFICANCE_LEVEL = 0.05  # the chance of any finding of one kind in a file that has none to find


class Estimate(NamedTuple):
    """A figure with its 95% confidence interval."""

    value: float
    low: float
    high: float


def net_sentiment(positive: int, negative: int, reviews: int) -> Estimate:
    """Return the share of reviews that praise, less the share that criticise. Some do both.

    The interval is the adjusted Wald interval for paired proportions, which adds one review of
    each kind, and so stays wide for a handful of reviews that all agree.
    """
    both = positive + negative - reviews
    only_for, only_against = ((count - both + 1) / (reviews + 2) for count in (positive, negative))
    centre = only_for - only_against
    margin = Z_95 * ((only_for + only_against - centre**2) / (reviews + 2)) ** 0.5
    value = (positive - negative) / reviews if reviews else 0.0
    low, high = max(-1.0, centre - margin), min(1.0, centre + margin)
    return Estimate(value, min(low, value), max(high, value))


def fisher_greater(
    hits: ArrayLike, sizes: ArrayLike, all_hits: int, everyone: int
) -> NDArray[np.float64]:
    """Return for each group the p-value of Fisher's exact test that it has more than its share."""
    from scipy.stats import hypergeom  # slow to import

    return hypergeom.sf(np.asarray(hits) - 1, everyone, all_hits, sizes)


def fisher_two_sided(hits: NDArray[np.intp], sizes: Sequence[int]) -> NDArray[np.float64]:
    """Return for each pair of counts in two groups the two-sided p-value of Fisher's exact test."""
    from scipy.stats import hypergeom

    p_values = hypergeom(sum(sizes), hits.sum(axis=1), sizes[0])
    tail = np.minimum(p_values.cdf(hits[:, 0]), p_values.sf(hits[:, 0] - 1))
    return np.minimum(1, 2 * np.nan_to_num(tail, nan=1))


def proportion(hits: int, trials: int) -> Estimate:
    """Return a share with its Wilson interval."""
    from scipy.stats import binomtest

    low, high = binomtest(hits, trials).proportion_ci(method="wilson")
    return Estimate(hits / trials, float(low), float(high))


def effects_on(
    outcome: NDArray[np.float64], indicators: Sequence[NDArray[np.intp]]
) -> list[Estimate | None]:
    """Regress an outcome on sets of rows, with standard errors robust to unequal variance (HC1).

    Rows whose outcome is NaN are left out. A set that the others determine gets None.
    """
    from scipy import sparse

    sets = [*indicators, np.arange(len(outcome))]  # the last is the intercept
    places = np.concatenate(sets), np.repeat(np.arange(len(sets)), list(map(len, sets)))
    design = sparse.csr_array((np.ones(len(places[0])), places), (len(outcome), len(sets)))
    known = ~np.isnan(outcome)
    design, outcome = design[known], outcome[known]
    if (spare := len(outcome) - design.shape[1]) <= 0:
        return [None] * len(indicators)
    gram = (design.T @ design).toarray()
    inverse = np.linalg.pinv(gram, hermitian=True, rtol=1e-10)
    slopes = inverse @ (design.T @ outcome)
    scores = design * (outcome - design @ slopes)[:, None]
    variances = np.diag(inverse @ (scores.T @ scores).toarray() @ inverse) * len(outcome) / spare
    margins = Z_95 * np.sqrt(np.maximum(variances, 0))
    identified = np.isclose(np.diag(inverse @ gram), 1)
    return [
        Estimate(float(slope), float(slope - margin), float(slope + margin)) if sure else None
        for slope, margin, sure in zip(slopes, margins, identified, strict=True)
    ][:-1]
