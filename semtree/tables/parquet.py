"""Read and write Parquet files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any
from uuid import UUID

import pyarrow
from pyarrow import parquet

from semtree.tables.source import Source, readable
from semtree.tables.table import ABSENT, Limits, Row, Table, as_text

_BATCH = 1_000  # rows


def read_parquet(source: Source, limits: Limits) -> Table:
    name = source.name
    with readable(name, "a Parquet file"), source.open() as stream:
        file = parquet.ParquetFile(stream)
        about, schema = file.metadata, file.schema_arrow
    limits.check_shape(name, about.num_rows, len(schema))
    groups = map(about.row_group, range(about.num_row_groups))
    limits.check_size(name, sum(group.total_byte_size for group in groups), unpacked=True)

    def rows() -> Iterator[Row]:
        with readable(name, "a Parquet file"), source.open() as stream:
            file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            for batch in file.iter_batches(_BATCH, use_threads=False):
                yield from map(list, zip(*map(_values, batch.columns, schema), strict=True))

    return Table(name, tuple(schema.names), rows, about.num_rows, source.notes, schema=schema)


@dataclass(frozen=True)
class _ArrowValue:
    """A value that Python has no type for, such as the last second of 9999 east of Greenwich."""

    scalar: Any
    text: str | None = None

    def __str__(self) -> str:
        if self.text:
            return self.text
        try:
            return str(self.scalar.cast(pyarrow.string()))
        except pyarrow.ArrowException:  # a list or a structure that holds one
            return " ".join(pyarrow.array([self.scalar]).to_string().split())


def _values(column: Any, field: Any) -> list[Any]:
    """A pandas period is stored as a count of periods, and its type is known only to pandas."""
    about = field.metadata or {}
    is_period = about.get(b"ARROW:extension:name") == b"pandas.period"
    if is_period or getattr(field.type, "extension_name", None) == "pandas.period":
        from pandas import Period

        unit = (
            json.loads(about[b"ARROW:extension:metadata"])["freq"] if is_period else field.type.freq
        )
        counts = getattr(column, "storage", column)
        return [
            _ArrowValue(n, str(Period(ordinal=n.as_py(), freq=unit))) if n.is_valid else None
            for n in counts
        ]
    try:
        return column.to_pylist()
    except (OverflowError, ValueError):
        return list(map(_value, column))


def _value(scalar: Any) -> Any:
    try:
        return scalar.as_py()
    except (OverflowError, ValueError):
        return _ArrowValue(scalar)


def write_parquet(file: IO[bytes], schema: Any, rows: Iterator[Row]) -> None:
    """Write rows in the types of a PyArrow schema."""
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, 5 * _BATCH)):
            arrays = list(map(_array, zip(*batch, strict=True), schema.types))
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))


def _array(values: Sequence[Any], kind: Any) -> Any:
    if kind == pyarrow.string():
        texts = (None if value is None or value is ABSENT else as_text(value) for value in values)
        return pyarrow.array([t and t.encode(errors="backslashreplace") for t in texts], kind)
    values = [value.scalar if isinstance(value, _ArrowValue) else value for value in values]
    if (stored := _storage_type(kind)) == kind:
        return pyarrow.array(values, kind)
    return pyarrow.array(list(map(_stored_value, values)), stored).cast(kind)


def _storage_type(kind: Any) -> Any:
    """Arrow cannot build an extension type, such as UUID, inside a list, a map or a structure."""

    def stored(field: Any) -> Any:
        return field.with_type(_storage_type(field.type))

    if isinstance(kind, pyarrow.BaseExtensionType):
        return kind.storage_type
    if pyarrow.types.is_map(kind):
        return pyarrow.map_(stored(kind.key_field), stored(kind.item_field), kind.keys_sorted)
    if pyarrow.types.is_struct(kind):
        return pyarrow.struct(list(map(stored, kind)))
    if pyarrow.types.is_large_list(kind):
        return pyarrow.large_list(stored(kind.value_field))
    if pyarrow.types.is_list(kind) or pyarrow.types.is_fixed_size_list(kind):
        return pyarrow.list_(stored(kind.value_field), getattr(kind, "list_size", -1))
    return kind


def _stored_value(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_stored_value, value))
    if isinstance(value, dict):
        return {key: _stored_value(inner) for key, inner in value.items()}
    return value.bytes if isinstance(value, UUID) else value
