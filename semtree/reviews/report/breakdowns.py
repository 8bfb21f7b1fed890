"""Ways to divide a file's rows: by the values of a column, or by period."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.report import PERIODS
from semtree.tables.groups import read_groups
from semtree.util.errors import SemtreeError

_MOST_PERIODS = 400  # beyond this many, those without a review are left out
_FEWEST_REVIEWS = 3  # on average in a day or a week, if that is to be the period unasked
# The most days that the dates may span, for each period that is chosen unasked.
_LONGEST_SPAN = {"day": 45, "week": 200, "month": 1_100, "quarter": 2_600}


@dataclass(frozen=True, eq=False)
class Breakdown:
    """Named groups in their order, and the group of each row."""

    title: str  # the column's
    names: list[str]
    group_of: NDArray[np.intp]  # -1 for a row that is in none
    period: str | None = None  # if the groups are periods of time

    def count(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return how many of some rows each group has."""
        groups = self.group_of[rows]
        return np.bincount(groups[groups >= 0], minlength=len(self.names))

    def holds(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Return for each row whether it is in one of some groups."""
        return np.isin(self.group_of, [at for at, name in enumerate(self.names) if name in names])


def by_value(title: str, values: Sequence[str]) -> Breakdown:
    groups, order = read_groups(title, values)
    position = {name: at for at, name in enumerate(order)}
    return Breakdown(title, order, np.array([position[name] for name in groups], np.intp))


def by_period(title: str, days: Sequence[date | None], period: str | None = None) -> Breakdown:
    """Without a period, take the one that gives a readable number of bars."""
    known = sorted(filter(None, days))
    period = period or _suitable_period(known)
    if period not in PERIODS:
        raise SemtreeError(f"no period {period!r}: choose from {', '.join(PERIODS)}")
    number_of = {day: _period_number(day, period) for day in set(known)}
    first, last = number_of[known[0]], number_of[known[-1]]
    numbers = range(first, last + 1) if last - first < _MOST_PERIODS else {*number_of.values()}
    position = {number: at for at, number in enumerate(sorted(numbers))}
    group_of = np.array([position[number_of[day]] if day else -1 for day in days], np.intp)
    return Breakdown(title, [_period_name(number, period) for number in position], group_of, period)


def _suitable_period(days: Sequence[date]) -> str:
    """Take the shortest period that gives few bars, most of them filled. The days are in order."""
    stray = len(days) // 100  # a few mistyped years must not decide
    usual = days[stray : len(days) - stray]
    span = (usual[-1] - usual[0]).days
    for period, longest_span in _LONGEST_SPAN.items():
        numbers = {_period_number(day, period) for day in set(usual)}
        bars = max(numbers) - min(numbers) + 1
        is_filled = 2 * len(numbers) >= bars and len(usual) >= _FEWEST_REVIEWS * bars
        if span <= longest_span and (is_filled or period not in ("day", "week")):
            return period
    return "year"


def _period_number(day: date, period: str) -> int:
    """Count periods from the year 1, whose first day is a Monday."""
    if period in ("day", "week"):
        return (day.toordinal() - 1) // (7 if period == "week" else 1)
    return (12 * day.year + day.month - 1) // {"month": 1, "quarter": 3, "year": 12}[period]


def _period_name(number: int, period: str) -> str:
    if period == "year":
        return str(number)
    if period == "quarter":
        return f"{number // 4:04}-Q{number % 4 + 1}"
    if period == "month":
        return f"{number // 12:04}-{number % 12 + 1:02}"
    start = date.min + timedelta(number * (7 if period == "week" else 1))
    return f"week of {start}" if period == "week" else str(start)
