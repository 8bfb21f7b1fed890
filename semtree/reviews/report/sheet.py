"""A table held in memory, and what its columns can be used for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from semtree.reviews.report.breakdowns import Breakdown, by_period, by_value
from semtree.reviews.report.ratings import Rating, read_rating
from semtree.tables import columns, writing
from semtree.tables.dates import Dates, date_readings, read_dates
from semtree.tables.table import Limits, Table, as_text
from semtree.util.errors import SemtreeError

_RATING_NAME = re.compile("rating|stars|score|nps|satisfaction|csat", re.IGNORECASE)
_FEW_GROUPS = 30
_MOST_RATINGS = 101  # distinct values, as from 0 to 100


@dataclass(frozen=True)
class Choices:
    """The columns that a report uses besides the texts, by position. None leaves one out."""

    date: int | None = None
    date_order: str | None = None  # for dates such as 01/02/03; by default the most compact
    period: str | None = None  # by default one that suits the dates
    rating: int | None = None
    by: tuple[int, ...] = ()


class Sheet:
    """Each reading of a column is made once."""

    def __init__(self, table: Table, limits: Limits | None = None) -> None:
        rows, size = [], 0
        for row in table.rows():  # a file may store a value once that is read many times
            size += sum(len(value) for value in row if isinstance(value, str | bytes))
            (limits or Limits()).check_size(table.name, size, unpacked=True)
            rows.append(row)
        self.table = replace(table, rows=lambda: iter(rows))
        self.titles = table.titles
        self.values, self.groups = cache(self._values), cache(self._groups)
        self.dates, self.periods = cache(self._dates), cache(self._periods)
        self.rating, self.guess = cache(self._rating), cache(self._guess)

    def _values(self, column: int) -> list[str]:
        """Half an emoji, which JSON can hold and no page can, becomes a question mark."""
        return [as_text(row[column]).encode(errors="replace").decode() for row in self.table.rows()]

    def _groups(self, column: int) -> Breakdown:
        return by_value(self.titles[column], self.values(column))

    def _dates(self, column: int) -> list[Dates]:
        return date_readings(self.values(column), self.titles[column])

    def dates_in_order(self, column: int, order: str | None) -> Dates:
        """Return a column's dates. The order matters only if they can be read in several ways."""
        if not (readings := self.dates(column)):
            raise SemtreeError(f"the column {self.titles[column]!r} does not hold dates")
        return next((dates for dates in readings if dates.order == order), readings[0])

    def _periods(self, column: int, order: str | None, period: str | None) -> Breakdown:
        return by_period(self.titles[column], self.dates_in_order(column, order).days, period)

    def _rating(self, column: int) -> Rating:
        return read_rating(self.titles[column], self.values(column), self.table.row_numbers)

    @cached_property
    def text_column(self) -> int | None:
        """The likeliest column of reviews, if any holds words."""
        with suppress(SemtreeError):
            return columns.text_columns(self.table)[0]
        return None

    @cached_property
    def workbook_fault(self) -> SemtreeError | None:
        """Why the table cannot be written as XLSX, if it cannot."""
        try:
            writing.check_fits_workbook(self.table.rows())
        except SemtreeError as error:
            return error
        return None

    @cached_property
    def date_columns(self) -> list[int]:
        return [at for at in columns.date_columns(self.table) if self.dates(at)]

    @cached_property
    def rating_columns(self) -> list[int]:
        """The columns that can be read as ratings, whether or not they are meant so."""
        found = []
        for at in range(len(self.titles)):
            with suppress(SemtreeError):
                if 1 < len(set(self.values(at))) <= _MOST_RATINGS + 10 and self.rating(at):
                    found.append(at)
        return found

    def choose(
        self,
        text_column: int,
        date: str | None,
        date_order: str | None,
        period: str | None,
        rating: str | None,
        by: Sequence[str] | None,
    ) -> Choices:
        """Check columns that are given by name or number. None is guessed, and "" is left out."""

        def position(given: str | None, guess: int | None) -> int | None:
            return (
                columns.find_column(self.table, given) if given else None if given == "" else guess
            )

        guess = self.guess(text_column)
        groupings = guess.by if by is None else [position(name, None) for name in by]
        choices = Choices(
            position(date, guess.date),
            date_order,
            period,
            position(rating, guess.rating),
            tuple(dict.fromkeys(at for at in groupings if at is not None)),
        )
        if choices.date is not None:
            if date or date_order:
                self._check_date_order(choices.date, date_order)
            self.periods(choices.date, date_order, period)
        if choices.rating is not None:
            self.rating(choices.rating)
        return choices

    def _check_date_order(self, column: int, order: str | None) -> None:
        orders = [dates.order for dates in self.dates(column)]
        if order and orders and None not in orders and order not in orders:
            raise SemtreeError(f"the dates in {self.titles[column]!r} cannot be read {order}")
        if len(orders) > 1 and not order:
            try:
                read_dates(self.values(column), self.titles[column])
            except SemtreeError as error:
                raise SemtreeError(error.cause, hint="--date-order chooses") from error

    def _guess(self, text_column: int) -> Choices:
        ratings = [at for at in self.rating_columns if at != text_column]
        named = [at for at in ratings if _RATING_NAME.search(self.titles[at])]
        labels = [at for at in columns.label_columns(self.table, text_column)[0] if at in ratings]
        dates = [at for at in self.date_columns if at != text_column]
        groupings = [
            at
            for at in range(len(self.titles))
            if at not in (text_column, *dates, *named, *labels)
            and 1 < len(set(self.values(at))) <= min(_FEW_GROUPS, self.table.length // 2)
        ]
        groupings.sort(key=lambda at: at in ratings)  # names before numbers, and yes or no
        return Choices(_first(dates), rating=_first(named + labels), by=tuple(groupings[:1]))


def _first(positions: Sequence[int]) -> int | None:
    return positions[0] if positions else None
