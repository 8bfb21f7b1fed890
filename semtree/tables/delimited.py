"""Read text whose cells are parted by commas, tabs, semicolons or bars, or that has no cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, islice

from semtree.tables.grid import SAMPLE, GridRow, table_in
from semtree.tables.names import is_figure, is_heading
from semtree.tables.table import Layout, Limits, Row, Table
from semtree.tables.text_files import TextFile
from semtree.util.errors import SemtreeError

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_ANNOUNCED = re.compile(r'"?sep=(.)"?\s*')  # Excel's first line
_SNIFFED = 50  # lines, from which the delimiter is guessed
csv.field_size_limit(2**31 - 1)  # an over-long review is marked, not refused


class _Misquoted(SemtreeError):
    pass


@dataclass(frozen=True)
class Delimited:
    """One way to split a text file into cells. Calling it yields the rows."""

    file: TextFile
    delimiter: str
    quoted: bool = True  # quotation marks enclose cells, and are not text
    spaced: bool = False  # a space follows each delimiter
    single: bool = False  # one column, so a blank line is an empty answer and a delimiter is text
    strict: bool = True  # a misplaced quotation mark is an error

    def __call__(self) -> Iterator[GridRow]:
        reader = csv.reader(
            self.file.lines(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.spaced,
            strict=self.strict,
        )
        number, line = 0, 1
        try:
            for row in reader:
                if line > 1 or not _ANNOUNCED.fullmatch(self.delimiter.join(row)):
                    number += 1
                    if self.single:
                        yield GridRow(number, [self.delimiter.join(row)], line)
                    elif len(row) > 1 or "".join(row).strip():
                        yield GridRow(number, row, line)
                line = reader.line_num + 1
        except csv.Error as error:
            raise _Misquoted(
                f"{self.file.name}, line {line}: a quotation mark is not closed, or text follows "
                'it; inside a quoted cell, write it as ""'
            ) from error

    def sample(self) -> list[Row]:
        """Return the first rows, up to any fault."""
        rows: list[Row] = []
        with suppress(_Misquoted):
            rows.extend(row.cells for row in islice(self(), SAMPLE))
        return rows


def read_delimited(
    file: TextFile, layout: Layout, limits: Limits, *, may_be_list: bool = False
) -> Table:
    """With `may_be_list`, a file that shows no sign of being a table has one review a line."""
    announced = _ANNOUNCED.fullmatch(next(file.lines(), ""))
    given = layout.delimiter or (announced[1] if announced else None)
    if given and (len(given) != 1 or given in '"\r\n'):
        raise SemtreeError(f"the delimiter must be one character, not {given!r}")
    grid = Delimited(file, given) if given else _guess(file)
    if may_be_list and not given and not _is_table(grid):
        return read_lines(file, limits)
    notes = [*file.notes, *([] if grid.single else [DELIMITERS.get(grid.delimiter, "delimited")])]
    if (grid.delimiter == "\t" or grid.single) and _quotes_are_text(grid):
        grid = replace(grid, quoted=False)
    return replace(table_in(file.name, grid, layout.header, limits, notes), untyped=True)


def read_lines(file: TextFile, limits: Limits) -> Table:
    """Read one review a line."""

    def grid() -> Iterator[GridRow]:
        return (GridRow(n, [line.rstrip("\r\n")], n) for n, line in enumerate(file.lines(), 1))

    notes = [*file.notes, "one review a line"]
    return replace(table_in(file.name, grid, False, limits, notes, first_row=1), columns=("text",))


def _is_table(grid: Delimited) -> bool:
    """It takes tabs, a known heading, or rows that all split alike and not as sentences do."""
    rows = replace(grid, spaced=False, strict=False).sample()
    if grid.single or grid.delimiter == "\t":
        return len(rows) > 1 and (not grid.single or is_heading(rows[0][0]))
    width, share = _usual_width(rows)
    if any(map(is_heading, chain(rows[0], *(row for row in rows[:10] if len(row) == width)))):
        return True
    tight = [row for row in rows if len(row) > 1 and all(cell[:1] != " " for cell in row[1:])]
    has_figures = any(all(map(is_figure, column)) for column in zip(*tight[1:], strict=False))
    return (
        len(rows) >= 3 and min(share, len(tight) / len(rows)) >= 0.8 and (width > 2 or has_figures)
    )


def _guess(file: TextFile) -> Delimited:
    """Choose among the delimiters that make columns. With none, the file is one column."""
    one_column = Delimited(file, ",", single=True)
    first, *others = Delimited(file, ",").sample()[:5] or [[]]
    if len(first) == 1 and is_heading(first[0]) and not any(map(is_heading, chain(*others))):
        return one_column
    possible = {}
    for delimiter in DELIMITERS:
        grid = Delimited(file, delimiter, spaced=_is_spaced(file, delimiter))
        unquoted = replace(grid, quoted=False).sample() if delimiter == "\t" else []
        if any(_usual_width(rows)[0] for rows in (grid.sample(), unquoted)) and not _is_prose(grid):
            possible[delimiter] = grid
    if len(possible) > 1:
        return possible[_most_consistent(file, list(possible))]
    return next(iter(possible.values()), one_column)


def _most_consistent(file: TextFile, delimiters: list[str]) -> str:
    """Ask CleverCSV for its scores: its own verdict is none at all if two ways of quoting tie."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    text = "".join(islice(file.lines(), _SNIFFED))[:100_000].replace("\0", "")
    dialects = [SimpleDialect(d, quote, "") for d in delimiters for quote in ('"', "")]
    scores = ConsistencyDetector().compute_consistency_scores(text, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or delimiters[0]


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """Return the usual number of cells below any titles, and the share of rows that have it.

    Both are 0 if most rows are not split at all.
    """
    widths = [len(row) for row in dropwhile(lambda row: len(row) == 1, rows)]
    if not widths or 2 * sum(width > 1 for width in widths) < max(len(widths), len(rows) - 3):
        return 0, 0.0
    width, count = Counter(width for width in widths if width > 1).most_common(1)[0]
    return width, count / len(widths)


def _spaces_follow(rows: list[Row]) -> bool:
    split = [row for row in rows if len(row) > 1]
    return 5 * sum(all(cell[:1] == " " for cell in row[1:]) for row in split) > 4 * len(split)


def _is_spaced(file: TextFile, delimiter: str) -> bool:
    """Whether a space after the delimiter is padding: it is usual, or it hides quoted cells."""
    rows = Delimited(file, delimiter).sample()
    _, plain = _usual_width(rows)
    _, spaced = _usual_width(Delimited(file, delimiter, spaced=True).sample())
    return spaced > plain or (spaced == plain and _spaces_follow(rows))


def _is_prose(grid: Delimited) -> bool:
    """In a list of reviews, commas and semicolons have a space after them, and vary in number.

    CleverCSV and Python's sniffer both split such a list at its commas.
    """
    rows = replace(grid, spaced=False).sample()
    width, share = _usual_width(grid.sample())
    regular = share >= 0.9 and width > 2 and len(rows) >= (10 if width < 6 else 3)
    below = list(dropwhile(lambda row: len(row) == 1, rows))
    spaced = [any(cell[:1] == " " for cell in row[1:]) for row in below if len(row) > 1]
    is_uneven = len(spaced) <= 0.8 * len(below) and 2 * sum(spaced) > len(spaced)
    if grid.delimiter not in ",;" or regular or not (is_uneven or _spaces_follow(rows)):
        return False
    header = next((row for row in below if "".join(row[1:]).strip()), [])  # below padded titles
    return not any(map(is_heading, header))


def _quotes_are_text(grid: Delimited) -> bool:
    """Tab-separated exports and plain lists often leave quotation marks as they are.

    One such mark anywhere joins rows, so the whole file is read, which no sniffer does.
    """
    try:
        rows = sum(1 for _ in grid())
    except _Misquoted:
        rows = None
    literal = replace(grid, quoted=False)
    if grid.single:  # unless some cell seems to run over several lines
        cells = (row.cells[0] for row in literal())
        return rows is None and not any(c[:1] == '"' and c.count('"') % 2 for c in cells)
    widths = Counter(len(row.cells) for row in literal())
    has_title = [len(row.cells) for row in islice(literal(), 1)] == [1]
    titles = widths[1] if widths[1] <= 3 and has_title else 0
    return rows != widths.total() and max(widths.values()) + titles >= widths.total()
