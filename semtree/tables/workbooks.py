"""Read the sheets of a workbook: XLSX, XLS, XLSB or ODS."""

import zipfile
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

import python_calamine as calamine

from semtree.tables import cell_display
from semtree.tables.sheets import Cells, Sheets
from semtree.tables.source import ZIP, Source, readable
from semtree.tables.table import Limits


def read_sheets(source: Source, limits: Limits) -> Sheets:
    """Open a workbook of any kind, whatever its suffix says. calamine gives the cells' values."""
    kind = "a workbook without a password; save it as XLSX or CSV"
    with readable(source.name, kind), source.open() as file:
        parts = zipfile.ZipFile(file).namelist() if source.start().startswith(ZIP) else []
        is_ods, visible = "content.xml" in parts, {}
        displays = cell_display.xlsx if parts else cell_display.xls
        if is_ods or "xl/workbook.bin" in parts:
            displays = cell_display.ods if is_ods else cell_display.xlsb
        sheets = list(displays(source, file))
        file.seek(0)
        with calamine.load_workbook(file) as book:
            listed = (s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet)
            for about, sheet in zip(listed, sheets, strict=True):
                if about.visible != calamine.SheetVisibleEnum.Visible:
                    continue
                sheet.check_size(source.name, limits)
                cells = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
                sheet.merged |= {} if is_ods else {a: b for a, (b, _) in cells.merged_cell_ranges}
                if cells.end:
                    sheet.extend_to(*cells.end)
                    sheet.rows = partial(_rows, cells)
                visible[about.name] = sheet
    return visible


def _rows(cells: Any) -> Iterator[Cells]:
    for values in cells.iter_rows(preserve_errors=True, empty_as_none=True):
        yield dict(enumerate(map(_plain, values), cells.start[1]))


def _plain(value: Any) -> Any:
    """Workbooks store every number as a float, ids too. An error such as #N/A gives its text."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return int(Decimal(repr(value)))
    return getattr(value, "value", value)
