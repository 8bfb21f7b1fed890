"""A workbook's sheets as they show, whatever their format, and the choice among them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, repeat
from typing import Any

from semtree.tables.grid import GridRow
from semtree.tables.table import Limits, SheetPlace, is_blank
from semtree.util.errors import SemtreeError

Cells = dict[int, Any]  # a row's values, by their columns

WIDEST = 16_384  # columns, as in Excel
_MOST_CELLS = 30_000_000  # up to a sheet's last row and column; even the empty ones take memory


@dataclass
class Sheet:
    """A sheet's cells, and how it shows them. Rows and columns count from 0."""

    rows: Callable[[], Iterable[Cells]] = list  # from the first, blank and hidden ones too
    height: int = 0
    width: int = 0
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: dict[tuple[int, int], int] = field(default_factory=dict)  # a first cell's last row
    shown: dict[tuple[int, int], Any] = field(default_factory=dict)  # in place of a cell's value
    place: SheetPlace | None = None

    def extend_to(self, row: int, column: int) -> None:
        self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)

    def show(self, row: int, column: int, value: Any) -> None:
        """Note what a cell shows. None stands for its own value."""
        if value is not None:
            self.shown[row, column] = value

    def check_size(self, name: str, limits: Limits) -> None:
        """A sheet is held in memory whole, so too large a one is refused before it is read."""
        if self.height * self.width > (most := min(_MOST_CELLS, 4 * limits.cells)):
            raise SemtreeError(
                f"{name} has a sheet of {self.height:,} rows and {self.width:,} columns, over the "
                f"limit of {most:,.0f} cells; delete any stray cells, or save the table as CSV"
            )

    def grid(self) -> Iterator[GridRow]:
        """Yield the visible rows. A hidden column is blank, so the others keep their numbers.

        A cell that is merged over several rows gives its value to each.
        """
        merged: dict[int, tuple[int, Any]] = {}  # for a column: a merged cell's last row, and value
        is_plain = not (self.merged or self.hidden_columns or self.shown)
        for at, cells in enumerate(islice(chain(self.rows(), repeat({})), self.height)):
            row = list(map(cells.get, range(self.width)))
            for column in () if is_plain else range(self.width):
                row[column] = self.shown.get((at, column), row[column])
                if column in self.hidden_columns:
                    row[column] = None
                elif (at, column) in self.merged:
                    merged[column] = self.merged[at, column], row[column]
                elif column in merged and at <= merged[column][0]:
                    row[column] = merged[column][1]
            if at not in self.hidden_rows:
                yield GridRow(at + 1, row, at + 1)


Sheets = dict[str, Sheet]  # the visible ones, by their titles


def used_sheets(sheets: Sheets) -> tuple[list[str], str | None]:
    """Return the sheets that hold anything, and the one with a table, if only one has."""
    filled = {
        title: [sum(not is_blank(cell) for cell in row.cells) for row in islice(sheet.grid(), 100)]
        for title, sheet in sheets.items()
    }
    used = [title for title, counts in filled.items() if any(counts)]
    tables = [title for title in used if sum(count > 1 for count in filled[title]) > 1]
    tables += [t for t in used if t not in tables and sum(map(bool, filled[t])) > 10]
    return used, used[0] if len(used) == 1 else tables[0] if len(tables) == 1 else None


def choose_sheet(name: str, sheets: Sheets, wanted: str | None) -> tuple[Sheet, list[str]]:
    """Return the sheet with a name or a number from 1, or else the only table; and notes on it."""
    used, title = used_sheets(sheets)
    if not used:
        raise SemtreeError(f"{name} is empty")
    if wanted is not None:
        known = {str(n): t for n, t in enumerate(used, 1)} | {t.strip().lower(): t for t in used}
        title = known.get(wanted.strip().lower())
    if title is None:
        problem = f"no sheet {wanted!r}, only" if wanted else "several sheets:"
        raise SemtreeError(f"{name} has {problem} {', '.join(used)}", hint="choose with --sheet")
    sheet, others = sheets[title], ", ".join(other for other in used if other != title)
    notes = [f"sheet {title} (--sheet for {others})"] if others else []
    if not sheet.hidden_rows.isdisjoint(range(sheet.height)):
        notes.append("its hidden rows left out")
    if not sheet.hidden_columns.isdisjoint(range(sheet.width)):
        notes.append("its hidden columns left out")
    return sheet, notes
