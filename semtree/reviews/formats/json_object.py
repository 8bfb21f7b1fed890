"""A report as a JSON object. Every count is of reviews, and rows have a spreadsheet's numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.comparing import Comparison
from semtree.reviews.report.counting import SIDES, Issue, Theme
from semtree.reviews.report.statistics import Estimate
from semtree.reviews.report.value import ReportValue
from semtree.reviews.scoring.scored import Positions
from semtree.reviews.themes.definitions import FORMAT
from semtree.reviews.themes.quotes import Quote


def to_dict(report: ReportValue, questions: Sequence[ReportValue]) -> dict[str, Any]:
    """The definitions make the object a file of themes too."""
    found = {"format": FORMAT, **_question(report)}
    found["definitions"] = [definition.to_dict() for definition in report.definitions]
    return found | ({"questions": list(map(_question, questions))} if len(questions) > 1 else {})


def _question(report: ReportValue) -> dict[str, Any]:
    file, rating, checked = report.file, report.rating, report.precision
    unplaced = len(report.unplaced.all_opinions)
    return {
        "title": report.title,
        "columns": file.sheet.named(report.column, report.choices),
        "model": file.model,
        "lexicon": dict(file.lexicon),
        "rows": file.sheet.table.length,
        "reviews": report.reviews,
        "verdicts": {name: len(rows) for name, rows in report.verdicts.items()},
        "not_counted": dict(report.scored.left_out),
        "date": report.periods and report.periods.title,
        "period": report.periods and report.periods.period,
        "rating": rating and rating.title,
        "agreement": report.agreement and round(report.agreement.accuracy, 4),
        "precision": checked and checked._asdict() | {"share": rounded(checked.share)},
        "notes": report.notes,
        "findings": [
            {"kind": f.kind, "text": f.text, "theme": f.selection.theme} for f in report.findings
        ],
        "complaints": [_issue(report, issue) for issue in report.complaints],
        "praise": [_issue(report, issue) for issue in report.praise],
        "requests": [_issue(report, issue) for issue in report.requests],
        "change": report.change and _comparison(report, report.change),
        "comparison": report.comparison and _comparison(report, report.comparison),
        "themes": [_theme(report, theme) for theme in report.themes],
        "rivals": [_theme(report, theme) for theme in report.rivals],
        "unplaced": {
            "opinions": unplaced,
            "share": round(unplaced / max(1, len(report.scored.opinions)), 3),
            "rows": {side: _numbers(report, rows) for side, rows in report.unplaced.rows.items()},
        },
        **breakdowns(report, report.verdicts, with_empty=True),
        "suggestions": [
            found._asdict() | {"rows": list(map(report.row_number, found.rows))}
            for found in report.suggestions or ()
        ],
    }


def _theme(report: ReportValue, theme: Theme) -> dict[str, Any]:
    effect = report.rating_effects.get(theme.name)
    return {
        "name": theme.name,
        "terms": list(theme.terms),
        "positive": theme.positive,
        "negative": theme.negative,
        "reviews": theme.reviews,
        "new": theme.is_new,
        "general": theme.general,
        "net": rounded(theme.net),
        "rating_difference": effect and rounded(effect),
        "phrases": theme.phrases,
        "quotes": [_quote(report, quote) for side in SIDES for quote in theme.quotes[side]],
        "issues": [{"name": i.name, "kind": i.kind, "reviews": i.reviews} for i in theme.issues],
        **breakdowns(report, theme.rows, with_empty=False),
        "rows": {side: _numbers(report, rows) for side, rows in theme.rows.items()},
    }


def _issue(report: ReportValue, issue: Issue) -> dict[str, Any]:
    effect = report.issue_effects.get(issue)
    return {
        "name": issue.name,
        "theme": None if issue.theme == report.unplaced.name else issue.theme,
        "reviews": issue.reviews,
        "strength": round(issue.strength, 2),
        "rating_difference": effect and rounded(effect),
        "quotes": [_quote(report, quote) for quote in issue.quotes],
        "rows": _numbers(report, issue.rows),
    }


def _quote(report: ReportValue, quote: Quote) -> dict[str, Any]:
    assert quote.opinion
    return {
        "row": report.row_number(quote.row),
        "label": quote.opinion.label,
        "opinion": quote.marked(quote.opinion.label),
        "target": quote.target,
        "sentence": quote.text,
        "kind": quote.opinion.kind,
        "strength": quote.opinion.strength,
    }


def _comparison(report: ReportValue, comparison: Comparison) -> dict[str, Any]:
    return {
        "column": comparison.title,
        "parts": [{"name": part.name, "reviews": part.reviews} for part in comparison.parts],
        "differences": [
            {
                "theme": found.selection.theme,
                "issue": found.selection.issue,
                "label": found.selection.label,
                "reviews": list(found.counts),
                "kind": found.kind,
                "quote": found.quote and _quote(report, found.quote),
            }
            for found in comparison.differences
        ],
    }


def _numbers(report: ReportValue, rows: Positions) -> list[int]:
    return list(map(report.row_number, rows.tolist()))


def rounded(estimate: Estimate) -> dict[str, float]:
    return {name: round(figure, 3) + 0.0 for name, figure in estimate._asdict().items()}


def breakdowns(
    report: ReportValue, rows: Mapping[str, Positions], *, with_empty: bool
) -> dict[str, Any]:
    """A column of ids has thousands of groups, so a theme lists only those that it occurs in."""

    def counts(breakdown: Breakdown, key: str, *, whole: bool) -> list[dict[str, Any]]:
        sizes = breakdown.count(report.scored.counted)
        found = {label: breakdown.count(own) for label, own in rows.items()}
        listed = range(len(sizes)) if whole else np.flatnonzero(sum(found.values()))
        return [
            {key: breakdown.names[at], "reviews": int(sizes[at])}
            | {label: int(count[at]) for label, count in found.items()}
            for at in listed
        ]

    return {
        "trend": counts(report.periods, "period", whole=True) if report.periods else [],
        "by": {g.title: counts(g, "group", whole=with_empty) for g in report.groupings.values()},
    }
