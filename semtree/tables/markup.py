"""Read the tables of an HTML page or of Excel's 2003 XML. Web shops save both as `.xls`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from semtree.tables.grid import GridRow
from semtree.tables.table import Limits
from semtree.tables.text_files import TextFile
from semtree.tables.workbooks import Sheet, Sheets
from semtree.util.errors import SemtreeError

# Scraped reviews may begin with <p> or <div>, so those say nothing.
START = re.compile(r"\s*<(?:!doctype html|\?xml|(?:html|head|meta|style|body|table)\b)", re.I)
_WIDEST = 16_384  # columns, as in Excel
_TEXT_AND_BREAKS = ".//text()[not(parent::script or parent::style)] | .//br|.//p|.//div|.//li"


def read_sheets(file: TextFile, limits: Limits) -> Sheets:
    """Each table that holds no other table is a sheet."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    page = etree.fromstring("".join(file.lines()).encode(), parser)
    tables = [] if page is None else page.xpath("//table[not(.//table)]")
    if not tables:
        raise SemtreeError(f"{file.name} is HTML or XML with no table; export it as CSV or XLSX")
    sheets = {}
    for number, table in enumerate(tables, 1):
        rows: list[GridRow] = []
        width = 0
        for row in _rows(table):
            rows.append(row)
            limits.check_shape(file.name, 1, len(rows) * (width := max(width, len(row.cells))))
        title = table.getparent().get("ss:name") or f"table {number}"
        sheets[title] = Sheet(partial(iter, rows))
    return sheets


def _rows(table: Any) -> Iterator[GridRow]:
    """As in a workbook, hidden rows and columns are left out, and a merged cell fills its rows."""
    number, column, hidden_columns = 0, 0, set[int]()
    for about in table.iter("col", "column"):
        first = max(column, _count(about, "ss:index") - 1)
        column = min(first + max(_count(about, "span"), _count(about, "ss:span") + 1), _WIDEST)
        hidden_columns.update(range(first, column) if _is_hidden(about) else ())
    merged: dict[int, tuple[int, str | None]] = {}  # for a column: a cell's last row, and its text
    for row in table.iter("tr", "row"):
        number = max(number + 1, _count(row, "ss:index"))
        cells = {at: text for at, (last, text) in merged.items() if last >= number}
        column = 0
        for cell in row.iter("td", "th", "cell"):
            column = max(column, _count(cell, "ss:index") - 1)
            while column in cells:
                column += 1
            across = max(_count(cell, "colspan"), _count(cell, "ss:mergeacross") + 1)
            last = number + max(_count(cell, "rowspan") - 1, _count(cell, "ss:mergedown"))
            for at in range(column, min(column + across, _WIDEST)):
                cells[at] = _text(cell) if at == column and not _is_hidden(cell) else None
                merged[at] = last, cells[at]
        if not _is_hidden(row):
            shown = {at: text for at, text in cells.items() if at not in hidden_columns}
            yield GridRow(number, list(map(shown.get, range(max(shown, default=-1) + 1))), number)


def _is_hidden(element: Any) -> bool:
    is_styled_away = re.search(r"display:\s*none", element.get("style", ""))
    return bool(is_styled_away) or element.get("ss:hidden") == "1" or "hidden" in element.attrib


def _count(element: Any, attribute: str) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if re.fullmatch("[0-9]{1,7}", value) else 0


def _text(cell: Any) -> str:
    """Return a cell's text as it is shown."""
    if cell.tag == "cell":
        return "".join(cell.xpath("./*[name() != 'comment']//text()"))
    lines = [""]
    for node in cell.xpath(_TEXT_AND_BREAKS):
        if isinstance(node, str):
            lines[-1] += node
        else:
            lines.append("")
    return "\n".join(re.sub(r"[ \t\r\n]+", " ", line).strip() for line in lines).strip()
