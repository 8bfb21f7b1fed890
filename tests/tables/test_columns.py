"""A column is taken only on the evidence of its name and its values."""

import json

import pytest

from semtree import SemtreeError
from semtree.tables.columns import Columns
from semtree.tables.dates import read_dates
from semtree.tables.groups import read_groups
from semtree.tables.reading import open_table
from semtree.tables.table import Table
from tests.tables.samples import FILES

REVIEWS = [
    f"The driver was {word} today." for word in ["rude", "kind", "late", "early", "lost", "sad"]
]
REPLIES = [f"Dear guest {n}, thank you for taking the time to write to our team." for n in range(6)]
STREETS = [f"{n} Mill Lane, Leeds, United Kingdom" for n in range(6)]
STARS = [5, 1, 4, 2, 5, 3]
DAYS = [f"2025-0{n}-14" for n in range(1, 7)]
OTHER_DAYS = [f"2024-0{n}-15" for n in range(1, 7)]
TOWNS = ["Leeds", "York"] * 3
VERDICTS = ["positive", "negative"] * 3
RESULTS = {"sentiment": VERDICTS, "score": [0.9, -0.9] * 3, "reason": REPLIES, "status": ["ok"] * 6}


def columns_of(columns):
    rows = list(map(list, zip(*columns.values(), strict=True)))
    return Columns(Table("a.csv", tuple(columns), lambda: iter(rows), len(rows)))


def test_what_may_be_a_reply_does_not_beat_reviews_under_an_unknown_name():
    with pytest.raises(SemtreeError, match="any of 1 'Thoughts', 2 'Host comment'"):
        columns_of({"Thoughts": REVIEWS, "Host comment": REPLIES}).text()
    assert columns_of({"Host comment": REPLIES, "Review": REVIEWS}).text() == 1


@pytest.mark.parametrize("name", ["content", "Why?", "Thoughts", "description"])
@pytest.mark.parametrize(
    "others",
    [
        {"replyContent": REPLIES},
        {"Response from the owner": REPLIES},
        {"location.address": STREETS},
        {"Review title": REPLIES},
        {"Product": REPLIES},
        {"Comment type": ["Complaint", "Praise"] * 3},
        {"How did you hear of us?": ["From a good friend", "On the local radio"] * 3},
        {"When": [f"Reviewed in Canada on January {n}, 2024" for n in range(1, 7)]},
        RESULTS,
    ],
    ids=lambda others: next(iter(others)),
)
def test_the_reviews_are_found_beside_other_text(name, others):
    assert columns_of({**others, name: REVIEWS}).text() == len(others)


def test_a_file_without_reviews_gets_no_other_column_in_their_place():
    with pytest.raises(SemtreeError, match="no reviews in 1 'Branch', 2 'Reply'"):
        columns_of({"Branch": TOWNS, "Reply": REPLIES}).text()


@pytest.mark.parametrize("names", [("Pros", "Cons"), ("What went well?", "Any other comments")])
def test_texts_that_fit_equally_well_are_asked_for(names):
    with pytest.raises(SemtreeError, match=rf"1 '{names[0][:4]}.*2 '{names[1]}'.*--column"):
        columns_of(dict(zip(names, (REVIEWS, REPLIES), strict=True))).text()


