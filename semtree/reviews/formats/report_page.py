"""A report as one page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator
from functools import partial

from semtree.render.html import page
from semtree.reviews.formats import charts, markup
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.findings import Selection, reviews
from semtree.reviews.report.summary import Summary
from semtree.util.quoting import in_html, shortened

_CHARTED, _MOST_PRAISED = 15, 5  # themes, which get a section each
_QUOTES, _MORE_QUOTES = 3, 12
_GROUPS_IN_VIEW, _MOST_GROUPS, _MOST_GROUPS_OF_A_THEME = 15, 1_000, 60
_HEADINGS = {"negative": "Complaints", "positive": "Praise"}
METHOD = (
    "A model read every sentence, and makes mistakes, so check a figure against its quotes. The "
    "figures count reviews, and one review can both praise and criticise a theme. Net sentiment is "
    "the share of a theme's reviews that praise it less the share that criticise it, from −100 to "
    "+100. A difference in ratings is an association, and does not show that the complaint caused "
    "it. A rise, or a difference between groups, is reported only if chance is unlikely to explain "
    "it, allowing for all the comparisons that were made."
)


def to_html(summary: Summary) -> str:
    return page(summary.title, f"<style>{markup.STYLE}</style>{''.join(_parts(summary))}")


def _parts(summary: Summary) -> Iterator[str]:
    survey = summary.survey
    praised = sorted(summary.themes, key=lambda theme: -theme.positive)[:_MOST_PRAISED]
    named = {finding.selection.theme for finding in summary.findings}
    charted = [
        theme
        for at, theme in enumerate(summary.themes)
        if at < _CHARTED or theme in praised or theme.name in named
    ]
    anchors = {theme.name: f"theme-{at}" for at, theme in enumerate(charted, 1)}

    def link(selection: Selection) -> str:
        return f'href="#{anchors[selection.theme]}"' if selection.theme in anchors else ""

    unfinished = "" if survey.is_complete else f" of {survey.sheet.table.length:,}"
    yield f"<h1>{in_html(summary.title)}</h1>"
    yield f"<p>What {reviews(len(survey.counted))}{unfinished} praise and criticise.</p>"
    yield markup.totals_html(summary)
    yield _halves(
        f"<h2>What stands out</h2>{markup.findings_html(summary, link)}",
        f"<h2>Themes</h2>{charts.themes_chart(charted, link)}",
    )
    yield _halves(*_verdict_charts(summary))
    for theme in charted:
        yield f'<section id="{anchors[theme.name]}">{_theme_section(summary, theme)}</section>'
    if others := [theme for theme in summary.themes if theme not in charted and theme.reviews]:
        yield f"<section><h2>Smaller themes</h2>{_smaller_themes(summary, others)}</section>"
    yield from _against_ratings(summary)
    lexicon = survey.lexicon
    entries = ", ".join(f"“{p}” {lexicon.name_of(lexicon[p])}" for p in list(lexicon)[:50])
    more = f", of {len(lexicon):,} entries" if len(lexicon) > 50 else ""
    yield f"<section><h2>How to read this</h2><p>{METHOD}</p>"
    yield markup.notes_html([f"Model: {survey.model}. Lexicon: {entries or 'none'}{more}."])
    yield "</section>"


def _halves(*parts: str) -> str:
    return f'<div class="halves">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def _verdict_charts(summary: Summary) -> Iterator[str]:
    survey = summary.survey
    if periods := summary.periods:
        yield (
            f"<h2>Verdicts by {periods.period}</h2>{charts.verdicts_over_time(survey, periods)}"
            + markup.notes_html([f"From the column “{periods.title}”.", *summary.date_notes])
        )
    for column, groups in summary.groupings.items():
        chart = partial(charts.verdicts_by_group, survey, groups, column)
        heading = f"<h2>Verdicts by {in_html(shortened(groups.title, 60))}</h2>"
        yield heading + _folded_groups(groups, chart, _MOST_GROUPS)


def _folded_groups(groups: Breakdown, chart: Callable[[range], str], most: int) -> str:
    count = len(groups.names)
    first, rest = range(min(count, _GROUPS_IN_VIEW)), range(_GROUPS_IN_VIEW, min(count, most))
    more = f"<details><summary>{len(rest):,} more</summary>{chart(rest)}</details>" if rest else ""
    cut = f"The report in JSON has all {count:,} groups." if count > most else None
    return chart(first) + more + markup.notes_html([cut])


def _theme_section(summary: Summary, theme: Theme) -> str:
    survey, drawn = summary.survey, []
    if periods := summary.periods:
        chart = charts.theme_over_time(survey, theme, periods)
        drawn.append(f"<h3>By {periods.period}</h3>{chart}")
    for column, groups in summary.groupings.items():
        draw = partial(charts.theme_by_group, survey, theme, groups, column)
        heading = f"<h3>By {in_html(shortened(groups.title, 60))}</h3>"
        drawn.append(heading + _folded_groups(groups, draw, _MOST_GROUPS_OF_A_THEME))
    sides = (_side(summary, theme, label) for label, rows in theme.rows.items() if len(rows))
    figures = markup.theme_figures(summary, theme)
    return f"<h2>{in_html(theme.name)}</h2>{figures}{_halves(*sides)}{_halves(*drawn)}"


def _quotes(summary: Summary, theme: Theme, label: str, most: int) -> list[str]:
    return [
        markup.quote_html(summary.survey, row, opinion, markup.rating_remark(summary, row))
        for row, opinion in theme.typical_quotes(label, most)
    ]


def _side(summary: Summary, theme: Theme, label: str) -> str:
    quotes = _quotes(summary, theme, label, _QUOTES + _MORE_QUOTES)
    first, rest = "".join(quotes[:_QUOTES]), "".join(quotes[_QUOTES:])
    more = f"<details><summary>More quotes</summary>{rest}</details>" if rest else ""
    wordings = markup.notes_html([markup.wordings(theme, label)])
    return f"<h3>{_HEADINGS[label]}</h3>{wordings}{first}{more}"


def _smaller_themes(summary: Summary, themes: list[Theme]) -> str:
    def folded(theme: Theme) -> str:
        quotes = [quote for label in theme.rows for quote in _quotes(summary, theme, label, 2)]
        return (
            f"<details><summary>{in_html(theme.name)}: {theme.negative:,} criticise, "
            f"{theme.positive:,} praise</summary>{markup.theme_figures(summary, theme)}"
            f"{''.join(quotes)}</details>"
        )

    listed = "".join(map(folded, themes))
    return f"<details><summary>{len(themes):,} more</summary>{listed}</details>"


def _against_ratings(summary: Summary) -> Iterator[str]:
    if not summary.rating or not summary.agreement:
        return
    yield f"<section><h2>The verdicts against “{in_html(summary.rating.title)}”</h2>"
    yield markup.agreement_html(summary.agreement) + markup.notes_html(summary.rating.notes)
    if summary.suggestions:
        yield "<h3>Suggested lexicon entries</h3>"
        yield from (markup.suggestion_html(found, summary.rating) for found in summary.suggestions)
    yield "</section>"
