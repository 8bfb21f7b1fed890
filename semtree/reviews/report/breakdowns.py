"""Ways to divide a file's rows: by the values of a column, or by period."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from semtree.tables.columns import is_quantity
from semtree.tables.table import is_missing
from semtree.util.errors import SemtreeError

PERIODS = ("day", "week", "month", "year")
EMPTY = "(empty)"
_MOST_DISTINCT_QUANTITIES, _RANGES = 20, 8
_MOST_PERIODS = 400  # beyond this many, those without a review are left out
_LONGEST_SPAN = {"day": 45, "week": 200, "month": 1_500}  # in days, for a period chosen unasked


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


def by_value(title: str, values: Sequence[str]) -> Breakdown:
    """Quantities are in order, and in ranges if they are many. Other groups are by size."""
    names = [value.strip() or EMPTY for value in values]
    order = [name for name, _ in Counter(names).most_common()]
    if is_quantity(title, values) and (numbers := _numbers(order)):
        names = [name if name in numbers else EMPTY for name in names]
        label_of = {name: name for name in sorted(numbers, key=numbers.__getitem__)}
        if len(numbers) > _MOST_DISTINCT_QUANTITIES:
            label_of = _ranges([numbers[name] for name in names if name in numbers], numbers)
        names = [label_of.get(name, EMPTY) for name in names]
        order = [*dict.fromkeys(label_of.values()), *([EMPTY] if EMPTY in names else [])]
    position = {name: at for at, name in enumerate(order)}
    return Breakdown(title, order, np.array([position[name] for name in names], np.intp))


def _numbers(names: Sequence[str]) -> dict[str, float]:
    """Return each name's number, or nothing if one is in doubt, as 1,234 is."""
    filled = [name for name in names if name != EMPTY and not is_missing(name)]
    plain = [name.replace("−", "-") for name in filled]
    if not any("." in name or len(name.partition(",")[2]) >= 3 for name in plain):
        plain = [name.replace(",", ".") for name in plain]  # decimal commas
    elif any("." in name.partition(",")[2] for name in plain):
        plain = [name.replace(",", "") for name in plain]  # commas between thousands
    try:
        return dict(zip(filled, map(float, plain), strict=True))
    except ValueError:
        return {}


def _ranges(column: Sequence[float], numbers: dict[str, float]) -> dict[str, str]:
    """Return the range of each name, in order. The ranges hold about equally many rows."""
    edges = np.unique(np.quantile(column, np.arange(1, _RANGES + 1) / _RANGES, method="lower"))
    members: dict[int, list[str]] = {}
    for name in sorted(numbers, key=numbers.__getitem__):
        members.setdefault(int(np.searchsorted(edges, numbers[name])), []).append(name)
    return {
        name: f"{names[0]} to {names[-1]}" if len(names) > 1 else name
        for names in members.values()
        for name in names
    }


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
    for period, longest_span in _LONGEST_SPAN.items():
        numbers = {_period_number(day, period) for day in set(usual)}
        is_filled = 2 * len(numbers) > max(numbers) - min(numbers) or period == "month"
        if is_filled and (usual[-1] - usual[0]).days <= longest_span:
            return period
    return "year"


def _period_number(day: date, period: str) -> int:
    """Count periods from the year 1, whose first day is a Monday."""
    if period in ("day", "week"):
        return (day.toordinal() - 1) // (7 if period == "week" else 1)
    return day.year if period == "year" else 12 * day.year + day.month - 1


def _period_name(number: int, period: str) -> str:
    if period == "year":
        return str(number)
    if period == "month":
        return f"{number // 12:04}-{number % 12 + 1:02}"
    start = date.min + timedelta(number * (7 if period == "week" else 1))
    return f"week of {start}" if period == "week" else str(start)
