"""Files as other programs export them: surveys, JSON, archives, old workbooks and web pages."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import pickle
import zipfile

import pandas as pd
import pytest

from semtree import SemtreeError
from semtree.tables import columns
from semtree.tables.reading import sheet_titles
from semtree.tables.table import Limits
from tests.tables.samples import FILES, HEADER, ROWS, delimited, parquet_file, texts, workbook

REVIEWS = [
    "The room was lovely and clean.",
    "Staff were rude, and the bed was awful.",
    "Not bad for the price",
    "I would come back any time!",
    "Slow service but good coffee.",
]
QUESTION = "What did you like or dislike about your stay?"
CSV = delimited([HEADER, *ROWS]).encode()


def reviews_in(table):
    at = columns.Columns(table).text()
    return table.columns[at], [row[at] for row in texts(table)]


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("named", [True, False], ids=["file", "standard input"])
@pytest.mark.parametrize(
    ("name", "column", "first_row"),
    [
        ("array.json", "review", 1),
        ("wrapped.json", "review", 1),
        ("nested.jsonl", "review.text", 1),
        ("survey_three_headers.csv", QUESTION, 4),
        ("survey_two_headers.csv", QUESTION, 3),
        ("zipped.csv.zip", "review", 2),
        ("title_rows.csv", "review", 4),
        ("one_column.csv", "Remarks", 2),
        ("dates_and_stars.csv", "review", 2),
    ],
)
def test_five_reviews(read, named, name, column, first_row):
    table = read(name if named else "input", (FILES / name).read_bytes())
    assert reviews_in(table) == (column, REVIEWS)
    assert list(table.row_numbers) == list(range(first_row, first_row + 5))


def test_rows_have_the_numbers_that_a_spreadsheet_shows(read):
    table = read("a.csv", 'sep=,\nid,text\n1,"Two\nlines"\n\n2,Fine\n')
    assert list(table.row_numbers) == [2, 4]
    assert list(read("a.xlsx", workbook(A=[["Title"], [], HEADER, *ROWS])).row_numbers) == [
        4,
        5,
        6,
        7,
    ]


def test_a_survey_s_question_is_also_found_by_its_code(read):
    table = read("a.csv", (FILES / "survey_three_headers.csv").read_bytes())
    assert columns.find_column(table, "q2") == columns.find_column(table, QUESTION) == 8
    assert "a header of 3 rows" in table.guesses


def test_a_question_names_each_of_its_choices(read):
    table = read("a.csv", (FILES / "survey_two_headers.csv").read_bytes())
    assert table.columns[10:12] == ("Which did you use? - Pool", "Which did you use? - Spa")


@pytest.mark.parametrize(
    "header",
    [
        [["StartDate", "Q1"], ["Start Date", "Tell us more"]],
        [["Q1", "Q2"], ["Rate your stay", "Tell us more"]],
        [["rate", "more"], ["How was it?", "Tell us more"]],
        [["Guest survey"], [], ["Respondent ID", "Tell us more"], ["", "Open-Ended Response"]],
    ],
)
def test_headers_of_two_rows(read, header):
    rows = [*header, *enumerate(REVIEWS)]
    for content in (delimited(rows), workbook(Survey=rows)):
        assert reviews_in(read("a.csv", content)) == ("Tell us more", REVIEWS)


@pytest.mark.parametrize("first", [["n/a", "Why so dear?"], ["", "Fine"], ["five", "Response"]])
def test_an_odd_first_answer_is_no_header(read, first):
    assert read("a.csv", delimited([["stars", "review"], first, *enumerate(REVIEWS)])).length == 6


RECORDS = [{"id": at, "text": text} for at, text in enumerate(REVIEWS)]
FRAME = pd.DataFrame(RECORDS)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(REVIEWS, indent=1),
        json.dumps({"tags": [{"a": "b"}], "note": "Page 1", "data": {"items": RECORDS}}),
        json.dumps({f"r{record['id']}": record for record in RECORDS}, indent=1),
        json.dumps({"a": {"b": {f"r{n}": r | {f"x{n}": n} for n, r in enumerate(RECORDS)}}}),
        json.dumps({"B01": RECORDS[:2], "B02": RECORDS[2:]}),
        json.dumps(
            {
                "ann": dict(enumerate(RECORDS[:2])),
                "bo": {"r7": RECORDS[2], "r8": RECORDS[3], "r9": RECORDS[4]},
            }
        ),
        json.dumps({"p1": {"name": "Inn", "reviews": dict(enumerate(RECORDS))}}),
        json.dumps(dict(enumerate(REVIEWS))),
        '{"data": ' * 9 + json.dumps(dict(enumerate(RECORDS))) + "}" * 9,
        json.dumps({"reviews": dict(enumerate(RECORDS)), "users": {"u1": {"name": "Al"}}}),
        json.dumps(FRAME.to_dict("list")),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps(RECORDS, indent=2).encode("utf-16"),
        *(FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table")),
    ],
    ids=range(18),
)
def test_shapes_of_json(read, content):
    assert reviews_in(read("input", content)) == ("text", REVIEWS)


def test_a_list_is_chosen_by_name(read):
    content = json.dumps({"replies": RECORDS[:1], "reviews": RECORDS})
    assert read("a.json", content).notes == ("the list reviews (--sheet for replies)",)
    assert read("a.json", content, sheet="replies").length == 1


def test_a_list_for_each_branch_is_one_table(read):
    content = json.dumps({"leeds": [RECORDS[0] | {"photo": "a.png"}], "york": RECORDS})
    assert read("a.json", content).length == 1 + len(RECORDS)
    assert read("a.json", content, sheet="leeds").length == 1


def test_one_review_with_a_list_in_it_is_one_row(read):
    table = read("a.jsonl", '{"text": "Not bad at all", "tags": ["hotel", "spa"]}\n')
    assert texts(table) == [["Not bad at all", '["hotel", "spa"]']]


@pytest.mark.parametrize(
    "text",
    ["[Edited] Good\nBad\n", "{sigh} Bad\nGood\n", "<p>Good</p>\nBad\n", "A, b, c\nD, e, f\n"],
)
def test_a_list_of_reviews_stays_a_list(read, text):
    assert texts(read("input", text)) == [[line] for line in text.splitlines()]


def test_a_list_is_not_split_for_a_few_commas_without_a_space(read):
    lines = ["Fine", "Paid 1,200 for it, sadly", "Quick, well packed", "It broke", "Cold, wet"]
    assert texts(read("a.csv", "\n".join(lines))) == [[line] for line in lines]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.gz", gzip.compress(CSV)),
        ("a.csv.bz2", bz2.compress(CSV, 1)),
        ("a.csv.xz", lzma.compress(CSV)),
        ("input", gzip.compress(CSV.decode().encode("utf-16"))),
        ("a.parquet.gz", gzip.compress(parquet_file())),
        ("a.zip", zipped({"out/a.csv": CSV, "__MACOSX/out/._a.csv": "x", "README.txt": "x"})),
        ("a.zip", zipped({"a.xlsx": workbook(Data=[HEADER, *ROWS])})),
        ("tabs.xls", delimited([HEADER, *ROWS], "\t")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_packed_and_misnamed_tables(read, name, content):
    table = read(name, content)
    assert (list(table.columns), texts(table)) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.csv": CSV, "b.csv": CSV}), r"several files \(a.csv, b.csv\)"),
        (gzip.compress(CSV)[:-20], "damaged"),
        (lzma.compress(CSV)[:30] + bytes(99), "damaged"),
        (gzip.compress(b"a\n" * 2_000_000), "when unpacked"),
        (zipped({"content.xml": "<a>"}), "damaged"),
        ("<html><body>Please sign in</body></html>", "no table"),
    ],
    ids=range(6),
)
def test_the_cause_is_named(read, content, message):
    with pytest.raises(SemtreeError, match=message):
        read("a", content, Limits(unpacked_megabytes=2))


def ods(rows):
    def cell(value):
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        if isinstance(value, datetime.date):
            return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {names}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": mimetype, "META-INF/manifest.xml": "<a/>", "content.xml": content})


PAGE = """<html><head><meta charset="windows-1252"></head><body><table>
<tr><td colspan=3>Guest report<tr><th>id<th>day<th>review
<tr><td>1<td>1850-01-02<td><b>Charming</b>
   caf&eacute;<tr><td>2<td>9999-12-31<td>Stale</table></body></html>"""
OLD_XML = """<?xml version="1.0"?><Workbook xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="Data"><Table><Row><Cell><Data>Guest report</Data></Cell></Row>{}
</Table></Worksheet></Workbook>"""
DATED = [
    ["id", "day", "review"],
    ["1", "1850-01-02", "Charming café"],
    ["2", "9999-12-31", "Stale"],
]
TYPED = [[int(n), datetime.date.fromisoformat(day), text] for n, day, text in DATED[1:]]


@pytest.mark.parametrize("name", ["a.xls", "input"])
@pytest.mark.parametrize(
    "content",
    [
        (FILES / "old_workbook.xls").read_bytes(),
        ods([["Guest report"], DATED[0], *TYPED]),
        PAGE,
        PAGE.replace("&eacute;", "é").encode("utf-16"),
        OLD_XML.format(
            "".join(
                f"<Row>{''.join(f'<Cell><Data>{cell}</Data></Cell>' for cell in row)}</Row>"
                for row in DATED
            )
        ),
    ],
    ids=["xls", "ods", "html", "html in utf-16", "xml"],
)
def test_other_workbooks(read, name, content):
    table = read(name, content)
    assert [list(table.columns), *texts(table)] == DATED
    assert list(table.row_numbers) == [3, 4]


def test_merged_cells_of_a_page_keep_the_columns_in_line(read):
    page = "<table><tr><th>name<th>text<tr><td rowspan=2>Al<td>Good<br>food<tr><td>Bad</table>"
    assert texts(read("a.xls", page)) == [["Al", "Good\nfood"], ["Al", "Bad"]]


def test_a_page_s_cell_may_hold_a_control_character(read):
    page = "<table><tr><th>text<tr><td>Good<br>food\x0b here</table>"
    assert texts(read("a.xls", page))[0][0].split() == ["Good", "food", "here"]


def test_the_sheets_are_listed(tmp_path):
    (path := tmp_path / "upload").write_bytes(workbook(Notes=[["Hi"]], Data=ROWS, Blank=[]))
    assert sheet_titles(path, "a.xlsx", Limits()) == (["Notes", "Data"], "Data")
    path.write_bytes(CSV)
    assert sheet_titles(path, "a.csv", Limits()) == ([], None)


@pytest.mark.parametrize(
    ("content", "option"),
    [(workbook(May=ROWS, June=ROWS), "--sheet"), ("a,b".encode("utf-16-le"), "--encoding")],
    ids=range(2),
)
def test_an_error_keeps_its_option_apart_from_its_cause(read, content, option):
    with pytest.raises(SemtreeError, match=option) as caught:
        read("a", content)
    error = pickle.loads(pickle.dumps(caught.value))
    assert "--" not in error.cause
    assert str(error) == f"{error.cause}; {error.hint}"


def test_an_encoding_that_shows_only_late_in_a_file_is_asked_for(read, monkeypatch):
    monkeypatch.setattr("semtree.tables.text_files._BLOCK", 16)
    lines = ["Good"] * 9 + ["“Café” ……… déjà vu"]
    content, rows = "\n".join(lines), [[line] for line in lines]
    with pytest.raises(SemtreeError, match="--encoding"):
        read("a.txt", content.encode("cp1252"))
    assert texts(read("a.txt", content.encode("cp1252"), encoding="cp1252")) == rows
    assert texts(read("a.txt", content)) == texts(read("a.txt", content.encode("utf-16"))) == rows


def test_a_survey_with_a_space_after_each_comma(read):
    rows = csv.reader((FILES / "survey_two_headers.csv").read_text().splitlines())
    content = "\n".join(", ".join(f'"{c}"' if "," in c else c for c in row) for row in rows)
    assert reviews_in(read("a.csv", content)) == (QUESTION, REVIEWS)
