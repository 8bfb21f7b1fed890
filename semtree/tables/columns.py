"""Which column holds the text, the labels or the dates, and which numbers are quantities."""

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from semtree.tables.dates import date_readings
from semtree.tables.labels import read_ratings
from semtree.tables.names import names_an_id, words_of
from semtree.tables.table import Table, as_text, is_missing
from semtree.util.errors import SemtreeError

_SAMPLE = 2_000  # rows
_TEXT = re.compile(r"(text|review|comment|feedback|body|message|sentence|answer|\bcontent)s?$")
_LABEL = re.compile("label|sentiment|polarity|star|rating|score|class")
_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]+(?:['’-]\w+)*\W*(?!\S)")
_NUMBER = re.compile(r"[+\-−]?(?:\d[\d,.]*|\.\d+)(?:[eE][+-]?\d+)?")
_QUANTITY_WORDS = """price cost amount total salary income revenue spend value count votes likes
    views followers duration length weight distance miles age quantity"""
_QUANTITIES = frozenset(_QUANTITY_WORDS.split())


def find_column(table: Table, given: str) -> int:
    """Take a name, in any letter case, or a number from 1."""
    for spelling in (str, str.strip, lambda name: name.strip().casefold()):
        found = [at for at, name in enumerate(table.columns) if spelling(name) == spelling(given)]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " and ".join(str(at + 1) for at in found)
            raise SemtreeError(f"columns {numbers} are called {given!r}; choose one by its number")
    for alias, at in table.aliases.items():
        if alias.strip().casefold() == given.strip().casefold():
            return at
    if given.strip().isdecimal() and 1 <= int(given) <= len(table.columns):
        return int(given) - 1
    listed = ", ".join(f"{n} {name!r}" for n, name in enumerate(table.columns[:40], 1))
    raise SemtreeError(f"{table.name} has no column {given!r}; its columns are {listed}")


def names_first_row(table: Table, given: str) -> bool:
    """Whether a column's name shows that the first row is a header after all."""
    cells = (as_text(value).strip().casefold() for value in next(table.rows()))
    return not table.named and not given.isdecimal() and given.strip().casefold() in cells


def _samples(table: Table) -> list[list[str]]:
    """Draw from the whole file, since exports are often sorted."""
    drawn = set(random.Random(0).sample(range(table.length), min(table.length, _SAMPLE)))
    rows = [[as_text(v)[:2_000] for v in row] for at, row in enumerate(table.rows()) if at in drawn]
    return list(map(list, zip(*rows, strict=True)))


def text_columns(table: Table) -> list[int]:
    """Return the likeliest column of reviews, then its rivals. Reviews are long and varied."""
    scores = [
        fmean(len(_WORD.findall(value)) for value in values)
        * (len(set(values)) / len(values)) ** 0.5
        for values in _samples(table)
    ]
    if not max(scores) and len(scores) > 1:
        raise SemtreeError(f"no column of {table.name} holds words", hint="name one with --column")
    named = [3 if _TEXT.search(name.strip().lower()) else 1 for name in table.columns]
    best, *others = sorted(range(len(scores)), key=lambda at: -scores[at] * named[at])
    return [best, *(at for at in others if scores[at] >= 0.6 * scores[best])]


def label_columns(table: Table, text: int) -> tuple[list[int], list[int]]:
    """Return the columns that seem to be labels, the likeliest first; and others that could be."""
    ranks = {}
    for at, values in enumerate(_samples(table)):
        with suppress(SemtreeError):
            if at != text and len(set(read_labels(values)) - {None}) > 1:
                name = table.columns[at].strip().lower()
                twin = name == table.columns[text].strip().lower()
                worded = any(value.strip().lower() in ("positive", "negative") for value in values)
                ranks[at] = 0 if twin or worded else 1 if _LABEL.search(name) else None
    likely = [at for rank in (0, 1) for at in ranks if ranks[at] == rank]
    return likely, [at for at in ranks if at not in likely]


def read_labels(values: Sequence[str]) -> list[str | None]:
    """Return each value's class. `labels.read_ratings` also names the values that are left out."""
    return read_ratings(values).classes


def date_columns(table: Table) -> list[int]:
    """Return the columns that hold dates, in the file's order."""
    samples = enumerate(_samples(table))
    return [at for at, values in samples if date_readings(values, table.columns[at])]


def is_quantity(name: str, values: Sequence[str]) -> bool:
    """Whether a column's numbers measure something, so that ranges of them make sense.

    Ids, codes and postcodes do not: each of those is a group of its own.
    """
    numbers = [value.strip() for value in values if not is_missing(value)]
    if not numbers or not all(map(_NUMBER.fullmatch, numbers)):
        return False
    if names_an_id(name):
        return False
    whole = [number.removesuffix(".0") for number in numbers]
    if not all(map(str.isdecimal, whole)) or _QUANTITIES & set(words_of(name)):
        return True
    lengths = set(map(len, whole))
    padded = any(len(number) > 1 and number[0] == "0" for number in whole)
    return not (padded or min(lengths) >= 7 or (len(lengths) == 1 and min(lengths) >= 4))
