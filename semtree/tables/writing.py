"""Write rows as CSV, TSV, XLSX, JSON or JSON Lines. No cell can run as a formula."""

import codecs
import csv
import datetime
import errno
import json
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import IO, Any

from semtree.tables.names import names_an_id
from semtree.tables.sheets import WIDEST
from semtree.tables.table import Row, Table, as_json, as_text, is_missing
from semtree.util.errors import SemtreeError
from semtree.util.overwriting import WORKBOOK_SEAL

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet")
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")  # noqa: RUF001 - Excel takes the wide signs too
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_QUANTITY = re.compile(r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]+|,[0-9]{1,2})?")  # longer ones are ids
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_575  # Excel's limits
_RESULT_COLUMNS = 4  # that are added to a table
_FIRST_DAY, _LAST_SECOND = datetime.date(1900, 3, 1), datetime.datetime(9999, 12, 31, 23, 59, 59)


def write_delimited(
    file: IO[bytes], rows: Iterable[Sequence[Any]], delimiter: str, *, raw: bool, mark: bool
) -> None:
    """`mark` adds the byte-order mark without which Excel misreads UTF-8."""
    file.write(codecs.BOM_UTF8 * mark)
    writer = csv.writer(codecs.getwriter("utf-8")(file, "backslashreplace"), delimiter=delimiter)
    for row in rows:
        cells = map(as_text, row)
        writer.writerow(cells if raw else map(_defused, cells))


def _defused(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def write_json(file: IO[bytes], records: Iterable[dict[str, Any]], *, lines: bool = False) -> None:
    """Write one array of objects or, with `lines`, an object on each line."""
    texts = (json.dumps(as_json(record), ensure_ascii=False) for record in records)
    objects = (text.encode(errors="backslashreplace") for text in texts)
    if lines:
        file.writelines(line + b"\n" for line in objects)
    else:
        file.write(b"[\n" + next(objects, b""))
        file.writelines(b",\n" + line for line in objects)
        file.write(b"\n]\n")


def check_fits_workbook(rows: Iterable[Row]) -> None:
    """Refuse a table that Excel would cut, once the columns of results are added to it."""
    for number, row in enumerate(rows, 1):
        _check_fits(number, row, _RESULT_COLUMNS)


def _check_fits(number: int, row: Sequence[Any], added_columns: int = 0) -> None:
    """Excel counts characters in UTF-16, where an emoji is two."""
    sizes = (len(text.encode("utf-16-le", "surrogatepass")) // 2 for text in map(as_text, row))
    if number > _MOST_ROWS:
        problem = f"a sheet holds only {_MOST_ROWS:,} rows"
    elif len(row) + added_columns > WIDEST:
        problem = f"a sheet holds only {WIDEST:,} columns, results included"
    elif max(sizes, default=0) > _LONGEST_CELL:
        place = f"row {number}" if number else "the header"
        problem = f"{place} has a cell over Excel's limit of {_LONGEST_CELL:,} characters"
    else:
        return
    raise SemtreeError(f"{problem}; write a CSV file instead")


def write_sheets(file: IO[bytes], sheets: Mapping[str, Iterable[Sequence[Any]]]) -> None:
    """Write each title's rows, of which the first is a header. No text is taken for a formula."""
    import openpyxl
    from lxml.etree import SerialisationError
    from openpyxl.writer.excel import ExcelWriter

    book = openpyxl.Workbook(write_only=True)
    try:
        for title, rows in sheets.items():
            _fill(book.create_sheet(title), rows)
    except SerialisationError as error:  # lxml's report of a full disk, such as IO_ENOSPC
        code = getattr(errno, str(error).removeprefix("IO_"), errno.ENOSPC)
        raise OSError(code, os.strerror(code)) from error
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = WORKBOOK_SEAL
        ExcelWriter(book, archive).write_data()


def _fill(sheet: Any, rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl.cell import WriteOnlyCell

    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if _excel_keeps(value):
            return value
        if not (text := as_text(value)):
            return None
        written = WriteOnlyCell(sheet)
        # The public setter cuts at the cell limit, and would count each escape as seven characters.
        written._value = escaped(text)
        written.data_type = "s"
        return written

    with closing(sheet):
        for number, row in enumerate(rows):
            _check_fits(number, row)
            sheet.append(list(map(cell, row)))


def escaped(text: str) -> str:
    """Spell the characters that XML lacks as XLSX does."""
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def with_numbers(table: Table, rows: Iterable[Row]) -> Iterator[Row]:
    """Give a text file's columns of numbers that type, but for ids, and any with a leading zero."""
    numeric = {
        at for at, name in enumerate(table.columns) if table.untyped and not names_an_id(name)
    }
    for row in table.rows() if numeric else ():
        cells = ((at, as_text(row[at]).strip()) for at in numeric)
        numeric = {at for at, cell in cells if _QUANTITY.fullmatch(cell) or is_missing(cell)}
    for row in map(list, rows):
        for at in numeric:
            if _QUANTITY.fullmatch(cell := as_text(row[at]).strip()):
                row[at] = float(cell.replace(",", "."))
        yield row


def _excel_keeps(value: Any) -> bool:
    """Excel has 15 digits, no time zones, and right dates only from March 1900 to 9999."""
    if isinstance(value, int | float):
        return abs(value) < 1e15
    if getattr(value, "tzinfo", None):
        return False
    if isinstance(value, datetime.datetime):
        return value.date() >= _FIRST_DAY and value <= _LAST_SECOND
    if isinstance(value, datetime.date):
        return value >= _FIRST_DAY
    return isinstance(value, datetime.time | datetime.timedelta)