@pytest.mark.parametrize(
    ("use", "others", "taken", "note"),
    [
        ("rating", {"overall": STARS}, "overall", None),
        ("rating", {"Food rating": STARS[::-1], "Overall rating": STARS}, "Overall rating", None),
        ("rating", {"sentiment": VERDICTS, "Review score": STARS}, "Review score", None),
        ("rating", {"Operating system": STARS, "Risk score": STARS}, None, None),
        ("rating", {"rating_count": STARS, "Hourly rate": STARS}, None, None),
        ("rating", {"Credit rating": STARS}, None, None),
        ("rating", {"Hotel class": STARS}, None, None),
        ("rating", {"How likely is a return?": [0, 9] * 3}, "How likely is a return?", None),
        ("rating", RESULTS, None, None),
        ("rating", RESULTS | {"score": [1.0, -1.0] * 3}, None, None),
        ("rating", dict(reversed(RESULTS.items())), None, None),
        ("rating", {"score": STARS, "sentiment": VERDICTS, "status": ["ok"] * 6}, "score", None),
        ("rating", RESULTS | {f"semtree_{n}": v for n, v in RESULTS.items()}, None, None),
        ("rating", {"sentiment": VERDICTS, "score": RESULTS["score"]}, None, None),
        ("rating", {"sentiment": VERDICTS, "semtree_sentiment": VERDICTS[::-1]}, "sentiment", None),
        ("rating", {"Food rating": STARS, "Room rating": STARS[::-1]}, None, "3 'Room rating'"),
        ("rating", {"score": [2, 4, 6] * 2, "label": VERDICTS}, None, "1 to 7 or 0 to 10"),
        ("date", {"Order date": OTHER_DAYS, "created_at": DAYS}, "created_at", None),
        ("date", {"Start date": DAYS, "End date": DAYS}, "Start date", None),
        ("date", {"Response date": OTHER_DAYS, "Date": DAYS}, "Date", None),
        ("date", {"repliedAt": OTHER_DAYS, "at": DAYS}, "at", None),
        ("date", {"Order number": [f"2025010{n}" for n in range(1, 7)]}, None, None),
        ("date", {"Date of birth": DAYS}, None, "2 'Date of birth'"),
        ("date", {"Order date": DAYS, "Delivery date": OTHER_DAYS}, None, "3 'Delivery date'"),
        ("date", {"Date": ["01/02/2025", "03/04/2025"] * 3}, None, "'01/02/2025'"),
        ("date", {"Date": ["a year ago", "2 weeks ago"] * 3}, None, "'a year ago'"),
        ("group", {"Country": TOWNS[::-1], "Branch name": TOWNS}, "Branch name", None),
        ("group", {"product_id": [1, 2] * 3, "product": TOWNS}, "product", None),
        ("group", {"source": ["https://a.example", "https://b.example"] * 3}, None, None),
        ("group", {"product": ["shop.example/a", "shop.example/b"] * 3}, None, None),
        ("group", {"category": ["Audio,Home,Gifts", "Audio"] * 3}, None, None),
        ("group", {"category": ["Audio; Home", "Audio"] * 3}, None, None),
        ("group", {"product": ["/shop/a", "/shop/b"] * 3}, None, None),
        ("group", {"product": ["Salt &amp; Pepper", "Mug | Red"] * 3}, "product", None),
        ("group", {"Location": ["Leeds, Yorkshire, UK", "Bath, UK"] * 3}, "Location", None),
        ("group", {"category": ['["a"]', '["a", "b"]'] * 3, **RESULTS}, None, None),
        ("group", {"Branch": TOWNS, "Product": sorted(TOWNS)}, None, "2 'Branch', 3 'Product'"),
    ],
)
def test_a_column_is_taken_or_its_candidates_are_named(use, others, taken, note):
    guess = getattr(columns_of({"Review": REVIEWS, **others}), use)(0)
    assert guess.column == (taken and list(others).index(taken) + 1)
    assert note in guess.note if note else guess.note is None


EXPECTED = json.loads((FILES / "guessing" / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_ordinary_files_are_read_as_a_person_would(name):
    wanted, table = EXPECTED[name], open_table(FILES / "guessing" / name)
    columns, titles = Columns(table), dict(enumerate(table.titles))
    text = columns.text()
    date, values = columns.date(text).column, dict(zip(table.titles, columns.sample, strict=True))
    found = {
        "text": titles[text],
        "rating": titles.get(columns.rating(text).column),
        "date": titles.get(date),
        "by": [titles[at] for at in [columns.group(text).column] if at is not None],
        "reviews": table.length,
    }
    if "periods" in wanted:
        found["periods"] = sorted({f"{d:%Y-%m}" for d in read_dates(columns.sample[date]).days})
    if "groups" in wanted:
        found["groups"] = len(read_groups(by := wanted["flags"][1], values[by])[1])
    assert found == {key: wanted.get(key, value) for key, value in found.items()}
    assert columns.sample[text][0] == "The driver was very friendly."
    assert table.length == len(wanted.get("verdicts", table.row_numbers))
