"""Find the table in a grid of cells: skip titles, and tell a header from a first row of data."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from semtree.errors import SemtreeError
from semtree.tables.table import Limits, Row, Table, as_text, is_blank

Grid = Callable[[], Iterator[tuple[int, Row]]]  # rows with their numbers in the file

SAMPLE = 300  # rows that guesses rest on
_MOST_TITLES = 20
_HEADING = re.compile(
    r"(?:(?:customer|user|full|verified|product|review)[\W_]*)?"
    r"(?:text|review|comment|feedback|body|content|message|sentence|answer|response|tweet|title"
    r"|description|opinion|note|id|date|rating|star|score|label|sentiment|name)s?",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[^\w]*\d[\d\W]*|\d{1,4}[-/ ]\w{2,3}[-/ ]\d{2,4}\b.*|\d{4}-\d\d-\d\dT.*")


def table_in(
    name: str,
    grid: Grid,
    header: bool | None,
    limits: Limits,
    notes: Sequence[str] = (),
    *,
    ragged: bool = False,
) -> Table:
    """With `ragged`, a cell beyond the header is in an unnamed column, and is no fault."""
    filled = ((number, list(map(as_text, row))) for number, row in grid() if _width(row))
    if not (sample := list(islice(filled, SAMPLE))):
        raise SemtreeError(f"{name} is empty")
    top = 0 if header is False else _below_titles(sample)
    first, body = sample[top][1], [row for _, row in sample[top + 1 :]]
    votes = _votes(first, body)
    has_header = (votes > 0 or (not votes and _like_names(first))) if header is None else header
    start = sample[top][0] + 1 if has_header else sample[0][0]
    if header is None and votes <= 0:
        guess = "header guessed (--no-header if there is none)"
        notes = [*notes, guess if has_header else "no header (--header if there is one)"]
    if has_header and top:
        notes = [*notes, f"the lines above line {sample[top][0]} taken as titles"]

    # One pass finds the table's extent, and any row that does not fit, before the work starts.
    width, length = _width(first) if has_header else 0, 0
    for count, (number, row) in enumerate((item for item in grid() if item[0] >= start), 1):
        if own := _width(row):
            if has_header and not ragged and own > len(first):
                raise SemtreeError(
                    f"{name}, line {number}: {own} cells under a header of {len(first)}; "
                    "put quotation marks around text that holds the separator"
                )
            width, length = max(width, own), count
            limits.check_shape(name, length, width)

    def rows() -> Iterator[Row]:
        found = (row for number, row in grid() if number >= start)
        return (row[:width] + [None] * (width - len(row)) for row in islice(found, length))

    columns = (
        (first + [""] * width)[:width]
        if has_header
        else [f"column_{n}" for n in range(1, width + 1)]
    )
    return Table(name, tuple(columns), rows, length, tuple(notes), has_header)


def _width(row: Row) -> int:
    return next((at + 1 for at in reversed(range(len(row))) if not is_blank(row[at])), 0)


def _below_titles(sample: list[tuple[int, list[str]]]) -> int:
    """Return the header's position. Titles are less full than it, or end with a gap."""
    rows = [row for _, row in sample]
    counts = [sum(not is_blank(cell) for cell in row) for row in rows]
    after_gap = [at for at in range(1, len(rows[:8])) if sample[at][0] > sample[at - 1][0] + 1]
    if max(counts) == 1:  # in one column, only a gap and a known heading give a title away
        return next((at for at in after_gap if _named(rows[at]) and not _named(rows[0])), 0)
    possible = [
        at
        for at, count in enumerate(counts[:_MOST_TITLES])
        if count > max(counts[:at], default=1) or (at in after_gap and count > 1)
    ]
    votes = {at: _votes(rows[at], rows[at + 1 :]) for at in possible}
    best = max(possible, key=lambda at: (votes[at], counts[at]), default=0)
    if votes.get(best, 0) > 0:
        return best
    # Names that are merely short count only below a few lines of one cell.
    first = min(possible, default=0)
    return first if first <= 3 and not votes.get(first) and _like_names(rows[first]) else 0


def is_heading(cell: str) -> bool:
    return bool(_HEADING.fullmatch(cell.strip()))


def _named(row: list[str]) -> bool:
    return any(map(is_heading, row))


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell.strip())


def _votes(first: list[str], body: list[list[str]]) -> int:
    """Each cell votes for being a header, or against if it resembles its column."""
    votes, cells = 0, [cell.strip() for cell in first]
    for at, cell in enumerate(cells):
        column = [row[at].strip() for row in body if at < len(row) and row[at].strip()]
        figures = sum(bool(_FIGURE.fullmatch(value)) for value in column) > 0.8 * len(column)
        if is_heading(cell):
            votes += 2 if column.count(cell) < 3 else 0
        elif _FIGURE.fullmatch(cell) or (cell and _shape(cell) in map(_shape, column)):
            votes -= 1
        elif cell and figures:
            votes += 1
    return votes


def _like_names(row: list[str]) -> bool:
    named = [cell.strip() for cell in row if cell.strip()]
    if len(named) == 1:  # "Great" is a review, but "review_body" and a question are not
        return bool(re.fullmatch(r"\w+_\w+|Q\d+\b.*|(?:What|How|Why|Any) .*\?", named[0]))
    return all(c[-1] == "?" or (len(c.split()) <= 4 and c[-1] not in ".!") for c in named)
