"""What the reviews of a survey say together."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import pandas as pd

from semtree.grammar import CLASSES
from semtree.reviews.scoring import OK
from semtree.reviews.survey import Review

MOST_GROUPS = 20
_CONTRAST = {"conflict", "priority"}
_DATE = r"^(\w{1,9})[-/. ]+(\w{1,9})[-/., ]+(\d{1,4})(?:$|[T ,])"  # the time and zone are dropped
_READINGS = {
    "year first": ("%Y-%m-%d", "%y-%m-%d"),
    "month first": ("%m-%d-%Y", "%m-%d-%y", "%b-%d-%Y", "%B-%d-%Y"),
    "day first": ("%d-%m-%Y", "%d-%m-%y", "%d-%b-%Y", "%d-%b-%y", "%d-%B-%Y"),
}


class Topic(NamedTuple):
    """A phrase with the things that it is said of, or a thing with the phrases said of it."""

    name: str
    rows: list[int]
    partners: list[str]  # the commonest first


def verdicts(reviews: Sequence[Review]) -> pd.Series:
    """Return each row's verdict, which is missing unless its status is ok."""
    labels = [r.result.sentiment if r.result.status == OK else None for r in reviews]
    return pd.Series(pd.Categorical(labels, CLASSES))


def split_by(reviews: Sequence[Review], groups: pd.Series) -> pd.DataFrame:
    """Count the verdicts [group, class]."""
    return pd.crosstab(groups, verdicts(reviews)).reindex(columns=CLASSES, fill_value=0)


def by_column(reviews: Sequence[Review], values: Sequence[str]) -> pd.DataFrame:
    """Numbers are in order, and in ranges if they are many. Rare names are put together."""
    names = pd.Series(values, dtype=str).str.strip()
    numbers = pd.to_numeric(names, errors="coerce").where(lambda number: number.abs() < 1e12)
    if numbers.count() == (names != "").sum() and numbers.nunique() > MOST_GROUPS:
        edges = numbers.quantile([n / 8 for n in range(1, 9)], interpolation="lower").unique()
        ranges = numbers.groupby(pd.cut(numbers, [-math.inf, *edges]), observed=True)
        low, high = (ranges.transform(end).map("{:.12g}".format) for end in ("min", "max"))
        names = low.where(low == high, low + " to " + high)
    names = names.where(pd.Series(values).str.strip() != "", "(empty)")
    order = names.value_counts().index[:MOST_GROUPS]
    if numbers.count() == (names != "(empty)").sum():
        order = numbers.groupby(names).min().loc[order].sort_values().index
    counts = split_by(reviews, names.where(names.isin(order), "(all others)"))
    return counts.reindex([name for name in (*order, "(all others)") if name in counts.index])


def read_dates(values: Sequence[str]) -> dict[str, pd.Series]:
    """Return each way to read a column as dates, the most compact first: 01/02/03 has three."""
    texts = pd.Series(values, dtype=str).str.strip()
    texts = texts.mask(
        texts.str.fullmatch(r"\d{1,2}\.\d\.\d{1,2}"), "?"
    )  # a version, such as 2.1.10
    parts = texts.str.extract(_DATE)
    plain = parts[0] + "-" + parts[1] + "-" + parts[2]
    if plain.count() < max(1, enough := 0.9 * (texts != "").sum()):
        return {}
    readings = {
        name: reduce(
            pd.Series.fillna, (pd.to_datetime(plain, format=f, errors="coerce") for f in formats)
        )
        for name, formats in _READINGS.items()
    }
    most = max(enough, *(dates.count() for dates in readings.values()))
    found = {name: dates for name, dates in readings.items() if dates.count() >= most}
    return dict(sorted(found.items(), key=lambda item: item[1].max() - item[1].min()))


def over_time(reviews: Sequence[Review], dates: pd.Series) -> pd.DataFrame:
    """Count by day, week, month or year, whichever gives a readable number of bars."""
    days = (dates.max() - dates.min()).days
    period = "D" if days <= 62 else "W" if days <= 280 else "M" if days <= 2_200 else "Y"
    return split_by(reviews, dates.dt.to_period(period).dt.start_time)


def topics(
    reviews: Sequence[Review], polarity: str, *, things: bool, most: int = 12
) -> list[Topic]:
    """Return the phrases, or the things, that the most reviews praise or criticise."""
    rows: defaultdict[str, dict[int, None]] = defaultdict(dict)
    partners: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row, review in enumerate(reviews):
        for own, phrase, about in review.opinions if review.result.status == OK else ():
            name, partner = (about, phrase) if things else (phrase, about)
            if own == polarity and name:
                rows[name][row] = None
                partners[name].update([partner] if partner else [])
    best = sorted(rows, key=lambda name: -len(rows[name]))[:most]
    return [Topic(n, list(rows[n]), [p for p, _ in partners[n].most_common(3)]) for n in best]


SEARCHES: dict[str, Callable[[Review], bool]] = {
    "All reviews": lambda review: True,
    "Decided by a negation": lambda review: "negation" in review.rules,
    "Decided by a contrast": lambda review: bool(_CONTRAST & review.rules),
    "Decided by what might have been": lambda r: bool({"irrealis", "counterfactual"} & r.rules),
    "Mixed: praise and complaint": lambda review: len({o.polarity for o in review.opinions}) == 2,
    "Least certain": lambda review: review.result.status == OK,
    "Empty, too long or not English": lambda review: review.result.status != OK,
}


def search(reviews: Sequence[Review], name: str) -> list[int]:
    rows = [row for row, review in enumerate(reviews) if SEARCHES[name](review)]
    return (
        sorted(rows, key=lambda row: reviews[row].confidence) if name == "Least certain" else rows
    )


class Agreement(NamedTuple):
    accuracy: float  # a share of the rows that have a label and a verdict
    two_way: bool  # no label is neutral, so a neutral verdict counts by the way it leans
    confusion: pd.DataFrame  # [label, verdict]
    mistakes: list[int]  # the most confident first


def agreement(reviews: Sequence[Review], labels: Sequence[str | None]) -> Agreement | None:
    rows = [row for row, r in enumerate(reviews) if labels[row] and r.result.status == OK]
    if not rows:
        return None
    two_way = "neutral" not in labels

    def said(row: int) -> str | None:
        sentiment, score, *_ = reviews[row].result
        return CLASSES[2 * ((score or 0) > 0)] if two_way and sentiment == "neutral" else sentiment

    def sureness(row: int) -> tuple[bool, float]:
        """Opposite polarities come before a disagreement about neutral."""
        return "neutral" not in (labels[row], reviews[row].result.sentiment), reviews[
            row
        ].confidence

    wrong = sorted((row for row in rows if said(row) != labels[row]), key=sureness, reverse=True)
    confusion = split_by(reviews, pd.Series(labels, dtype=object))
    return Agreement(1 - len(wrong) / len(rows), two_way, confusion, wrong)
