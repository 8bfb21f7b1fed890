"""Read the tables of an HTML page or of Excel's 2003 XML. Web shops save both as `.xls`."""

import re
from typing import Any

from semtree.tables.sheets import WIDEST, Sheet, Sheets
from semtree.tables.table import Limits
from semtree.tables.text_files import TextFile
from semtree.util.errors import SemtreeError

# Scraped reviews may begin with <p> or <div>, so those say nothing.
START = re.compile(r"\s*<(?:!doctype html|\?xml|(?:html|head|meta|style|body|table)\b)", re.I)
_HIDDEN_SHEET = "../worksheetoptions/visible[contains(., 'Hidden')]"
_TEXT_AND_BREAKS = ".//text()[not(parent::script or parent::style)] | .//br|.//p|.//div|.//li"


def read_sheets(file: TextFile, limits: Limits) -> Sheets:
    """Each table that holds no other table is a sheet."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    page = etree.fromstring("".join(file.lines()).encode(), parser)
    tables = [] if page is None else page.xpath("//table[not(.//table)]")
    if not tables:
        raise SemtreeError(f"{file.name} is HTML or XML with no table; export it as CSV or XLSX")
    return {
        table.getparent().get("ss:name") or f"table {number}": _sheet(table, file.name, limits)
        for number, table in enumerate(tables, 1)
        if not _is_hidden(table) and not table.xpath(_HIDDEN_SHEET)
    }


def _sheet(table: Any, name: str, limits: Limits) -> Sheet:
    """Each cell takes the next column that no merged cell from above has."""
    sheet, column = Sheet(), 0
    for about in table.iter("col", "column"):
        first = max(column, _count(about, "ss:index") - 1)
        column = min(first + max(_count(about, "span"), _count(about, "ss:span") + 1), WIDEST)
        sheet.hidden_columns.update(range(first, column) if _is_hidden(about) else ())
    last_rows: dict[int, int] = {}  # of the latest cell in each column
    for row in table.iter("tr", "row"):
        at, column = max(sheet.height, _count(row, "ss:index") - 1), 0
        sheet.height = at + 1
        sheet.hidden_rows.update([at] if _is_hidden(row) or _is_hidden(row.getparent()) else [])
        for cell in row.iter("td", "th", "cell"):
            column = max(column, _count(cell, "ss:index") - 1)
            while last_rows.get(column, -1) >= at:
                column += 1
            sheet.shown[at, column] = None if _is_hidden(cell) else _text(cell)
            if down := max(_count(cell, "rowspan") - 1, _count(cell, "ss:mergedown")):
                sheet.merged[at, column] = at + down
            across = max(_count(cell, "colspan"), _count(cell, "ss:mergeacross") + 1)
            last_rows |= dict.fromkeys(range(column, min(column + across, WIDEST)), at + down)
    sheet.width = max(last_rows, default=-1) + 1
    sheet.check_size(name, limits)
    return sheet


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
