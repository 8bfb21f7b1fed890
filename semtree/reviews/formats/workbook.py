"""A report as the sheets of a workbook."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from semtree.reviews.formats.json_object import breakdowns, rounded
from semtree.reviews.report.counting import SIDES, Theme
from semtree.reviews.report.statistics import Estimate
from semtree.reviews.report.value import ReportValue
from semtree.reviews.scoring.output import RESULT_COLUMNS, header_with, opinion_cells
from semtree.tables.table import Row
from semtree.tables.writing import with_numbers

_OPINION_COLUMNS = (
    *("theme", "row", "label", "opinion", "target", "sentence", "start", "end"),
    *("issue", "kind", "strength"),
)
_ENDS = ("", "_low", "_high")


def to_sheets(questions: Sequence[ReportValue]) -> dict[str, Iterator[Row]]:
    """Return each sheet's rows, with its header first. A survey's have a column `question`."""
    first = questions[0]
    sheets: dict[str, Callable[[ReportValue], Iterator[Row]]] = {
        "themes": lambda report: _theme_rows(report, report.themes),
        "issues": _issue_rows,
        "opinions": opinion_rows,
        "rows": _file_rows,
        **({"groups": _group_rows} if first.periods or first.groupings else {}),
        **({"changes": _change_rows} if first.comparisons else {}),
        "findings": _finding_rows,
    }
    if any(report.rivals for report in questions):
        sheets["rivals"] = lambda report: _theme_rows(report, report.rivals)
    if len(questions) == 1:
        return {title: rows(first) for title, rows in sheets.items()}

    def stacked(rows: Callable[[ReportValue], Iterator[Row]]) -> Iterator[Row]:
        yield [*next(rows(first)), "question"]
        for report in questions:
            question = report.file.sheet.titles[report.column]
            yield from ([*row, question] for row in islice(rows(report), 1, None))

    return {title: stacked(rows) for title, rows in sheets.items()}


def _cells(estimate: Estimate | None) -> Row:
    return list(rounded(estimate).values()) if estimate else [None] * len(_ENDS)


def _theme_rows(report: ReportValue, themes: Sequence[Theme]) -> Iterator[Row]:
    figures = [f"{name}{end}" for name in ("net", "rating_difference") for end in _ENDS]
    yield ["name", "terms", "positive", "negative", "reviews", *figures, "complaints", "praise"]
    for theme in themes:
        yield [
            *(theme.name, ", ".join(theme.terms), theme.positive, theme.negative, theme.reviews),
            *_cells(theme.net),
            *_cells(report.rating_effects.get(theme.name)),
            *(", ".join(theme.phrases[side]) for side in SIDES),
        ]


def _issue_rows(report: ReportValue) -> Iterator[Row]:
    figures = [f"rating_difference{end}" for end in _ENDS]
    yield ["kind", "issue", "theme", "reviews", "strength", *figures, "quote"]
    for issue in (*report.complaints, *report.requests, *report.praise):
        names = issue.kind, issue.name, issue.theme.strip()
        effect = _cells(report.issue_effects.get(issue))
        yield [*names, issue.reviews, round(issue.strength, 2), *effect, issue.quotes[0].text]


def opinion_rows(report: ReportValue) -> Iterator[Row]:
    """An opinion has a row for each of its themes, or one with no theme."""
    scored = report.scored
    places: defaultdict[int, list[tuple[str | None, str | None]]] = defaultdict(list)
    for theme in (*report.themes, *report.rivals, report.unplaced):
        issue_of = {at: issue.name for issue in theme.issues for at in issue.opinions.tolist()}
        for at in theme.all_opinions.tolist():
            places[at].append((None if theme is report.unplaced else theme.name, issue_of.get(at)))
    yield list(_OPINION_COLUMNS)
    for at, (text, opinion) in enumerate(scored.read(range(len(scored.opinions)))):
        cells = opinion_cells(report.row_number(scored.opinions["row"][at]), text, opinion)
        for theme_name, issue_name in places.pop(at, [(None, None)]):
            cells |= {"theme": theme_name, "issue": issue_name}
            yield [cells[name] for name in _OPINION_COLUMNS]


def _file_rows(report: ReportValue) -> Iterator[Row]:
    table = report.file.sheet.table
    yield header_with(table, [*RESULT_COLUMNS, "criticises", "praises", "row"])
    names: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    for theme in report.themes:
        for side, rows in theme.rows.items():
            for row in rows.tolist():
                names[row, side].append(theme.name)
    scored_rows = zip(with_numbers(table, table.rows()), report.scored, strict=False)
    for at, (cells, (_, result)) in enumerate(scored_rows):
        themes = ("; ".join(names.pop((at, side), ())) for side in SIDES)
        yield [*cells, *result[: len(RESULT_COLUMNS)], *themes, report.row_number(at)]


def _group_rows(report: ReportValue) -> Iterator[Row]:
    yield ["theme", "by", "group", "reviews", "negative", "positive"]
    for theme in report.themes:
        found = breakdowns(report, theme.rows, with_empty=False)
        period = report.periods.period if report.periods else None
        for title, groups in [(period, found["trend"]), *found["by"].items()]:
            yield from ([theme.name, title, *group.values()] for group in groups)


def _change_rows(report: ReportValue) -> Iterator[Row]:
    parts = [f"{part}{end}" for part in ("first", "second") for end in ("", "_count", "_reviews")]
    yield ["theme", "issue", "label", *parts, "change"]
    for comparison in report.comparisons:
        for found in comparison.differences:
            pairs = zip(comparison.parts, found.counts, strict=True)
            figures = [cell for part, count in pairs for cell in (part.name, count, part.reviews)]
            subject = found.selection.theme, found.selection.issue, found.selection.label
            yield [*subject, *figures, found.kind or "no real change"]


def _finding_rows(report: ReportValue) -> Iterator[Row]:
    for line in ("findings and notes", *(f.text for f in report.findings), *report.notes):
        yield [line]
