"""Copy an XLSX workbook with columns added to one sheet.

Only that sheet's XML changes. Loading the workbook in openpyxl and saving it would lose charts,
pictures and the stored results of formulas.
"""

import re
import shutil
import tempfile
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

from lxml import etree
from openpyxl.utils import get_column_letter, range_boundaries

from semtree.tables.cell_display import parsed, related, xlsx_rows
from semtree.tables.table import Row, SheetPlace, as_text
from semtree.tables.writing import escaped
from semtree.util.overwriting import WORKBOOK_SEAL

_MACROS = re.compile(rb"<[^<>]*vbaProject[^<>]*/>")  # a file named .xlsx may hold none
_OTHER_TYPES = re.compile(rb"application/vnd\.[\w.-]*(?:macroEnabled|template)\.main\+xml")
_XLSX_TYPE = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"


def write_copy(
    file: IO[bytes], place: SheetPlace, names: Sequence[str], rows: Iterable[tuple[int, Row]]
) -> None:
    """Add `names` to the header, and the cells of `rows`, each with its number, to those rows."""
    added = chain([(place.header_row, list(names))] if place.header_row else [], rows)
    with (
        place.open() as source,
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        new.comment, tables = WORKBOOK_SEAL, related(old, place.part, "table").values()
        for part in (part for part in old.namelist() if "vbaProject" not in part):
            with new.open(part, "w") as target:
                if part == place.part:
                    _write_sheet(target, old.open(part), place, names, added)
                elif part in tables:
                    target.write(_widened(parsed(old, part), place, names))
                elif part.endswith((".rels", "[Content_Types].xml")):
                    target.write(_OTHER_TYPES.sub(_XLSX_TYPE, _MACROS.sub(b"", old.read(part))))
                else:
                    shutil.copyfileobj(old.open(part), target)


def _write_sheet(
    target: IO[bytes],
    sheet: IO[bytes],
    place: SheetPlace,
    names: Sequence[str],
    added: Iterator[tuple[int, Any]],
) -> None:
    events = etree.iterparse(sheet, tag="{*}row", resolve_entities=False)
    with tempfile.TemporaryFile() as rows:
        number, values = next(added)
        for at, row, cells in xlsx_rows(events):
            while number <= at:  # a blank row may have no element
                number, values = next(added, (2**31, []))
            if number == at + 1:
                style = cells[-1][1].get("s") if cells and number == place.header_row else None
                _add_cells(row, cells, number, enumerate(values, place.width), style)
            rows.write(etree.tostring(row, encoding="utf-8", with_tail=False))
        deque(added, 0)  # blank rows at the end
        for span in events.root.iterfind("{*}cols/*[@hidden]"):  # the new columns must show
            if int(span.get("min")) > place.width:
                span.set("hidden", "0")
                span.set("width", "12")
            else:
                span.set("max", str(min(int(span.get("max")), place.width)))
        events.root.find("{*}sheetData").text = mark = "semtree: the rows go here"
        before, _, after = _widened(events.root, place, names).partition(mark.encode())
        target.write(before)
        rows.seek(0)
        shutil.copyfileobj(rows, target)
        target.write(after)


def _add_cells(
    row: Any,
    cells: list[tuple[int, Any]],
    number: int,
    values: Iterable[tuple[int, Any]],
    style: str | None,
) -> None:
    """The new cells replace any that hold only a format. Text is never taken for a formula."""
    by_column, prefix = dict(cells), row.tag.removesuffix("row")
    for column, value in values:
        cell = by_column[column] = etree.Element(f"{prefix}c", {"s": style} if style else {})
        cell.set("r", f"{get_column_letter(column + 1)}{number}")
        if isinstance(value, int | float):
            etree.SubElement(cell, f"{prefix}v").text = str(value)
        elif text := escaped(as_text(value)):
            cell.set("t", "inlineStr")
            etree.SubElement(etree.SubElement(cell, f"{prefix}is"), f"{prefix}t").text = text
    row[:] = [cell for _, cell in sorted(by_column.items())]
    row.attrib.pop("spans", None)


def _widened(root: Any, place: SheetPlace, names: Sequence[str]) -> bytes:
    """Take the new columns into a filter or an Excel table, so that sorting keeps rows whole."""
    is_taken = any(
        column.get("name", "").lower() in names for column in root.iter("{*}tableColumn")
    )
    for element in () if is_taken else root.iter("{*}dimension", "{*}table", "{*}autoFilter"):
        left, top, right, bottom = range_boundaries(element.get("ref", "A1"))
        is_size = element.tag.endswith("dimension")
        if not is_size and (top != place.header_row or right != place.width):
            continue
        last = get_column_letter(max(right or 0, place.width + len(names)))
        element.set("ref", f"{get_column_letter(left or 1)}{top or 1}:{last}{bottom or 1}")
        for columns in element.iterfind("{*}tableColumns"):
            first = max(int(column.get("id")) for column in columns) + 1
            for number, name in enumerate(names, first):
                etree.SubElement(columns, columns[0].tag, id=str(number), name=name)
            columns.set("count", str(len(columns)))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
