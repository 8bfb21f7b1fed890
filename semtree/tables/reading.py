"""Open a file of any supported format as a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from semtree.tables import delimited, json_files, markup
from semtree.tables.grid import table_in
from semtree.tables.sheets import Sheets, choose_sheet, used_sheets
from semtree.tables.source import ZIP, Source, unpacked
from semtree.tables.table import Layout, Limits, Table, as_text
from semtree.tables.text_files import text_file
from semtree.util.errors import SemtreeError
from semtree.util.files import format_by_suffix

FORMATS = ("csv", "tsv", "xlsx", "xls", "ods", "html", "jsonl", "json", "parquet", "txt")
_SIGNATURES = {ZIP: "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1": "parquet"}


def open_table(
    path: Path,
    layout: Layout | None = None,
    limits: Limits | None = None,
    name: str | None = None,
    column: str | None = None,
) -> Table:
    """Check the whole file, so that a fault shows before any work is done.

    Errors call the file by `name`, whose suffix also hints at the format. If a cell of the first
    row has the name of a wanted `column`, that row is a header, however it looks.
    """
    layout, limits, name = layout or Layout(), limits or Limits(), name or str(path)
    with _opened(path, name, limits) as source:
        table = _read(source, layout, limits)
    if not table.length or not table.columns:
        raise SemtreeError(f"{name} has no rows")
    if column and layout.header is None and not table.named and not column.isdecimal():
        cells = (as_text(value).strip().casefold() for value in next(table.rows()))
        if column.strip().casefold() in cells:
            return open_table(path, replace(layout, header=True), limits, name)
    return replace(table, path=path.resolve())


def sheet_titles(path: Path, name: str, limits: Limits) -> tuple[list[str], str | None]:
    """Return the sheets that hold anything, and the one with a table, if only one has.

    A file that is not a workbook has none.
    """
    with _opened(path, name, limits) as source:
        return used_sheets(sheets_in(source, Layout(), limits) or {})


def sheets_in(source: Source, layout: Layout, limits: Limits) -> Sheets | None:
    """Return the sheets of a workbook or the tables of a web page, and None for any other file."""
    format = _content_format(source, layout)
    if format == "xlsx":
        from semtree.tables.workbooks import read_sheets  # openpyxl is slow to import

        return read_sheets(source, limits)
    if format == "html":
        return markup.read_sheets(text_file(source, layout.encoding), limits)
    return None


@contextmanager
def _opened(path: Path, name: str, limits: Limits) -> Iterator[Source]:
    try:
        limits.check_size(name, path.stat().st_size)
        yield unpacked(Source(name, lambda: path.open("rb"), name), limits)
    except OSError as error:
        raise SemtreeError(f"cannot read {name}: {error.strerror}") from error


def _content_format(source: Source, layout: Layout) -> str | None:
    """Return the given format, or the one that the first bytes show. Any workbook is "xlsx"."""
    if layout.format not in (None, "xls", "ods"):  # web shops give these names to other files
        return layout.format
    if (start := source.start(1_000)).startswith(b"%PDF"):
        raise SemtreeError(f"{source.name} is a PDF; export the reviews as CSV or XLSX")
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")
    return _SIGNATURES.get(start[:4], "html" if markup.START.match(text) else layout.format)


def _read(source: Source, layout: Layout, limits: Limits) -> Table:
    format = _content_format(source, layout) or format_by_suffix(source.filename)
    if (sheets := sheets_in(source, layout, limits)) is not None:
        sheet, notes = choose_sheet(source.name, sheets, layout.sheet)
        notes = [*source.notes, *notes]
        table = table_in(
            source.name, sheet.grid, layout.header, limits, notes, sheet.place, ragged=True
        )
        return replace(table, untyped=format == "html")
    if format == "parquet":
        from semtree.tables.parquet import read_parquet  # PyArrow is slow to import

        _refuse_sheet(source, layout)
        return read_parquet(source, limits)
    file = text_file(source, layout.encoding)
    looks_like_json = not (layout.format or layout.delimiter) and json_files.START.match(
        file.start()
    )
    if format in ("json", "jsonl") or looks_like_json:
        return json_files.read_json(file, limits, layout.sheet)
    _refuse_sheet(source, layout)
    # Standard input has no suffix to go by, and Excel's "Unicode text" is a table.
    is_plain = format == "txt" or format not in FORMATS
    may_be_list = is_plain and not (layout.header or layout.delimiter)
    if may_be_list and layout.format:
        return delimited.read_lines(file, limits)
    return delimited.read_delimited(file, layout, limits, may_be_list=may_be_list)


def _refuse_sheet(source: Source, layout: Layout) -> None:
    if layout.sheet is not None:
        raise SemtreeError(f"{source.name} is not a workbook, so it has no sheets")
