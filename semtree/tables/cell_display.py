"""How each format's sheets show their cells, which calamine does not report.

Each function yields a workbook's worksheets in order, with their hidden rows and columns, and the
cells that show something other than calamine's value.
"""

import io
import re
import struct
from collections.abc import Iterator
from datetime import datetime, timedelta
from posixpath import dirname, join, normpath, split
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree
from openpyxl.styles.numbers import builtin_format_code
from openpyxl.utils import coordinate_to_tuple

from semtree.tables.sheets import WIDEST, Sheet
from semtree.tables.source import Source
from semtree.tables.table import SheetPlace
from semtree.util.errors import SemtreeError

# In a number format: quoted, escaped or plain literal text; a digit; or a colour, locale or margin.
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|([-+/() ])|(0)|\[[^]]*]|_.')
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TRUE = ("1", "true")
_EPOCHS = datetime(1899, 12, 30), datetime(1904, 1, 1)  # from which a workbook may count days
# A record of an XLSB file begins with its type and its size, each in seven bits a byte.
_RECORD = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
_ROW, _SHORT_NUMBER, _NUMBERS, _FORMAT, _STYLE, _COLUMNS, _SHEET = 0, 2, (2, 5, 9), 44, 47, 60, 156


def _formatted(number: float, number_format: str, from_1904: bool = False) -> Any:
    """Return an id as a format such as 00000 or "No. "000-000 shows it, and any other as None.

    A date before the workbook's first is returned too, since calamine takes it for midnight.
    """
    digits, code = str(number).removesuffix(".0"), number_format.partition(";")[0]
    if -690_000 < number < 0 and "yy" in code.lower():
        return _EPOCHS[from_1904] + timedelta(seconds=round(86_400 * number))
    if digits.isdecimal() and "00" in code and not _FORMAT_PART.sub("", code):
        parts = _FORMAT_PART.findall(code)
        if (width := sum(bool(part[3]) for part in parts)) >= len(digits):
            left = iter(digits.zfill(width))
            return "".join(next(left) if part[3] else "".join(part) for part in parts)
    return None


def parsed(archive: ZipFile, part: str) -> Any:
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    return etree.fromstring(archive.read(part), parser)


def related(archive: ZipFile, part: str, kind: str) -> dict[str, str]:
    """Return the parts of one kind, such as "worksheet", that a part of an XLSX file refers to."""
    listing = join(dirname(part), "_rels", f"{split(part)[1]}.rels")
    if listing not in archive.namelist():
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


