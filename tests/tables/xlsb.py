"""Save an openpyxl workbook as XLSB, which no library at hand writes."""

import io
import struct
import zipfile

from openpyxl.utils.datetime import to_excel

_KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def _record(kind, content=b""):
    def seven_bits(n):
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + seven_bits(n >> 7)

    return seven_bits(kind) + seven_bits(len(content)) + content


def _within(kind, records, head=b""):
    """Most lists end with the record whose type follows that of their first."""
    return _record(kind, head) + b"".join(records) + _record(kind + 1)


def _counted(kind, records):
    return _within(kind, records, struct.pack("<I", len(records)))


def _text(text):
    encoded = text.encode("utf-16-le")
    return struct.pack("<I", len(encoded) // 2) + encoded


def _cell(cell, formats):
    start = struct.pack(
        "<II", cell.column - 1, formats.setdefault(cell.number_format, len(formats))
    )
    value = to_excel(cell.value) if cell.is_date else cell.value
    if isinstance(value, str):
        return _record(6, start + _text(value))
    if isinstance(value, int) and abs(value) < 1_000:
        return _record(2, start + struct.pack("<i", value << 2 | 2))
    return _record(5, start + struct.pack("<d", value))


def _sheet(sheet, formats):
    columns = [
        _record(60, struct.pack("<IIIIH", at - 1, at - 1, 2_500, 0, 1))
        for at, column in enumerate(sheet.columns, 1)
        if sheet.column_dimensions[column[0].coordinate[:-1]].hidden
    ]
    rows = []
    for at, cells in enumerate(sheet.iter_rows()):
        flags = 0x10 * sheet.row_dimensions[at + 1].hidden
        rows.append(_record(0, struct.pack("<IIHBBBI", at, 0, 300, 0, flags, 0, 0)))
        rows += [_cell(cell, formats) for cell in cells if cell.value is not None]
    merged = [
        _record(176, struct.pack("<4I", m.min_row - 1, m.max_row - 1, m.min_col - 1, m.max_col - 1))
        for m in sheet.merged_cells
    ]
    size = _record(148, struct.pack("<4I", 0, sheet.max_row - 1, 0, sheet.max_column - 1))
    return _within(129, [size, _within(390, columns), _within(145, rows), _counted(177, merged)])


def _styles(formats):
    codes = [_record(44, struct.pack("<H", 164 + at) + _text(code)) for code, at in formats.items()]
    cells = [_record(47, struct.pack("<HH10xH", 0, 164 + at, 1)) for at in formats.values()]
    normal = _record(47, struct.pack("<H14x", 0xFFFF))
    return _within(278, [_counted(615, codes), _counted(626, [normal]), _counted(617, cells)])


def _links(*links):
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{_KINDS}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{listed}</Relationships>'


def saved_as_xlsb(book):
    formats, sheets = {"General": 0}, dict(enumerate(book.worksheets, 1))
    listed = [
        _record(
            156,
            struct.pack("<II", s.sheet_state != "visible", n) + _text(f"rId{n}") + _text(s.title),
        )
        for n, s in sheets.items()
    ]
    parts = {f"xl/worksheets/sheet{n}.bin": _sheet(s, formats) for n, s in sheets.items()}
    links = [("worksheet", name.removeprefix("xl/")) for name in parts]
    parts |= {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="bin" '
        'ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/></Types>',
        "_rels/.rels": _links(("officeDocument", "xl/workbook.bin")),
        "xl/_rels/workbook.bin.rels": _links(*links, ("styles", "styles.bin")),
        "xl/workbook.bin": _within(131, [_within(143, listed), _record(157, bytes(26))]),
        "xl/styles.bin": _styles(formats),
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()
