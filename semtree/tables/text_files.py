"""Read the formats that are text: delimited, JSON Lines, and one review a line."""

import codecs
import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any

from semtree.errors import SemtreeError
from semtree.tables.grid import SAMPLE, is_heading, table_in
from semtree.tables.table import ABSENT, Layout, Limits, Row, Table

_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_ANNOUNCED = re.compile(r'"?sep=(.)"?\s*')  # Excel's first line
csv.field_size_limit(2**31 - 1)  # an over-long review is marked, not refused


@dataclass(frozen=True)
class TextFile:
    path: Path
    name: str
    encoding: str

    def lines(self) -> Iterator[str]:
        with self.path.open(encoding=self.encoding, newline="") as file:
            yield from file

    @property
    def notes(self) -> list[str]:
        return ["Windows-1252 (--encoding to change)"] * (self.encoding == "cp1252")


def text_file(path: Path, name: str, encoding: str | None) -> TextFile:
    """Check the whole file against UTF-8, UTF-16 with its mark, or Windows-1252."""
    with path.open("rb") as file:
        utf16 = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        given = codecs.lookup(encoding).name if encoding else None
        given = "utf-8-sig" if given == "utf-8" else given
        for candidate in [given] if given else ["utf-16"] if utf16 else ["utf-8-sig", "cp1252"]:
            if candidate == "cp1252" and not given:
                _refuse_mixed(path, name)
            with suppress(UnicodeError), path.open(encoding=candidate) as text:
                blocks = iter(lambda: text.read(1 << 20), "")
                if all(20 * block.count("\0") <= len(block) for block in blocks):
                    return TextFile(path, name, candidate)
    except LookupError as error:
        raise SemtreeError(f"there is no text encoding {encoding!r}") from error
    known = encoding or "UTF-8, UTF-16 or Windows-1252"
    raise SemtreeError(f"{name} is not text in {known}; save it as UTF-8, or name its --encoding")


def _refuse_mixed(path: Path, name: str) -> None:
    """Windows-1252 would garble a file that is UTF-8 but for a few lines."""
    good, bad = 0, []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                good += not line.decode().isascii()
            except UnicodeError:
                bad.append(number)
    if 0 < len(bad) <= good:
        raise SemtreeError(f"{name}, line {bad[0]}: not UTF-8, though the other lines are")


def read_lines(file: TextFile, limits: Limits) -> Table:
    length = max((n for n, line in enumerate(file.lines(), 1) if line.strip()), default=0)
    limits.check_shape(file.name, length, 1)

    def rows() -> Iterator[Row]:
        return ([line.rstrip("\r\n")] for line in islice(file.lines(), length))

    return Table(
        file.name, ("text",), rows, length, (*file.notes, "one review a line"), named=False
    )


def read_json_lines(file: TextFile, limits: Limits) -> Table:
    def objects() -> Iterator[dict[str, Any]]:
        for number, line in enumerate(file.lines(), 1):
            try:
                found = json.loads(line) if line.strip() else ABSENT
            except (ValueError, RecursionError):
                found = None
            if isinstance(found, dict | str):
                yield found if isinstance(found, dict) else {"text": found}
            elif found is not ABSENT:
                raise SemtreeError(
                    f"{file.name}, line {number}: JSON Lines needs one whole object on each line"
                )

    keys: dict[str, None] = {}
    length = 0
    for length, found in enumerate(objects(), 1):
        keys.update(dict.fromkeys(found))
        limits.check_shape(file.name, length, len(keys))

    if length == 1 and not any(isinstance(value, str) for value in found.values()):
        raise SemtreeError(
            f"{file.name} is one JSON object; JSON Lines has one review on each line"
        )

    def rows() -> Iterator[Row]:
        return ([found.get(key, ABSENT) for key in keys] for found in objects())

    return Table(file.name, tuple(keys), rows, length, tuple(file.notes))


