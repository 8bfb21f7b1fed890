"""Read JSON Lines, and JSON that holds a list of reviews, bare or wrapped in an object."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from semtree.tables.names import TEXT, has_word, last_word
from semtree.tables.table import Limits, Row, Table, as_text
from semtree.tables.text_files import TextFile
from semtree.util.errors import SemtreeError

Keys = tuple[str, ...]  # that lead to a value
Record = dict[str, Any]

# A review may begin with a bracket, as in "[Edited] Good", but not like this.
START = re.compile(
    r"""\s*(?: (?:\[\s*)* \{\s* (?:\}|"(?:[^"\\]|\\.)*"\s*:)
             | (?:\[\s*)+ (?:"(?:[^"\\]|\\.)*"\s*(?:,|\]\s*\Z)|\]\s*\Z)
             | \[\s*\[\s*[-\d][\d.]*\s*, )""",
    re.VERBOSE,
)
_NOT_SPACE = re.compile(r"\S")
_DEEPEST = 50  # levels of objects that are searched for the rows
_MOST_LEVELS = 5  # of objects that are spread into columns
_MOST_FIELDS = 100  # an inner object with more keys is a dictionary, and stays one cell


def read_json(file: TextFile, limits: Limits, wanted: str | None = None) -> Table:
    """`wanted` names the list to read, where an object holds several."""
    first = list(islice(_documents(file), 2))
    if len(first) == 1:
        items, notes = _list_in(first[0], file.name, wanted)
        return _table(file.name, lambda: _records([items], file.name), limits, file.notes + notes)
    if wanted is not None:
        raise SemtreeError(f"{file.name} is not a workbook, so it has no sheets")
    return _table(file.name, lambda: _records(_documents(file), file.name), limits, file.notes)


def _documents(file: TextFile) -> Iterator[Any]:
    """Yield a file's values. It is read by lines until one runs on, and from there whole."""
    lines, decoder = file.lines(), json.JSONDecoder()
    for above, text in enumerate(lines):
        end = 0
        while start := _NOT_SPACE.search(text, end):
            try:
                document, end = decoder.raw_decode(text, start.start())
                yield document
            except json.JSONDecodeError as error:
                if not (rest := "".join(lines)):
                    place = f"{file.name}, line {above + error.lineno}"
                    raise SemtreeError(f"{place}: not JSON: {error.msg}") from error
                text += rest
            except (ValueError, RecursionError) as error:
                cause = "is nested too deeply, or has too long a number"
                raise SemtreeError(f"{file.name} {cause}") from error


def _records(documents: Iterable[Any], name: str) -> Iterator[Record]:
    items = chain.from_iterable(d if isinstance(d, list) else [d] for d in documents)
    return (_record(item, f"{name}, item {number}") for number, item in enumerate(items, 1))


def _record(item: Any, place: str) -> Record:
    if isinstance(item, list):
        return {f"column_{number}": value for number, value in enumerate(item, 1)}
    if not isinstance(item, dict | str | None):
        raise SemtreeError(f"{place}: {item!r} is neither a text nor an object")
    return item if isinstance(item, dict) else {} if item is None else {"text": item}


def _list_in(document: Any, name: str, wanted: str | None) -> tuple[list[Any], list[str]]:
    """Return the list that holds the most words, or the wanted one; and notes on the choice."""
    lists = {".".join(keys): items for keys, items in _lists(document, (), wanted)}
    if wanted is not None and wanted not in lists:
        raise SemtreeError(f"{name} has no list {wanted!r}, only {', '.join(lists) or 'one row'}")
    best = wanted or max(lists, key=lambda keys: _words(lists[keys]), default=None)
    fields = document.values() if isinstance(document, dict) else ()
    own_words = _words([value for value in fields if isinstance(value, str)])
    # One review may hold a list, of tags say, but its own text is longer than they are.
    if best is None or (not wanted and own_words > _words(lists[best])):
        return [document], []
    others = ", ".join(keys for keys in lists if keys not in (best, ""))
    note = f"the list {best}" + (f" (--sheet for {others})" if others else "")
    return lists[best], [note] if best else []


def _lists(value: Any, keys: Keys, wanted: str | None) -> Iterator[tuple[Keys, list[Any]]]:
    """Yield whatever could be the rows, with the keys that lead to it."""
    if isinstance(value, list):
        if not keys or (value and all(isinstance(v, dict | list | str | None) for v in value)):
            yield keys, value
    elif isinstance(value, dict) and len(keys) < _DEEPEST:
        if (rows := _rows_of_frame(value)) is not None:
            yield keys, rows
        if rows is None or wanted:
            for key, inner in value.items():
                yield from _lists(inner, (*keys, key), wanted)


def _rows_of_frame(frame: Record) -> list[Record] | None:
    """Read the other ways to save a table: by column, by id, or as names with rows of values."""
    parts = list(frame.values())
    names, data = frame.get("columns"), frame.get("data", frame.get("rows"))
    if isinstance(names, list) and isinstance(data, list):
        if all(isinstance(row, list) and len(row) == len(names) for row in data):
            return [dict(zip(map(as_text, names), row, strict=True)) for row in data]
        return None
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        are_cells = not all(isinstance(cell, dict) for part in parts for cell in part.values())
        if are_cells and all(map(str.isdecimal, parts[0])):
            return [{name: frame[name][index] for name in frame} for index in parts[0]]
    if _is_keyed(frame):
        return list(_keyed_records(frame, {}, 1))
    are_columns = len(parts) > 1 and all(
        isinstance(part, list)
        and len(part) == len(parts[0])
        and not any(isinstance(value, dict) for value in part)
        for part in parts
    )
    rows = zip(*parts, strict=True) if are_columns else ()
    return [dict(zip(frame, row, strict=True)) for row in rows] or None


def _is_keyed(value: Any, depth: int = 0) -> bool:
    """Whether an object's keys are ids: all have a digit, or their values are alike, or keyed."""
    if not isinstance(value, dict) or not value or depth > _DEEPEST:
        return False
    parts = [part for part in value.values() if part is not None]
    if all(re.search(r"\d", key) for key in value):
        return all(isinstance(part, dict | list | str) for part in parts) and _words(value) > 0
    if len(parts) > 1 and all(isinstance(part, list) and _holds_reviews(part) for part in parts):
        # One list for each branch, say; but "reviews" beside "replies" names what they hold.
        fields = [
            {key for item in part if isinstance(item, dict) for key in item} for part in parts
        ]
        are_alike = 2 * len(set.intersection(*fields)) >= len(set.union(*fields))
        return are_alike and not any(has_word(key, TEXT) for key in value)
    if len(parts) < 2 or not all(isinstance(part, dict) for part in parts):
        return False
    shared = set(parts[0]).intersection(*parts)
    are_alike = any(isinstance(parts[0][key], str | dict | list) for key in shared)
    are_one_kind = len(set(map(_holds_reviews, parts))) == 1  # unlike "reviews" and "users"
    return are_alike or (are_one_kind and all(_is_keyed(part, depth + 1) for part in parts))


def _keyed_records(keyed: Record, outer: Record, depth: int) -> Iterator[Record]:
    """Each record gets the ids above it. One with no text of its own may hold the reviews."""
    for key, part in keyed.items():
        known = outer | {f"key_{depth}" if outer else "key": key}
        if isinstance(part, dict) and not _has_text(part) and not _is_keyed(part):
            inner = next((name for name, v in part.items() if _holds_reviews(v)), None)
            if inner is not None:
                known[f"about_{depth}"] = {name: v for name, v in part.items() if name != inner}
                part = part[inner]
        if depth < _DEEPEST and _is_keyed(part) and not _has_text(part):
            yield from _keyed_records(part, known, depth + 1)
        elif part is not None:
            items = part if isinstance(part, list) else [part]
            yield from (known | _record(item, f"the record {key}") for item in items)


def _holds_reviews(value: Any) -> bool:
    items = value if isinstance(value, list) else value.values() if _is_keyed(value) else ()
    return any(isinstance(item, dict) and _has_text(item) for item in items)


def _has_text(record: Record) -> bool:
    return any(last_word(name) in TEXT.split() and isinstance(v, str) for name, v in record.items())


def _words(value: Any, depth: int = 0) -> int:
    if isinstance(value, dict | list) and depth < _DEEPEST:
        inner = value.values() if isinstance(value, dict) else value
        return sum(_words(each, depth + 1) for each in inner)
    return len(value.split()) if isinstance(value, str) else 0


def _table(
    name: str, records: Callable[[], Iterable[Record]], limits: Limits, notes: list[str]
) -> Table:
    """Spread inner objects into columns, such as `review.text`."""
    fields: defaultdict[Keys, dict[str, None]] = defaultdict(dict)  # of each object, in order
    leaves: set[Keys] = set()  # that hold anything but an object in some row

    def note_fields(record: Record, keys: Keys) -> None:
        for key, value in record.items():
            if keys and len(fields[keys]) > _MOST_FIELDS:
                return
            fields[keys][key] = None
            if isinstance(value, dict) and value and len(keys) + 1 < _MOST_LEVELS:
                note_fields(value, (*keys, key))
            else:
                leaves.add((*keys, key))

    def is_spread(keys: Keys) -> bool:
        return 0 < len(fields.get(keys, ())) <= _MOST_FIELDS

    def columns_in(outer: Keys) -> Iterator[Keys]:
        for keys in ((*outer, key) for key in fields[outer]):
            if keys in leaves or not is_spread(keys):
                yield keys
            if is_spread(keys):
                yield from columns_in(keys)

    length = 0
    for length, record in enumerate(records(), 1):
        note_fields(record, ())
        limits.check_shape(name, length, len(leaves))
    columns = [(keys, is_spread(keys)) for keys in columns_in(())]

    def rows() -> Iterator[Row]:
        return ([_cell(record, *column) for column in columns] for record in records())

    names = tuple(".".join(keys) for keys, _ in columns)
    return Table(name, names, rows, length, tuple(notes), records=records)


def _cell(value: Any, keys: Keys, spread: bool) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return None if spread and isinstance(value, dict) and value else value
