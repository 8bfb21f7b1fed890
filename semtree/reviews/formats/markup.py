"""A report's words and quotes as HTML, for the app and for a page that stands alone.

In the app, a `Link` gives an element the attributes that make it lead to its reviews.
"""

from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from itertools import groupby

from semtree.core.grammar import CLASSES
from semtree.render.tables import table
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.findings import Selection, rating_words, reviews, share
from semtree.reviews.report.ratings import Agreement
from semtree.reviews.report.statistics import Estimate
from semtree.reviews.report.suggestions import Suggestion
from semtree.reviews.report.summary import Summary
from semtree.reviews.report.survey import Survey
from semtree.reviews.scoring.results import OK, PlacedOpinion
from semtree.tables.ratings import Rating
from semtree.util.quoting import in_html, shortened

Link = Callable[[Selection], str]

STYLE = (files("semtree.reviews.formats") / "style.css").read_text("utf-8")
BEST_FIRST = tuple(reversed(CLASSES))
_AROUND_OPINION, _LONGEST_REVIEW = 160, 400  # characters


def no_link(_: Selection) -> str:
    return ""


def notes_html(notes: Iterable[str | None]) -> str:
    return "".join(f'<p class="note">{in_html(note)}</p>' for note in notes if note)


def totals_html(summary: Summary, link: Link = no_link) -> str:
    survey = summary.survey
    chips = (
        f'<span class="tag {name}" {link(Selection(label=name))}><b>'
        f"{share(len(rows), len(survey.counted))}</b> {name} ({len(rows):,})</span>"
        for name in BEST_FIRST
        for rows in [survey.by_verdict[name]]
    )
    entries = len(survey.lexicon)
    lexicon = f"A lexicon of {entries:,} {'entry' if entries == 1 else 'entries'} applies."
    notes = summary.left_out_note, lexicon if entries else None
    return f'<p class="totals">{" ".join(chips)}</p>' + notes_html(notes)


def findings_html(summary: Summary, link: Link = no_link) -> str:
    if not summary.findings:
        return "<p>Nothing does: too few reviews praise or criticise the same thing.</p>"
    items = (f"<li><a {link(f.selection)}>{in_html(f.text)}</a></li>" for f in summary.findings)
    return f'<ul class="findings">{"".join(items)}</ul>'


def net_words(net: Estimate) -> str:
    value, low, high = (f"{round(100 * figure):+}".replace("-", "−") for figure in net)
    return f"<b>{value}</b> (95% interval: {low} to {high})"


def theme_figures(summary: Summary, theme: Theme, link: Link = no_link) -> str:
    """Say how many reviews criticise and praise a theme, and how the complaints are rated."""
    total, verbs = len(summary.survey.counted), {"negative": "criticise", "positive": "praise"}
    chips = " ".join(
        f'<span class="tag {label}" {link(Selection(theme.name, label))}><b>{len(rows):,}</b> '
        f"{verbs[label]} ({share(len(rows), total)})</span>"
        for label, rows in theme.rows.items()
    )
    text = f"Net sentiment: {net_words(theme.net)}." if theme.reviews else ""
    if summary.rating and (effect := summary.rating_effects.get(theme.name)):
        text += f" Reviews that complain of it {rating_words(effect, summary.rating)}."
    elif summary.rating and theme.negative:
        text += " Too few rated reviews complain of it alone to say how they are rated."
    terms = notes_html([f"Terms: {', '.join(theme.terms)}."])
    return f'<p class="totals">{chips}</p><p>{text}</p>{terms}'


def wordings(theme: Theme, label: str) -> str:
    """Return the commonest wordings of one side, as plain text."""
    phrases = (f"“{shortened(words, 50)}” ({count:,})" for words, count in theme.phrases(label))
    return ", ".join(phrases)


def marked(text: str, start: int, end: int, opinions: Sequence[PlacedOpinion]) -> str:
    """Return a stretch of a review with its opinions coloured and their targets underlined."""
    kinds = [""] * (end - start)
    spans = [(o.target_start or 0, o.target_end or 0, "target") for o in opinions]
    spans += [(o.start, o.end, o.label) for o in opinions]
    for first, last, kind in spans:
        for at in range(max(first, start), min(last, end)):
            kinds[at - start] = kind
    parts, position = [], 0
    for kind, run in groupby(kinds):
        length = len(list(run))
        words = in_html(text[start + position : start + position + length])
        tag = "u" if kind == "target" else "mark"
        parts.append(f'<{tag} class="{kind}">{words}</{tag}>' if kind else words)
        position += length
    return "".join(parts)


def quote_html(
    survey: Survey,
    row: int,
    about: PlacedOpinion | None = None,
    remark: str = "",
    attributes: str = "",
) -> str:
    """Quote the sentence of an opinion or, with none, the start of a review."""
    text, result = survey.texts[row], survey.results[row]
    start, end, first, last = 0, min(len(text), _LONGEST_REVIEW), 0, len(text)
    opinions: Sequence[PlacedOpinion] = result.opinions
    if about:
        first, last = about.sentence_start, about.sentence_end
        start, end = (
            max(first, about.start - _AROUND_OPINION),
            min(last, about.end + _AROUND_OPINION),
        )
        alike = (o for o in opinions if o.label == about.label and o.target_end)
        same_target = (o for o in alike if o.target_end == about.target_end)
        opinions = [*same_target, about]
    start = text.find(" ", start, start + 20) + 1 or start if start > first else start
    end = max(text.rfind(" ", end - 20, end), 0) or end if end < last else end
    words = "… " * (start > first) + marked(text, start, end, opinions) + " …" * (end < last)
    verdict = f"{result.sentiment} review" if result.status == OK else result.status
    source = " · ".join(filter(None, (f"Row {survey.row_number(row)}", verdict, remark)))
    return f"<blockquote {attributes}>{words} <small>{in_html(source)}</small></blockquote>"


def rating_remark(summary: Summary, row: int) -> str:
    if summary.choices.rating is None:
        return ""
    sheet, column = summary.survey.sheet, summary.choices.rating
    value = sheet.values(column)[row].strip()
    return f"{shortened(sheet.titles[column], 30)}: {value[:30]}" if value else ""


def agreement_html(found: Agreement) -> str:
    leaning = " No rating is neutral, so a neutral verdict counts by the way it leans."
    rows = (
        (
            f"Rated {name}",
            *(f"<b>{n:,}</b>" if verdict == name else f"{n:,}" for verdict, n in row.items()),
        )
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
