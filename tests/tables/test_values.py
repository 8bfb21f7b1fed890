"""What a column's values mean: labels, dates, ids and quantities."""

from datetime import date

import pytest

from semtree import SemtreeError
from semtree.tables import columns
from semtree.tables.dates import date_readings, read_dates
from semtree.tables.labels import read_ratings
from semtree.tables.reading import open_table
from tests.tables.samples import FILES, texts


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("Positive|neg|neutral|", "PNO-"),
        ("0|1|1.0", "NPP"),
        ("-1|0|1", "NOP"),
        ("5.00E+00|1.00E+00", "PN"),
        ("Positive.|\uff4e\uff45\uff47", "PN"),
        ("1 star|1/5", "NN"),
        ("1|2|3|4,5|N/A", "NNOP-"),
        ("5.0 out of 5 stars|1 star|★★★☆☆", "PNO"),
    ],
)
def test_labels(values, expected):
    names = {"P": "positive", "N": "negative", "O": "neutral", "-": None}
    assert columns.read_labels(values.split("|")) == [names[x] for x in expected]


@pytest.mark.parametrize(
    "values", ["1|2", "0|4", "0|1|2|3|4|4|3", "1|3|5|7|9|5", "0|5|0|5", "1|10", "good|blue"]
)
def test_unclear_labels_are_refused(values):
    with pytest.raises(SemtreeError, match=r"ambiguous|row 2"):
        columns.read_labels(values.split("|"))


@pytest.fixture(scope="module")
def export():
    table = open_table(FILES / "dates_and_stars.csv")
    return table, dict(zip(table.columns, zip(*texts(table), strict=True), strict=True))


def test_a_zero_among_stars_is_named_and_the_others_are_used(export):
    table, values = export
    ratings = read_ratings(values["stars"], table.row_numbers)
    assert ratings.classes == ["positive", "negative", None, "positive", "negative"]
    assert ratings.numbers == [5, 1, None, 5, 2]
    assert ratings.warning == "left out, as not one to five stars: '0' in row 4"
    assert columns.label_columns(table, 0)[0] == [1]


def test_a_stray_word_or_number_is_named():
    ratings = read_ratings(["5", "1"] * 50 + ["no rating", "99", "N/A"])
    assert ratings.left_out == [(101, "no rating"), (102, "99")]
    assert read_ratings(["5", "1"]).warning is None


def test_every_column_of_dates_gives_january_to_may(export):
    table, values = export
    assert columns.date_columns(table) == [3, 4, 5, 6, 7, 8, 9]
    for name in table.columns[3:]:
        day = 1 if name.startswith("month") else 5
        assert read_dates(values[name], name).days == [date(2024, m, day) for m in range(1, 6)]


@pytest.mark.parametrize(
    ("value", "day"),
    [
        ("2024-01-05T23:30:00.123-05:00", "2024-01-05"),
        ("2024-01-05T23:30:00Z", "2024-01-05"),
        ("2024-01-05 23:30:00 UTC", "2024-01-05"),
        ("2024/1/5 9:30 PM", "2024-01-05"),
        ("Fri, 05 Jan 2024 09:30:00 GMT", "2024-01-05"),
        ("Fri Jan 05 2024 09:30:00 GMT+0100 (Central European Time)", "2024-01-05"),
        ("Mon Apr 06 22:19:45 PDT 2009", "2009-04-06"),
        ("January 5, 2024 at 9:30 a.m.", "2024-01-05"),
        ("05-Jul-18", "2018-07-05"),
        ("05JAN2024", "2024-01-05"),
        ("Jan-24", "2024-01-01"),
        ("03/2024", "2024-03-01"),
        ("31.12.2023 10:00", "2023-12-31"),
        ("12 31, 2013", "2013-12-31"),
        ("1704447000123", "2024-01-05"),
        ("45296", "2024-01-05"),
        ("1850-02-03", "1850-02-03"),
        ("9999-12-31 23:59:59", "9999-12-31"),
    ],
)
def test_forms_of_a_date(value, day):
    assert read_dates([value], "Date").days == [date.fromisoformat(day)]


def test_one_value_decides_the_order_for_its_column():
    dates = read_dates(["01/02/2024", "13/02/2024", "2024-02-20", ""])
    assert dates.days == [date(2024, 2, 1), date(2024, 2, 13), date(2024, 2, 20), None]
    assert (dates.order, dates.unread) == ("day first", [])


def test_an_order_that_cannot_be_told_is_asked_for():
    values = ["01/01/2024", "01/02/2024", "01/03/2024"]
    with pytest.raises(SemtreeError, match=r"'01/02/2024'.*month first or day first"):
        read_dates(values)
    assert read_dates(values, order="day first").days[2] == date(2024, 3, 1)
    assert len(date_readings(["01/02/03"])) == 3
    assert len(date_readings(["01/01/2024", "02/02/2024"])) == 1


def test_a_value_without_a_date_is_listed():
    assert read_dates(["2024-01-05"] * 8 + ["soon", "n/a", "March 5"]).unread == [8, 10]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("app", ["2.1.10", "2.2.11"]),
        ("stars", ["1", "5"]),
        ("Order ID", ["1704447000", "20240105"]),
        ("price", ["45296", "12.5"]),
        ("review", ["I may come back", "Great in March"]),
        ("empty", ["", "n/a"]),
    ],
)
def test_other_columns_are_not_dates(name, values):
    assert date_readings(values, name) == []


@pytest.mark.parametrize(
    ("name", "values", "quantity"),
    [
        ("product_id", "7|1001", False),
        ("Clothing ID", "7|1001", False),
        ("storeId", "7|12", False),
        ("Order number", "7|12", False),
        ("product", "1001|1002.0", False),
        ("branch", "007|12", False),
        ("town", "Leeds|7", False),
        ("Number of orders", "7|12", True),
        ("price", "1001|1002", True),
        ("paid", "7,50|12|n/a", True),
        ("Age", "23|67", True),
    ],
)
def test_ids_are_told_from_quantities(name, values, quantity):
    assert columns.is_quantity(name, values.split("|")) == quantity
