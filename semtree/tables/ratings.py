"""Read a column of ratings or labels as numbers, and as negative, neutral and positive."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.tables.table import is_missing
from semtree.util.errors import SemtreeError

_NUMBER = re.compile(
    r"([+-]?\d+(?:[.,]\d+)?(?:e[+-]\d\d?)?)\s*(?:(?:/|out of|of)\s*(\d{1,3}))?\s*(stars?|★|%)?"
)
_STATED = re.compile(r"\b([01])\s*(?:-|–|to)\s*(100|\d\d?)\b|(?:\bof|/)\s*(5|7|10|100)\b")
_NET_PROMOTER = re.compile(r"\bnps\b|promoter|\brecommend")
_WORDS = {
    **dict.fromkeys(("negative", "neg", "very negative", "bad", "false", "no"), "negative"),
    **dict.fromkeys(("neutral", "neu", "mixed"), "neutral"),
    **dict.fromkeys(("positive", "pos", "very positive", "good", "true", "yes"), "positive"),
}
_POINTS = {"negative": 0.0, "neutral": 50.0, "positive": 100.0}
_STRAY_SHARE = 0.02  # of the values; more than that, and the scale is another one
_ZERO_SHARE = 0.25  # shops write 0 for "not rated"


class Scale(NamedTuple):
    """The ends of a scale, and of its neutral part."""

    low: int
    high: int
    neutral: tuple[float, float]

    @classmethod
    def of(cls, low: int, high: int) -> "Scale":
        """The middle fifth is neutral. 0 to 10 and 1 to 10 are read alike."""
        start = 1 if high == 10 else low
        below, above = (round(start + share * (high - start), 1) for share in (0.4, 0.6))
        return cls(low, high, (below, above))


_STARS = Scale.of(1, 5)
_KNOWN = (_STARS, Scale.of(1, 7), Scale.of(0, 10), Scale.of(0, 100))


@dataclass(frozen=True, eq=False)
class Rating:
    """Each row's rating as a number and as a class; NaN and None where it has none."""

    title: str
    numbers: NDArray[np.float64]  # labels count as 0, 50 and 100
    classes: list[str | None]
    scale: Scale | None  # None for labels: words, 0 and 1, or -1 to 1
    left_out: str | None  # a sentence that names the values that are off the scale

    @cached_property
    def two_way(self) -> bool:
        """Whether no row is rated neutral."""
        return "neutral" not in self.classes

    @property
    def unit(self) -> str:
        return "stars" if self.scale == _STARS else "points"

    @property
    def notes(self) -> tuple[str, ...]:
        """How the column was read, unless as stars, and which values were left out."""
        reading = (
            f"In “{self.title}”, negative counts as 0 points, neutral as 50 and positive as 100."
        )
        if self.scale:
            low, high, (below, above) = self.scale
            reading = (
                f"“{self.title}” is read on the scale from {low} to {high}. "
                f"Under {below:g} counts as negative, and over {above:g} as positive."
            )
        return tuple(filter(None, (self.left_out, None if self.unit == "stars" else reading)))


def read_rating(title: str, values: Sequence[str], row_numbers: Sequence[int]) -> Rating:
    """Read labels, or numbers on a scale that is well known or that the title or the cells state.

    A few values off the scale are left out, and named by their `row_numbers`. Many are an error.
    """
    meanings = {value: _meaning(value) for value in set(values) if not is_missing(value)}
    filled = [value for value in values if value in meanings]
    strays = [value for value in filled if meanings[value] is None]
    if not filled or len(strays) > (max(1, _STRAY_SHARE * len(filled)) if filled[4:] else 0):
        cause = (
            f"row {row_numbers[values.index(strays[0])]} has {strays[0][:40]!r}" if strays else ""
        )
        raise SemtreeError(f"the column {title!r} does not hold ratings: {cause or 'it is empty'}")
    rated = {value: found for value, found in meanings.items() if isinstance(found, tuple)}
    tops = {top for _, top in rated.values() if top}
    scale = _scale(title, [rated[value][0] for value in filled if value in rated], tops)
    numbers = {value: number for value, (number, _) in rated.items()}
    low, high, (below, above) = scale or Scale.of(-1 if -1 in numbers.values() else 0, 1)
    numbers = {value: number for value, number in numbers.items() if low <= number <= high}
    classes = {value: found for value, found in meanings.items() if isinstance(found, str)}
    for value, n in numbers.items():
        classes[value] = "negative" if n < below else "positive" if n > above else "neutral"
    points = numbers if scale else {value: _POINTS[name] for value, name in classes.items()}
    off = [at for at, value in enumerate(values) if value in meanings and value not in classes]
    named = ", ".join(f"{values[at].strip()[:40]!r} in row {row_numbers[at]}" for at in off[:5])
    more = f" and {len(off) - 5:,} more" if off[5:] else ""
    left_out = f"In “{title}”, values off the scale are left out: {named}{more}." if off else None
    by_row = np.array(list(map(points.get, values)), float)
    return Rating(title, by_row, list(map(classes.get, values)), scale, left_out)


def _meaning(value: str) -> str | tuple[float, int | None] | None:
    """Return the class that a word names, or a number with the top of its scale if it gives one."""
    plain = unicodedata.normalize("NFKC", value).strip().lower()
    plain = plain.replace("−", "-").removeprefix("'").removesuffix(".").replace("\ufe0f", "")
    if number := _NUMBER.fullmatch(plain):
        top = int(number[2]) if number[2] else {None: None, "%": 100}.get(number[3], 5)
        return float(number[1].replace(",", ".")), top
    if re.fullmatch("[★⭐*]{1,5}☆*", plain):
        return float(len(plain.rstrip("☆"))), 5
    return _WORDS.get(plain)


def _scale(title: str, numbers: list[float], tops: set[int]) -> Scale | None:
    """A known scale fits if it holds the numbers, and some lie in its upper part.

    If several fit, the one whose top is reached is taken. Labels have no scale.
    """
    name = title.lower().replace("_", " ")
    stated = _STATED.search(name)
    tops = tops or ({int(stated[2] or stated[3])} if stated else set())
    if not numbers or (not tops and set(numbers) <= {-1, 0, 1}):
        return None
    is_net_promoter = bool(_NET_PROMOTER.search(name))
    if not tops and is_net_promoter and (0 in numbers or max(numbers) > 7):
        tops = {10}
    lowest = int(stated[1]) if stated and stated[1] else None
    fitting = []
    for scale in [Scale.of(int(t < 10) if lowest is None else lowest, t) for t in tops] or _KNOWN:
        within = [number for number in numbers if scale.low <= number <= scale.high]
        unrated = numbers.count(0) if scale.low and (tops or (scale.high == 5 in within)) else 0
        holds = len(numbers) - len(within) - unrated <= _STRAY_SHARE * len(numbers)
        reaches = max(within, default=0) > {5: 3, 7: 5, 10: 5}.get(scale.high, 60)
        if within and holds and (tops or (reaches and unrated <= _ZERO_SHARE * len(numbers))):
            fitting.append(scale)
    fitting = [s for s in fitting if s.high in numbers and not tops][:1] or fitting
    if len(fitting) != 1:
        scales = " or ".join(f"{s.low} to {s.high}" for s in fitting)
        raise SemtreeError(
            f"the scale of {title!r} is ambiguous: its numbers run from {min(numbers):g} to "
            f"{max(numbers):g}, which fits {scales or 'no known scale'}",
            hint="state the scale in the column's name, as in 'Rating (1-7)'",
        )
    return Scale(0, 10, (7, 8)) if is_net_promoter and fitting[0].high == 10 else fitting[0]
