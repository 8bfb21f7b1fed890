"""A table, and what its columns can be used for."""

import pickle
import sqlite3
import sys
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, islice

from semtree.reviews.report import PERIODS
from semtree.reviews.report.breakdowns import Breakdown, by_period, by_value
from semtree.tables import writing
from semtree.tables.columns import Columns, Guess, find_column
from semtree.tables.dates import Dates, chosen_reading, date_readings
from semtree.tables.ratings import Rating, read_rating
from semtree.tables.table import Limits, Row, Table, texts_in
from semtree.util.errors import SemtreeError

_ROWS_AT_ONCE = 500
_MOST_RATINGS = 101  # distinct values, as from 0 to 100


@dataclass(frozen=True)
class Choices:
    """The columns that a report uses besides the texts, by position. None leaves one out."""

    date: int | None = None
    date_order: str | None = None  # for dates such as 01/02/03; by default the most compact
    period: str | None = None  # by default one that suits the dates
    rating: int | None = None
    by: tuple[int, ...] = ()
    compare: tuple[str, ...] = ()  # the names of two periods, or of two groups
    compared_column: int | None = None  # of those groups; None for periods


def _copied(table: Table, limits: Limits) -> Table:
    """Read a table once into a private temporary file, which is quick to read again."""
    copy = sqlite3.connect("", check_same_thread=False, cached_statements=0)
    rows, size = table.rows(), 0
    try:
        with copy:
            copy.execute("CREATE TABLE chunks (rows BLOB)")
            while chunk := list(islice(rows, _ROWS_AT_ONCE)):
                # A file may store a value once that is read many times.
                size += sum(len(v) for row in chunk for v in row if isinstance(v, str | bytes))
                limits.check_size(table.name, size, unpacked=True)
                copy.execute("INSERT INTO chunks VALUES (?)", (pickle.dumps(chunk),))
    except sqlite3.OperationalError as error:
        raise SemtreeError(f"cannot copy {table.name} to the temporary folder: {error}") from error

    def copied_rows() -> Iterator[Row]:
        for (content,) in copy.execute("SELECT rows FROM chunks ORDER BY rowid"):
            yield from pickle.loads(content)

    weakref.finalize(copied_rows, copy.close)
    return replace(table, rows=copied_rows)


