"""A table in a file, which is read again each time that its rows are needed."""

import datetime
import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from semtree.errors import SemtreeError

Row = list[Any]


class _Absent:
    """The value of a field that a JSON row does not have."""


ABSENT = _Absent()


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


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]  # as the file spells them, so they may be empty or repeat
    rows: Callable[[], Iterator[Row]]  # each has a value for every column
    length: int
    notes: tuple[str, ...] = ()  # what was guessed
    named: bool = True  # the file names its columns
    schema: Any = None  # a Parquet file's types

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
    if value is None or value is ABSENT or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def is_blank(value: Any) -> bool:
    return not as_text(value).strip()
