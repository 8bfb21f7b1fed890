"""How a sheet shows its cells, which calamine does not report: hidden lines, and padded numbers."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import dirname, join, normpath, split
from typing import IO, Any

from lxml import etree
from openpyxl.utils import coordinate_to_tuple

_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|([-+/() ])|(0)')
_HIDDEN = ("1", "true", "collapse", "filter")  # as XLSX and ODS say it


@dataclass
class Display:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    texts: dict[tuple[int, int], str] = field(default_factory=dict)  # shown in place of a value
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)  # corners
    last_row: int = 0  # with a value, as is the last column; known only for XLSX
    last_column: int = 0
    part: str | None = None  # the sheet's file inside an XLSX workbook

    def pad(self, place: tuple[int, int], value: object, number_format: str) -> None:
        """Note a whole number whose format is that of an id, such as 00000 or "No. "000-000."""
        digits, code = str(value).removesuffix(".0"), number_format.partition(";")[0]
        if digits.isdecimal() and "00" in code and not _FORMAT_PART.sub("", code):
            parts = _FORMAT_PART.findall(code)
            if (width := sum(bool(part[3]) for part in parts)) >= len(digits):
                left = iter(digits.zfill(width))
                self.texts[place] = "".join(next(left) if p[3] else "".join(p) for p in parts)


def parsed(archive: zipfile.ZipFile, part: str) -> Any:
    return etree.fromstring(
        archive.read(part), etree.XMLParser(resolve_entities=False, recover=True)
    )


def related(archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
    """Return the parts of one kind, such as "worksheet", that a part of an XLSX file refers to."""
    if (
        listing := join(dirname(part), "_rels", f"{split(part)[1]}.rels")
    ) not in archive.namelist():
        return {}
    links = (link for link in parsed(archive, listing) if link.get("Type", "").endswith(f"/{kind}"))
    return {x.get("Id"): normpath(join(dirname(part), x.get("Target"))).lstrip("/") for x in links}


def xlsx_rows(events: Any) -> Iterator[tuple[int, Any, list[tuple[int, Any]]]]:
    """Yield each row's position, its element, and its cells with their columns; then drop it."""
    at = -1
    for _, row in events:
        at, column, cells = int(row.get("r", at + 2)) - 1, -1, []
        for cell in row.iterchildren("{*}c"):
            column = coordinate_to_tuple(cell.get("r"))[1] - 1 if cell.get("r") else column + 1
            cells.append((column, cell))
        yield at, row, cells
        row.clear()
        row.getparent().remove(row)


def xlsx_displays(archive: zipfile.ZipFile) -> Iterator[tuple[str, Display]]:
    """A formula that has no stored result shows its own text."""
    (book,) = related(archive, "", "officeDocument").values()
    parts, formats = related(archive, book, "worksheet"), {}
    for styles in (parsed(archive, part) for part in related(archive, book, "styles").values()):
        codes = {n.get("numFmtId"): n.get("formatCode") for n in styles.iterfind("{*}numFmts/*")}
        used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        formats = {str(at): codes.get(style.get("numFmtId")) for at, style in used}
    for sheet in parsed(archive, book).iter("{*}sheet"):
        if not (part := parts.get("".join(sheet.xpath("@*[local-name() = 'id']")))):
            continue
        found = Display(part=part)
        events = etree.iterparse(archive.open(part), tag="{*}row", resolve_entities=False)
        for at, row, cells in xlsx_rows(events):
            if row.get("hidden") in _HIDDEN:
                found.hidden_rows.add(at)
            for column, cell in (pair for pair in cells if len(pair[1])):
                found.last_row, found.last_column = at, max(found.last_column, column)
                value, code = cell.findtext("{*}v"), formats.get(cell.get("s", "0"))
                if not value and cell.get("t") != "str" and cell.find("{*}f") is not None:
                    found.texts[at, column] = f"={cell.findtext('{*}f')}"
                elif code and cell.get("t", "n") == "n":
                    found.pad((at, column), value, code)
        for span in events.root.iterfind("{*}cols/*"):
            if span.get("hidden") in _HIDDEN:
                last = min(int(span.get("max")), found.last_column + 1)
                found.hidden_columns.update(range(int(span.get("min")) - 1, last))
        yield sheet.get("name"), found


def xls_displays(file: IO[bytes]) -> Iterator[tuple[str, Display]]:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=file.read(), formatting_info=True, logfile=io.StringIO()
    )
    for sheet in book.sheets():
        found = Display(
            {at for at, row in sheet.rowinfo_map.items() if row.hidden},
            {at for at, column in sheet.colinfo_map.items() if column.hidden and at < sheet.ncols},
        )
        for at, row in enumerate(sheet.get_rows()):
            for column, cell in enumerate(row):
                style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
                if style and cell.ctype == xlrd.XL_CELL_NUMBER:
                    found.pad((at, column), cell.value, style.format_str or "")
        yield sheet.name, found


def ods_displays(archive: zipfile.ZipFile) -> Iterator[tuple[str, Display]]:
    """A cell stores the text that it shows. Like rows and columns, it may stand for several."""

    def given(element: Any, name: str) -> str:
        return next((v for key, v in element.items() if key.endswith(f"}}{name}")), "")

    def placed(elements: Any, repeats: str) -> Iterator[tuple[range, Any]]:
        end = 0
        for element in elements:
            yield range(end, end := min(end + int(given(element, repeats) or 1), 2**20)), element

    for table in parsed(archive, "content.xml").iter("{*}table"):
        found = Display()
        for columns, column in placed(table.iter("{*}table-column"), "number-columns-repeated"):
            found.hidden_columns.update(columns if given(column, "visibility") in _HIDDEN else ())
        for rows, row in placed(table.iter("{*}table-row"), "number-rows-repeated"):
            found.hidden_rows.update(rows if given(row, "visibility") in _HIDDEN else ())
            for columns, cell in placed(row, "number-columns-repeated"):
                text = cell.findtext("{*}p") or ""
                if re.fullmatch(r"0\d[\d -]*", text) and given(cell, "value"):
                    found.texts |= {(at, column): text for at in rows for column in columns}
                if height := int(given(cell, "number-rows-spanned") or 0):
                    found.merged.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0])))
        yield given(table, "name"), found
