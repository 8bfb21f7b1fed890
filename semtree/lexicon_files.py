"""Check lexicon entries, and read and write them as CSV, TSV and JSON."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from semtree.errors import SemtreeError
from semtree.files import decode_text
from semtree.grammar import NAMES, ROLES

FORMAT = 1
_ROLES = {role.lower(): role for role in ROLES} | {NAMES[role]: role for role in ROLES}
_ROLES |= {"irrealis": "I", "\u2212": "-", "\u2013": "-"}
_WORD_HEADINGS = ("word", "words", "phrase", "entry", "term")
_ROLE_HEADINGS = ("role", "label", "polarity", "sentiment", "score")
_SEPARATORS = ",\t;|"
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_SCORE = re.compile(r"([+\-\u2212]?)(\d+(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d+)?")
# Spreadsheets run a cell that starts with one of these marks, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")

Row = tuple[str, object, object]  # where it stands, its phrase, its role


def key_of(phrase: str) -> str:
    plain = unicodedata.normalize("NFC", phrase).replace("\u2019", "'")
    return " ".join(plain.lower().split())


def match_key(phrase: str) -> str:
    """Entries with one key, such as "rip-off" and "rip off", match the same text."""
    return _HYPHEN.sub(" ", key_of(phrase))


def checked(rows: Iterable[Row]) -> dict[str, str]:
    entries: dict[str, str] = {}
    roles: dict[str, str] = {}
    for place, phrase, given in rows:
        if not isinstance(phrase, str) or not any(c.isprintable() for c in key_of(phrase)):
            raise SemtreeError(f"{place}: the word is missing")
        role = _role(given)
        if role is None:
            raise SemtreeError(
                f"{place}: {given!r} is not a role; use one of {' '.join(ROLES)}, or its name"
            )
        entries[key_of(phrase)] = role
        if (earlier := roles.setdefault(match_key(phrase), role)) != role:
            raise SemtreeError(f"{place}: {phrase!r} already has the role {earlier}")
    return entries


def _role(given: object) -> str | None:
    """A number, as in VADER's or AFINN's lists, gives the role of its sign."""
    text = str(given).strip().lower()
    if score := _SCORE.fullmatch(text):
        return "O" if not score[2].strip("0.,") else "P" if score[1] in ("", "+") else "N"
    return _ROLES.get(text)


def parse(content: bytes, name: str) -> dict[str, str]:
    text = decode_text(content, name)
    if not text.strip():
        raise SemtreeError(f"{name} is empty")
    if name.lower().endswith(".json") or text.lstrip().startswith("{"):
        return checked(_json_rows(text, name))
    return checked(_table_rows(text, name))


def _json_rows(text: str, path: str) -> Iterator[Row]:
    try:
        # Objects stay pairs, so that a repeated word is noticed.
        pairs = json.loads(text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise SemtreeError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from error
    except (ValueError, RecursionError) as error:
        raise SemtreeError(f"{path} is not a lexicon: {error}") from error
    if not isinstance(pairs, tuple):
        raise SemtreeError(f'{path} must hold an object, such as {{"rip off": "N"}}')
    if isinstance(entries := dict(pairs).get("entries"), tuple):
        if (version := dict(pairs).get("format", FORMAT)) != FORMAT:
            raise SemtreeError(f"{path} has the unknown format {version!r}; upgrade semtree")
        pairs = entries
    at, line = 0, 1
    keys = re.finditer(r'("(?:[^"\\]|\\.)*")(\s*:)?', text)
    for phrase, role in pairs:
        found = next((k.start() for k in keys if k[2] and json.loads(k[1]) == phrase), at)
        at, line = found, line + text.count("\n", at, found)
        yield f"{path}, line {line}", phrase, role


def _table_rows(text: str, path: str) -> Iterator[Row]:
    tables = [_cells(text, separator, path) for separator in _SEPARATORS]
    rows = max(tables, key=lambda table: sum(any(map(_role, cells[1:])) for _, cells in table))
    word, role = 0, 1
    for at, (_, cells) in enumerate(rows):
        names = [cell.lower() for cell in cells]
        words = [column for column, name in enumerate(names) if name in _WORD_HEADINGS]
        roles = [names.index(name) for name in _ROLE_HEADINGS if name in names]
        if words and roles:  # whatever stands above the header is a title
            word, role, rows = words[0], roles[0], rows[at + 1 :]
        if (words and roles) or any(map(_role, cells[1:])):
            break
    for line, cells in rows:
        if len(cells) <= max(word, role):
            raise SemtreeError(f"{path}, line {line}: expected a word and a role, in two columns")
        if "\n" in cells[word] or "\r" in cells[word]:
            raise SemtreeError(f"{path}, line {line}: a quotation mark runs on over several lines")
        yield f"{path}, line {line}", _unescaped(cells[word]), _unescaped(cells[role])


def _cells(text: str, separator: str, path: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise SemtreeError(f"{path}, line {reader.line_num}: {error}") from error
    rows = [(line, cells) for line, cells in rows if any(cells) and not _is_comment(cells)]
    used = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    return [(line, [c for column, c in enumerate(cells) if column in used]) for line, cells in rows]


def _is_comment(cells: list[str]) -> bool:
    return cells[0].split(" ")[0] in ("#", "##") and not any(map(_role, cells[1:]))


def _unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def written(entries: Mapping[str, str], format: str) -> bytes:
    if format == "json":
        content = {"format": FORMAT, "entries": dict(entries)}
        text = json.dumps(content, ensure_ascii=False, indent=1)
        return text.encode(errors="backslashreplace") + b"\n"
    if format not in ("csv", "tsv"):
        raise SemtreeError(f"cannot save a lexicon as {format!r}: use .csv, .tsv or .json")
    table = io.StringIO()
    writer = csv.writer(table, delimiter="," if format == "csv" else "\t")
    writer.writerow(("word", "role"))
    for phrase, role in entries.items():
        writer.writerow(("'" + phrase if _FORMULA.match(phrase) else phrase, NAMES[role]))
    return table.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark
