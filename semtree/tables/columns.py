"""Which column holds the text, the labels or the dates, and what its values mean."""

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from semtree.errors import SemtreeError
from semtree.tables.table import Table, as_text

_SAMPLE = 2_000  # rows
_TEXT = re.compile(r"(text|review|comment|feedback|body|message|sentence|answer|\bcontent)s?$")
_LABEL = re.compile("label|sentiment|polarity|star|rating|score|class")
_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]+(?:['’-]\w+)*\W*(?!\S)")
_NUMBER = re.compile(r"([+-]?\d+(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*5)?\s*(?:stars?|★)?")
_WORDS = {
    **dict.fromkeys(("negative", "neg", "very negative", "bad", "false", "no"), "negative"),
    **dict.fromkeys(("neutral", "neu", "mixed"), "neutral"),
    **dict.fromkeys(("positive", "pos", "very positive", "good", "true", "yes"), "positive"),
}
_UNLABELLED = ("", "n/a", "na", "nan", "none", "null", "-")


def find_column(table: Table, given: str) -> int:
    """Take a name, in any letter case, or a number from 1."""
    for spelling in (str, str.strip, lambda name: name.strip().casefold()):
        found = [at for at, name in enumerate(table.columns) if spelling(name) == spelling(given)]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " and ".join(str(at + 1) for at in found)
            raise SemtreeError(f"columns {numbers} are called {given!r}; choose one by its number")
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
        raise SemtreeError(f"no column of {table.name} holds words; name one with --column")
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
    """Read words, 0 and 1, -1 to 1, or one to five stars, of which three is neutral."""
    meanings: dict[str, str | None] = {}
    numbers: dict[str, float] = {}
    for row, value in enumerate(values, 1):
        plain = value.strip().lower().replace("−", "-").removeprefix("'")
        if plain in _WORDS or plain in _UNLABELLED:
            meanings[value] = _WORDS.get(plain)
        elif number := _NUMBER.fullmatch(plain):
            numbers[value] = float(number[1].replace(",", "."))
        elif re.fullmatch("[★⭐*]{1,5}☆*", plain):
            numbers[value] = len(plain.rstrip("☆"))
        else:
            raise SemtreeError(f"row {row}: {value[:40]!r} is not a label; use words, 0/1 or stars")
    seen = set(numbers.values())
    stars = any(re.search("star|/|of|[★⭐*]", value.lower()) for value in numbers)
    if seen <= {-1, 0, 1} and not stars:
        low, high = (-0.5, 0.5) if -1 in seen else (0.5, 0.5)
    elif min(seen) >= 1 and max(seen) <= 5 and (stars or max(seen) > 3):
        low, high = 2.6, 3.4
    else:
        raise SemtreeError(
            f"labels from {min(seen):g} to {max(seen):g} are ambiguous; "
            "use words, 0 and 1, -1 to 1, or one to five stars"
        )
    for value, figure in numbers.items():
        meanings[value] = "negative" if figure < low else "positive" if figure > high else "neutral"
    return [meanings[value] for value in values]
