"""Read a column as dates. The order of day and month is decided for the column as a whole."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from semtree.tables.names import has_word, names_an_id
from semtree.tables.table import is_missing
from semtree.util.errors import SemtreeError

ORDERS = {"month first": "%m %d %Y", "day first": "%d %m %Y", "year first": "%Y %m %d"}
_ENOUGH = 0.8  # the share of its values that a column of dates must have readable
_LONGEST = 100  # characters; a longer cell is prose, even if it mentions a day
_TIME = re.compile(
    r"(?:(?<=\d)T|\bat |\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[ap]\.?m\b\.?)?"
    r"(?:\s*(?-i:[A-Z]{1,3}T|UTC|Z)\b)?(?:\s*[+-]\d\d(?::?\d\d)?\b)?(?:\s*\([^()]*\))?",
    re.IGNORECASE,
)
_THREE_NUMBERS = re.compile(r"(\d{1,4})[-/. ] ?(\d{1,2})[-/., ] ?(\d{1,4})\.?")
_TWO_NUMBERS = re.compile(r"(?:19|20)\d\d[-/]\d\d?|\d\d?[-/](?:19|20)\d\d")
_VERSION = re.compile(r"\d{1,2}\.\d\.\d{1,2}")
_MONTH = re.compile(r"(?<![a-z])(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.IGNORECASE)
_RELATIVE = re.compile(r"\b(?:ago|yesterday|last (?:week|month|year))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Dates:
    """One way to read a column. A time and its zone are dropped, and a month is its first day."""

    days: list[date | None]  # one for each value
    unread: list[int]  # the positions of the values that hold something, but no date
    order: str | None  # one of `ORDERS`, or None if no value depends on it


def read_dates(values: Sequence[str], name: str = "", order: str | None = None) -> Dates:
    """Return the one reading of a column called `name`, or raise if there are none or several."""
    return chosen_reading(date_readings(values, name), values, name, order)


def chosen_reading(
    readings: Sequence[Dates], values: Sequence[str], name: str, order: str | None
) -> Dates:
    """Do as `read_dates` does, given the column's `date_readings`."""
    if order and order not in ORDERS:
        raise SemtreeError(f"{order!r} is not an order of dates; use {', '.join(ORDERS)}")
    if not readings:
        relative = next((value for value in values if _RELATIVE.search(value)), None)
        cause = f": {relative[:40]!r} does not say from when it counts" if relative else ""
        raise SemtreeError(f"the column {name!r} does not hold dates{cause}")
    first = readings[0]
    if first.order is None or (len(readings) == 1 and not order):
        return first
    if order:
        days = _reading(values, _without_times(values), name, order)
        if len(days.unread) > len(first.unread):
            raise SemtreeError(f"the dates in {name!r} cannot be read {order}")
        return days
    rivals = [reading for reading in readings[1:] if reading.order != "year first"]
    if not rivals or _are_months(first):
        return first
    pairs = zip(values, first.days, rivals[0].days, strict=True)
    example = next(value.strip() for value, one, other in pairs if one != other)
    orders = " or ".join(str(reading.order) for reading in (first, *rivals))
    raise SemtreeError(
        f"dates such as {example!r} in {name!r} may be {orders}", hint="--date-order chooses"
    )


