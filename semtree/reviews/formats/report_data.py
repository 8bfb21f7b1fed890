"""A report as data: a JSON object, or the sheets of a workbook."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.counting import SIDES, Theme
from semtree.reviews.report.statistics import Estimate
from semtree.reviews.report.summary import Summary
from semtree.reviews.scoring.output import RESULT_COLUMNS, header_with
from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.themes.definitions import FORMAT
from semtree.tables.table import Row


def to_dict(summary: Summary) -> dict[str, Any]:
    """Every count is of reviews, and every `row` is numbered as in a spreadsheet."""
    survey, rating = summary.survey, summary.rating
    return {
        "format": FORMAT,  # a report can be read as a file of themes
        "title": summary.title,
        "model": survey.model,
        "lexicon": dict(survey.lexicon),
        "columns": survey.sheet.named(survey.column, summary.choices),
        "rows": survey.sheet.table.length,
        "reviews": len(survey.counted),
        "verdicts": {name: len(rows) for name, rows in survey.by_verdict.items()},
        "not_counted": dict(survey.left_out),
        "date": summary.periods and summary.periods.title,
        "period": summary.periods and summary.periods.period,
        "rating": rating and rating.title,
        "agreement": summary.agreement and round(summary.agreement.accuracy, 4),
        "notes": summary.notes,
        "findings": [
            {"kind": f.kind, "text": f.text, "theme": f.selection.theme} for f in summary.findings
        ],
        "themes": [_theme(summary, theme) for theme in summary.themes],
        **_breakdowns(summary, survey.by_verdict, with_empty=True),
        "suggestions": [
            found._asdict() | {"rows": list(map(survey.row_number, found.rows))}
            for found in summary.suggestions or ()
        ],
    }


def _theme(summary: Summary, theme: Theme) -> dict[str, Any]:
    survey, effect = summary.survey, summary.rating_effects.get(theme.name)
    return {
        "name": theme.name,
        "terms": list(theme.terms),
        "positive": theme.positive,
        "negative": theme.negative,
        "reviews": theme.reviews,
        "new": theme.is_new,
        "general": theme.general,
        "net": _rounded(theme.net),
        "rating_difference": effect and _rounded(effect),
        "phrases": {label: dict(theme.phrases(label)) for label in SIDES},
        "quotes": [
            dict(zip(_OPINION_FIELDS, _opinion(summary, *quote), strict=True))
            for label in SIDES
            for quote in theme.typical_quotes(label)
        ],
        **_breakdowns(summary, theme.rows, with_empty=False),
        "rows": {s: list(map(survey.row_number, rows.tolist())) for s, rows in theme.rows.items()},
    }


def _rounded(estimate: Estimate) -> dict[str, float]:
    return {name: round(figure, 3) + 0.0 for name, figure in estimate._asdict().items()}


def _breakdowns(
    summary: Summary, rows: Mapping[str, NDArray[np.intp]], *, with_empty: bool
) -> dict[str, Any]:
    """A column of ids has thousands of groups, so a theme lists only those that it occurs in."""

    def counts(breakdown: Breakdown, key: str, *, whole: bool) -> list[dict[str, Any]]:
        sizes = breakdown.count(summary.survey.counted)
        found = {label: breakdown.count(own) for label, own in rows.items()}
        listed = range(len(sizes)) if whole else np.flatnonzero(sum(found.values()))
        return [
            {key: breakdown.names[at], "reviews": int(sizes[at])}
            | {label: int(count[at]) for label, count in found.items()}
            for at in listed
        ]

    return {
        "trend": counts(summary.periods, "period", whole=True) if summary.periods else [],
        "by": {g.title: counts(g, "group", whole=with_empty) for g in summary.groupings.values()},
    }


_OPINION_FIELDS = ("row", "label", "opinion", "target", "sentence")


def _opinion(summary: Summary, row: int, opinion: PlacedOpinion) -> Row:
    text = summary.survey.texts[row]
    words = opinion.words(text), opinion.target(text), opinion.sentence(text)
    return [summary.survey.row_number(row), opinion.label, *words]


def to_sheets(summary: Summary) -> dict[str, Iterator[Row]]:
    """Return each sheet's rows, with its header first."""
    sheets = {
        "themes": _theme_rows(summary),
        "opinions": opinion_rows(summary),
        "rows": _file_rows(summary),
    }
    if summary.periods or summary.groupings:
        sheets["groups"] = _group_rows(summary)
    lines = ["findings and notes", *(f.text for f in summary.findings), *summary.notes]
    return sheets | {"findings": ([line] for line in lines)}


def _theme_rows(summary: Summary) -> Iterator[Row]:
    ends = ("", "_low", "_high")
    figures = [f"{name}{end}" for name in ("net", "rating_difference") for end in ends]
    yield ["name", "terms", "positive", "negative", "reviews", *figures, "complaints", "praise"]
    for theme in summary.themes:
        effect = summary.rating_effects.get(theme.name)
        yield [
            *(theme.name, ", ".join(theme.terms), theme.positive, theme.negative, theme.reviews),
            *_rounded(theme.net).values(),
            *(_rounded(effect).values() if effect else [None] * len(ends)),
            *(", ".join(words for words, _ in theme.phrases(label)) for label in SIDES),
        ]


def opinion_rows(summary: Summary) -> Iterator[Row]:
    """An opinion has a row for each of its themes, or one with no theme."""
    themes_of: defaultdict[tuple[int, PlacedOpinion], list[str | None]] = defaultdict(list)
    for theme in summary.themes:
        for quote in theme.quotes():
            themes_of[quote].append(theme.name)
    yield ["theme", *_OPINION_FIELDS, "start", "end"]
    for row, result in enumerate(summary.survey.results):
        for opinion in result.opinions:
            for name in themes_of.get((row, opinion), [None]):
                yield [name, *_opinion(summary, row, opinion), opinion.start, opinion.end]


def _file_rows(summary: Summary) -> Iterator[Row]:
    survey, table = summary.survey, summary.survey.sheet.table
    names: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for theme in summary.themes:
        for label, rows in theme.rows.items():
            for row in rows.tolist():
                names[row, label].append(theme.name)
    yield header_with(table, [*RESULT_COLUMNS, "criticises", "praises", "row"])
    for at, (cells, result) in enumerate(zip(table.rows(), survey.results, strict=False)):
        themes = ("; ".join(names[at, label]) for label in SIDES)
        yield [*cells, *result[: len(RESULT_COLUMNS)], *themes, survey.row_number(at)]


def _group_rows(summary: Summary) -> Iterator[Row]:
    yield ["theme", "by", "group", "reviews", "negative", "positive"]
    for theme in summary.themes:
        found = _breakdowns(summary, theme.rows, with_empty=False)
        period = summary.periods.period if summary.periods else None
        for title, groups in [(period, found["trend"]), *found["by"].items()]:
            yield from ([theme.name, title, *group.values()] for group in groups)
