"""Write rows as CSV, TSV, XLSX, JSON Lines or Parquet. No cell can run as a formula."""

import codecs
import csv
import datetime
import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from semtree.errors import SemtreeError
from semtree.tables.table import ABSENT, Row, as_text

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")  # noqa: RUF001 - Excel takes the wide signs too
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_575  # Excel's limits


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
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell


def write_json_lines(file: IO[bytes], keys: Sequence[str], rows: Iterable[Row]) -> None:
    for row in rows:
        pairs = zip(keys, row, strict=True)
        content = {key: _finite(value) for key, value in pairs if value is not ABSENT}
        line = json.dumps(content, ensure_ascii=False, default=as_text)
        file.write(line.encode(errors="backslashreplace") + b"\n")


def _finite(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_finite, value))
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    return (
        (as_text(value) or None) if isinstance(value, float) and not math.isfinite(value) else value
    )


def check_fits_workbook(rows: Iterable[Row]) -> None:
    """Excel would cut what does not fit."""
    for number, row in enumerate(rows, 1):
        if number > _MOST_ROWS:
            raise SemtreeError(f"a sheet holds only {_MOST_ROWS:,} rows; write a CSV file instead")
        if any(len(as_text(value)) > _LONGEST_CELL for value in row):
            raise SemtreeError(
                f"row {number} has a cell over Excel's limit of {_LONGEST_CELL:,} characters; "
                "write a CSV file instead"
            )


def write_workbook(file: IO[bytes], rows: Iterable[Sequence[Any]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("semtree")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if _excel_keeps(value):
            return value
        if not (text := as_text(value)):
            return None
        written = WriteOnlyCell(sheet, _NOT_XML.sub(lambda m: f"_x{ord(m[0]):04X}_", text))
        written.data_type = "s"
        return written

    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(file)


def _excel_keeps(value: Any) -> bool:
    """Excel has 15 digits and no time zones."""
    if isinstance(value, int | float):
        return abs(value) < 1e15
    moment = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    return moment and not getattr(value, "tzinfo", None)


def write_parquet(file: IO[bytes], schema: Any, rows: Iterator[Row]) -> None:
    import pyarrow
    from pyarrow import parquet

    def column(values: Sequence[Any], kind: Any) -> Any:
        if kind == pyarrow.string():
            texts = (None if v is None or v is ABSENT else as_text(v) for v in values)
            values = [t and t.encode(errors="backslashreplace") for t in texts]
        return pyarrow.array(values, kind)

    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, 5_000)):
            arrays = list(map(column, zip(*batch, strict=True), schema.types))
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))
