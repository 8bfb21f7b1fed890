"""A workbook is read as it shows, and comes back whole."""

import io
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import Table

from semtree import SemtreeError
from semtree.reviews.scoring.output import write_results
from semtree.reviews.scoring.results import Result
from tests.tables.samples import texts, workbook

SHOWN = [["Leeds", "00501", "Good"], ["Leeds", "12-034", "Bad"], ["York", "7", "Fine"]]
RESULT = Result("positive", 0.5, "=1+1\x01", "ok")


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(content, *replacements):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            part = old.read(name)
            for before, after in replacements:
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def with_results(table, format="xlsx"):
    write_results(file := io.BytesIO(), format, table, ((row, RESULT) for row in table.rows()))
    return file.getvalue()


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [
        ["Branch", "Code", "Review", "Team"],
        ["Leeds", 501, "Good", "private"],
        [None, 12034, "Bad", "private"],
        ["Hull", 1, "private", "private"],
        ["York", 7, "Fine", "private"],
        ["Total", "=SUM(B2:B5)"],
    ]:
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    sheet["B2"].number_format, sheet["B3"].number_format = "00000", r"00\-000"
    sheet.column_dimensions["D"].hidden = sheet.row_dimensions[4].hidden = True
    (chart := BarChart()).add_data(Reference(sheet, 2, 2, 2, 5))
    book.create_sheet("Chart").add_chart(chart)
    book.create_sheet("Staff").append(["private", "private"])
    book["Staff"].sheet_state = "hidden"
    return book


def test_a_sheet_is_read_as_it_shows(read, book):
    table = read("a.xlsx", saved(book))
    assert (table.columns, texts(table)) == (("Branch", "Code", "Review"), SHOWN)
    assert list(table.row_numbers) == [2, 3, 5]
    assert b"private" not in with_results(table, "csv")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("format", ["xls", "ods", "xlsx"])
def test_a_spreadsheet_program_s_copy_of_the_output_shows_the_same(read, book, tmp_path, format):
    (path := tmp_path / "out.xlsx").write_bytes(with_results(read("a.xlsx", saved(book))))
    office = ["soffice", "--headless", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"]
    command = [*office, "--convert-to", format, "--outdir", tmp_path / "copy", path]
    subprocess.run(command, check=True, timeout=300)
    table = read(f"b.{format}", (tmp_path / "copy" / f"out.{format}").read_bytes())
    rows = [row[:6] for row in texts(table)]
    assert [rows[0], rows[2]] == [[*row, "", "positive", "0.5"] for row in SHOWN[::2]]
    assert (len(rows), rows[1][0]) == (3, "Leeds")


def test_a_page_s_hidden_rows_and_columns_are_left_out(read):
    page = """<table><col><col style="display: none"><tr><th>text<th>team
    <tr><td>Good<td>private<tr style="display:none"><td>private<td>private</table>"""
    assert texts(read("a.xls", page)) == [["Good"]]


def test_a_workbook_comes_back_whole(read, book):
    book.active.auto_filter.ref = "A1:D5"
    original = saved(book)
    content = with_results(read("a.xlsx", original))
    old, new = (zipfile.ZipFile(io.BytesIO(each)) for each in (original, content))
    changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [row[:4] for row in sheet.values] == list(book.active.values)
    assert [cell.value for cell in sheet["F"]] == ["score", 0.5, 0.5, None, 0.5, None]
    assert (sheet["G2"].data_type, sheet["B2"].number_format) == ("s", "00000")
    assert (sheet.column_dimensions["D"].hidden, sheet.row_dimensions[4].hidden) == (True, True)
    assert sheet.auto_filter.ref == "A1:H5"
    assert texts(read("b.xlsx", content))[0][3:] == ["", "positive", "0.5", RESULT.reason, "ok"]


def test_an_excel_table_takes_in_the_results(read):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(A=[["Title"], [], ["id", "text"], [1, "Ok"]]))
    )
    book.active.add_table(Table(displayName="Reviews", ref="A3:B4"))
    book.active.column_dimensions.group("C", "XFD", hidden=True)
    content = with_results(read("a.xlsx", saved(book)))
    table = openpyxl.load_workbook(io.BytesIO(content)).active.tables["Reviews"]
    assert (table.ref, tuple(table.column_names)) == ("A3:F4", read("b.xlsx", content).columns)


def test_a_long_sheet_keeps_each_result_beside_its_row(read):
    rows = [[n, f"Review {n}"] if n % 7 else [] for n in range(1, 3_000)]
    table = read("a.xlsx", workbook(A=[["id", "text"], *rows]))
    results = ((row, RESULT._replace(score=row[0])) for row in table.rows())
    write_results(file := io.BytesIO(), "xlsx", table, results)
    found = texts(read("b.xlsx", file.getvalue()))
    assert [row[3] for row in found] == [row[0] for row in texts(table)]


STRICT = [
    (b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"),
    (b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"),
]


@pytest.mark.parametrize("changes", [STRICT, [(b"<fills", b"<fills><fill/></fills><fills")]])
def test_strict_workbooks_and_bare_fills(read, book, changes):
    table = read("a.xlsx", edited(saved(book), *changes))
    assert texts(table) == [row[:3] for row in texts(read("b.xlsx", with_results(table)))] == SHOWN


def test_an_escaped_emoji_is_one_character(read):
    assert texts(read("a.xlsx", workbook(A=[["text"], ["Hi _xD83D__xDE00_"]]))) == [["Hi 😀"]]


def test_a_stray_cell_at_the_end_of_a_sheet_is_refused_before_it_fills_the_memory(read, book):
    book.active["XFD1048576"] = "x"
    with pytest.raises(SemtreeError, match="limit of 100,000,000 cells"):
        read("a.xlsx", saved(book))


def test_a_text_file_s_numbers_are_numbers_but_for_ids(read):
    table = read("a.csv", "id;area;stars;price;text\n1;012;5;1,50;Good\n2;345;N/A;-2;7\n")
    _, *rows = openpyxl.load_workbook(io.BytesIO(with_results(table))).active.values
    assert [row[:5] for row in rows] == [("1", "012", 5, 1.5, "Good"), ("2", "345", "N/A", -2, "7")]


def test_a_parquet_file_s_periods(read):
    frame = pd.DataFrame({"month": pd.PeriodIndex(["2024-01", None], freq="M"), "text": "Good"})
    table = read("a.parquet", frame.to_parquet())
    assert texts(table) == [["2024-01", "Good"], ["", "Good"]]
    assert pd.read_parquet(io.BytesIO(with_results(table, "parquet"))).month.equals(frame.month)
