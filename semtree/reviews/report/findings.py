"""A few plain sentences on what stands out in a report."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from semtree.render.numbers import number
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.comparing import Comparison
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.selection import Selection, reviews, share
from semtree.reviews.report.statistics import SIGNIFICANCE_LEVEL, Z_95, Estimate, fisher_greater
from semtree.reviews.scoring.scored import ScoredTexts
from semtree.tables.groups import EMPTY
from semtree.tables.ratings import Rating
from semtree.util.quoting import shortened

_THEMES_TESTED, _MOST_CHANGES = 30, 4
_SMALLEST_GROUP, _MOST_GROUPS = 5, 200


class Finding(NamedTuple):
    """A sentence, and the reviews that it rests on."""

    kind: str  # complaint, praise, rating, rising, falling, new or group
    text: str
    selection: Selection


def largest(themes: Sequence[Theme], total: int) -> Iterator[Finding]:
    """The themes come with the most criticised first."""
    places = ("largest complaint", "second largest", "third largest")
    counts = [theme.negative for theme in themes]
    for theme in themes[: len(places)]:
        if theme.negative:
            joint = "joint " * (counts.count(theme.negative) > 1)
            size = f"{reviews(theme.negative)} ({share(theme.negative, total)})"
            place = places[counts.index(theme.negative)]
            text = f"The {joint}{place} is “{theme.name}”, in {size}."
            yield Finding("complaint", text, Selection(theme.name, "negative"))
    best = max(themes, key=lambda theme: theme.positive, default=None)
    if best and best.positive:
        size = f"{reviews(best.positive)} ({share(best.positive, total)})"
        text = f"The most praised is “{best.name}”, in {size}."
        yield Finding("praise", text, Selection(best.name, "positive"))


def rating_words(effect: Estimate, rating: Rating) -> str:
    """Word a difference in ratings as the association that it is."""
    digits = 0 if max(abs(effect.low), abs(effect.high)) >= 10 else 1
    sign, direction = (-1, "lower") if effect.value < 0 else (1, "higher")
    value, (low, high) = sign * effect.value, sorted((sign * effect.low, sign * effect.high))
    interval = f"{number(low, digits)} to {number(high, digits)}"
    if low <= 0:
        return (
            f"are not clearly rated {direction} than the rest, other themes held equal (95% "
            f"interval: {interval} {rating.unit} {direction})"
        )
    return (
        f"are rated {value:.{digits}f} {rating.unit} {direction} on average (95% interval: "
        f"{interval}) than the rest, other themes held equal"
    )


def lowest_rated(effects: dict[str, Estimate], rating: Rating) -> Iterator[Finding]:
    """Name the complaint that is the surest to go with much lower ratings."""
    name = min(effects, key=lambda name: effects[name].high, default=None)
    if name and _p_value_below_zero(effects[name]) * len(effects) < SIGNIFICANCE_LEVEL:
        text = f"Reviews that complain of “{name}” {rating_words(effects[name], rating)}."
        yield Finding("rating", text, Selection(name, "negative"))


def _p_value_below_zero(effect: Estimate) -> float:
    """Return the one-sided p-value of a difference below zero."""
    error = max((effect.high - effect.value) / Z_95, 1e-9)
    return NormalDist().cdf(effect.value / error)


def changes(change: Comparison) -> Iterator[Finding]:
    """Word the surest changes between the earlier periods and the latest ones."""
    earlier, later = change.parts
    for found in change.real[:_MOST_CHANGES]:
        what = "Praise of" if found.selection.label == "positive" else "Complaints of"
        verb = "is" if found.selection.label == "positive" else "are"
        text = (
            f"{what} “{found.name}” {verb} {found.kind}: {share(found.counts[1], later.reviews)} "
            f"of reviews {later.name}, against {share(found.counts[0], earlier.reviews)} before."
        )
        yield Finding(found.kind or "", text, change.selection(found, found.kind != "falling"))


def differences(
    scored: ScoredTexts, themes: Sequence[Theme], groups: Breakdown, column: int
) -> list[Finding]:
    """Find groups with more negative verdicts, or more of one complaint, than chance would give."""
    all_sizes, total = groups.count(scored.counted), len(scored.counted)
    tested = [
        at
        for at in np.argsort(-all_sizes, kind="stable")[:_MOST_GROUPS]
        if _SMALLEST_GROUP <= all_sizes[at] <= total - _SMALLEST_GROUP and groups.names[at] != EMPTY
    ]
    if not tested:
        return []
    complaints = [(theme.name, theme.rows["negative"]) for theme in themes[:_THEMES_TESTED]]
    subjects = [(None, scored.with_verdict("negative")), *complaints]
    sizes, found = all_sizes[tested], []
    for name, rows in subjects:
        hits = groups.count(rows)[tested]
        p_values = fisher_greater(hits, sizes, len(rows), total)
        at = int(np.lexsort((-hits / sizes, p_values))[0])
        if p_values[at] * len(subjects) * len(tested) < SIGNIFICANCE_LEVEL:
            group = groups.names[tested[at]]
            what = f"complain of “{name}”" if name else "are negative"
            text = (
                f"Where {shortened(groups.title, 40)} is “{shortened(group, 40)}”, "
                f"{share(hits[at], sizes[at])} of reviews {what}, against "
                f"{share(len(rows) - hits[at], total - sizes[at])} of the rest."
            )
            selection = Selection(name, "negative", column, (group,))
            found.append((p_values[at], Finding("group", text, selection)))
    return [finding for _, finding in sorted(found, key=lambda pair: pair[0])[:3]]
