"""Read Excel workbooks and Parquet files."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from semtree.errors import SemtreeError
from semtree.tables.grid import table_in
from semtree.tables.table import Layout, Limits, Row, Table, is_blank

_BATCH = 1_000  # rows
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OverflowError,
    OSError,
    LookupError,
    SyntaxError,
    TypeError,
    ValueError,
    NotImplementedError,
)


@contextmanager
def _readable(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except SemtreeError:
        raise
    except _DAMAGE as error:
        raise SemtreeError(f"{name} is damaged, or is not {kind}") from error


@contextmanager
def _workbook(path: Path, name: str, *, results: bool = False) -> Iterator[Any]:
    import openpyxl

    with _readable(name, "an XLSX workbook"), path.open("rb") as file:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)
        with closing(book):
            yield book


def sheets(path: Path, name: str, limits: Limits) -> tuple[list[str], str | None]:
    """Return the sheets that hold anything, and the one with a table, if only one has."""
    with _readable(name, "an XLSX workbook"), zipfile.ZipFile(path) as archive:
        # No part is ever unpacked beyond the size that it declares.
        limits.check_size(name, sum(part.file_size for part in archive.infolist()), unpacked=True)
    with _workbook(path, name) as book:
        filled = {
            sheet.title: [sum(not is_blank(v) for v in row) for row in islice(_rows(sheet), 100)]
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }
    used = [title for title, counts in filled.items() if any(counts)]
    tables = [title for title in used if sum(count > 1 for count in filled[title]) > 1]
    tables += [t for t in used if t not in tables and sum(map(bool, filled[t])) > 10]
    return used, used[0] if len(used) == 1 else tables[0] if len(tables) == 1 else None


def read_workbook(path: Path, name: str, layout: Layout, limits: Limits) -> Table:
    used, title = sheets(path, name, limits)
    if not used:
        raise SemtreeError(f"{name} is empty")
    if layout.sheet is not None:
        known = {str(n): t for n, t in enumerate(used, 1)} | {t.strip().lower(): t for t in used}
        title = known.get(layout.sheet.strip().lower())
    if title is None:
        problem = f"no sheet {layout.sheet!r}" if layout.sheet else "several sheets"
        raise SemtreeError(f"{name} has {problem}; choose with --sheet from {', '.join(used)}")

    def computed() -> Generator[tuple[int, Row]]:
        with _workbook(path, name, results=True) as book:
            yield from enumerate(_rows(book[title]), 1)

    def grid() -> Iterator[tuple[int, Row]]:
        with _workbook(path, name) as book, closing(computed()) as results:
            for number, row in enumerate(_rows(book[title]), 1):
                # A formula gives its stored result, or else stays as text.
                if any(isinstance(value, str) and value.startswith("=") for value in row):
                    stored = next(found for at, found in results if at == number)
                    row = [a if b is None else b for a, b in zip(row, stored, strict=True)]
                yield number, row

    others = ", ".join(other for other in used if other != title)
    notes = [f"sheet {title} (--sheet for {others})"] if others else []
    return table_in(name, grid, layout.header, limits, notes, ragged=True)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    return (list(map(_value, row)) for row in sheet.iter_rows())


def _value(cell: Any) -> Any:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "f" and not isinstance(value, str):  # an array formula
        return getattr(value, "text", None) or "="
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        value = int(Decimal(repr(value)))
    if value is None and cell.data_type == "str":  # a formula whose result is empty text
        return ""
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # shown with leading zeros
        return f"{value:0{len(cell.number_format)}}"
    return value


def read_parquet(path: Path, name: str, limits: Limits) -> Table:
    from pyarrow import parquet

    with _readable(name, "a Parquet file"), parquet.ParquetFile(path) as file:
        about, schema = file.metadata, file.schema_arrow
    limits.check_shape(name, about.num_rows, len(schema))
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_size(name, sum(group.total_byte_size for group in groups), unpacked=True)

    def rows() -> Iterator[Row]:
        options = {"buffer_size": 1 << 20, "pre_buffer": False}
        with _readable(name, "a Parquet file"), parquet.ParquetFile(path, **options) as file:
            for batch in file.iter_batches(_BATCH):
                columns = (column.to_pylist() for column in batch.columns)
                yield from map(list, zip(*columns, strict=True))

    return Table(name, tuple(schema.names), rows, about.num_rows, schema=schema)
