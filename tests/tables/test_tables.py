"""Files as people save them give the rows of a clean one."""

import csv
import datetime
import io
import json
import re
import zipfile

import openpyxl
import pytest

from semtree import SemtreeError
from semtree.tables import columns
from semtree.tables.reading import open_table
from semtree.tables.table import Limits
from tests.tables.samples import HEADER, ROWS, delimited, parquet_file, texts, workbook

ALL = [HEADER, *ROWS]
TITLES = [["Reviews, May 2026"], ["Exported:", "2026-06-01"], []]
SAME = {
    "clean.csv": delimited(ALL),
    "semicolons.csv": delimited(ALL, ";"),
    "announced.csv": "sep=|\n" + delimited(ALL, "|"),
    "tabs.tsv": delimited(ALL, "\t"),
    "marked.csv": delimited(ALL).encode("utf-8-sig"),
    "windows.csv": delimited(ALL, ";").encode("cp1252"),
    "unicode.txt": delimited(ALL, "\t").encode("utf-16"),
    "mac.csv": delimited(ALL, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "spaced.csv": "\n".join(delimited([row]) for row in ALL),
    "trailing.csv": delimited([[*row, "", ""] for row in ALL] + [[""] * 5] * 2),
    "titles.csv": delimited(TITLES + ALL),
    "padded-titles.csv": delimited([[*row, "", "", ""][:3] for row in TITLES + ALL], ";"),
    "book.xlsx": workbook(Notes=[["From the shop"]], Data=TITLES + ALL, Blank=[]),
    "misnamed.csv": workbook(Data=ALL),
    "rows.jsonl": "".join(json.dumps(dict(zip(HEADER, row, strict=True))) + "\n\n" for row in ROWS),
    "rows.parquet": parquet_file(),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_table(read, name):
    table = read(name, SAME[name])
    assert (list(table.columns), texts(table), table.length) == (HEADER, ROWS, len(ROWS))
    assert columns.Columns(table).text() == 1


@pytest.mark.parametrize(
    "content", [delimited(ROWS), delimited(ROWS, ";"), workbook(Data=ROWS)], ids=range(3)
)
def test_without_a_header_no_row_is_lost(read, content):
    table = read("a.csv", content)
    assert (table.columns[1], texts(table)) == ("column_2", ROWS)
    assert texts(read("a.csv", content, header=True)) == ROWS[1:]


@pytest.mark.parametrize(
    ("name", "content", "rows"),
    [
        ("a.txt", 'Good, really\n\n"Bad" fit; sad\n', [["Good, really"], [""], ['"Bad" fit; sad']]),
        ("a.csv", "review\nGood, really\n\nBad\n", [["Good, really"], [""], ["Bad"]]),
        ("a.csv", "Good, really\nBad, sadly\n", [["Good, really"], ["Bad, sadly"]]),
        ("a.csv", 'Great\n"Two\nlines"\n', [["Great"], ["Two\nlines"]]),
        ("a.csv", "Shop export\n\ncomment\nGreat\n", [["Great"]]),
        ("a.csv", 'id, text\n1, "Good, really"\n2, Bad\n', [["1", "Good, really"], ["2", "Bad"]]),
        ("a.csv", "id,text\n1,Good\n,\n3\n", [["1", "Good"], ["", ""], ["3", ""]]),
        ("a.tsv", 'id\ttext\n1\t"Good\n2\tA 5" nail\n', [["1", '"Good'], ["2", 'A 5" nail']]),
        (
            "a.tsv",
            'id\ttext\n1\t"Good\n2\tFine\n3\tIt is 5"\n',
            [["1", '"Good'], ["2", "Fine"], ["3", 'It is 5"']],
        ),
        (
            "a.csv",
            "Review\nNot worth $1,000\nI paid 2,500\n",
            [["Not worth $1,000"], ["I paid 2,500"]],
        ),
        (
            "a.csv",
            "Who,Review,\nZoe,Good,Paris\nAl,Bad,Rome\n",
            [["Zoe", "Good", "Paris"], ["Al", "Bad", "Rome"]],
        ),
        ("a.csv", "review;stars\nGood, really;5\n", [["Good, really", "5"]]),
        ("a.tsv", "review\tstars\nGood\t5\n", [["Good", "5"]]),
        ("a.csv", "# Exported: 2026\n# By: Ann\nRemarks\nGood\n", [["Good"]]),
        ("input", "Said,Mark\nGood,5\nBad,1\n", [["Good", "5"], ["Bad", "1"]]),
        ("a.csv", "Exported by,Ann\n\nid,text\n1,Good\n", [["1", "Good"]]),
        ("a.csv", "```csv\nid,text\n1,Good\n```\n", [["1", "Good"]]),
        ("a.csv", "Here it is:\n\n```\nid,text\n1,Good\n```\n", [["1", "Good"]]),
        ("a.txt", "\nSee:\n```\nGood\n```\n", [[""], ["See:"], ["Good"]]),
        ("a.csv", "~~~csv\nid,text\n1,Good\n~~~\n", [["1", "Good"]]),
        ("a.md", "|id|text|\n|---|:--|\n|1|Good|\n", [["", "1", "Good"]]),
        ("a.csv", "Report, \n, \nid, text\n1, Good\n2, Bad\n", [["1", "Good"], ["2", "Bad"]]),
        ("a.csv", "id,text,n\n1,Good,5\nTotal,Average rating,5\n", [["1", "Good", "5"]]),
        ("a.json", '```json\n[{"text": "Good"}]\n```', [["Good"]]),
        ("a.csv", "text,n\nTotal junk,1\ntext,n\nTOTAL:,1\n", [["Total junk", "1"]]),
        ("a.csv", "shop,text\nTotal,Good fuel\nGrand total,\n", [["Total", "Good fuel"]]),
        ("a.csv", "text,n\nTotal 💩,1\nTotal,12 reviews\n", [["Total 💩", "1"]]),
        ("a.txt", "id, text\n1, Good\n2, Bad\n", [["1", "Good"], ["2", "Bad"]]),
        ("a.csv", "Guest,Visit\nreview,stars\nGood,5\n", [["Good", "5"]]),
        ("a.csv", "Kind,Said\nComplaint,Too slow\n", [["Complaint", "Too slow"]]),
        ("a.jsonl", '{"a": 1}\n{"b": [2], "a": null}\n', [["1", ""], ["", "[2]"]]),
    ],
)
def test_loose_files(read, name, content, rows):
    assert texts(read(name, content)) == rows


def test_a_workbook_s_cells_keep_what_they_show(read):
    book = openpyxl.Workbook()
    book.active.append(["id", "zip", "day", "sum", "text"])
    book.active.append([1234567890123456000, 501, datetime.date(2026, 5, 1), "=1+1", "a_x000D_b"])
    book.active["B2"].number_format = "00000"
    book.save(file := io.BytesIO())
    expected = ["1234567890123456000", "00501", "2026-05-01", "=1+1", "a\rb"]
    assert texts(read("a.xlsx", file.getvalue())) == [expected]


def test_a_formula_gives_its_stored_result(read):
    source, file = (
        zipfile.ZipFile(io.BytesIO(workbook(A=[["id", "text"], ["=1+1", "Fine"]]))),
        io.BytesIO(),
    )
    with zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            content = re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>2</v>", source.read(name))
            target.writestr(name, content)
    assert texts(read("a.xlsx", file.getvalue())) == [["2", "Fine"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "id,review\n", "no rows"),
        (
            "a.csv",
            "id,review\n1,Good\n2,Bad, sadly\n3,Fine\n",
            "line 3: 3 cells under a header of 2",
        ),
        ("a.csv", 'id,review\n1,Good\n2,"Bad\n3,Fine\n', "line 3: a quotation mark"),
        ("a.csv", "id,review\n1,Good".encode("utf-16-le"), "--encoding"),
        ("a.tsv", 'id\ttext\n1\t"Two\nlines"\n2\t"Best" yet\n', "line 4: a quotation mark"),
        ("a.json", '[\n{"text": "a"},\n{"text": ]', "line 3: not JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b\n{"text": "c"}\n', "line 3: not JSON"),
        ("a.xlsx", workbook(May=ALL, June=ALL), "several sheets.*May, June"),
        ("a.xlsx", workbook(May=ALL)[:900], "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0abc", "save it as XLSX"),
        ("a.parquet", b"PAR1abc", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(read, name, content, message):
    with pytest.raises(SemtreeError, match=message):
        read(name, content)


@pytest.mark.parametrize("sheet", ["june", "2"])
def test_a_sheet_by_name_or_number(read, sheet):
    assert read("a.xlsx", workbook(May=ALL, June=ALL[:2]), sheet=sheet).length == 1


@pytest.mark.parametrize("name", ["clean.csv", "book.xlsx", "rows.jsonl", "rows.parquet"])
def test_limits(read, name):
    with pytest.raises(SemtreeError, match="limit of 3 rows"):
        read(name, SAME[name], Limits(rows=3))
    with pytest.raises(SemtreeError, match="limit of 11 cells"):
        read(name, SAME[name], Limits(cells=11))


def test_a_workbook_that_unpacks_too_large_is_never_parsed(read, monkeypatch):
    file = io.BytesIO(SAME["book.xlsx"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet9.xml", b" " * 3_000_000)
    monkeypatch.setattr(
        "python_calamine.load_workbook", lambda *_, **__: pytest.fail("it was parsed")
    )
    with pytest.raises(SemtreeError, match="3 MB when unpacked"):
        read("a.xlsx", file.getvalue(), Limits(megabytes=1, unpacked_megabytes=2))


def test_columns_are_guessed_from_the_whole_of_a_sorted_file(read):
    rows = [[n % 2, "", 5] for n in range(3_000)] + [
        [1, f"Poor, says no. {n}", 1] for n in range(99)
    ]
    table = read(
        "a.csv", delimited([["verified", "comment", "stars"], *rows]), encoding="utf-8-sig"
    )
    found = columns.Columns(table)
    assert (found.text(), found.rating(1).column) == (1, 2)


def test_a_column_by_name_or_number(read):
    table = read("a.csv", "lab,Lab, Review ,5\n1,Good,Fine,2\n")
    assert [columns.find_column(table, n) for n in ("Lab", "lab", "REVIEW", "3", "5")] == [
        1,
        0,
        2,
        2,
        3,
    ]
    for name, message in (("LAB", "columns 1 and 2"), ("0", "its columns are 1 'lab'")):
        with pytest.raises(SemtreeError, match=message):
            columns.find_column(table, name)


@pytest.mark.parametrize(
    ("name", "rows", "text", "label"),
    [
        ("speaker_reviews.tsv", 40, 3, 0),
        ("forum_posts.csv", 25, 2, 1),
        ("course_survey.xlsx", 185, 1, 0),
    ],
)
def test_real_exports(corpora_folder, name, rows, text, label):
    table = open_table(corpora_folder / "files" / name)
    assert table.length == rows
    assert text in columns.Columns(table).texts
    assert columns.Columns(table).rating(text, labels_first=True).column == label
