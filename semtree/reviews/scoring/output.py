"""A table with its results, or a table of its opinions, as a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, Any

from semtree.reviews.scoring.results import PlacedOpinion, Result
from semtree.tables import writing
from semtree.tables.table import Additions, Row, Table, as_text
from semtree.util.files import format_by_suffix

ScoredRows = Iterator[tuple[Row, Result]]

FORMATS_ARE_LOST = (
    "Only an XLSX workbook comes back with its other sheets, formats and formulas. The new file "
    "has the visible values of one sheet, so keep your original, or save it as XLSX first."
)
RESULT_COLUMNS = {"sentiment": str, "score": float, "reason": str, "status": str}
OPINION_COLUMNS = {
    "row": int,
    "opinion": str,
    "label": str,
    "start": int,
    "end": int,
    "target": str,
    "target_start": int,
    "target_end": int,
    "sentence": str,
    "kind": str,
    "strength": float,
}


def loses_formats(table: Table) -> bool:
    """Whether a table is from a workbook that cannot come back whole."""
    return not table.place and format_by_suffix(table.name) in ("xls", "xlsb", "ods")


def header_with(table: Table, added: Iterable[str]) -> list[str]:
    """Return a table's columns and some more, renamed where the table has their names already."""
    keys = (name.partition(".")[0] if table.records else name for name in table.columns)
    taken, header = {key.strip().lower() for key in keys}, [*table.columns]
    for name in added:
        while name in taken:
            name = f"semtree_{name}"
        header.append(name)
    return header


def write_results(
    file: IO[bytes],
    format: str,
    table: Table,
    scored_rows: ScoredRows,
    *,
    trees: bool = False,
    raw: bool = False,
    mark: bool = True,
) -> None:
    """Write each row, followed by its result. An XLSX workbook comes back whole."""
    added = RESULT_COLUMNS | ({"explanation": dict} if trees else {})
    if format == "xlsx" and table.place:
        from semtree.tables.workbook_copy import write_copy  # imports openpyxl

        results = (list(result[: len(added)]) for _, result in scored_rows)
        names = header_with(table, added)[len(table.columns) :]
        write_copy(file, table.place, names, zip(table.row_numbers, results, strict=True))
        return
    additions = ((row, [list(result[: len(added)])]) for row, result in scored_rows)
    _write(file, format, table, added, additions, raw=raw, mark=mark)


def opinion_cells(row_number: int, text: str, opinion: PlacedOpinion) -> dict[str, Any]:
    """Return what any table of opinions may say of one, by the names of `OPINION_COLUMNS`."""
    return opinion._asdict() | {
        "row": row_number,
        "opinion": opinion.words(text),
        "target": opinion.target(text),
        "sentence": opinion.sentence(text),
    }


def write_opinions(
    file: IO[bytes],
    format: str,
    table: Table,
    column: int,
    scored_rows: ScoredRows,
    *,
    raw: bool = False,
    mark: bool = True,
) -> None:
    """Write a row once for each of its opinions, followed by that opinion."""

    def cells(number: int, text: str, result: Result) -> Iterator[Row]:
        for opinion in result.opinions:
            named = opinion_cells(number, text, opinion)
            yield [named[name] for name in OPINION_COLUMNS]

    additions = (
        (row, list(cells(number, as_text(row[column]), result)))
        for number, (row, result) in zip(table.row_numbers, scored_rows, strict=True)
    )
    _write(file, format, table, OPINION_COLUMNS, additions, raw=raw, mark=mark)


def _write(
    file: IO[bytes],
    format: str,
    table: Table,
    added: Mapping[str, type],
    additions: Additions,
    *,
    raw: bool,
    mark: bool,
) -> None:
    header = header_with(table, added)
    distinct = len(set(header)) == len(header)
    keys = header if distinct else [*table.titles, *header[len(table.columns) :]]
    rows = ([*row, *cells] for row, own in additions for cells in own)
    if format in ("json", "jsonl"):
        writing.write_json(file, _records(table, keys, additions), lines=format == "jsonl")
    elif format == "parquet":
        from semtree.tables.parquet import write_parquet  # PyArrow is slow to import

        write_parquet(file, table, _schema(table, keys, added.values()), additions)
    elif format == "xlsx":
        writing.write_sheets(file, {"semtree": chain([header], writing.with_numbers(table, rows))})
    else:
        delimiter = "\t" if format == "tsv" else ","
        writing.write_delimited(file, chain([header], rows), delimiter, raw=raw, mark=mark)


def _records(table: Table, keys: Sequence[str], additions: Additions) -> Iterator[dict[str, Any]]:
    """A record that was read from JSON keeps its shape."""
    width, records = len(table.columns), iter(table.records()) if table.records else None
    for row, own in additions:
        record = next(records, {}) if records else dict(zip(keys[:width], row, strict=True))
        yield from (record | dict(zip(keys[width:], cells, strict=True)) for cells in own)


def _schema(table: Table, names: Iterable[str], added: Iterable[type]) -> Any:
    """A Parquet file keeps its types, and so does a column of plain numbers from another format."""
    import pyarrow

    plain: dict[tuple[type, ...], Any] = {(int,): pyarrow.int64(), (bool,): pyarrow.bool_()}
    plain |= dict.fromkeys([(float,), (float, int)], pyarrow.float64())

    def arrow_type(kinds: Iterable[type]) -> Any:
        return plain.get(tuple(sorted(kinds, key=str)), pyarrow.string())

    if table.batches:
        fields = list(next(table.batches()).schema)
    else:
        seen: list[set[type]] = [set() for _ in table.columns]
        for row in table.rows():
            for kinds, value in zip(seen, row, strict=True):
                large = isinstance(value, int) and abs(value) >= 2**53
                kinds.update([] if value is None else [str if large else type(value)])
        fields = [pyarrow.field("", arrow_type(kinds)) for kinds in seen]
    fields += [pyarrow.field("", arrow_type([kind])) for kind in added]
    return pyarrow.schema(f.with_name(name) for f, name in zip(fields, names, strict=True))