class Sheet:
    """A private copy of a table, whose columns are each parsed once, and only when asked for."""

    def __init__(self, table: Table, limits: Limits | None = None) -> None:
        self.table, self.titles = _copied(table, limits or Limits()), table.titles
        self.values, self.groups = cache(self._values), cache(self._groups)
        self.dates, self.periods = cache(self._dates), cache(self._periods)
        self._read_dates = cache(self._strict_dates)
        self.rating, self._guesses = cache(self._rating), cache(self._checked_guesses)
        self.columns = Columns(self.table)

    def stacked(self, columns: Sequence[int]) -> Iterator[str]:
        """Yield the cells of one column after another."""
        return chain.from_iterable(texts_in(self.table.rows(), at) for at in columns)

    def _values(self, column: int) -> list[str]:
        return list(map(sys.intern, self.stacked([column])))

    def _groups(self, column: int) -> Breakdown:
        return by_value(self.titles[column], self.values(column))

    def _dates(self, column: int) -> list[Dates]:
        return date_readings(self.values(column), self.titles[column])

    def _strict_dates(self, column: int, order: str | None) -> Dates:
        return chosen_reading(self.dates(column), self.values(column), self.titles[column], order)

    def dates_in_order(self, column: int, order: str | None) -> Dates:
        """Return a column's dates. For an order that does not fit them, the likeliest is taken."""
        orders = [dates.order for dates in self.dates(column)]
        return self._read_dates(column, order if order in orders else next(iter(orders), None))

    def _periods(self, column: int, order: str | None, period: str | None) -> Breakdown:
        return by_period(self.titles[column], self.dates_in_order(column, order).days, period)

    def periods_for(self, choices: Choices) -> Breakdown | None:
        if choices.date is None:
            return None
        return self.periods(choices.date, choices.date_order, choices.period)

    def breakdown_with(
        self, names: Sequence[str], column: int | None, choices: Choices
    ) -> Breakdown | None:
        """Return a column's groups, or for None the periods of any length, that have some names."""
        offered: Iterable[Breakdown] = () if column is None else [self.groups(column)]
        if column is None and choices.date is not None:
            lengths = choices.period, *reversed(PERIODS)
            offered = (self.periods(choices.date, choices.date_order, own) for own in lengths)
        return next((own for own in offered if set(names) <= set(own.names)), None)

    def _compared_column(self, names: Sequence[str], choices: Choices) -> int | None:
        """Return the first grouping that has two names, or else None if they are periods."""
        if len(names) != 2 or names[0] == names[1]:
            raise SemtreeError("a comparison needs two different periods or groups")
        for column in (*choices.by, None):
            if self.breakdown_with(names, column, choices):
                return column
        offered = filter(None, (*map(self.groups, choices.by), self.periods_for(choices)))
        examples = ", ".join(repr(name) for own in offered for name in own.names[:3])
        raise SemtreeError(
            f"{' and '.join(map(repr, names))} are not two periods, or two groups of one column"
            + (f", such as {examples}" if examples else ", as there are no dates or groups")
        )

    def _rating(self, column: int) -> Rating:
        return read_rating(self.titles[column], self.values(column), self.table.row_numbers)

    def text_columns(self, given: Sequence[str]) -> list[int]:
        """Return the named columns, or else the column of reviews, or a survey's open questions."""
        if given:
            return list(dict.fromkeys(find_column(self.table, name) for name in given))
        return self.columns.texts or [self.columns.text()]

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
        samples = enumerate(zip(self.columns.sample, self.titles, strict=True))
        return [at for at, sample in samples if date_readings(*sample) and self.dates(at)]

    @cached_property
    def rating_columns(self) -> list[int]:
        """The columns that can be read as ratings, whether or not they are meant so."""
        found = []
        for at, sample in enumerate(self.columns.sample):
            with suppress(SemtreeError):
                if 1 < len(set(sample)) <= _MOST_RATINGS + 10 and self.rating(at):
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
        compare: Sequence[str] | None = None,
    ) -> Choices:
        """Check columns that are given by name or number. None is guessed, and "" is left out."""

        def position(given: str | None, guess: int | None) -> int | None:
            return find_column(self.table, given) if given else None if given == "" else guess

        date_order = date_order and date_order.replace("-", " ")
        guess = self.guess(text_column, date_order)
        groupings = guess.by if by is None else [position(name, None) for name in by]
        choices = Choices(
            position(date, guess.date),
            date_order,
            period,
            position(rating, guess.rating),
            tuple(dict.fromkeys(at for at in groupings if at is not None)),
            tuple(compare or ()),
        )
        if choices.date is not None:
            self._read_dates(choices.date, date_order)
            self.periods(choices.date, date_order, period)
        if choices.rating is not None:
            self.rating(choices.rating)
        if compare:
            return replace(choices, compared_column=self._compared_column(compare, choices))
        return choices

    def guess(self, text_column: int, date_order: str | None = None) -> Choices:
        date, rating, by = (found.column for found in self._guesses(text_column, date_order))
        return Choices(date, date_order, rating=rating, by=() if by is None else (by,))

    def unused_notes(self, text_column: int, choices: Choices) -> list[str]:
        """Name the candidates for a date, a rating or a grouping that is not used."""
        chosen = choices.date, choices.rating, next(iter(choices.by), None)
        guesses = zip(chosen, self._guesses(text_column, choices.date_order), strict=True)
        return [guess.note for at, guess in guesses if at is None and guess.note]

    def named(self, text_column: int, choices: Choices) -> dict[str, object]:
        """Return the names of the columns in use, as a report's JSON lists them."""
        single = {"text": text_column, "rating": choices.rating, "date": choices.date}
        names = {use: None if at is None else self.titles[at] for use, at in single.items()}
        return {**names, "by": [self.titles[at] for at in choices.by]}

    def _checked_guesses(self, text: int, order: str | None) -> tuple[Guess, Guess, Guess]:
        """A guess rests on a sample, and is dropped if its whole column cannot be read."""

        def checked(guess: Guess, read: Callable[[int], object]) -> Guess:
            try:
                if guess.column is not None:
                    read(guess.column)
            except SemtreeError as error:
                return Guess(note=f"A column is not used, as {error.cause}.")
            return guess

        date = checked(self.columns.date(text, order), lambda at: self._read_dates(at, order))
        return date, checked(self.columns.rating(text), self.rating), self.columns.group(text)
