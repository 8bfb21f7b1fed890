"""A workbook is read as it shows, and comes back whole."""

import datetime
import io
import shutil
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.worksheet.table import Table

from semtree import SemtreeError
from semtree.reviews.scoring.output import write_results
from semtree.reviews.scoring.results import Result
from tests.tables.samples import FILES, texts, workbook
from tests.tables.xlsb import saved_as_xlsb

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


@pytest.mark.parametrize("save", [saved, saved_as_xlsb])
def test_a_sheet_is_read_as_it_shows(read, book, save):
    table = read("input", save(book))
    assert (table.columns, texts(table)) == (("Branch", "Code", "Review"), SHOWN)
    assert list(table.row_numbers) == [2, 3, 5]
    assert b"private" not in with_results(table, "csv")


def converted(content, name, format, folder):
    """Return LibreOffice's copy of a file."""
    (folder / name).write_bytes(content)
    office = ["soffice", "--headless", f"-env:UserInstallation={(folder / 'profile').as_uri()}"]
    command = [*office, "--convert-to", format, "--outdir", folder / "copy", folder / name]
    subprocess.run(command, check=True, timeout=300)
    return (folder / "copy" / name).with_suffix(f".{format}").read_bytes()


needs_office = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is missing")


@pytest.mark.slow
@needs_office
@pytest.mark.parametrize("format", ["xls", "ods", "xlsx"])
def test_a_spreadsheet_program_s_copy_of_the_output_shows_the_same(read, book, tmp_path, format):
    book.active["B5"] = datetime.date(1850, 1, 2)
    content = with_results(read("a.xlsx", saved(book)))
    rows = texts(read(f"b.{format}", converted(content, "out.xlsx", format, tmp_path)))
    shown = [SHOWN[0], ["York", "1850-01-02", "Fine"]]
    assert [rows[0][:6], rows[2][:6]] == [[*row, "", "positive", "0.5"] for row in shown]
    assert (len(rows), rows[1][0]) == (3, "Leeds")


@pytest.mark.slow
@needs_office
def test_a_spreadsheet_program_agrees_on_what_an_xlsb_file_hides(read, book, tmp_path):
    content = converted(saved_as_xlsb(book), "a.xlsb", "xlsx", tmp_path)
    assert texts(read("b.xlsx", content)) == SHOWN


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_dates_before_a_workbook_s_first(read, epoch):
    days = [datetime.date(1850, 1, 2), datetime.datetime(1899, 3, 4, 9, 30), datetime.date.max]
    book = openpyxl.Workbook()
    book.epoch = epoch
    for value in ["date", *days]:
        book.active.append([value])
    assert texts(read("a.xlsx", saved(book))) == [[str(day)] for day in days]


def test_xls_names_its_extra_if_that_is_missing(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "xlrd", None)
    with pytest.raises(SemtreeError, match=r"a.xls is an XLS workbook.*extra \[xls]"):
        read("a.xls", (FILES / "old_workbook.xls").read_bytes())
    assert read("a.xlsx", workbook(A=[["text"], ["Good"]])).length == 1


@pytest.mark.parametrize(
    "page",
    [
        """<table><col><col style="display: none"><tr><th>text<th>team
        <tr><td>Good<td>private<tr style="display:none"><td>private<td>private</table>""",
        """<table><tr><th>text<tr><td>Good<tbody hidden><tr><td>private</table>
        <table hidden><tr><th>text<tr><td>private</table>""",
        """<?xml version="1.0"?><Workbook><Worksheet ss:Name="Staff">
        <Table><Row><Cell><Data>private</Data></Cell></Row></Table>
        <WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
        <Worksheet ss:Name="Data"><Table><Row><Cell><Data>text</Data></Cell></Row>
        <Row><Cell><Data>Good</Data></Cell></Row></Table></Worksheet></Workbook>""",
    ],
    ids=["lines", "tables", "sheets"],
)
def test_what_a_page_hides_is_left_out(read, page):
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
    with pytest.raises(SemtreeError, match=r"limit of 30,000,000 cells.*as CSV"):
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
