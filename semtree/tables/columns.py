"""Which columns hold the text, the rating, the date and the groups.

Each rule sorts the columns whose values fit into tiers, by their names. The best tier decides: its
column is taken if it is alone there, and otherwise none is.
"""

import html
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from operator import eq
from statistics import fmean
from typing import NamedTuple, TypeVar

from semtree.tables.dates import date_readings, read_dates
from semtree.tables.groups import read_groups
from semtree.tables.names import TEXT, has_word, is_question, last_word, names_an_id
from semtree.tables.ratings import read_rating
from semtree.tables.table import Table, as_text, is_missing
from semtree.util.errors import SemtreeError

_Found = TypeVar("_Found")
Rule = Callable[[str, Sequence[str]], _Found]  # takes a column's name and its values

_SAMPLE = 2_000  # rows
_MOST_GROUPS = 30
_ALIKE = 0.95  # the share of rows in which two columns agree, if they say the same
_WORD = re.compile(r"(?<!\S)\W*[^\W\d_]+(?:['’-]\w+)*\W*(?!\S)")
_LINK_OR_LIST = re.compile(
    r"""\s*(?: (?:\w+://|www\.|/\w+/|[\w.-]+\.[a-z]{2,}/|\S+@)\S+\s*$ | [\[{]\s*["'{\[\]}\d] )""",
    re.VERBOSE,
)
_JOINED_NAMES = re.compile(r"\w[;|] ?\w|[^\W\d],[^\W\d].*,[^\W\d]")  # as in "Audio,Home,Gifts"
_OWN_SCORE = re.compile(r"(?:-?[01](?:[.,]\d+)?)?")
_FRACTION = re.compile(r"0[.,]\d*[1-9]")
# The words of names. Each also stands for its plural.
_NEVER_TEXT = "address street name email url link author reviewer username path agent"
_REPLY = "reply replies replied owner developer internal admin moderator"
_PERHAPS_REPLY = """response answer management manager staff seller merchant vendor host business
    support agent our thank"""
_HEADLINE = "title headline heading subject summary"
_RATING = "rating star overall nps csat satisfaction"
_LABEL = "label sentiment polarity"
_NEVER_RATING = """count num number total vote helpful helpfulness average avg mean age content id
    credit energy risk"""
_DATE = """date datetime day week month time timestamp period created posted submitted published
    create reviewed at"""
_NEVER_DATE = """birth birthday birthdate dob born joined since signup registered registration
    account member login hire expiry due scraped crawled exported retrieved answer"""
_OF_THE_REVIEW = """review comment feedback survey customer user guest reviewer of out on
    the five net value given published unix utc recorded index"""
_SUBJECT = """product item model brand variation variant branch store shop location site hotel
    restaurant airline app course department team company"""
_GROUP = "group category type segment region country city town channel platform source plan version"
# The columns that semtree adds to a table: a row's results, or one of its opinions.
_RESULT = "sentiment score reason status criticises praises"
_OPINION = "row opinion label kind strength start end target target_start target_end sentence"


class Guess(NamedTuple):
    """The column that is taken, or else a sentence that names the candidates, if there are any."""

    column: int | None = None
    note: str | None = None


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
    listed = _listed(table, range(len(table.columns)))
    raise SemtreeError(f"{table.name} has no column {given!r}; its columns are {listed}")


