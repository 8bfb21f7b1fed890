"""Find the table in a grid of cells: skip titles, and tell a header from a first row of data."""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from semtree.tables.names import is_figure, is_heading
from semtree.tables.survey_headers import survey_header
from semtree.tables.table import Limits, Row, SheetPlace, Table, as_text, is_blank, is_missing
from semtree.tables.text_files import FENCE
from semtree.util.errors import SemtreeError


class GridRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: Row
    line: int  # where it starts in a text file, in which a cell may span lines; else the number


Grid = Callable[[], Iterator[GridRow]]

SAMPLE = 300  # rows that guesses rest on
_MOST_TITLES = 20
TOTAL = re.compile(
    r"(?i)\s*(?:(?:grand |sub-?)?totals?|sum)"
    r"(?:[-−+\s\d.,:;%$€£()/]|reviews|responses|rows|average|rating|stars)*"
)
_MARKDOWN = re.compile(rf"{FENCE.pattern}|\s*:?---[-: ]{{3,}}")  # or the rule below a header


def table_in(
    name: str,
    grid: Grid,
    header: bool | None,
    limits: Limits,
    notes: Sequence[str] = (),
    place: SheetPlace | None = None,
    *,
    ragged: bool = False,
    first_row: int | None = None,
) -> Table:
    """Return the table in a grid. `header` says whether it has one, or is None for a guess.

    With `ragged`, a cell beyond the header is in an unnamed column, and is no fault.
    If `header` is False, the table begins at `first_row`, or else below any blank rows.
    """
    filled = (row._replace(cells=list(map(as_text, row.cells))) for row in grid())
    filled = (row for row in filled if not _MARKDOWN.fullmatch("".join(row.cells)))
    if not (sample := list(islice((row for row in filled if _width(row.cells)), SAMPLE))):
        raise SemtreeError(f"{name} is empty")
    no_head = _Head([], first_row or sample[0].number)
    head = no_head if header is False else _head(sample, sure=bool(header))

    def body(skipped: list[int]) -> Iterator[GridRow]:
        for row in (row for row in grid() if row.number >= head.first_row):
            if _is_no_review(row.cells, head.names):
                skipped.append(row.number)
            else:
                yield row

    # One pass finds the table's extent, and any row that does not fit, before the work starts.
    width, length, numbers, skipped = _width(head.names), 0, array("I"), list[int]()
    for number, cells, line in body(skipped):
        numbers.append(number)
        if own := _width(cells):
            if head.names and not ragged and own > len(head.names):
                raise SemtreeError(
                    f"{name}, line {line}: {own} cells under a header of {len(head.names)}; "
                    "put quotation marks around text that holds the separator"
                )
            width, length = max(width, own), len(numbers)
            limits.check_shape(name, length, width)

    def rows() -> Iterator[Row]:
        found = (row.cells for row in body([]))
        return (row[:width] + [None] * (width - len(row)) for row in islice(found, length))

    if skipped:
        notes = [*notes, f"{len(skipped):,} left out as no reviews, from row {skipped[0]}"]
    names = head.names or [f"column_{n}" for n in range(1, width + 1)]
    return Table(
        name,
        tuple((names + [""] * width)[:width]),
        rows,
        length,
        (*notes, *head.notes),
        named=bool(head.names),
        place=place and place._replace(header_row=head.row),
        row_numbers=numbers[:length],
        aliases={alias: at for alias, at in (head.aliases or {}).items() if at < width},
    )


class _Head(NamedTuple):
    """What stands above the data."""

    names: list[str]  # none if there is no header
    first_row: int
    notes: Sequence[str] = ()
    row: int | None = None  # the header's number
    aliases: dict[str, int] | None = None


def _is_no_review(cells: Row, names: list[str]) -> bool:
    """Whether a row is a total, a line of Markdown, or the header once more."""
    first = next((cell for cell in cells if not is_blank(cell)), None)
    if not isinstance(first, str):
        return False
    if TOTAL.fullmatch(first) and len(names or cells) > 1:
        return bool(TOTAL.fullmatch(" ".join(t for t in map(as_text, cells) if t[:1] != "=")))
    if len(names) > 1 and first in names:
        return list(map(as_text, cells)) == names
    return first.lstrip()[0] in "`~:-" and bool(_MARKDOWN.fullmatch("".join(map(as_text, cells))))