@dataclass(frozen=True)
class _Delimited:
    file: TextFile
    delimiter: str
    quoted: bool = True
    spaced: bool = False  # a space follows each delimiter
    single: bool = False  # one column, so a blank line is an empty answer and a delimiter is text

    def __call__(self) -> Iterator[tuple[int, Row]]:
        reader = csv.reader(
            self.file.lines(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=True,
        )
        number = 1
        try:
            for row in reader:
                announces = number == 1 and _ANNOUNCED.fullmatch(self.delimiter.join(row))
                if not announces and (self.single or len(row) > 1 or "".join(row).strip()):
                    yield number, [self.delimiter.join(row)] if self.single else row
                number = reader.line_num + 1
        except csv.Error as error:
            raise _Misquoted(
                f"{self.file.name}, line {number}: a quotation mark is not closed, or text follows "
                'it; inside a quoted cell, write it as ""'
            ) from error

    def sample(self) -> list[Row]:
        rows: list[Row] = []
        with suppress(_Misquoted):
            rows.extend(row for _, row in islice(self(), SAMPLE))
        return rows


class _Misquoted(SemtreeError):
    pass


def read_delimited(file: TextFile, layout: Layout, limits: Limits) -> Table:
    announced = _ANNOUNCED.fullmatch(next(file.lines(), ""))
    given = layout.delimiter or (announced[1] if announced else None)
    if given and (len(given) != 1 or given in '"\r\n'):
        raise SemtreeError(f"the delimiter must be one character, not {given!r}")
    grid = _Delimited(file, given) if given else _guess(file)
    notes = [*file.notes, *([] if grid.single else [_DELIMITERS.get(grid.delimiter, "delimited")])]
    if (grid.delimiter == "\t" or grid.single) and _quotes_are_text(grid):
        grid = replace(grid, quoted=False)
    return table_in(file.name, grid, layout.header, limits, notes)


def _quotes_are_text(grid: _Delimited) -> bool:
    """Tab-separated exports and plain lists often leave quotation marks as they are."""
    try:
        rows = sum(1 for _ in grid())
    except _Misquoted:
        rows = None
    literal = replace(grid, quoted=False)
    if grid.single:  # unless some cell seems to run over several lines
        cells = (cell for _, (cell,) in literal())
        return rows is None and not any(c[:1] == '"' and c.count('"') % 2 for c in cells)
    widths = Counter(len(row) for _, row in literal())
    titles = widths[1] if widths[1] <= 3 and len(next(literal(), (0, []))[1]) == 1 else 0
    return rows != widths.total() and max(widths.values()) + titles >= widths.total()


def _guess(file: TextFile) -> _Delimited:
    """Choose the delimiter that gives the most rows the same number of cells."""
    first, *others = _Delimited(file, ",").sample()[:5] or [[]]
    if len(first) == 1 and is_heading(first[0]) and not any(map(is_heading, chain(*others))):
        return _Delimited(file, ",", single=True)
    fits: dict[_Delimited, tuple[float, int]] = {}
    for delimiter in _DELIMITERS:
        plain = _Delimited(file, delimiter)
        if not _is_prose(rows := plain.sample(), delimiter):
            spaced = replace(plain, spaced=True)
            literal = replace(plain, quoted=False).sample() if delimiter == "\t" else []
            own = {plain: max(_fit(rows), _fit(literal)), spaced: _fit(spaced.sample())}
            fits |= (
                dict(reversed(own.items())) if _spaced(rows) else own
            )  # the first of equals wins
    best = max(fits, key=fits.__getitem__)
    return best if fits[best][0] else _Delimited(file, ",", single=True)


def _fit(rows: list[Row]) -> tuple[float, int]:
    """Return the share of rows below any titles that have the usual width, and that width."""
    widths = [len(row) for row in dropwhile(lambda row: len(row) == 1, rows)]
    if not widths or 2 * sum(width > 1 for width in widths) < max(len(widths), len(rows) - 3):
        return 0, 0
    width, count = Counter(width for width in widths if width > 1).most_common(1)[0]
    return count / len(widths), width


def _spaced(rows: list[Row]) -> bool:
    split = [row for row in rows if len(row) > 1]
    return 5 * sum(all(cell[:1] == " " for cell in row[1:]) for row in split) > 4 * len(split)


def _is_prose(rows: list[Row], delimiter: str) -> bool:
    """In a list of reviews, commas and semicolons have a space after them, and vary in number."""
    share, width = _fit(rows)
    regular = len(rows) >= 10 and share >= 0.9 and width > 2
    if delimiter not in ",;" or not _spaced(rows) or regular:
        return False
    return not any(map(is_heading, next(row for row in rows if len(row) > 1)))


def disguised_format(file: TextFile) -> str:
    """Excel's "Unicode text" is a table, and standard input has no suffix to go by."""
    lines = list(islice((line.strip("\r\n") for line in file.lines() if line.strip()), 5))
    if lines and all(line.startswith('{"') and line.rstrip().endswith("}") for line in lines):
        return "jsonl"
    for delimiter in _DELIMITERS:
        cells = [cell.strip('"') for cell in "".join(lines[:1]).split(delimiter)]
        if len(cells) > 1 and any(map(is_heading, cells)) and not any(c[:1] == " " for c in cells):
            return "csv"
    return "tsv" if len(lines) > 1 and all("\t" in line.strip() for line in lines[:2]) else "txt"
