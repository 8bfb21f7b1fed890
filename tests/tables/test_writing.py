import datetime
import io
import json
import math
import uuid

import pyarrow
import pytest
from pyarrow import parquet

from semtree import SemtreeError
from semtree.reviews.scoring.output import write_results
from semtree.reviews.scoring.results import Result
from semtree.tables import writing
from tests.tables.samples import texts


def written(write, *arguments):
    write(file := io.BytesIO(), *arguments)
    return file.getvalue()


def write_workbook(file, rows):
    writing.write_sheets(file, {"A": rows})


RESULT = {"sentiment": "positive", "score": 0.5, "reason": "good", "status": "ok"}


def with_results(table, format):
    return written(write_results, format, table, ((row, Result(**RESULT)) for row in table.rows()))


def strict_json(content):
    return json.loads(content, parse_constant=pytest.fail)


def test_json_is_one_array():
    content = written(
        writing.write_json, [{"a": "é", "b": math.nan}, {"a": 1, "b": datetime.date.min}]
    )
    assert strict_json(content) == [{"a": "é", "b": None}, {"a": 1, "b": "0001-01-01"}]
    assert strict_json(written(writing.write_json, [])) == []


def test_nested_fields_go_back_where_they_were(read):
    records = [
        {"a.b": 1, "review": {"text": "Good", "by": {"name": "Al"}}, "votes": {}},
        {"review": None, "votes": {f"user {n}": n for n in range(200)}},
        {"review": {"text": None}},
    ]
    table = read("a.jsonl", "\n".join(map(json.dumps, records)))
    assert table.columns == ("a.b", "review", "review.text", "review.by.name", "votes")
    assert strict_json(with_results(table, "json")) == [record | RESULT for record in records]


def test_a_workbook_keeps_a_full_cell_with_line_ends(read):
    text = ("Good.\r\n" * 5_000)[:32_767]
    content = written(write_workbook, [["id", "text"], [1, text]])
    assert texts(read("a.xlsx", content)) == [["1", text]]


@pytest.mark.parametrize(
    ("row", "message"),
    [([""] * 16_385, "16,384 columns"), (["a" * 32_768], "32,767"), (["😍" * 16_384], "32,767")],
    ids=range(3),
)
def test_what_a_workbook_cannot_hold_is_refused(row, message):
    with pytest.raises(SemtreeError, match=message):
        writing.check_fits_workbook([row])
    with pytest.raises(SemtreeError, match=message):
        written(write_workbook, [["text"], row])


def test_the_columns_of_results_count_towards_the_limit():
    with pytest.raises(SemtreeError, match="16,384 columns"):
        writing.check_fits_workbook([[""] * 16_381])


def test_a_workbook_keeps_dates_that_excel_does_not_have(read):
    days = [datetime.date(1850, 1, 2), datetime.date(1899, 12, 31), datetime.date.max]
    days += [datetime.datetime.max, datetime.datetime(2024, 1, 5, 9, 30)]
    content = written(write_workbook, [["date"], *([day] for day in days)])
    assert texts(read("a.xlsx", content)) == [[str(day)] for day in days]


def test_unusual_parquet_types_are_written_in_every_format(read):
    name = uuid.UUID(int=7)
    ids = pyarrow.array([name.bytes], pyarrow.binary(16)).cast(pyarrow.uuid())
    original = pyarrow.table(
        {
            "ids": pyarrow.ListArray.from_arrays([0, 1], ids),
            "owner": pyarrow.StructArray.from_arrays([ids], ["id"]),
            "map": pyarrow.array([[("a", math.nan)]], pyarrow.map_("string", "double")),
            "until": pyarrow.array([253402300799000], pyarrow.timestamp("ms", "+09:00")),
        }
    )
    parquet.write_table(original, file := io.BytesIO())
    table = read("a.parquet", file.getvalue())
    (record,) = strict_json(with_results(table, "json"))
    assert record.pop("until").startswith("10000-01-01 08:59:59")
    assert record == {
        "ids": [str(name)],
        "owner": {"id": str(name)},
        "map": [["a", None]],
        **RESULT,
    }
    book = written(write_workbook, [table.columns, *table.rows()])
    assert texts(read("a.xlsx", book, header=True)) == texts(table)
    copy = with_results(table, "parquet")
    assert parquet.read_schema(io.BytesIO(copy)).types[:4] == parquet.read_schema(file).types
    assert [row[:4] for row in texts(read("b.parquet", copy))] == texts(table)


def test_a_full_disk_is_an_error_of_the_system_while_a_workbook_is_written():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            written(write_workbook, [["a" * 1_000]] * 1_000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
