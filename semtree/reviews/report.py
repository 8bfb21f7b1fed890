"""The overview of a survey as HTML: pieces for the app, and a page that stands alone."""

from collections import Counter
from collections.abc import Mapping, Sequence

import pandas as pd

from semtree.grammar import CLASSES, NAMES
from semtree.quoting import in_html, shortened
from semtree.render.html import chip, page
from semtree.render.palette import LABEL_OF, class_colour
from semtree.render.tables import table
from semtree.reviews import overview
from semtree.reviews.scoring import OK
from semtree.reviews.survey import Review, Survey

_EXAMPLES = 3  # reviews shown for each topic


def split_html(counts: pd.DataFrame) -> str:
    """Draw counts [group, class] as a bar for each group."""

    def bar(row: pd.Series) -> str:
        parts = (
            f'<span style="flex:{row[name]};background:{class_colour(name).fill}" '
            f'title="{row[name]:,} {name}">{f"{share:.0%}" if share >= 0.07 else ""}</span>'
            for name in reversed(CLASSES)
            if (share := row[name] / row.sum())
        )
        return f'<div class="split">{"".join(parts)}</div>'

    key = " ".join(chip(LABEL_OF[name], name) for name in reversed(CLASSES))
    rows = (
        (in_html(shortened(str(group).removesuffix(" 00:00:00"), 40)), f"{row.sum():,}", bar(row))
        for group, row in counts.iterrows()
        if row.sum()
    )
    return table(("", "Reviews", key), rows, "splits")


def totals_html(reviews: Sequence[Review]) -> str:
    counts = overview.verdicts(reviews).value_counts()
    chips = (
        chip(
            LABEL_OF[name],
            f"<b>{counts[name] / max(1, counts.sum()):.0%}</b> {name} ({counts[name]:,})",
        )
        for name in reversed(CLASSES)
    )
    others = Counter(review.result.status for review in reviews if review.result.status != OK)
    left_out = ", ".join(f"{count:,} {status}" for status, count in others.items())
    note = f" <small>Not counted: {left_out}.</small>" if left_out else ""
    return f'<p class="totals">{" ".join(chips)}{note}</p>'


def agreement_html(found: overview.Agreement) -> str:
    leaning = " No label is neutral, so a neutral verdict counts by the way it leans."
    rows = (
        (
            f"Labelled {label}",
            *(f"<b>{n:,}</b>" if c == label else f"{n:,}" for c, n in row.items()),
        )
        for label, row in found.confusion.iterrows()
    )
    return (
        f"<p>Accuracy: <b>{found.accuracy:.1%}</b> of {found.confusion.sum().sum():,} labelled "
        f"reviews.{leaning * found.two_way}</p>"
    ) + table(("", *(f"Judged {name}" for name in CLASSES)), rows)


def to_report(
    survey: Survey,
    title: str,
    splits: Mapping[str, pd.DataFrame],
    agreements: Mapping[str, overview.Agreement | None],
) -> str:
    """Return a page that needs no other file and runs no script."""
    reviews = survey.reviews
    parts = [f"<h1>{in_html(title)}</h1>", totals_html(reviews)]
    for heading, counts in splits.items():
        parts += [f"<h2>{in_html(heading)}</h2>", split_html(counts)]
    for polarity, verb in (("positive", "praised"), ("negative", "criticised")):
        for things in (True, False):
            parts.append(f"<h2>Most {verb} {'things' if things else 'phrases'}</h2>")
            for topic in overview.topics(reviews, polarity, things=things):
                parts.append(_topic_html(survey, topic))
    for column, found in agreements.items():
        if found:
            parts += [f"<h2>Against {in_html(column)}</h2>", agreement_html(found)]
            parts += [
                "<h3>The most confident mistakes</h3>",
                _rows_html(survey, found.mistakes[:10]),
            ]
    entries = ", ".join(f"“{p}” {NAMES[role]}" for p, role in (survey.lexicon or {}).items())
    parts.append(
        f"<p>Model: {in_html(survey.model.name)}. Lexicon: {in_html(entries) or 'none'}.</p>"
    )
    return page(title, "".join(parts))


def _topic_html(survey: Survey, topic: overview.Topic) -> str:
    shortest = sorted(topic.rows, key=lambda row: len(survey.texts[row]))[:_EXAMPLES]
    partners = f" ({in_html(', '.join(topic.partners))})" if topic.partners else ""
    return (
        f"<details><summary><b>{in_html(topic.name)}</b>: {len(topic.rows):,} "
        f"review{'s' * (len(topic.rows) > 1)}{partners}</summary>"
        f"{_rows_html(survey, shortest)}</details>"
    )


def _rows_html(survey: Survey, rows: Sequence[int]) -> str:
    def cells(row: int) -> tuple[str, ...]:
        sentiment, _, reason, *_ = survey.reviews[row].result
        verdict = chip(LABEL_OF[sentiment], sentiment) if sentiment else ""
        return (
            str(row + 1),
            verdict,
            in_html(shortened(survey.texts[row], 600)),
            in_html(reason or ""),
        )

    return table(("Row", "Verdict", "Review", "Reason"), map(cells, rows))
