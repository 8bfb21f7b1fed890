"""Work out everything that a report says."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from semtree.core.grammar.definition import CLASSES
from semtree.reviews.report import findings
from semtree.reviews.report.agreement import agreement
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.comparing import compare, latest_change
from semtree.reviews.report.counting import Issue, ScoredFile, subjects
from semtree.reviews.report.selection import reviews
from semtree.reviews.report.sheet import Choices, Sheet
from semtree.reviews.report.statistics import Estimate, effects_on
from semtree.reviews.report.value import ReportValue
from semtree.reviews.scoring.results import NO_ANSWER
from semtree.reviews.scoring.scored import Positions, ScoredTexts
from semtree.reviews.themes.codebook import Themes
from semtree.tables.ratings import Rating

K = TypeVar("K", bound=Hashable)

_FEWEST_RATED = 10  # reviews, for a complaint or a praise to enter the regression
_MOST_REGRESSED, _ROWS_A_TERM = 80, 10
_CROWDING = 0.7  # an issue's rank falls by this factor for each one of its theme above it
_STATUSES = {
    "empty": "with no text",
    NO_ANSWER: "with no answer, such as “N/A” or “none”",
    "too long": "too long to read",
    "not English": "probably not in English, which is the only language that the model reads",
}


def build(file: ScoredFile, column: int, choices: Choices, given: Themes) -> ReportValue:
    """Report on one column of a file, by the given themes and any others that it has."""
    sheet, scored = file.sheet, file.columns[column]
    all_themes, unplaced = file.counts(column, given)
    shown, themes = [t for t in all_themes if not t.hidden], subjects(all_themes)
    issues = [issue for theme in themes for issue in theme.issues]
    requests = [issue for theme in (*themes, unplaced) for issue in theme.requests]

    rating = None if choices.rating is None else sheet.rating(choices.rating)
    by_side = _effects(scored, rating, {(t.name, s): t.rows[s] for t in themes for s in t.rows})
    effects = {name: effect for (name, side), effect in by_side.items() if side == "negative"}

    periods, groupings = sheet.periods_for(choices), {at: sheet.groups(at) for at in choices.by}
    change, comparison = latest_change(scored, themes, periods) if periods else None, None
    names, compared = choices.compare, choices.compared_column
    if names and (breakdown := sheet.breakdown_with(names, compared, choices)):
        comparison = compare(scored, themes, breakdown, compared, {name: [name] for name in names})

    found = [
        *findings.largest(themes, len(scored.counted)),
        *(findings.lowest_rated(effects, rating) if rating else ()),
        *(findings.changes(change) if change else ()),
        *(f for at, g in groupings.items() for f in findings.differences(scored, themes, g, at)),
    ]
    notes = [
        *_left_out_notes(scored),
        *sheet.unused_notes(column, choices),
        *_date_notes(sheet, scored, choices, periods),
        *(rating.notes if rating else ()),
    ]
    return ReportValue(
        file=file,
        column=column,
        choices=choices,
        given_themes=given,
        title=Path(sheet.table.name).name + f": {sheet.titles[column]}" * (len(sheet.titles) > 1),
        verdicts={name: scored.with_verdict(name) for name in CLASSES},
        notes=notes,
        definitions=file.definitions(given),
        all_themes=all_themes,
        themes=[theme for theme in shown if not theme.rival],
        rivals=sorted((t for t in shown if t.rival), key=lambda t: -t.reviews),
        unplaced=unplaced,
        complaints=_by_urgency([i for i in (*issues, *unplaced.issues) if i.kind == "complaint"]),
        praise=sorted((i for i in issues if i.kind == "praise"), key=lambda i: -i.reviews),
        requests=sorted(requests, key=lambda issue: -issue.reviews),
        findings=found,
        periods=periods,
        groupings=groupings,
        change=change,
        comparison=comparison,
        rating=rating,
        agreement=agreement(scored, rating) if rating else None,
        rating_effects=effects,
        issue_effects=_effects(scored, rating, {issue: issue.rows for issue in issues}),
    )


def _by_urgency(complaints: Sequence[Issue]) -> list[Issue]:
    """Rank by reviews times strength, without letting one theme fill the top of the list."""
    above, urgency = Counter[str](), {}
    for issue in sorted(complaints, key=lambda issue: -issue.reviews * issue.strength):
        urgency[issue] = issue.reviews * issue.strength * _CROWDING ** above[issue.theme]
        above[issue.theme] += 1
    return sorted(urgency, key=lambda issue: -urgency[issue])


def _effects(
    scored: ScoredTexts, rating: Rating | None, rows: Mapping[K, Positions]
) -> dict[K, Estimate]:
    """Return how the rating differs in each frequent set of rows, the other sets held equal."""
    if not rating:
        return {}
    ratings = np.full(len(scored), np.nan)
    ratings[scored.counted] = rating.numbers[scored.counted]
    rated = ~np.isnan(ratings)
    sizes = {key: int(rated[own].sum()) for key, own in rows.items()}
    frequent = [key for key in sizes if sizes[key] >= _FEWEST_RATED]
    most = min(_MOST_REGRESSED, int(rated.sum()) // _ROWS_A_TERM)
    keys = sorted(frequent, key=sizes.__getitem__, reverse=True)[:most]
    effects = effects_on(ratings, [rows[key] for key in keys])
    return {key: effect for key, effect in zip(keys, effects, strict=True) if effect}


def _left_out_notes(scored: ScoredTexts) -> list[str]:
    """Say which rows no figure counts, and why."""
    parts = [f"{count:,} {_STATUSES[status]}" for status, count in scored.left_out.items()]
    return [f"Rows that are not counted: {'; '.join(parts)}."] if parts else []


def _date_notes(
    sheet: Sheet, scored: ScoredTexts, choices: Choices, periods: Breakdown | None
) -> Iterator[str]:
    """Say how the dates were read, and which rows have none."""
    if choices.date is None or periods is None:
        return
    dates = sheet.dates_in_order(choices.date, choices.date_order)
    if len(sheet.dates(choices.date)) > 1:
        yield (
            f"The dates in “{periods.title}” can be read in several ways. "
            f"They are taken as {dates.order}."
        )
    if undated := int((periods.group_of[scored.counted] < 0).sum()):
        unread = "".join(
            f" For example, {sheet.values(choices.date)[row][:40]!r} in row "
            f"{sheet.table.row_numbers[row]} is not a date."
            for row in dates.unread[:1]
        )
        yield (
            f"The figures over time leave out {reviews(undated)} without a date in "
            f"“{periods.title}”.{unread}"
        )
