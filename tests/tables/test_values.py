"""What a column's values mean: labels, dates, ids and quantities."""

from datetime import date

import pytest

from semtree import SemtreeError
from semtree.tables.dates import date_readings, read_dates
from semtree.tables.groups import read_groups
from semtree.tables.ratings import read_rating
from semtree.tables.reading import open_table
from tests.tables.samples import FILES, texts


def rating_of(values, title="rating"):
    values = values.split("|")
    return read_rating(title, values, range(1, len(values) + 1))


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
    assert rating_of(values).classes == [names[x] for x in expected]


@pytest.mark.parametrize(
    "values", ["1|2", "0|4", "0|1|2|3|4|4|3", "2|4|6", "0|5|0|5", "7|10|11|11", "-2|2", "good|blue"]
)
def test_unclear_labels_are_refused(values):
    with pytest.raises(SemtreeError, match=r"ambiguous|row 2"):
        rating_of(values)


@pytest.mark.parametrize(
    ("title", "values", "top", "classes"),
    [
        ("score", "4|5|4", 5, "PPP"),
        ("score", "3|4|7", 7, "NOP"),
        ("score", "4|6|9", 10, "NOP"),
        ("score", "0|4|6|7", 10, "NNOP"),
        ("score", "7|8|10", 10, "PPP"),
        ("score", "20|50|85", 100, "NOP"),
        ("score", "2/10|5/10", 10, "NO"),
        ("score", "20%|50%", 100, "NO"),
        ("rating_of_10", "2|5", 10, "NO"),
        ("Rating (0-4)", "0|2|4", 4, "NOP"),
        ("How likely are you to recommend us?", "6|7|8|9", 10, "NOOP"),
    ],
)
def test_a_scale_is_known_or_stated(title, values, top, classes):
    rating = rating_of(values, title)
    letters = {"negative": "N", "neutral": "O", "positive": "P"}
    assert (rating.scale.high, "".join(map(letters.get, rating.classes))) == (top, classes)


@pytest.fixture(scope="module")
def export():
    table = open_table(FILES / "dates_and_stars.csv")
    return table, dict(zip(table.columns, zip(*texts(table), strict=True), strict=True))


def test_a_zero_among_stars_is_named_and_the_others_are_used(export):
    table, values = export
    ratings = read_rating("stars", values["stars"], table.row_numbers)
    assert ratings.classes == ["positive", "negative", None, "positive", "negative"]
    assert ratings.numbers[[0, 1, 3, 4]].tolist() == [5, 1, 5, 2]
    assert ratings.notes == ("In “stars”, values off the scale are left out: '0' in row 4.",)


def test_a_stray_word_or_number_is_named():
    rating = rating_of("5|1|" * 50 + "no rating|99|N/A")
    assert rating.left_out.endswith("'no rating' in row 101, '99' in row 102.")
    assert rating_of("5|1").notes == ()


def test_every_column_of_dates_gives_january_to_may(export):
    table, values = export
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
    values = ["01/02/2024", "03/04/2024"]
    with pytest.raises(SemtreeError, match=r"'01/02/2024'.* first or .* first"):
        read_dates(values)
    assert read_dates(values, order="day first").days[1] == date(2024, 4, 3)
    assert len(date_readings(["01/02/03"])) == 3
    assert len(date_readings(["01/01/2024", "02/02/2024"])) == 1


@pytest.mark.parametrize("form", ["01/0{}/2025", "0{}/01/2025", "1.{}.25"])
def test_first_days_are_months(form):
    days = read_dates([form.format(month) for month in range(1, 7)], "Date").days
    assert days == [date(2025, month, 1) for month in range(1, 7)]


def test_dates_that_excel_swapped_are_swapped_back():
    values = ["2025-03-02", "2025-11-02", "13/02/2025", "27/02/2025", "2025-04-03 09:30:00"]
    expected = [(2, 3), (2, 11), (2, 13), (2, 27), (3, 4)]
    assert [(day.month, day.day) for day in read_dates(values).days] == expected


def test_relative_dates_are_named_as_unusable():
    with pytest.raises(SemtreeError, match="'a year ago' does not say from when"):
        read_dates(["a year ago", "3 weeks ago"], "Date")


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
    ("name", "count"),
    [("Product", 24), ("storeId", 24), ("Order number", 24), ("Number of orders", 8), ("Age", 8)],
)
def test_only_quantities_are_put_in_ranges(name, count):
    assert len(read_groups(name, [str(n) for n in range(1, 25)])[1]) == count


@pytest.mark.parametrize(
    ("values", "order"),
    [
        ("york|New  York|Leeds|LEEDS |Leeds|new york", "Leeds|New York|york"),
        ("March|April|April|Jan", "Jan|March|April"),
        ("Jan 2025|Dec 2024", "Dec 2024|Jan 2025"),
        ("Room 1 1|Room 11|room11", "Room 11|Room 1 1"),
        ("Friday|Monday", "Monday|Friday"),
    ],
)
def test_spellings_are_joined_and_groups_are_in_order(values, order):
    assert read_groups("group", values.split("|"))[1] == order.split("|")
