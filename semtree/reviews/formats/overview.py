"""A report's first page: what to fix first, what people love and ask for, and what changed."""

from collections.abc import Iterator, Sequence

from semtree.render.numbers import signed
from semtree.render.tables import table
from semtree.reviews.formats import charts
from semtree.reviews.formats.markup import Link, count_html, notes_html, quote_html
from semtree.reviews.report.comparing import Comparison, Difference
from semtree.reviews.report.counting import Issue, subjects
from semtree.reviews.report.selection import Selection, reviews, share
from semtree.reviews.report.value import ReportValue
from semtree.util.quoting import in_html, shortened

_COMPLAINTS, _OTHERS, _THEMES = 7, 3, 10  # on the first page
_RAREST_REQUEST = 0.01  # of the reviews; a rarer one may be only a few misreadings
_STRENGTHS = ((2.3, "strong"), (1.5, "moderate"), (0, "mild"))


def overview_html(report: ReportValue, link: Link) -> str:
    """Every claim has its count and a quote."""
    themes = subjects(report.themes)
    charted = sorted(themes, key=lambda theme: -theme.negative - theme.positive / 4)[:_THEMES]
    charted = [theme for theme in themes if theme in charted]
    praise, fewest = report.praise[:_OTHERS], _RAREST_REQUEST * report.reviews
    requests = [issue for issue in report.requests[:_OTHERS] if issue.reviews > fewest]
    no_request = (
        "No one request is common." if report.requests else "No particular change is asked for."
    )
    boxes = {
        "What people love": issues_list(report, praise, link, "No praise is repeated."),
        "What they ask for": issues_list(report, requests, link, no_request),
        "What changed": _changes(report, link),
        "The largest themes": charts.themes_chart(charted, link) + unplaced_html(report, link),
    }
    return (
        f"<h2>What to fix first</h2>{issues_table(report, report.complaints[:_COMPLAINTS], link)}"
        + halves(*(f"<h2>{heading}</h2>{content}" for heading, content in boxes.items()))
        + precision_html(report)
    )


def halves(*parts: str) -> str:
    return f'<div class="halves">{"".join(f"<div>{part}</div>" for part in parts)}</div>'


def _name(issue: Issue, link: Link) -> str:
    name = shortened(issue.name[0].upper() + issue.name[1:], 80)
    return f'<a class="name" {link(Selection.of(issue))}><b>{in_html(name)}</b></a>'


def issues_table(report: ReportValue, issues: Sequence[Issue], link: Link) -> str:
    """List issues with how many raise each, how strongly, and what it costs in the rating."""
    if not issues:
        return "<p>No two reviews make the same point.</p>"
    is_rated = any(issue in report.issue_effects for issue in issues)

    def cells(issue: Issue) -> Iterator[str]:
        whole = len(report.theme(issue.theme).rows[issue.label])
        attributes = link(Selection(issue.theme, issue.label))
        theme = f"<a {attributes}>{in_html(issue.theme)}: {whole:,} in all</a>"
        quote = quote_html(report, issue.quotes[0], link(Selection.of(issue)), is_brief=True)
        yield f"{_name(issue, link)} <small>{theme}</small>{quote}"
        yield count_html(issue.reviews, report.reviews, link(Selection.of(issue)))
        feeling = next(word for least, word in _STRENGTHS if issue.strength >= least)
        yield f"{feeling} <small>{issue.strength:.1f} of 3</small>"
        if is_rated:
            yield _rating_cost(report, issue)

    headings = ["Issue", "Reviews", "Feeling", *["Rating"] * is_rated]
    return table(headings, [list(cells(issue)) for issue in issues], "issues")


def _rating_cost(report: ReportValue, issue: Issue) -> str:
    if not report.rating or not (effect := report.issue_effects.get(issue)):
        return "<small>too few are rated</small>"
    if effect.low <= 0 <= effect.high:
        return "<small>no clear difference</small>"
    value, low, high = map(signed, effect)
    return f"{value} {report.rating.unit} <small>{low} to {high}</small>"


