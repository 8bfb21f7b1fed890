"""A small table, and ways to save it."""

import csv
import io
from pathlib import Path

import openpyxl
import pyarrow
from pyarrow import parquet

from semtree.tables.table import as_text

FILES = Path(__file__).parents[1] / "data" / "files"
HEADER = ["id", "Review", "stars"]
ROWS = [
    ["007", "Charming café, with “great” bread; really", "5"],
    ["12345678901234567890", 'Stale.\nAnd the "coffee" was cold', "1"],
    ["009", "None", "3"],
    ["010", "N/A", ""],
]


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet_file():
    file = io.BytesIO()
    parquet.write_table(pyarrow.table(list(map(list, zip(*ROWS, strict=True))), HEADER), file)
    return file.getvalue()


def texts(table):
    return [list(map(as_text, row)) for row in table.rows()]
