"""Read a lexicon from any table or from JSON, and write it as CSV, TSV or JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator, Mapping
from itertools import islice

from semtree.lexicon.phrases import GivenEntry, checked
from semtree.lexicon.roles import known_roles, role_of
from semtree.tables.delimited import DELIMITERS, Delimited
from semtree.tables.grid import SAMPLE, TOTAL, Grid
from semtree.tables.names import has_word
from semtree.tables.reading import sheets_in
from semtree.tables.sheets import choose_sheet
from semtree.tables.source import Source, unpacked
from semtree.tables.table import Layout, Limits, as_text
from semtree.tables.text_files import TextFile, text_file
from semtree.tables.writing import FORMULA
from semtree.util.errors import SemtreeError

FORMAT = 1
_LIMITS = Limits(unpacked_megabytes=100, cells=10_000_000)
_WORD_HEADINGS = "word phrase entry term token"
_ROLE_HEADINGS = ("role", "label", "polarity", "sentiment", "score", "valence", "weight")
_COUNT_HEADINGS = "count freq frequency n number occurrence total std sd"
_COMMENT = re.compile(r"##?(?: |\Z)")
_UNSIGNED = re.compile(r"\+?[\d.,]*\d(?:e[+-]?\d+)?", re.IGNORECASE)


def parse(content: bytes, name: str) -> tuple[dict[str, str], tuple[str, ...]]:
    """Return a file's entries, and any warnings about it. Errors call the file by `name`."""
    spellings: set[str] = set()

    def noting_roles() -> Iterator[GivenEntry]:
        for entry in _entries_in(content, name):
            spellings.add(str(entry.role).strip())
            yield entry

    entries = checked(noting_roles())
    return entries, _warnings_about(spellings, name)


def _entries_in(content: bytes, name: str) -> Iterator[GivenEntry]:
    source = unpacked(Source(name, lambda: io.BytesIO(content), name), _LIMITS)
    try:
        if (sheets := sheets_in(source, Layout(), _LIMITS)) is not None:
            sheet, _ = choose_sheet(name, sheets, None)
            return _table_entries(sheet.grid, name, "row")
        file = text_file(source)
    except SemtreeError as error:  # its hint names an option that applies only to reviews
        raise SemtreeError(error.cause) from error
    if not (start := file.start().lstrip()):
        raise SemtreeError(f"{name} is empty")
    if source.filename.lower().endswith(".json") or start.startswith("{"):
        return _json_entries("".join(file.lines()), name)
    return _table_entries(_split_at_roles(file), name, "line")


def _warnings_about(roles: set[str], name: str) -> tuple[str, ...]:
    """Numbers count by their sign, which turns a scale from 1 to 5 into nothing but praise."""
    if len(roles) < 2 or not all(map(_UNSIGNED.fullmatch, roles)):
        return ()
    or_zero = " or zero" if any(role_of(role) == role_of(0) for role in roles) else ""
    return (
        f"{name}: every number is positive{or_zero}, so no entry is negative; numbers count by "
        "their sign, so on a scale such as 1 to 5, subtract the middle or write roles",
    )