def issues_list(
    report: ReportValue, issues: Sequence[Issue], link: Link, otherwise: str = ""
) -> str:
    items = (
        f"<li>{_name(issue, link)} <a {link(Selection.of(issue))}>{reviews(issue.reviews)} "
        f"({share(issue.reviews, report.reviews)})</a> <small>{in_html(issue.theme)}</small>"
        f"{quote_html(report, issue.quotes[0], link(Selection.of(issue)), is_brief=True)}</li>"
        for issue in issues
    )
    return f'<ol class="findings">{"".join(items)}</ol>' if issues else f"<p>{otherwise}</p>"


def _changes(report: ReportValue, link: Link) -> str:
    if not report.comparisons:
        cause = "are all from one period" if report.periods else "have no dates"
        return f"<p>That cannot be told: the reviews {cause}.</p>"
    return differences_html(report, report.comparisons[0], link, _OTHERS)


def _word(comparison: Comparison, found: Difference) -> str:
    if found.kind and comparison.column is not None:
        return f"more in {in_html(shortened(comparison.parts[found.kind != 'falling'].name, 30))}"
    return found.kind or "no real change"


def _subject(found: Difference) -> str:
    side = "praise" if found.selection.label == "positive" else "complaints"
    name = f"“{shortened(found.name, 80)}”" if found.selection.issue else f"{found.name}, {side}"
    return in_html(name)


def _count_in(comparison: Comparison, found: Difference, part: int, link: Link) -> str:
    attributes = link(comparison.selection(found, part))
    return count_html(found.counts[part], comparison.parts[part].reviews, attributes)


def differences_html(
    report: ReportValue, comparison: Comparison, link: Link, most: int | None = None
) -> str:
    """List what differs by more than chance, or say that nothing does."""
    first, second = (f"{in_html(part.name)} ({part.reviews:,})" for part in comparison.parts)
    if not comparison.real:
        what = "change" if comparison.column is None else "difference"
        return (
            f"<p><b>No real {what}</b>: chance could explain all that differs between "
            f"reviews {first} and {second}.</p>"
        )
    items = ""
    for found in comparison.real[:most]:
        counts = " → ".join(_count_in(comparison, found, part, link) for part in (0, 1))
        opens = link(comparison.selection(found, found.kind != "falling"))
        quote = quote_html(report, found.quote, opens, is_brief=True) if found.quote else ""
        items += f"<li><b>{_subject(found)}: {_word(comparison, found)}</b>, {counts}{quote}</li>"
    return f'<p class="note">Reviews {first} → {second}</p><ul class="findings">{items}</ul>'


def comparison_table(comparison: Comparison, link: Link) -> str:
    """Show all that was compared, the largest first."""
    rows = []
    for found in sorted(comparison.differences, key=lambda found: -sum(found.counts)):
        if any(found.counts):
            counts = (_count_in(comparison, found, part, link) for part in (0, 1))
            rows.append([_subject(found), *counts, _word(comparison, found)])
    names = (in_html(part.name) for part in comparison.parts)
    return table(["Theme or issue", *names, "Verdict"], rows)


def unplaced_html(report: ReportValue, link: Link) -> str:
    unplaced, total = len(report.unplaced.all_opinions), len(report.scored.opinions)
    if not unplaced:
        return ""
    attributes = link(Selection(report.unplaced.name))
    count = f'<a class="name" {attributes}>{unplaced:,} of {total:,} opinions</a>'
    return f'<p class="note">{count} ({share(unplaced, total)}) fit no theme.</p>'


def precision_html(report: ReportValue) -> str:
    if not (found := report.precision):
        return ""
    value, low, high = (f"{figure:.0%}" for figure in found.share)
    checked = (
        f"A reader checked a random sample of {found.checked} placements and confirmed "
        f"{found.right}: a precision of {value} (95% interval: {low} to {high}), before their "
        "corrections."
    )
    return notes_html([checked])