def xlsx(source: Source, file: IO[bytes]) -> Iterator[Sheet]:
    """A formula that has no stored result shows its own text."""
    (book,) = related(archive := ZipFile(file), "", "officeDocument").values()
    root, parts, formats = parsed(archive, book), related(archive, book, "worksheet"), {}
    for styles in (parsed(archive, part) for part in related(archive, book, "styles").values()):
        codes = {n.get("numFmtId"): n.get("formatCode") for n in styles.iterfind("{*}numFmts/*")}
        used = enumerate(xf.get("numFmtId", "0") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
        formats = {str(at): codes.get(n) or builtin_format_code(int(n)) for at, n in used}
    from_1904 = any(about.get("date1904") in _TRUE for about in root.iter("{*}workbookPr"))
    keys = root.xpath("*/*[local-name() = 'sheet']/@*[local-name() = 'id']")
    for part in filter(None, map(parts.get, keys)):
        sheet = Sheet()
        events = etree.iterparse(archive.open(part), tag="{*}row", resolve_entities=False)
        for at, row, cells in xlsx_rows(events):
            sheet.hidden_rows.update([at] if row.get("hidden") in _TRUE else [])
            for column, cell in (pair for pair in cells if len(pair[1])):
                sheet.extend_to(at, column)
                value, code = cell.findtext("{*}v"), formats.get(cell.get("s", "0"))
                if not value and cell.get("t") != "str" and cell.find("{*}f") is not None:
                    sheet.shown[at, column] = f"={cell.findtext('{*}f')}"
                elif code and cell.get("t", "n") == "n" and _NUMBER.fullmatch(value or ""):
                    sheet.show(at, column, _formatted(float(value), code, from_1904))
        for span in events.root.iterfind("{*}cols/*"):
            columns = range(int(span.get("min")) - 1, min(int(span.get("max")), WIDEST))
            sheet.hidden_columns.update(columns if span.get("hidden") in _TRUE else ())
        sheet.place = SheetPlace(source.open, part, sheet.width)
        yield sheet


def xls(source: Source, file: IO[bytes]) -> Iterator[Sheet]:
    try:
        import xlrd
    except ImportError as error:
        raise SemtreeError(
            f"{source.name} is an XLS workbook, or has a password: save it as plain XLSX, "
            "or install semtree with its extra [xls]"
        ) from error
    book = xlrd.open_workbook(None, io.StringIO(), file_contents=file.read(), formatting_info=True)
    for own in book.sheets():
        sheet = Sheet(
            hidden_rows={at for at, row in own.rowinfo_map.items() if row.hidden},
            hidden_columns={at for at, column in own.colinfo_map.items() if column.hidden},
        )
        for at, row in enumerate(own.get_rows()):
            for column, cell in enumerate(row):
                style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
                if style and style.format_str and isinstance(cell.value, float):
                    sheet.show(at, column, _formatted(cell.value, style.format_str, book.datemode))
        yield sheet


def xlsb(source: Source, file: IO[bytes]) -> Iterator[Sheet]:
    """Microsoft's specification [MS-XLSB] gives the records' types, and their fields' places."""

    def records(*parts: str) -> Iterator[tuple[int, bytes]]:
        content, end = b"".join(map(archive.read, parts)), 0
        while head := _RECORD.match(content, end):
            kind, size = (sum((b & 127) << 7 * n for n, b in enumerate(g)) for g in head.groups())
            yield kind, content[head.end() : (end := head.end() + size)]

    def text(record: bytes, at: int) -> str:
        return record[at + 4 :][: 2 * struct.unpack_from("<I", record, at)[0]].decode("utf-16-le")

    def number(kind: int, stored: bytes) -> float:
        if kind != _SHORT_NUMBER:
            return struct.unpack_from("<d", stored)[0]
        (bits,) = struct.unpack_from("<i", stored)  # the lowest two say how to read the others
        value = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
        return value / 100 if bits & 1 else value

    archive, book = ZipFile(file), "xl/workbook.bin"
    styles = list(records(*related(archive, book, "styles").values()))
    own = {record[:2]: text(record, 2) for kind, record in styles if kind == _FORMAT}
    codes = [own.get(r[2:4]) for kind, r in styles if kind == _STYLE and r[:2] != b"\xff\xff"]
    keys = (text(record, 8) for kind, record in records(book) if kind == _SHEET)
    for part in filter(None, map(related(archive, book, "worksheet").get, keys)):
        sheet, at = Sheet(), 0
        for kind, record in records(part):
            if kind == _ROW:
                at, flags = struct.unpack_from("<I7xB", record)
                sheet.hidden_rows.update([at] if flags & 0x10 else [])
            elif kind == _COLUMNS:
                first, last, flags = struct.unpack_from("<II8xB", record)
                sheet.hidden_columns.update(range(WIDEST)[first : last + 1] if flags & 1 else ())
            elif kind in _NUMBERS:
                column, style = struct.unpack_from("<IH", record)
                if style < len(codes) and (code := codes[style]):
                    sheet.show(at, column, _formatted(number(kind, record[8:]), code))
        yield sheet


def ods(source: Source, file: IO[bytes]) -> Iterator[Sheet]:
    """A cell stores the text that it shows. Like rows and columns, it may stand for several."""

    def given(element: Any, name: str) -> str:
        return next((v for key, v in element.items() if key.endswith(f"}}{name}")), "")

    def placed(elements: Any, repeats: str) -> Iterator[tuple[range, Any]]:
        end = 0
        for element in elements:
            yield range(end, end := min(end + int(given(element, repeats) or 1), 2**20)), element

    for table in parsed(ZipFile(file), "content.xml").iterfind("{*}body/{*}spreadsheet/{*}table"):
        sheet, hidden = Sheet(), ("collapse", "filter")
        for columns, column in placed(table.iter("{*}table-column"), "number-columns-repeated"):
            sheet.hidden_columns.update(columns if given(column, "visibility") in hidden else ())
        for rows, row in placed(table.iter("{*}table-row"), "number-rows-repeated"):
            sheet.hidden_rows.update(rows if given(row, "visibility") in hidden else ())
            for columns, cell in placed(row, "number-columns-repeated"):
                text = cell.findtext("{*}p") or ""
                if re.fullmatch(r"0\d[\d -]*", text) and given(cell, "value"):
                    sheet.shown |= {(at, column): text for at in rows for column in columns}
                if height := int(given(cell, "number-rows-spanned") or 0):
                    sheet.merged[rows[0], columns[0]] = rows[0] + height - 1
        yield sheet
