"""Read a sheet of a workbook: XLSX, XLS, XLSB or ODS."""

import re
import warnings
import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from semtree.tables.grid import Grid, GridRow
from semtree.tables.source import ZIP, Source, readable
from semtree.tables.table import Limits, Row, is_blank
from semtree.util.errors import SemtreeError


class Sheet(NamedTuple):
    grid: Grid
    counts: list[int]  # of the filled cells in each of its first rows

    @classmethod
    def of(cls, grid: Grid, rows: Iterable[Row] | None = None) -> "Sheet":
        """`rows` saves reading the grid, where the workbook is open already."""
        first = islice((row.cells for row in grid()) if rows is None else rows, 100)
        return cls(grid, [sum(not is_blank(value) for value in row) for row in first])


Sheets = dict[str, Sheet]  # the visible ones, by their titles


def used_sheets(sheets: Sheets) -> tuple[list[str], str | None]:
    """Return the sheets that hold anything, and the one with a table, if only one has."""
    filled = {title: sheet.counts for title, sheet in sheets.items()}
    used = [title for title, counts in filled.items() if any(counts)]
    tables = [title for title in used if sum(count > 1 for count in filled[title]) > 1]
    tables += [t for t in used if t not in tables and sum(map(bool, filled[t])) > 10]
    return used, used[0] if len(used) == 1 else tables[0] if len(tables) == 1 else None


def choose_sheet(name: str, sheets: Sheets, wanted: str | None) -> tuple[Grid, list[str]]:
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
    others = ", ".join(other for other in used if other != title)
    return sheets[title].grid, [f"sheet {title} (--sheet for {others})"] if others else []


def read_sheets(source: Source, limits: Limits) -> Sheets:
    """Open a workbook of any kind, whatever its suffix says.

    XLSX goes to openpyxl. calamine would hold a whole sheet in memory, and lose both the leading
    zeros that a cell's format shows and a formula that has no stored result.
    """
    if source.start().startswith(ZIP):
        with readable(source.name, "a workbook"), source.open() as file:
            parts = zipfile.ZipFile(file).namelist()
        if "content.xml" not in parts and "xl/workbook.bin" not in parts:
            with _xlsx(source) as book:
                return {
                    sheet.title: Sheet.of(
                        partial(_xlsx_grid, source, sheet.title), _xlsx_rows(sheet)
                    )
                    for sheet in book.worksheets
                    if sheet.sheet_state == "visible"
                }
    return _calamine_sheets(source, limits)


def _calamine_sheets(source: Source, limits: Limits) -> Sheets:
    import python_calamine as calamine

    try:
        with source.open() as file, calamine.load_workbook(file) as book:
            sheets = [
                book.get_sheet_by_name(about.name)
                for about in book.sheets_metadata
                if about.visible == calamine.SheetVisibleEnum.Visible
                and about.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise SemtreeError(
            f"{source.name} is damaged, protected by a password, or not a workbook; "
            "save it as XLSX or CSV"
        ) from error

    def grid(sheet: Any) -> Iterator[GridRow]:
        limits.check_shape(source.name, 1, sheet.total_height * sheet.total_width)
        for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
            yield GridRow(number, [None if v == "" else _whole_if_it_is(v) for v in row], number)

    return {sheet.name: Sheet.of(partial(grid, sheet)) for sheet in sheets}


@contextmanager
def _xlsx(source: Source, *, results: bool = False) -> Iterator[Any]:
    import openpyxl

    with readable(source.name, "an XLSX workbook"), source.open() as file:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)
        with closing(book):
            yield book


def _xlsx_grid(source: Source, title: str) -> Iterator[GridRow]:
    def computed() -> Generator[tuple[int, Row]]:
        with _xlsx(source, results=True) as book:
            yield from enumerate(_xlsx_rows(book[title]), 1)

    with _xlsx(source) as book, closing(computed()) as results:
        for number, row in enumerate(_xlsx_rows(book[title]), 1):
            # A formula gives its stored result, or else stays as text.
            if any(isinstance(value, str) and value.startswith("=") for value in row):
                stored = next(found for at, found in results if at == number)
                row = [a if b is None else b for a, b in zip(row, stored, strict=True)]
            yield GridRow(number, row, number)


def _xlsx_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    return (list(map(_xlsx_value, row)) for row in sheet.iter_rows())


def _xlsx_value(cell: Any) -> Any:
    from openpyxl.utils.escape import unescape

    value = _whole_if_it_is(cell.value)
    if cell.data_type == "f" and not isinstance(value, str):  # an array formula
        return getattr(value, "text", None) or "="
    if isinstance(value, str):
        return unescape(value)
    if value is None and cell.data_type == "str":  # a formula whose result is empty text
        return ""
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # shown with leading zeros
        return f"{value:0{len(cell.number_format)}}"
    return value


def _whole_if_it_is(value: Any) -> Any:
    """Workbooks store every number as a float, ids too."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return int(Decimal(repr(value)))
    return value
