"""A report as one page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from semtree.render.html import page
from semtree.reviews.formats import charts, markup, overview
from semtree.reviews.formats.overview import halves
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.selection import Selection, reviews
from semtree.reviews.report.value import ReportValue
from semtree.reviews.scoring.scored import Positions
from semtree.reviews.themes.quotes import quote_of
from semtree.util.quoting import in_html, shortened

_MOST_QUOTED, _MOST_LISTED = 50, 20  # reviews behind one count; issues in a ranked list
_GROUPS_IN_VIEW, _MOST_GROUPS, _MOST_GROUPS_OF_A_THEME = 15, 1_000, 60
_HEADINGS = {"negative": "Complaints and requests", "positive": "Praise"}
METHOD = (
    "A model read every sentence and placed each opinion by its meaning. It makes mistakes, so "
    "check a figure against its quotes. The figures count reviews, and one review can both praise "
    "and criticise a theme. Complaints are ranked by their reviews times their strength, a little "
    "lower for each one of the same theme above them. Net sentiment is the share of a theme's "
    "reviews that praise it less the share that criticise it, from −100 to +100. A difference in "
    "ratings, given with its 95% interval, is an association, and does not show that the complaint "
    "caused it. A change, or a difference between groups, is reported only if chance is unlikely "
    "to explain it, allowing for all the comparisons that were made."
)


def to_html(questions: Sequence[ReportValue]) -> str:
    file, contents = questions[0].file, ""
    if len(questions) > 1:
        links = (
            f'<li><a class="name" href="#q{at}">{in_html(file.sheet.titles[at])}</a></li>'
            for at in file.columns
        )
        contents = f'<nav aria-label="Questions"><ol>{"".join(links)}</ol></nav>'
    lexicon = file.lexicon
    entries = ", ".join(f"“{p}” {lexicon.name_of(lexicon[p])}" for p in list(lexicon)[:50])
    more = f", of {len(lexicon):,} entries" if len(lexicon) > 50 else ""
    made_with = markup.notes_html([f"Model: {file.model}. Lexicon: {entries or 'none'}{more}."])
    body = "".join(part for report in questions for part in _Question(report).parts())
    method = f"<section><h2>How to read this</h2><p>{METHOD}</p>{made_with}</section>"
    return page(questions[0].title, f"<style>{markup.STYLE}</style>{contents}{body}{method}")


class _Question:
    """The pages of one column of texts. A count links to the quotes that it counts."""

    def __init__(self, report: ReportValue) -> None:
        self.report = report
        self.themes = [t for t in (*report.themes, *report.rivals, report.unplaced) if t.reviews]
        places = [
            *(Selection(theme.name, side) for theme in self.themes for side in (None, *theme.rows)),
            *(Selection.of(issue) for t in self.themes for issue in (*t.issues, *t.requests)),
        ]
        self._ids = {place: f"q{report.column}-{at}" for at, place in enumerate(places)}
        self._parts: dict[Selection, str] = {}  # the ids of those limited to some periods or groups

    def link(self, selection: Selection) -> str:
        """A link to a part of the reviews has `_quotes_of_parts` list that part."""
        if selection.theme and selection.groups:
            new = f"q{self.report.column}-part-{len(self._parts)}"
            return f'href="#{self._parts.setdefault(selection, new)}"'
        return f'href="#{self._ids[selection]}"' if selection in self._ids else ""

    def parts(self) -> Iterator[str]:
        report, link = self.report, self.link
        yield f'<div class="first-page" id="q{report.column}"><h1>{in_html(report.title)}</h1>'
        yield markup.totals_html(report, lead=f"{reviews(report.reviews)}: ")
        yield f"{overview.overview_html(report, link)}</div>"
        for heading, issues in ("Complaints", report.complaints), ("Requests", report.requests):
            if issues:
                ranked = overview.issues_table(report, issues[:_MOST_LISTED], link)
                yield f"<section><h2>{heading}, ranked</h2>{ranked}</section>"
        for comparison in report.comparisons:
            names = " against ".join(in_html(part.name) for part in comparison.parts)
            yield f"<section><h2>Reviews {names}</h2>"
            yield overview.differences_html(report, comparison, link)
            yield _folded("All that was compared", overview.comparison_table(comparison, link))
            yield "</section>"
        themes = f"<h2>Themes</h2>{charts.themes_chart(report.themes, link)}"
        findings = markup.findings_html(report, link)
        boxes = halves(themes, f"<h2>What stands out</h2>{findings}", *self._verdict_charts())
        yield f"<section>{boxes}</section>"
        yield from map(self._theme_section, self.themes)
        yield from self._against_ratings()
        yield from self._quotes_of_parts()  # last, when every link has been made

    def _verdict_charts(self) -> Iterator[str]:
        report = self.report
        if periods := report.periods:
            source = markup.notes_html([f"From the column “{periods.title}”."])
            chart_over_time = charts.verdicts_over_time(report, periods)
            yield f"<h2>Verdicts by {periods.period}</h2>{chart_over_time}{source}"
        for column, groups in report.groupings.items():
            chart = partial(charts.verdicts_by_group, report, groups, column)
            heading = f"<h2>Verdicts by {in_html(shortened(groups.title, 60))}</h2>"
            yield heading + _folded_groups(groups, chart, _MOST_GROUPS)

    def _theme_section(self, theme: Theme) -> str:
        report, drawn = self.report, []
        if periods := report.periods:
            trend = charts.theme_over_time(report, theme, periods)
            drawn.append(f"<h3>By {periods.period}</h3>{trend}")
        for column, groups in report.groupings.items():
            draw = partial(charts.theme_by_group, report, theme, groups, column)
            heading = f"<h3>By {in_html(shortened(groups.title, 60))}</h3>"
            drawn.append(heading + _folded_groups(groups, draw, _MOST_GROUPS_OF_A_THEME))
        sides = (self._side(theme, label) for label, rows in theme.rows.items() if len(rows))
        return (
            f'<section id="{self._ids[Selection(theme.name)]}">'
            f"<h2>{'Said of the rival ' * theme.rival}{in_html(theme.name)}</h2>"
            f"{markup.theme_figures(report, theme, self.link)}"
            f"{halves(*sides)}{halves(*drawn)}</section>"
        )

    def _side(self, theme: Theme, label: str) -> str:
        issues = [i for i in dict.fromkeys((*theme.issues, *theme.requests)) if i.label == label]
        listed, rest = [], theme.opinions[label]
        for issue in issues:
            title = "Request: " * (issue.kind == "request") + shortened(issue.name, 80)
            listed.append(self._counted(title, issue.opinions, self._ids[Selection.of(issue)]))
            rest = np.setdiff1d(rest, issue.opinions)
        if len(rest):
            listed.append(self._counted("Other points" if issues else "All", rest))
        typical = "".join(markup.quote_html(self.report, quote) for quote in theme.quotes[label])
        anchor = self._ids[Selection(theme.name, label)]
        return f'<h3 id="{anchor}">{_HEADINGS[label]}</h3>{typical}{"".join(listed)}'

    def _counted(self, title: str, opinions: Positions, anchor: str = "") -> str:
        """Fold away a quote from each review that holds some opinions."""
        scored = self.report.scored
        _, firsts = np.unique(scored.opinions["row"][opinions], return_index=True)
        quotes = "".join(
            markup.quote_html(self.report, quote_of(scored, at))
            for at in opinions[firsts[:_MOST_QUOTED]]
        )
        cut = f"The workbook has all {len(firsts):,}." if len(firsts) > _MOST_QUOTED else None
        identity = f' id="{anchor}"' if anchor else ""
        content = f"<div{identity}>{quotes}{markup.notes_html([cut])}</div>"
        return _folded(f"{in_html(title)} ({len(firsts):,})", content)

    def _quotes_of_parts(self) -> Iterator[str]:
        report, listed = self.report, []
        for selection, anchor in self._parts.items():
            opinions = report.counted_opinions(selection)
            inside = np.isin(report.scored.opinions["row"][opinions], report.rows(selection))
            if inside.any():
                title = markup.selection_title(report, selection)
                listed.append(self._counted(title, opinions[inside], anchor))
        if listed:
            yield f"<section><h2>Quotes by period or group</h2>{''.join(listed)}</section>"

    def _against_ratings(self) -> Iterator[str]:
        report = self.report
        if not report.rating or not report.agreement:
            return
        yield f"<section><h2>The verdicts against “{in_html(report.rating.title)}”</h2>"
        yield markup.agreement_html(report.agreement)
        if suggestions := report.suggestions:
            yield "<h3>Suggested lexicon entries</h3>"
            yield from (markup.suggestion_html(found, report.rating) for found in suggestions)
        yield "</section>"


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>{content}</details>"


def _folded_groups(groups: Breakdown, chart: Callable[[range], str], most: int) -> str:
    count = len(groups.names)
    first, rest = range(min(count, _GROUPS_IN_VIEW)), range(_GROUPS_IN_VIEW, min(count, most))
    more = _folded(f"{len(rest):,} more", chart(rest)) if rest else ""
    cut = f"The report in JSON has all {count:,} groups." if count > most else None
    return chart(first) + more + markup.notes_html([cut])
