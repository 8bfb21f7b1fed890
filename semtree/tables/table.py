"""A table in a file, which is read again each time that its rows are needed."""

import datetime
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from semtree.util.errors import SemtreeError

Row = list[Any]
# Each row of a table, with the cells to add to it. It is written once for each list of them.
Additions = Iterator[tuple[Row, list[Row]]]
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Layout:
    """What a user can say about a file; whatever is None is guessed."""

    format: str | None = None
    sheet: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Limits:
    """Checked before and while a file is first read through."""

    megabytes: float = math.inf
    unpacked_megabytes: float = 4_000
    rows: float = math.inf
    cells: float = math.inf

    def check_size(self, name: str, size: int, *, unpacked: bool = False) -> None:
        limit = self.unpacked_megabytes if unpacked else self.megabytes
        if size > limit * 1e6:
            state = " when unpacked" if unpacked else ""
            raise SemtreeError(
                f"{name} has {size / 1e6:,.0f} MB{state}; the limit is {limit:,.0f} MB"
            )

    def check_shape(self, name: str, rows: int, columns: int) -> None:
        for count, limit, what in (
            (rows, self.rows, "rows"),
            (rows * columns, self.cells, "cells"),
        ):
            if count > limit:
                raise SemtreeError(f"{name} has more than the limit of {limit:,.0f} {what}")


class SheetPlace(NamedTuple):
    """Where a table stands in an XLSX workbook, so that columns can be added beside it."""

    open: Callable[[], AbstractContextManager[IO[bytes]]]
    part: str  # the sheet's file inside the workbook
    width: int  # the columns in use, hidden ones included
    header_row: int | None = None  # its number


@dataclass(frozen=True)
class Table:
    """A file's columns and rows, with what had to be guessed to find them."""

    name: str
    columns: tuple[str, ...]  # as the file spells them, so they may be empty or repeat
    rows: Callable[[], Iterator[Row]]  # each has a value for every column
    length: int
    notes: tuple[str, ...] = ()  # what was guessed, each with the option that changes it
    named: bool = True  # the file names its columns
    path: Path | None = None  # of the file that it was read from
    # The rows as XLSX, JSON or Parquet holds them. Output in that format only adds to them.
    place: SheetPlace | None = None
    records: Callable[[], Iterable[dict[str, Any]]] | None = None
    batches: Callable[[], Iterator[Any]] | None = None
    untyped: bool = False  # the format has only text, so numbers are text too
    # Each row's number as a spreadsheet shows it. JSON and Parquet rows count from 1.
    row_numbers: Sequence[int] = ()
    # Other names of columns, such as a survey's "Q2", each with its column's position.
    aliases: dict[str, int] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not self.row_numbers:
            object.__setattr__(self, "row_numbers", range(1, self.length + 1))

    @property
    def guesses(self) -> list[str]:
        """The notes without their command-line options."""
        return [re.sub(r" \(--.*", "", note) for note in self.notes]

    @property
    def titles(self) -> list[str]:
        """A distinct name for each column."""
        names = [name.strip() for name in self.columns]
        counts = Counter(names)
        return [
            name if name and counts[name] == 1 else f"{name or 'unnamed'} (column {number})"
            for number, name in enumerate(names, 1)
        ]


def as_text(value: Any) -> str:
    """Return a cell as a CSV file would hold it."""
    if type(value) is str:
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        return json.dumps(as_json(value), ensure_ascii=False)
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def texts_in(rows: Iterable[Row], column: int) -> Iterator[str]:
    """Yield a column's cells as texts. Half an emoji becomes the replacement character."""
    return (_SURROGATE.sub("\ufffd", as_text(row[column])) for row in rows)


def as_json(value: Any) -> Any:
    """Return a cell in the types of strict JSON, which has no dates, NaN or infinity."""
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, dict):
        return {as_text(key): as_json(inner) for key, inner in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return as_text(value) or None
    return value if value is None or isinstance(value, str | int | float) else as_text(value)


def is_blank(value: Any) -> bool:
    return not as_text(value).strip()


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds what people and programs write for "no value"."""
    return cell.strip().lower() in ("", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "-")
