"""Read a column of labels or stars as negative, neutral and positive."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from semtree.tables.table import is_missing
from semtree.util.errors import SemtreeError

_NUMBER = re.compile(
    r"([+-]?\d+(?:[.,]\d+)?(?:e[+-]\d\d?)?)\s*(?:(?:/|out of|of)\s*5)?\s*(?:stars?|★)?"
)
_WORDS = {
    **dict.fromkeys(("negative", "neg", "very negative", "bad", "false", "no"), "negative"),
    **dict.fromkeys(("neutral", "neu", "mixed"), "neutral"),
    **dict.fromkeys(("positive", "pos", "very positive", "good", "true", "yes"), "positive"),
}
_STRAY_SHARE = 0.02  # of the values; more than that, and the scale is another one
_ZERO_SHARE = 0.25  # shops write 0 for "not rated"


@dataclass(frozen=True)
class Ratings:
    """A column's meaning, row by row. Both lists hold None where a row has no usable value."""

    classes: list[str | None]
    numbers: list[float | None]  # also None for a word
    stars: bool  # the numbers are one to five stars
    left_out: list[tuple[int, str]]  # the row's number and its value, where that is off the scale

    @property
    def warning(self) -> str | None:
        """A line that names the values that were left out, if any were."""
        if not self.left_out:
            return None
        named = ", ".join(f"{value[:40]!r} in row {row}" for row, value in self.left_out[:5])
        more = f" and {len(self.left_out) - 5:,} more" if len(self.left_out) > 5 else ""
        return f"left out, as not {'one to five stars' if self.stars else 'a label'}: {named}{more}"


def read_ratings(values: Sequence[str], row_numbers: Sequence[int] | None = None) -> Ratings:
    """Read words, 0 and 1, -1 to 1, or one to five stars, of which three is neutral.

    A few values off the scale are left out and named, by their `row_numbers`. Many are an error.
    """
    rows = row_numbers or range(1, len(values) + 1)
    meanings = {value: _meaning(value) for value in set(values) if not is_missing(value)}
    filled = [value for value in values if value in meanings]
    unreadable = [value for value in filled if meanings[value] is None]
    if len(unreadable) > (max(1, _STRAY_SHARE * len(filled)) if len(filled) >= 5 else 0):
        raise SemtreeError(
            f"row {rows[values.index(unreadable[0])]}: {unreadable[0][:40]!r} is not a label; "
            "use words, 0/1 or stars"
        )
    numbers = {value: found for value, found in meanings.items() if isinstance(found, float)}
    said_stars = any(re.search("star|/|of|[★⭐*]", value.lower()) for value in numbers)
    if stars := said_stars or not set(numbers.values()) <= {-1, 0, 1}:
        _check_stars([numbers[value] for value in filled if value in numbers], said=said_stars)
        numbers = {value: number for value, number in numbers.items() if 1 <= number <= 5}
    low, high = (2.6, 3.4) if stars else (-0.5, 0.5) if -1 in numbers.values() else (0.5, 0.5)
    classes = {value: found for value, found in meanings.items() if isinstance(found, str)}
    for value, number in numbers.items():
        classes[value] = "negative" if number < low else "positive" if number > high else "neutral"
    left_out = [
        (row, value.strip())
        for row, value in zip(rows, values, strict=True)
        if value in meanings and value not in classes
    ]
    return Ratings(list(map(classes.get, values)), list(map(numbers.get, values)), stars, left_out)


def _meaning(value: str) -> str | float | None:
    """Return the class that a word names, a number, or None."""
    plain = unicodedata.normalize("NFKC", value).strip().lower()
    plain = plain.replace("−", "-").removeprefix("'").removesuffix(".")
    if number := _NUMBER.fullmatch(plain):
        return float(number[1].replace(",", "."))
    if re.fullmatch("[★⭐*]{1,5}☆*", plain := plain.replace("\ufe0f", "")):
        return float(len(plain.rstrip("☆")))
    return _WORDS.get(plain)


def _check_stars(numbers: list[float], *, said: bool) -> None:
    """Refuse numbers that may be on another scale, such as 0 to 4, 1 to 3 or 1 to 10."""
    within = [number for number in numbers if 1 <= number <= 5]
    highest, zeros = max(within, default=0), numbers.count(0)
    strays = len(numbers) - len(within) - zeros
    reaches_top = said or (highest > 3 and (highest > 4 or len(within) == len(numbers)))
    few_zeros = said or zeros <= _ZERO_SHARE * len(numbers)
    if not (within and reaches_top and few_zeros and strays <= _STRAY_SHARE * len(numbers)):
        raise SemtreeError(
            f"labels from {min(numbers):g} to {max(numbers):g} are ambiguous; "
            "use words, 0 and 1, -1 to 1, or one to five stars"
        )
