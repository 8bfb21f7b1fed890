"""A column of ratings on any scale, and how the verdicts agree with it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.core.grammar import CLASSES
from semtree.reviews.scoring.results import OK, Result
from semtree.tables.labels import read_ratings
from semtree.tables.table import is_missing
from semtree.util.errors import SemtreeError

_NUMBER = re.compile(r"\s*([+-]?\d{1,6}(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*\d+|%)?\s*")
_POINTS = {"negative": 0.0, "neutral": 50.0, "positive": 100.0}
_MIDDLE = (0.4, 0.6)  # the neutral part of a scale that is not of five stars
_STRAY_SHARE = 0.02


@dataclass(frozen=True, eq=False)
class Rating:
    """Each row's rating as a number and as a class; NaN and None where it has none."""

    title: str
    numbers: NDArray[np.float64]
    classes: list[str | None]
    unit: str  # "stars" or "points"
    notes: tuple[str, ...]  # how the column was read, and which values were left out


def read_rating(title: str, values: Sequence[str], row_numbers: Sequence[int]) -> Rating:
    """Read stars, labels such as "positive", or numbers on any other scale."""
    try:
        found = read_ratings(values, row_numbers)
    except SemtreeError as error:
        if rating := _on_own_scale(title, values, row_numbers):
            return rating
        raise SemtreeError(f"the column {title!r} does not hold ratings: {error.cause}") from error
    if not any(found.classes):
        raise SemtreeError(f"the column {title!r} is empty")
    notes = [f"In “{title}”, some values are {found.warning}."] if found.warning else []
    if found.stars:
        return Rating(title, np.array(found.numbers, float), found.classes, "stars", tuple(notes))
    notes.append(f"In “{title}”, negative counts as 0 points, neutral as 50 and positive as 100.")
    points = np.array([_POINTS.get(name or "") for name in found.classes], float)
    return Rating(title, points, found.classes, "points", tuple(notes))


def _on_own_scale(title: str, values: Sequence[str], row_numbers: Sequence[int]) -> Rating | None:
    matches = list(map(_NUMBER.fullmatch, values))
    numbers = np.array([float(m[1].replace(",", ".")) if m else np.nan for m in matches])
    strays = [at for at, match in enumerate(matches) if not match and not is_missing(values[at])]
    known = numbers[~np.isnan(numbers)]
    if not known.size or len(strays) > max(1, _STRAY_SHARE * known.size):
        return None
    low, high = known.min(), known.max()
    below, above = (low + share * (high - low) for share in _MIDDLE)
    classes: list[str | None] = [
        None if np.isnan(n) else "negative" if n < below else "positive" if n > above else "neutral"
        for n in numbers
    ]
    notes = [
        f"“{title}” runs from {low:g} to {high:g}. Under {below:g} counts as negative, "
        f"and over {above:g} as positive."
    ]
    if strays:
        notes.append(
            f"In “{title}”, values that are not numbers are left out: {len(strays):,}, "
            f"such as {values[strays[0]][:40]!r} in row {row_numbers[strays[0]]}."
        )
    return Rating(title, numbers, classes, "points", tuple(notes))


class Agreement(NamedTuple):
    """How the verdicts compare with the classes of a rating."""

    accuracy: float  # a share of the rows that have both
    two_way: bool  # no rating is neutral, so a neutral verdict counts by the way it leans
    confusion: dict[str, dict[str, int]]  # by the rating's class, then by verdict
    mistakes: list[int]  # the most confident first


def class_of(result: Result, *, two_way: bool) -> str | None:
    if two_way and result.sentiment == "neutral":
        return "positive" if (result.score or 0) > 0 else "negative"
    return result.sentiment


def agreement(results: Sequence[Result], classes: Sequence[str | None]) -> Agreement | None:
    """Return None if no row has both a verdict and a rating."""
    rated = {row: c for row, r in enumerate(results) if (c := classes[row]) and r.status == OK}
    if not rated:
        return None
    two_way = "neutral" not in classes
    confusion = {name: dict.fromkeys(CLASSES, 0) for name in CLASSES if name in rated.values()}
    for row, name in rated.items():
        confusion[name][results[row].sentiment] += 1  # type: ignore[index]

    def sureness(row: int) -> tuple[bool, float]:
        """Opposite polarities come before a disagreement about neutral."""
        details = results[row].details
        opposite = "neutral" not in (rated[row], results[row].sentiment)
        return opposite, details.confidence if details else 0.0

    wrong = [row for row, name in rated.items() if class_of(results[row], two_way=two_way) != name]
    wrong.sort(key=sureness, reverse=True)
    return Agreement(1 - len(wrong) / len(rated), two_way, dict(confusion), wrong)  # type: ignore[arg-type]