def _json_entries(text: str, name: str) -> Iterator[GivenEntry]:
    try:
        # Objects stay pairs, so that a repeated word is noticed.
        pairs = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise SemtreeError(f"{name}, line {error.lineno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise SemtreeError(f"{name} is not a lexicon: {error}") from error
    if not isinstance(pairs, tuple):
        raise SemtreeError(f'{name} must hold an object, such as {{"rip off": "N"}}')
    if isinstance(entries := dict(pairs).get("entries"), tuple):
        if (version := dict(pairs).get("format", FORMAT)) != FORMAT:
            raise SemtreeError(f"{name} has the unknown format {version!r}; upgrade semtree")
        pairs = entries
    at, line = 0, 1
    keys = re.finditer(r'("(?:[^"\\]|\\.)*")(\s*:)?', text)
    for phrase, role in pairs:
        found = next((k.start() for k in keys if k[2] and _spells(k[1], phrase)), at)
        at, line = found, line + text.count("\n", at, found)
        yield GivenEntry(phrase, role, f"{name}, line {line}")


def _spells(quoted: str, phrase: str) -> bool:
    return (json.loads(quoted) if "\\" in quoted else quoted[1:-1]) == phrase


def _split_at_roles(file: TextFile) -> Grid:
    """The delimiter is the one that sets roles apart, which a sniffer cannot know.

    VADER's list, for one, has three tabs and nine commas on each line. Of equals the comma loses,
    since "good;1,5" has a decimal one.
    """

    def fit(grid: Grid) -> tuple[int, int]:
        rows = [cells for _, cells in islice(_filled_rows(grid), SAMPLE)]
        return sum(map(_has_role, rows)), sum(len(cells) > 1 for cells in rows)

    return max((Delimited(file, d, spaced=True, strict=False) for d in DELIMITERS), key=fit)


def _filled_rows(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line and cells, but for blank rows and comments."""
    for row in grid():
        cells = [as_text(cell).strip() for cell in row.cells]
        if any(cells) and not (_COMMENT.match(cells[0]) and not _has_role(cells)):
            yield row.line, cells


def _has_role(cells: list[str]) -> bool:
    return any(map(role_of, cells[1:]))


def _table_entries(grid: Grid, name: str, unit: str) -> Iterator[GivenEntry]:
    rows = list(_filled_rows(grid))
    word, role, first = _columns([cells for _, cells in rows], name)
    if _ends_with_total([cells for _, cells in rows[first:]], word, role):
        rows.pop()
    for line, cells in rows[first:]:
        place = f"{name}, {unit} {line}"
        if len(cells) <= max(word, role):
            raise SemtreeError(f"{place}: expected a word and a role, in two columns")
        if unit == "line" and ("\n" in cells[word] or "\r" in cells[word]):
            raise SemtreeError(f"{place}: a quotation mark runs on over several lines")
        yield GivenEntry(_unguarded(cells[word]), _unguarded(cells[role]), place)


def _ends_with_total(rows: list[list[str]], word: int, role: int) -> bool:
    """The word "total" can be an entry too, so its cell must hold no role, or a sum or a count."""
    label = "".join(rows[-1][word : word + 1]) if rows[1:] else ""
    if label.islower() or not TOTAL.fullmatch(label):
        return False
    *scores, last = ("".join(cells[role : role + 1]) for cells in rows)
    if not role_of(last) or last == str(len(scores)):
        return True
    try:
        *numbers, total = (float(s.replace(",", ".").replace("−", "-")) for s in (*scores, last))
    except ValueError:
        return False
    return math.isclose(sum(numbers), total, abs_tol=0.01)


def _columns(rows: list[list[str]], name: str) -> tuple[int, int, int]:
    """Return the column of words, the column of roles, and the position of the first entry.

    Whatever stands above a header is a title. Without one, the first two filled columns count,
    unless the second may hold counts, which would make every word positive.
    """
    for at, cells in enumerate(rows):
        words = [c for c, cell in enumerate(cells) if has_word(cell, _WORD_HEADINGS, only=True)]
        roles = [
            column
            for heading in _ROLE_HEADINGS
            for column, cell in enumerate(cells)
            if has_word(cell, heading) and not has_word(cell, _COUNT_HEADINGS)
        ]
        if words and roles:
            return words[0], roles[0], at + 1
        if _has_role(cells):
            break
    used = {column for cells in rows for column, cell in enumerate(cells) if cell}
    word, role, *others = *sorted(used), *[max(used, default=0) + 1] * 2
    first, *rivals = ([cells[at] for cells in rows if at < len(cells)] for at in (role, *others))
    if all(map(_UNSIGNED.fullmatch, first)):
        for rival in (list(map(role_of, cells)) for cells in rivals if len(cells) == len(first)):
            if all(rival) and set(rival) - set(map(role_of, first)):
                raise SemtreeError(
                    f"{name} has several columns that could be its scores, and the first may hold "
                    "counts; add a header that names the columns word and score"
                )
    return word, role, 0


def _needs_guard(phrase: str) -> bool:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return bool(FORMULA.match(phrase.lstrip("'")))


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _needs_guard(cell) else cell


def written(entries: Mapping[str, str], format: str) -> bytes:
    """Return the content of a "csv", "tsv" or "json" file."""
    if format == "json":
        content = {"format": FORMAT, "entries": dict(entries)}
        text = json.dumps(content, ensure_ascii=False, indent=1)
        return text.encode(errors="backslashreplace") + b"\n"
    if format not in ("csv", "tsv"):
        raise SemtreeError(f"cannot save a lexicon as {format!r}: use .csv, .tsv or .json")
    table, names = io.StringIO(), known_roles()
    writer = csv.writer(table, delimiter="," if format == "csv" else "\t")
    writer.writerow(("word", "role"))
    for phrase, role in entries.items():
        writer.writerow(("'" + phrase if _needs_guard(phrase) else phrase, names.get(role, role)))
    return table.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark
