"""A report's words and quotes as HTML, for the app and for a page that stands alone.

A `Link` gives an element the attributes that make it lead to its reviews.
"""

from collections.abc import Callable, Iterable
from importlib.resources import files

from semtree.core.grammar.definition import CLASSES
from semtree.render.numbers import signed
from semtree.render.tables import table
from semtree.reviews.report.agreement import Agreement
from semtree.reviews.report.counting import Theme, subjects
from semtree.reviews.report.findings import rating_words
from semtree.reviews.report.selection import Selection, reviews, share
from semtree.reviews.report.statistics import Estimate
from semtree.reviews.report.suggestions import Suggestion
from semtree.reviews.report.value import ReportValue
from semtree.reviews.themes.quotes import Quote
from semtree.tables.ratings import Rating
from semtree.util.quoting import in_html, shortened

Link = Callable[[Selection], str]

STYLE = (files("semtree.reviews.formats") / "style.css").read_text("utf-8")
BEST_FIRST = tuple(reversed(CLASSES))
VERBS = {"negative": "criticise", "positive": "praise"}


def no_link(_: Selection) -> str:
    return ""


def notes_html(notes: Iterable[str | None]) -> str:
    return "".join(f'<p class="note">{in_html(note)}</p>' for note in notes if note)


def count_html(count: int, total: int, attributes: str) -> str:
    return f'<a class="count" {attributes if count else ""}>{count:,} ({share(count, total)})</a>'


def selection_title(report: ReportValue, selection: Selection) -> str:
    """Say in plain text which reviews are selected."""
    name, label, column, groups, given, issue = selection
    if given:
        return "The reviews behind a suggestion"
    verb = VERBS[label] if label else "have an opinion of"
    what = f"Reviews that {verb} “{name}”" if name else f"{label or 'all'} reviews"
    if name == report.unplaced.name:
        what = "Opinions that fit no theme"
    if issue:
        what = f"Reviews that say “{shortened(issue, 60)}”"
    if groups and column is None:
        what += f", {groups[0]}" + f" to {groups[-1]}" * (len(groups) > 1)
    elif groups and column is not None:
        title = shortened(report.file.sheet.titles[column], 40)
        what += f", where {title} is “{shortened(groups[0], 40)}”"
    return what[0].upper() + what[1:]


def totals_html(report: ReportValue, link: Link = no_link, lead: str = "") -> str:
    """Show the verdicts' shares, and below them all that was left out or assumed."""
    chips = (
        f'<span class="tag {name}" {link(Selection(label=name))}><b>'
        f"{share(len(rows), report.reviews)}</b> {name} ({len(rows):,})</span>"
        for name in BEST_FIRST
        for rows in [report.verdicts[name]]
    )
    entries = len(report.file.lexicon)
    lexicon = f"A lexicon of {entries:,} {'entry' if entries == 1 else 'entries'} applies."
    notes = *report.notes, lexicon if entries else None
    return f'<p class="totals">{lead}{" ".join(chips)}</p>' + notes_html(notes)


def findings_html(report: ReportValue, link: Link = no_link) -> str:
    if not report.findings:
        return "<p>Nothing does: too few reviews praise or criticise the same thing.</p>"
    items = (f"<li><a {link(f.selection)}>{in_html(f.text)}</a></li>" for f in report.findings)
    return f'<ul class="findings">{"".join(items)}</ul>'


def net_words(net: Estimate) -> str:
    value, low, high = (signed(100 * figure, 0) for figure in net)
    return f"<b>{value}</b> (95% interval: {low} to {high})"


def theme_figures(report: ReportValue, theme: Theme, link: Link = no_link) -> str:
    """Say how many reviews criticise and praise a theme, and how the complaints are rated."""
    chips = " ".join(
        f'<a class="tag {label}" {link(Selection(theme.name, label)) if len(rows) else ""}>'
        f"<b>{len(rows):,}</b> {VERBS[label]} ({share(len(rows), report.reviews)})</a>"
        for label, rows in theme.rows.items()
    )
    text = f"Net sentiment: {net_words(theme.net)}." if theme.reviews else ""
    if report.rating and (effect := report.rating_effects.get(theme.name)):
        text += f" Reviews that complain of it {rating_words(effect, report.rating)}."
    elif report.rating and theme.negative and theme in subjects(report.themes):
        text += " Too few rated reviews complain of it alone to say how they are rated."
    terms = notes_html([f"Terms: {', '.join(theme.terms)}." if theme.terms else None])
    return f'<p class="totals">{chips}</p><p>{text}</p>{terms}'


def quote_html(
    report: ReportValue,
    quote: Quote,
    attributes: str = "",
    remark: str | None = None,
    *,
    is_brief: bool = False,
) -> str:
    """Show a quote with its opinions coloured, their targets underlined, and its source."""

    def piece(words: str, mark: str) -> str:
        tag = "u" if mark == "target" else "mark"
        return f'<{tag} class="{mark}">{in_html(words)}</{tag}>' if mark else in_html(words)

    verdict = f"{quote.verdict} review" if quote.verdict in CLASSES else quote.verdict
    remark = rating_remark(report, quote.row) if remark is None else remark
    remarks = () if is_brief else (verdict, remark)
    source = " · ".join(filter(None, (f"Row {report.row_number(quote.row)}", *remarks)))
    words = "".join(piece(*own) for own in quote.pieces)
    attributes = "" if attributes.startswith("href") else attributes  # only an anchor has one
    kind = ' class="brief"' * is_brief
    return f"<blockquote{kind} {attributes}>{words} <small>{in_html(source)}</small></blockquote>"


def rating_remark(report: ReportValue, row: int) -> str:
    if report.choices.rating is None:
        return ""
    sheet, column = report.file.sheet, report.choices.rating
    value = sheet.values(column)[row].strip()
    return f"{shortened(sheet.titles[column], 30)}: {value[:30]}" if value else ""


def agreement_html(found: Agreement) -> str:
    leaning = " No rating is neutral, so a neutral verdict counts by the way it leans."
    rows = (
        [f"Rated {name}", *(f"<b>{n:,}</b>" if x == name else f"{n:,}" for x, n in row.items())]
        for name, row in found.confusion.items()
    )
    rated = sum(sum(row.values()) for row in found.confusion.values())
    return (
        f"<p>The verdict agrees with the rating in <b>{found.accuracy:.1%}</b> of {rated:,} rated "
        f"reviews.{leaning * found.two_way}</p>"
    ) + table(("", *(f"Judged {name}" for name in CLASSES)), rows)


def suggestion_html(found: Suggestion, rating: Rating) -> str:
    return (
        f"<p><b>Make “{in_html(found.word)}” {found.role}.</b> It is read as {found.read_as} in "
        f"{reviews(len(found.rows))}, which are rated {found.mean_rating:.1f} {rating.unit} on "
        f"average, against {found.usual_rating:.1f} for other {found.read_as} words. Tried on "
        f"{found.tried:,} of them, the entry changes {found.changed:,} of the verdicts, and "
        f"{found.agreed_after:,} agree with the rating instead of {found.agreed_before:,}.</p>"
    )
