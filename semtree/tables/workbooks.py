"""Read a sheet of a workbook: XLSX, XLS, XLSB or ODS."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from semtree.tables.grid import Grid, GridRow
from semtree.tables.source import ZIP, Source, readable
from semtree.tables.table import Limits, SheetPlace, is_blank
from semtree.util.errors import SemtreeError

if TYPE_CHECKING:
    from semtree.tables.cell_display import Display

_MOST_CELLS = 100_000_000  # up to a sheet's last row and column; calamine holds even the empty ones


class Sheet(NamedTuple):
    grid: Grid  # of its visible rows; a hidden column is blank, so the others keep their numbers
    notes: tuple[str, ...] = ()
    place: SheetPlace | None = None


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


def choose_sheet(name: str, sheets: Sheets, wanted: str | None) -> Sheet:
    """Return the sheet with a name or a number from 1, or else the only table."""
    used, title = used_sheets(sheets)
    if not used:
        raise SemtreeError(f"{name} is empty")
    if wanted is not None:
        known = {str(n): t for n, t in enumerate(used, 1)} | {t.strip().lower(): t for t in used}
        title = known.get(wanted.strip().lower())
    if title is None:
        problem = f"no sheet {wanted!r}, only" if wanted else "several sheets:"
        raise SemtreeError(f"{name} has {problem} {', '.join(used)}", hint="choose with --sheet")
    others = ", ".join(other for other in used if other != title)
    notes = [f"sheet {title} (--sheet for {others})"] if others else []
    return sheets[title]._replace(notes=(*notes, *sheets[title].notes))


def read_sheets(source: Source, limits: Limits) -> Sheets:
    """Open a workbook of any kind, whatever its suffix says."""
    import python_calamine as calamine

    sheets, room = {}, Limits(cells=min(_MOST_CELLS, 4 * limits.cells))
    kind = "a workbook without a password; save it as XLSX or CSV"
    with readable(source.name, kind), source.open() as file:
        displays, is_ods = _displays(source)
        with calamine.load_workbook(file) as book:
            for about in book.sheets_metadata:
                is_visible = about.visible == calamine.SheetVisibleEnum.Visible
                if not is_visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
                    continue
                display = displays[about.name]
                size = (display.last_row + 1) * (display.last_column + 1)
                room.check_shape(f"the sheet {about.name}", 1, size)
                cells = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
                display.merged += [] if is_ods else cells.merged_cell_ranges
                hidden = {"row": display.hidden_rows, "column": display.hidden_columns}
                notes = tuple(f"its hidden {line}s left out" for line in hidden if hidden[line])
                place = display.part and SheetPlace(
                    source.open, display.part, display.last_column + 1
                )
                sheets[about.name] = Sheet(partial(_grid, cells, display), notes, place or None)
    return sheets


def _displays(source: Source) -> tuple[dict[str, "Display"], bool]:
    """Return how each sheet shows its cells, which for XLSB is unknown; and whether it is ODS."""
    from semtree.tables import cell_display  # imports openpyxl

    found = defaultdict[str, cell_display.Display](cell_display.Display)
    with source.open() as file:
        if not source.start().startswith(ZIP):
            return found | dict(cell_display.xls_displays(file)), False
        parts = (archive := zipfile.ZipFile(file)).namelist()
        if "content.xml" in parts:
            return found | dict(cell_display.ods_displays(archive)), True
        if "xl/workbook.bin" not in parts:
            found.update(cell_display.xlsx_displays(archive))
    return found, False


def _grid(cells: Any, display: "Display") -> Iterator[GridRow]:
    """A cell that is merged over several rows gives its value to each."""
    last_rows = {first: last_row for first, (last_row, _) in display.merged}
    merged: dict[int, tuple[int, Any]] = {}  # for a column: the merged cell's last row, and value
    margin = [None] * (cells.start[1] if cells.start else 0)
    rows = cells.iter_rows(preserve_errors=True, empty_as_none=True) if cells.start else ()
    for at, (values, _) in enumerate(zip_longest(rows, range(display.last_row + 1))):
        row = [*margin, *map(_plain, values or ())]
        row += [None] * (display.last_column + 1 - len(row))
        for column in range(len(row)) if display.texts or last_rows else ():
            row[column] = display.texts.get((at, column), row[column])
            if (at, column) in last_rows:
                merged[column] = last_rows[at, column], row[column]
            elif column in merged and at <= merged[column][0]:
                row[column] = merged[column][1]
        if at not in display.hidden_rows:
            shown = [None if c in display.hidden_columns else cell for c, cell in enumerate(row)]
            yield GridRow(at + 1, shown, at + 1)


def _plain(value: Any) -> Any:
    """Workbooks store every number as a float, ids too. An error such as #N/A gives its text."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return int(Decimal(repr(value)))
    return getattr(value, "value", value)
