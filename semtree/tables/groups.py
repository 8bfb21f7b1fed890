"""Read a column as groups of rows: which spellings are one group, and in what order they stand."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from semtree.tables.names import has_word, names_an_id
from semtree.tables.table import is_missing

EMPTY = "(empty)"
_MOST_DISTINCT_QUANTITIES, _RANGES = 20, 8
_NUMBER = re.compile(r"[+\-−]?(?:\d[\d,.]*|\.\d+)(?:[eE][+-]?\d+)?")
_QUANTITY = """price cost amount total salary income revenue spend value count vote like view
    follower duration length weight distance mile age quantity qty number night day hour minute"""


def read_groups(title: str, values: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return each row's group, and the groups in order: by number, by the calendar, or by size.

    Spellings that differ only in case, spaces or a full stop are one group, named by the
    commonest. Many quantities are put in ranges, but numbers that may name things never are.
    """
    tidy = {value: " ".join(value.split()) or EMPTY for value in set(values)}
    spelling: dict[str, str] = {}
    for name, _ in Counter(map(tidy.__getitem__, values)).most_common():
        spelling.setdefault(_key(name), name)
    group_of = {value: spelling[_key(name)] for value, name in tidy.items()}
    groups = [group_of[value] for value in values]
    order = [name for name, _ in Counter(groups).most_common()]
    filled = [name for name in order if name != EMPTY and not is_missing(name)]
    if not (ranks := _numbers(filled) or _calendar_places(filled)):
        return groups, order
    label_of = {name: name for name in sorted(ranks, key=ranks.__getitem__)}
    measures = has_word(title, _QUANTITY) or any(rank % 1 for rank in ranks.values())
    if len(ranks) > _MOST_DISTINCT_QUANTITIES and measures and not names_an_id(title):
        column = sorted(ranks[name] for name in groups if name in ranks)
        edges = [column[(len(column) - 1) * n // _RANGES] for n in range(1, _RANGES + 1)]
        ranges: dict[int, list[str]] = {}
        for name in label_of:
            ranges.setdefault(bisect_left(edges, ranks[name]), []).append(name)
        for names in ranges.values():
            label_of |= dict.fromkeys(names, " to ".join(dict.fromkeys((names[0], names[-1]))))
    groups = [label_of.get(name, EMPTY) for name in groups]
    return groups, [*dict.fromkeys(label_of.values()), *([EMPTY] if EMPTY in groups else [])]


def _key(name: str) -> str:
    """A space between two digits counts, so that "Room 1 1" is not "Room 11"."""
    plain = unicodedata.normalize("NFKC", name).rstrip(".").casefold()
    return re.sub(r"(?<!\d) | (?!\d)", "", plain)


def _numbers(names: Sequence[str]) -> dict[str, float]:
    """Return each name's number, or nothing if one is in doubt, as 1,234 is."""
    plain = [name.replace("−", "-") if _NUMBER.fullmatch(name) else "" for name in names]
    if not any("." in name or len(name.partition(",")[2]) >= 3 for name in plain):
        plain = [name.replace(",", ".") for name in plain]  # decimal commas
    elif any("." in name.partition(",")[2] for name in plain):
        plain = [name.replace(",", "") for name in plain]  # commas between thousands
    try:
        return dict(zip(names, map(float, plain), strict=True))
    except ValueError:
        return {}


def _calendar_places(names: Sequence[str]) -> dict[str, float]:
    """Number the names if all are months, with or without a year, or all are days of the week."""
    from dateutil.parser import parserinfo

    parts = {name: re.fullmatch(r"([A-Za-z]+)[ .,'-]*(\d{0,4})", name) for name in names}
    for place_of in (parserinfo().month, parserinfo().weekday):
        if all(part and place_of(part[1]) is not None for part in parts.values()):
            return {n: 12 * int(p[2] or 0) + (place_of(p[1]) or 0) for n, p in parts.items() if p}
    return {}
