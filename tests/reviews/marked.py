"""Surveys whose opinions are written by hand, so that no model's weights matter."""

import re

from semtree.reviews.library import Report
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.report.survey import Survey
from semtree.reviews.scoring.results import Details, PlacedOpinion, Result
from semtree.tables.table import Table


def review_of(marked):
    """Read "The [staff] were {-rude}. {+Lovely}.": each sentence's opinions share its target."""
    text, opinions = "", []
    for sentence in re.split(r"(?<=\. )", marked):
        start, target, own = len(text), (None, None), []
        for piece in re.split(r"(\[.*?\]|\{.*?\})", sentence):
            words = piece[1:-1] if piece[:1] == "[" else piece[2:-1] if piece[:1] == "{" else piece
            place = len(text), len(text := text + words)
            if piece[:1] == "[":
                target = place
            elif piece[:1] == "{":
                own.append(("positive" if piece[1] == "+" else "negative", *place))
        opinions += [PlacedOpinion(*o, *target, start, len(text.rstrip())) for o in own]
    if not text:
        return text, Result(None, None, None, "empty")
    verdict = opinions[-1].label if opinions else "neutral"
    score = {"positive": 0.9, "neutral": 0.0, "negative": -0.9}[verdict]
    return text, Result(verdict, score, "", "ok", None, Details(0.9, (), tuple(opinions)))


def report_of(marked, themes=None, *, period=None, by=None, name="reviews.csv", **columns):
    """Other columns are used as they are guessed. Rows are numbered from 2, as below a header."""
    texts, results = zip(*map(review_of, marked), strict=True)
    rows = [list(row) for row in zip(texts, *columns.values(), strict=True)]
    numbers = range(2, len(rows) + 2)
    sheet = Sheet(
        Table(name, ("text", *columns), lambda: iter(rows), len(rows), row_numbers=numbers)
    )
    choices = sheet.choose(0, None, None, period, None, by)
    return Report(Survey(sheet, 0, results, "by-hand"), choices, themes)


def counts(report):
    return {theme.name: (theme.negative, theme.positive) for theme in report.themes}