class Columns:
    """The rules, applied to one sample of a table's rows. Columns are given by position."""

    def __init__(self, table: Table) -> None:
        # Rows are drawn from the whole file, since exports are often sorted.
        drawn = set(random.Random(0).sample(range(table.length), min(table.length, _SAMPLE)))
        rows = (row for at, row in enumerate(table.rows()) if at in drawn)
        self.sample = list(zip(*([as_text(v)[:2_000] for v in row] for row in rows), strict=True))
        self._table, self._row_numbers = table, [table.row_numbers[at] for at in sorted(drawn)]
        own = _own_columns(table.columns, self.sample)
        self._names = {
            at: name
            for at, name in enumerate(table.columns)
            if at not in own and (is_question(name) or not has_word(name, _REPLY))
        }

    @cached_property
    def texts(self) -> list[int]:
        """The columns that fit reviews best, and equally well, such as a survey's questions."""
        tiers = {at: _text_tier(name, self.sample[at]) for at, name in self._names.items()}
        return _best(tiers) if len(self.sample) > 1 else [0]

    def text(self) -> int:
        """Return the only column that fits reviews, or else ask for one."""
        if len(self.texts) == 1:
            return self.texts[0]
        listed = _listed(self._table, self.texts or range(len(self.sample)))
        cause = "could have its reviews in any of" if self.texts else "seems to have no reviews in"
        raise SemtreeError(f"{self._table.name} {cause} {listed}", hint="name one with --column")

    def rating(self, text: int, *, labels_first: bool = False) -> Guess:
        """Stars and scores come before labels such as "positive", unless `labels_first` is set."""

        def tier(name: str, values: Sequence[str]) -> int | None:
            if is_question(name):
                asks = has_word(name, f"{_RATING} rate score satisfied likely recommend")
                return (2 if has_word(name, "overall recommend") else 3) if asks else None
            if has_word(name, _NEVER_RATING):
                return None
            if _is_plain(name, f"{_RATING} score promoter"):
                return 1
            is_twin = name.strip().lower() == self._table.columns[text].strip().lower()
            if (
                has_word(name, _LABEL)
                or _is_plain(name, "class")
                or is_twin
                or _are_polarities(values)
            ):
                return 0 if labels_first else 4
            return 3 if has_word(name, f"{_RATING} recommend") else None

        def read(name: str, values: Sequence[str]) -> Sequence[object]:
            return read_rating(name, values, self._row_numbers).classes

        return self._guess("rating", text, tier, read)

    def date(self, text: int, order: str | None = None) -> Guess:
        """The review's own date comes before others, such as the order's."""

        def tier(name: str, _: Sequence[str]) -> int | None:
            if has_word(name, _NEVER_DATE) or not has_word(name, f"{_DATE} updated when"):
                return None
            return 1 if _is_plain(name, _DATE) else 2

        guess = self._guess("date", text, tier, lambda n, v: read_dates(v, n, order).days)
        dated = [at for at, n in self._names.items() if date_readings(self.sample[at], n)]
        if guess == Guess() and dated:
            cause = f"no name says that it is the reviews' date: {_listed(self._table, dated)}"
            return Guess(note=f"No date is used, as {cause}.")
        return guess

    def group(self, text: int) -> Guess:
        """What is reviewed, such as a product or a branch, comes before other ways to group."""

        def tier(name: str, values: Sequence[str]) -> int | None:
            noun = last_word(re.sub(r"(?i)(name|title|id|code|number)\s*$", "", name))
            if noun not in f"{_SUBJECT} {_GROUP}".split():
                return None
            shown = map(html.unescape, set(values))
            if any(_LINK_OR_LIST.match(value) or _JOINED_NAMES.search(value) for value in shown):
                return None
            is_few = 1 < len(read_groups(name, values)[1]) <= min(_MOST_GROUPS, len(values) // 2)
            return 1 + 2 * (noun in _GROUP.split()) + names_an_id(name) if is_few else None

        def read(name: str, values: Sequence[str]) -> Sequence[object]:
            numbers: dict[str, int] = {}
            return [numbers.setdefault(g, len(numbers)) for g in read_groups(name, values)[0]]

        return self._guess("grouping", text, tier, read)

    def _guess(
        self, what: str, text: int, tier: Rule[int | None], read: Rule[Sequence[object]]
    ) -> Guess:
        """`read` raises if a column's values do not fit. Columns that say the same count as one."""
        tiers, readings, faults = {}, {}, {}
        for at, name in self._names.items():
            values = self.sample[at]
            if at != text and len(set(values)) > 1 and (found := tier(name, values)) is not None:
                try:
                    tiers[at], readings[at] = found, read(self._table.titles[at], values)
                except SemtreeError as error:
                    faults[at] = error.cause
                    if error.hint:  # it is only in doubt, so a worse name must not win
                        tiers[at] = found
        best = _best(tiers)
        causes = [cause for at, cause in faults.items() if at in best or not best]
        if causes or not best:
            return Guess(note=f"No {what} is used, as {causes[0]}." if causes else None)
        if any(fmean(map(eq, readings[best[0]], readings[at])) < _ALIKE for at in best):
            listed = _listed(self._table, best)
            return Guess(note=f"No {what} is used, as it could be any of {listed}.")
        return Guess(best[0])


def _text_tier(name: str, values: Sequence[str]) -> int | None:
    """Prose under a name for text or a question is best; a title or a subject is a last resort."""
    filled = [value.strip() for value in values if not is_missing(value)]
    counts = [0 if _LINK_OR_LIST.match(value) else len(_WORD.findall(value)) for value in filled]
    is_named = last_word(name) in TEXT.split()
    if not any(counts):
        return 4 if is_named and not filled else None
    if last_word(name) in _NEVER_TEXT.split() or names_an_id(name) or _are_polarities(filled):
        return None
    if date_readings(filled) or (not is_named and 2 * counts.count(0) > len(counts)):
        return None
    are_choices = len(set(filled)) <= min(7, len(filled) / 2) and filled[0][-1] not in ".!"
    is_prose = fmean(counts) >= 2.5 and not are_choices
    if is_question(name):
        return 1 if is_prose else 4
    if has_word(name, "address street"):
        return None
    if (
        has_word(name, f"{_HEADLINE} {_LABEL} class")
        or last_word(name) in f"{_SUBJECT} {_GROUP}".split()
    ):
        return 4 if is_prose else None
    if has_word(name, TEXT) and not has_word(name, _PERHAPS_REPLY):
        return 1 if is_prose else 2 if is_named else None
    return 3 if is_prose else None if are_choices else 4


def _is_plain(name: str, words: str) -> bool:
    """Whether a name has one of some words, and says no more than that it is the review's."""
    last_key = name.rpartition(".")[2]
    return has_word(last_key, words) and has_word(last_key, f"{words} {_OF_THE_REVIEW}", only=True)


def _best(tiers: Mapping[int, int | None]) -> list[int]:
    best = min((tier for tier in tiers.values() if tier is not None), default=-1)
    return [at for at, tier in tiers.items() if tier == best]


def _own_columns(names: Sequence[str], sample: Sequence[Sequence[str]]) -> set[int]:
    """Find what semtree added to a table, though some of it may have been moved or deleted.

    A run prefixes the names that are taken, so of the columns with one name its own is the longest.
    """
    plain = [re.sub("^(semtree_)+", "", name.strip().lower()) for name in names]
    called = defaultdict(list)
    for at in sorted(range(len(names)), key=lambda at: -len(names[at])):
        called[plain[at]].append(at)
    own = {at for at, name in enumerate(names) if name.startswith("semtree_")}
    if "opinion" in plain and len(called.keys() & _OPINION.split()) > 5:
        own.update(at for name in _OPINION.split() for at in called[name][:1])
    called["score"] = [at for at in called["score"] if all(map(_OWN_SCORE.fullmatch, sample[at]))]
    fractional = (at for at in called["score"] if any(map(_FRACTION.search, sample[at])))
    runs = max(
        sum("ok" in sample[at] for at in called["status"] if called["sentiment"]),
        sum(at - 1 in called["sentiment"] for at in fractional),
    )
    return own.union(*(called[name][:runs] for name in _RESULT.split()))


def _are_polarities(values: Sequence[str]) -> bool:
    words = {value.strip().lower() for value in set(values)} - {"", "neutral", "mixed"}
    return bool(words) and words <= {"positive", "negative"}


def _listed(table: Table, positions: Iterable[int]) -> str:
    return ", ".join(f"{at + 1} {table.columns[at]!r}" for at in list(positions)[:40])
