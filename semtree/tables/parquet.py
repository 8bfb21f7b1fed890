"""Read and write Parquet files."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

import pyarrow
from pyarrow import parquet

from semtree.tables.source import Source, readable
from semtree.tables.table import Additions, Limits, Row, Table, as_text

_BATCH = 1_000  # rows


def read_parquet(source: Source, limits: Limits) -> Table:
    name = source.name
    with readable(name, "a Parquet file"), source.open() as stream:
        file = parquet.ParquetFile(stream)
        about, names = file.metadata, tuple(file.schema_arrow.names)
    limits.check_shape(name, about.num_rows, len(names))
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_size(name, sum(group.total_byte_size for group in groups), unpacked=True)

    def batches() -> Iterator[Any]:
        with readable(name, "a Parquet file"), source.open() as stream:
            file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            yield from file.iter_batches(_BATCH, use_threads=False)

    def rows() -> Iterator[Row]:
        with readable(name, "a Parquet file"):
            for batch in batches():
                yield from map(list, zip(*map(_values, batch.columns, batch.schema), strict=True))

    return Table(name, names, rows, about.num_rows, source.notes, batches=batches)


def _values(column: Any, field: Any) -> list[Any]:
    if unit := _period_unit(field):
        from pandas import Period

        counts = getattr(column, "storage", column).to_pylist()
        return [None if n is None else str(Period(ordinal=n, freq=unit)) for n in counts]
    return list(map(_value, column))


def _period_unit(field: Any) -> str | None:
    """A pandas period is stored as a count. Arrow knows its type only once pandas has used one."""
    if b"pandas.period" in (field.metadata or {}).values():
        return json.loads(field.metadata[b"ARROW:extension:metadata"])["freq"]
    return getattr(field.type, "freq", None)


def _value(scalar: Any) -> Any:
    """Arrow spells what Python has no type for, such as a time after the year 9999."""
    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        if pyarrow.types.is_nested(scalar.type):
            return " ".join(pyarrow.array([scalar]).to_string().split())
        return str(scalar.cast(pyarrow.string()))


def write_parquet(file: IO[bytes], table: Table, schema: Any, additions: Additions) -> None:
    """Write a table with its additions. Columns that came from Parquet are copied as they are."""
    width = len(table.columns)
    batches = table.batches() if table.batches else _batches(table.rows(), schema.types[:width])
    with parquet.ParquetWriter(file, schema) as writer:
        for batch in batches:
            own = [added for _, added in islice(additions, len(batch))]
            if repeated := [batch.slice(at, 1) for at, added in enumerate(own) for _ in added]:
                new = _arrays(list(chain(*own)), schema.types[width:])
                old = pyarrow.concat_batches(repeated).columns
                writer.write_batch(pyarrow.record_batch([*old, *new], schema=schema))
        deque(additions, 0)  # the input is checked for changes after its last row


def _batches(rows: Iterator[Row], types: Sequence[Any]) -> Iterator[Any]:
    while batch := list(islice(rows, _BATCH)):
        yield pyarrow.record_batch(_arrays(batch, types), [""] * len(types))


def _arrays(rows: Sequence[Row], types: Sequence[Any]) -> list[Any]:
    def encoded(value: Any) -> bytes | None:
        return None if value is None else as_text(value).encode(errors="backslashreplace")

    return [
        pyarrow.array(map(encoded, values) if kind == pyarrow.string() else values, kind)
        for values, kind in zip(zip(*rows, strict=True), types, strict=True)
    ]
