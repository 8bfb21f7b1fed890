"""What differs between two parts of a file: two periods, two groups, or lately against before."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.selection import Selection
from semtree.reviews.report.statistics import SIGNIFICANCE_LEVEL, fisher_two_sided
from semtree.reviews.scoring.scored import ScoredTexts
from semtree.reviews.themes.quotes import Quote, typical_quotes

_THEMES_TESTED, _ISSUES_TESTED = 25, 50
_LATER_PARTS = (0.5, 0.8)  # the latest half and the latest fifth of the reviews


class Part(NamedTuple):
    """Some groups of a breakdown."""

    name: str
    groups: tuple[str, ...]
    reviews: int


class Difference(NamedTuple):
    """A theme's complaints or praise, or an issue, in the first part and in the second."""

    selection: Selection  # without its groups
    counts: tuple[int, int]
    kind: str | None  # rising, falling or new in the second part; None if chance could explain it
    p_value: float  # adjusted for all the comparisons
    quote: Quote | None  # from the part where it is commoner

    @property
    def name(self) -> str:
        return self.selection.issue or self.selection.theme or ""

    @property
    def trend(self) -> tuple[str | None, str | None, bool]:
        """Its theme and polarity, and whether it falls."""
        return self.selection.theme, self.selection.label, self.kind == "falling"


class Comparison(NamedTuple):
    title: str  # of the column
    column: int | None  # None for periods
    parts: tuple[Part, Part]
    differences: tuple[Difference, ...]  # the surest first

    @property
    def real(self) -> list[Difference]:
        """The differences that chance is unlikely to explain. An issue speaks for its theme."""
        found = [d for d in self.differences if d.kind]
        told = {d.trend for d in found if d.selection.issue}
        return [d for d in found if d.selection.issue or d.trend not in told]

    def selection(self, difference: Difference, part: int) -> Selection:
        return difference.selection._replace(column=self.column, groups=self.parts[part].groups)


def compare(
    scored: ScoredTexts,
    themes: Sequence[Theme],
    breakdown: Breakdown,
    column: int | None,
    parts: Mapping[str, Sequence[str]],
    tries: int = 1,
) -> Comparison:
    """Compare two named sets of groups. `tries` is how many such comparisons the caller makes."""
    from scipy.stats import false_discovery_control  # slow to import

    inside = [breakdown.holds(groups) for groups in parts.values()]
    sizes = [int(own[scored.counted].sum()) for own in inside]
    issues = sorted((i for theme in themes for i in theme.issues), key=lambda i: -i.reviews)
    sides = ((t.name, *side) for t in themes[:_THEMES_TESTED] for side in t.opinions.items())
    tested = [(Selection(name, label), own) for name, label, own in sides if len(own)]
    tested += [(Selection.of(issue), issue.opinions) for issue in issues[:_ISSUES_TESTED]]
    counts = [[int(part[scored.rows_of(own)].sum()) for part in inside] for _, own in tested]
    p_values = false_discovery_control(fisher_two_sided(np.array(counts), sizes)) if tested else []
    differences = []
    for (selection, opinions), (before, after), p in zip(tested, counts, p_values, strict=True):
        kind = quote = None
        if (p_value := float(tries * p)) < SIGNIFICANCE_LEVEL:
            is_up = after * sizes[0] > before * sizes[1]
            kind = "falling" if not is_up else "rising" if before else "new"
            where_commoner = opinions[inside[is_up][scored.opinions["row"][opinions]]]
            quote = next(iter(typical_quotes(scored, where_commoner, 1)), None)
        differences.append(Difference(selection, (before, after), kind, p_value, quote))
    differences.sort(key=lambda difference: difference.p_value)
    first, second = map(Part, parts, map(tuple, parts.values()), sizes)
    return Comparison(breakdown.title, column, (first, second), tuple(differences))


def latest_change(
    scored: ScoredTexts, themes: Sequence[Theme], periods: Breakdown
) -> Comparison | None:
    """Compare the latest periods with those before. Return None if there is only one."""
    sizes = periods.count(scored.counted)
    before = np.cumsum(sizes) - sizes
    starts = np.flatnonzero((sizes > 0) & (before > 0))
    if not starts.size:
        return None
    cuts = {starts[np.abs(before[starts] - part * sizes.sum()).argmin()] for part in _LATER_PARTS}
    found = []
    for cut in sorted(cuts):
        since = periods.names[cut].replace("week", "the week")
        parts = {f"before {since}": periods.names[:cut], f"from {since} on": periods.names[cut:]}
        found.append(compare(scored, themes, periods, None, parts, len(cuts)))
    return min(found, key=lambda own: min((d.p_value for d in own.real), default=1))
