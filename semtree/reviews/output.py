"""A table with its results, as a file."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any

from semtree.reviews.scoring import Result
from semtree.tables import writing
from semtree.tables.table import Table


def added_columns(columns: Sequence[str], *, trees: bool = False) -> list[str]:
    taken, names = {name.strip().lower() for name in columns}, []
    for name in Result._fields[: None if trees else -1]:
        while name in taken:
            name = f"semtree_{name}"
        names.append(name)
    return names


def write_results(
    file: IO[bytes],
    format: str,
    table: Table,
    results: Iterable[Result],
    *,
    trees: bool = False,
    raw: bool = False,
    mark: bool = True,
) -> None:
    added = added_columns(table.columns, trees=trees)
    rows = ([*row, *found[: len(added)]] for row, found in zip(table.rows(), results, strict=True))
    header = [*table.columns, *added]
    # Keys must be distinct.
    keys = header if len(set(header)) == len(header) else [*table.titles, *added]
    if format == "jsonl":
        writing.write_json_lines(file, keys, rows)
    elif format == "parquet":
        writing.write_parquet(file, _schema(table, keys), rows)
    elif format == "xlsx":
        writing.write_workbook(file, chain([header], rows))
    else:
        delimiter = "\t" if format == "tsv" else ","
        writing.write_delimited(file, chain([header], rows), delimiter, raw=raw, mark=mark)


def _schema(table: Table, names: Sequence[str]) -> Any:
    """A Parquet file keeps its types, and so does a column of plain numbers from another format."""
    import pyarrow

    text = pyarrow.string()
    if table.schema is not None:
        types = table.schema.types
    else:
        seen: list[set[type]] = [set() for _ in table.columns]
        for row in table.rows():
            for kinds, value in zip(seen, row, strict=True):
                large = isinstance(value, int) and abs(value) >= 2**53
                kinds.update([] if value is None else [str if large else type(value)])
        plain: dict[tuple[type, ...], Any] = {(int,): pyarrow.int64(), (bool,): pyarrow.bool_()}
        plain |= dict.fromkeys([(float,), (float, int)], pyarrow.float64())
        types = [plain.get(tuple(sorted(kinds, key=str)), text) for kinds in seen]
    return pyarrow.schema(zip(names, [*types, text, pyarrow.float64(), text, text], strict=True))
