"""A report's charts, as plain HTML elements that need no script and fit any width."""

from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

from semtree.reviews.formats.markup import BEST_FIRST, VERBS, Link, no_link
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.selection import Selection, reviews, share
from semtree.reviews.report.value import ReportValue
from semtree.util.quoting import in_html, shortened

_MOST_LABELS = 6  # under a chart over time


def _bar(label: str, length: float, text: str, attributes: str) -> str:
    """A figure beside a bar, whose length is a percentage of the room."""
    bar = f'<i class="{label}" style="width:{length:.1f}%"></i>'
    return f'<a class="bar-{label}" {attributes}>{bar}{text}</a>'


def _two_sides(heading: str, cells: Iterable[str]) -> str:
    """Lay out rows of a name, a bar of complaints and a bar of praise."""
    sides = "".join(f'<b class="bar-{label}">{verb}</b>' for label, verb in VERBS.items())
    return f'<div class="sides"><b>{heading}</b>{sides}{"".join(cells)}</div>'


def themes_chart(themes: Sequence[Theme], link: Link = no_link) -> str:
    """Draw each theme's complaints to the left of a line, and its praise to the right."""
    if not themes:
        return "<p>No theme was found: no subject has opinions in two reviews or more.</p>"
    longest, cells = max(max(theme.negative, theme.positive, 1) for theme in themes), []
    for theme in themes:
        name = in_html(theme.name) + " <small>new</small>" * theme.is_new
        cells.append(f'<a class="name" {link(Selection(theme.name))}>{name}</a>')
        for label, rows in theme.rows.items():
            attributes = link(Selection(theme.name, label)) if len(rows) else ""
            cells.append(_bar(label, len(rows) / longest * 75, f"{len(rows):,}", attributes))
    return _two_sides("Reviews that", cells)


def _key(names: Iterable[tuple[str, str]]) -> str:
    return " ".join(f'<span class="key"><i class="{c}"></i>{words}</span>' for c, words in names)


def verdicts_by_group(
    report: ReportValue, groups: Breakdown, column: int, shown: range, link: Link = no_link
) -> str:
    """Draw the shares of the verdicts as a bar for each of some groups."""
    counts = {name: groups.count(report.verdicts[name]) for name in BEST_FIRST}
    sizes = groups.count(report.scored.counted)

    def row(at: int) -> str:
        name = groups.names[at]
        parts = (
            f'<a class="{verdict}" style="flex:{count}" title="{count:,} {verdict}" '
            f"{link(Selection(None, verdict, column, (name,)))}>"
            f"{f'{count / sizes[at]:.0%}' if count >= 0.15 * sizes[at] else ''}</a>"
            for verdict in BEST_FIRST
            if (count := counts[verdict][at])
        )
        return f'{_group_name(name, sizes[at])}<div class="shares-bar">{"".join(parts)}</div>'

    key = _key((name, name) for name in BEST_FIRST)
    return f'<p>{key}</p><div class="groups">{"".join(map(row, shown))}</div>'


def _group_name(name: str, size: int) -> str:
    return f"<span>{in_html(shortened(name, 60))} <small>({size:,})</small></span>"


def theme_by_group(
    report: ReportValue,
    theme: Theme,
    groups: Breakdown,
    column: int,
    shown: range,
    link: Link = no_link,
) -> str:
    """Draw the shares of each group's reviews that criticise and praise a theme."""
    sizes = groups.count(report.scored.counted)
    counts = {label: groups.count(rows) for label, rows in theme.rows.items()}
    shares = {label: count / np.maximum(sizes, 1) for label, count in counts.items()}
    longest, cells = max(part[shown].max() for part in shares.values()) or 1, []
    for at in shown:
        cells.append(_group_name(name := groups.names[at], sizes[at]))
        for label in theme.rows:
            count, length = counts[label][at], shares[label][at] / longest * 65
            opens = link(Selection(theme.name, label, column, (name,))) if count else ""
            attributes = f'title="{reviews(count)}" {opens}'
            cells.append(_bar(label, length, share(count, sizes[at]), attributes))
    return _two_sides("Share that", cells)


def _period_label(periods: Breakdown, at: int) -> str:
    name = periods.names[at].removeprefix("week of ")
    if periods.period == "month":
        return f"{date.fromisoformat(f'{name}-01'):%b} {name[:4]}"
    if periods.period in ("day", "week"):
        return f"{int(name[-2:])}&nbsp;{date.fromisoformat(name):%b} {name[:4]}"
    return " ".join(reversed(name.split("-")))


def _column(label: str, height: float) -> str:
    return f'<i class="{label}" style="height:{height:.1%}"></i>'


def _timeline(periods: Breakdown, stacks: Iterable[str], scale: str, key: str) -> str:
    names = periods.names
    step = -(-len(names) // _MOST_LABELS)
    labels = "".join(
        f'<span style="flex:{len(names[at : at + step])}">{_period_label(periods, at)}</span>'
        for at in range(0, len(names), step)
        if 2 * len(names[at : at + step]) > step or not at
    )
    if 0 < 2 * (len(names) % step) <= step:  # too few columns are left to bear a label
        labels += f'<span style="flex:{len(names) % step}"></span>'
    return (
        f'<p>{key}</p><div class="timeline"><small>{scale}</small>'
        f'<div class="columns{" narrow" * (len(names) > 60)}">{"".join(stacks)}</div>'
        f'<div class="axis">{labels}</div></div>'
    )


def verdicts_over_time(report: ReportValue, periods: Breakdown, link: Link = no_link) -> str:
    """Draw a column for each period, with the verdicts stacked in it."""
    counts = {name: periods.count(report.verdicts[name]) for name in BEST_FIRST}
    sizes = periods.count(report.scored.counted)
    tallest = max(1, sizes.max())

    def stack(at: int, name: str) -> str:
        figures = ", ".join(f"{counts[verdict][at]:,} {verdict}" for verdict in BEST_FIRST)
        parts = (_column(verdict, own[at] / tallest) for verdict, own in counts.items())
        attributes = link(Selection(groups=(name,))) if sizes[at] else ""
        return f'<a title="{name}: {figures}" {attributes}>{"".join(parts)}</a>'

    stacks = (stack(at, name) for at, name in enumerate(periods.names))
    return _timeline(periods, stacks, reviews(tallest), _key((n, n) for n in BEST_FIRST))


def theme_over_time(
    report: ReportValue, theme: Theme, periods: Breakdown, link: Link = no_link
) -> str:
    """Draw the shares of each period's reviews that criticise and praise a theme, side by side."""
    sizes = periods.count(report.scored.counted)
    counts = {label: periods.count(rows) for label, rows in theme.rows.items()}
    shares = {label: count / np.maximum(sizes, 1) for label, count in counts.items()}
    tallest = max(part.max() for part in shares.values()) or 1

    def pair(at: int, name: str) -> str:
        bad, good = counts["negative"][at], counts["positive"][at]
        parts = (_column(label, own[at] / tallest) for label, own in shares.items())
        attributes = link(Selection(theme.name, groups=(name,))) if bad or good else ""
        title = f"{name}: of {reviews(sizes[at])}, {bad:,} criticise and {good:,} praise"
        return f'<a class="pair" title="{title}" {attributes}>{"".join(parts)}</a>'

    pairs = (pair(at, name) for at, name in enumerate(periods.names))
    key = _key(VERBS.items())
    return _timeline(periods, pairs, f"{tallest:.0%} of the {periods.period}’s reviews", key)