def date_readings(values: Sequence[str], name: str = "") -> list[Dates]:
    """Return each way to read a column as dates: none, one, or several for 01/02/03.

    A reading as whole months comes first, and then the one that spans the least time. The column's
    `name` tells ids from dates that are written as plain numbers.
    """
    filled = [value for value in values if not is_missing(value)]
    trial = filled[:: max(1, len(filled) // 50)]  # most columns are ruled out by a few values
    if len(trial) < len(filled) and not _best_readings(trial, name, _ENOUGH / 2):
        return []
    return _best_readings(values, name, _ENOUGH)


def _best_readings(values: Sequence[str], name: str, enough: float) -> list[Dates]:
    texts = _without_times(values)
    orders = ORDERS if any(map(_depends_on_order, set(texts))) else [None]
    readings = [_reading(values, texts, name, order) for order in orders]
    fewest = min(len(reading.unread) for reading in readings)
    filled = sum(not is_missing(value) for value in values)
    if not filled or filled - fewest < enough * filled:
        return []
    distinct = {tuple(r.days): r for r in reversed(readings) if len(r.unread) == fewest}
    return sorted(distinct.values(), key=lambda r: (not _are_months(r), _span(r.days)))


def _are_months(reading: Dates) -> bool:
    days = set(filter(None, reading.days))
    return len(days) > 2 and all(day.day == 1 for day in days)


def _span(days: Iterable[date | None]) -> timedelta:
    known = list(filter(None, days))
    return max(known) - min(known)


def _without_times(values: Sequence[str]) -> list[str]:
    """Times would make every value distinct, and each distinct value has to be parsed."""
    return [
        " ".join(_TIME.sub(" ", value).split()).strip(" ,'") if len(value) <= _LONGEST else ""
        for value in values
    ]


def _depends_on_order(text: str) -> bool:
    numbers = _THREE_NUMBERS.fullmatch(text)
    return numbers is not None and len(numbers[1]) < 4


def _reading(values: Sequence[str], texts: list[str], name: str, order: str | None) -> Dates:
    named_date = has_word(name, "date day month time timestamp created updated posted submitted")
    named_id = names_an_id(name)
    found: dict[str, date | None] = {}
    for text in set(texts):
        with suppress(ValueError, ArithmeticError):
            if re.fullmatch(r"\d+(?:\.\d+)?", text):
                found[text] = None if named_id else _from_number(text, named_date=named_date)
            elif named_date or not _VERSION.fullmatch(text):
                found[text] = _from_text(text, order)
    days = list(map((found | _swapped_back(found)).get, texts))
    unread = [at for at, day in enumerate(days) if not day and not is_missing(values[at])]
    return Dates(days, unread, order)


def _swapped_back(found: dict[str, date | None]) -> dict[str, date]:
    """Undo what Excel does to dates in an order that is not its own.

    It leaves 13/02/2024 as text, and turns 03/02/2024 into a date with day and month swapped. So no
    text has a day up to 12, and no date has one above. With few dates, that could be chance, and
    the swap must also bring them closer to the others.
    """
    texts = [day for text, day in found.items() if day and _depends_on_order(text)]
    dates = {text: day for text, day in found.items() if day and re.match(r"\d{4}-", text)}
    if not texts or any(d.day <= 12 for d in texts) or any(d.day > 12 for d in dates.values()):
        return {}
    swapped = {text: date(day.year, day.day, day.month) for text, day in dates.items()}
    is_closer = _span([*texts, *swapped.values()]) < _span(found.values())
    return swapped if is_closer or len(found) >= 5 else {}


def _from_number(text: str, *, named_date: bool) -> date | None:
    """Read 20240105, Unix time from 2001 to 2036, or Excel's count of days."""
    digits = text.partition(".")[0]
    if len(digits) in (8, 14) and digits[:2] in ("19", "20"):
        return date.fromisoformat(digits[:8])
    if len(digits) in (10, 13) and "1000000000" <= digits[:10] < "2100000000":
        return date(1970, 1, 1) + timedelta(seconds=int(digits[:10]))
    if named_date and 30_000 < int(digits) < 60_000:
        return date(1899, 12, 30) + timedelta(days=int(digits))
    return None


def _from_text(text: str, order: str | None) -> date | None:
    from dateutil import parser

    # dateutil is not given 13/01/2024: it swaps day and month, row by row, when one is over 12.
    if numbers := _THREE_NUMBERS.fullmatch(text):
        form = ORDERS[order if order and len(numbers[1]) < 4 else "year first"]
        form = form if re.search(r"\d{4}", text) else form.replace("%Y", "%y")
        return datetime.strptime(" ".join(numbers.groups()), form).date()
    if not _MONTH.search(text) and not _TWO_NUMBERS.fullmatch(text):
        return None
    text = re.sub(r"^([A-Za-z]{3})-(\d\d)$", r"1 \1 \2", text)  # Excel shows a month as Jan-24
    # dateutil takes what a text leaves out from the default, so two defaults show a missing year.
    one, other = (
        parser.parse(text, default=default, fuzzy=True, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))
    )
    return one if one == other else None