def _head(sample: list[GridRow], *, sure: bool) -> _Head:
    """Find the header among the first rows that are not blank. `sure` says that there is one."""
    top = _below_titles(sample)
    number = sample[top].number
    first, *body = (row.cells for row in sample[top:])
    notes = [f"the lines above line {sample[top].line} taken as titles"] if top else []
    if survey := survey_header([first, *body]):
        height, names = survey
        notes.append(f"a header of {height} rows (--no-header to read them as data)")
        codes = {c.strip(): at for at, c in enumerate(first) if c.strip() and first.count(c) == 1}
        return _Head(names, sample[top + height - 1].number + 1, notes, number, codes)
    votes = _votes(first, body)
    if sure or votes > 0:
        return _Head(first, number + 1, notes, number)
    if not votes and _like_names(first):
        guess = "header guessed (--no-header if there is none)"
        return _Head(first, number + 1, [guess, *notes], number)
    return _Head([], sample[0].number, ["no header (--header if there is one)"])


def _width(row: Row) -> int:
    """Count the cells up to the last that is not blank."""
    return next((at + 1 for at in reversed(range(len(row))) if not is_blank(row[at])), 0)


def _below_titles(sample: list[GridRow]) -> int:
    """Return the header's position. Titles are less full than it, or end with a gap."""
    rows = [row.cells for row in sample]
    counts = [sum(not is_blank(cell) for cell in row) for row in rows]
    after_gap = [
        at for at in range(1, len(rows[:8])) if sample[at].number > sample[at - 1].number + 1
    ]
    if max(counts) == 1:  # in one column, a title ends with a gap, or is a "# comment"
        after_gap += [next((at for at, row in enumerate(rows) if row[0][:2] != "# "), 0)]
        return next(
            (at for at in after_gap if _has_heading(rows[at]) and not _has_heading(rows[0])), 0
        )
    possible = [
        at
        for at, count in enumerate(counts[:_MOST_TITLES])
        if count > max(counts[:at], default=1) or (at in after_gap and count > 1)
    ]
    if surveys := [at for at in sorted({0, *possible}) if survey_header(rows[at:])]:
        return surveys[0]
    if rows[1:] and not _has_heading(rows[0]) and _are_surely_names(rows[1], rows[2:]):
        possible.append(1)  # the row above names groups of columns
    votes = {at: _votes(rows[at], rows[at + 1 :]) for at in possible}
    best = max(possible, key=lambda at: (votes[at], counts[at]), default=0)
    if votes.get(best, 0) > 0:
        return best
    # Names that are merely short count only below a few lines of one cell.
    first = min(possible, default=0)
    return first if first <= 3 and not votes.get(first) and _like_names(rows[first]) else 0


def _are_surely_names(row: list[str], body: list[list[str]]) -> bool:
    """One heading is not enough, since "Complaint" may be a value too."""
    has_values = any(is_figure(cell) or (cell and is_missing(cell)) for cell in row)
    return not has_values and _like_names(row) and _votes(row, body) > 2


def _has_heading(row: list[str]) -> bool:
    return any(map(is_heading, row))


def _digits_masked(cell: str) -> str:
    return re.sub(r"\d+", "0", cell.strip())


def _votes(first: list[str], body: list[list[str]]) -> int:
    """Each cell votes for being a header, or against if it resembles its column."""
    votes, cells = 0, [cell.strip() for cell in first]
    for at, cell in enumerate(cells):
        column = [row[at].strip() for row in body if at < len(row) and row[at].strip()]
        figures = sum(is_figure(value) for value in column) > 0.8 * len(column)
        if is_heading(cell):
            votes += 2 if column.count(cell) < 3 else 0
        elif is_figure(cell) or (cell and _digits_masked(cell) in map(_digits_masked, column)):
            votes -= 1
        elif cell and figures:
            votes += 1
    return votes


def _like_names(row: list[str]) -> bool:
    named = [cell.strip() for cell in row if cell.strip()]
    if len(named) == 1:  # "Great" is a review, but "review_body" and a question are not
        return bool(re.fullmatch(r"\w+_\w+|Q\d+\b.*|(?:What|How|Why|Any) .*\?", named[0]))
    return all(c[-1] == "?" or (len(c.split()) <= 4 and c[-1] not in ".!") for c in named)
