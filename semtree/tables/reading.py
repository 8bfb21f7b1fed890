"""Open a file of any supported format as a table."""

from pathlib import Path

from semtree.errors import SemtreeError
from semtree.tables import binary_files, text_files
from semtree.tables.table import Layout, Limits, Table

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "txt")
_SUFFIXES = {"tab": "tsv", "ndjson": "jsonl", "json": "jsonl", "pq": "parquet", "xlsm": "xlsx"}
_SIGNATURES = {b"PK\x03\x04": "xlsx", b"PAR1": "parquet"}
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook; save it as XLSX or CSV",
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF": "a PDF; export the reviews as CSV or XLSX",
}


def suffix_format(name: str) -> str | None:
    suffix = Path(name).suffix.lower().lstrip(".")
    return suffix if suffix in FORMATS else _SUFFIXES.get(suffix)


def format_of(path: Path, name: str) -> str:
    with path.open("rb") as file:
        start = file.read(4)
    for signature, what in _REFUSED.items():
        if start.startswith(signature):
            raise SemtreeError(f"{name} is {what}")
    return _SIGNATURES.get(start) or suffix_format(name) or "txt"


def open_table(
    path: Path, layout: Layout | None = None, limits: Limits | None = None, name: str | None = None
) -> Table:
    """Check the whole file, so that a fault shows before any work is done."""
    layout, limits, name = layout or Layout(), limits or Limits(), name or str(path)
    try:
        limits.check_size(name, path.stat().st_size)
        table = _read(path, name, layout, limits)
    except OSError as error:
        raise SemtreeError(f"cannot read {name}: {error.strerror}") from error
    if not table.length or not table.columns:
        raise SemtreeError(f"{name} has no rows")
    return table


def _read(path: Path, name: str, layout: Layout, limits: Limits) -> Table:
    format = layout.format or format_of(path, name)
    if format == "xlsx":
        return binary_files.read_workbook(path, name, layout, limits)
    if layout.sheet is not None:
        raise SemtreeError(f"{name} is not a workbook, so it has no sheets")
    if format == "parquet":
        return binary_files.read_parquet(path, name, limits)
    file = text_files.text_file(path, name, layout.encoding)
    if format == "txt" and not (layout.format or layout.header or layout.delimiter):
        format = text_files.disguised_format(file)
    if format == "jsonl":
        return text_files.read_json_lines(file, limits)
    if format == "txt" and not (layout.header or layout.delimiter):
        return text_files.read_lines(file, limits)
    return text_files.read_delimited(file, layout, limits)
