"""Read the tables of an HTML page or of Excel's 2003 XML. Web shops save both as `.xls`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from semtree.tables.grid import GridRow
from semtree.tables.table import Limits, Row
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
        sheets[title] = Sheet.of(partial(iter, rows))
    return sheets


def _rows(table: Any) -> Iterator[GridRow]:
    """A merged cell's value is in its first row and column, as in a workbook."""
    number = 0
    covered_until: dict[int, int] = {}  # for a column, the last row that a cell from above covers
    for row in table.iter("tr", "row"):
        number = max(number + 1, _count(row, "ss:index"))
        cells: Row = []
        for cell in row.iter("td", "th", "cell"):
            cells += [None] * (min(_count(cell, "ss:index"), _WIDEST) - 1 - len(cells))
            while covered_until.get(len(cells), 0) >= number:
                cells.append(None)
            across = max(_count(cell, "colspan"), _count(cell, "ss:mergeacross") + 1)
            columns = range(len(cells), min(len(cells) + across, _WIDEST))
            covered_until |= dict.fromkeys(columns, number + _count(cell, "rowspan") - 1)
            cells += [_text(cell), *[None] * (len(columns) - 1)]
        yield GridRow(number, cells, number)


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
