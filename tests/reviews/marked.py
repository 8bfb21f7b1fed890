"""Reports whose opinions are written by hand, so that no model's weights matter."""

import re

from semtree import Lexicon, Themes
from semtree.reviews.library import Report
from semtree.reviews.report.counting import ScoredFile
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.scoring.results import Details, PlacedOpinion, Result, with_embeddings
from semtree.tables.table import Table

_MARKS = {
    "+": ("positive", "opinion", 2.0),
    "-": ("negative", "opinion", -2.0),
    "!": ("negative", "opinion", -3.0),
    "?": ("negative", "request", -1.0),
}


def review_of(marked):
    """Read "The [staff] were {-rude}. {+Lovely}.": each sentence's opinions share its target.

    "{?add a lid}" is a request, and "{!vile}" a complaint of the greatest strength.
    """
    text, opinions = "", []
    for sentence in re.split(r"(?<=[.?] )", marked):
        start, target, own = len(text), (None, None), []
        for piece in re.split(r"(\[.*?\]|\{.*?\})", sentence):
            words = piece[1:-1] if piece[:1] == "[" else piece[2:-1] if piece[:1] == "{" else piece
            place = len(text), len(text := text + words)
            if piece[:1] == "[":
                target = place
            elif piece[:1] == "{":
                own.append((piece[1], place))
        opinions += [
            PlacedOpinion(
                _MARKS[mark][0], *place, *target, start, len(text.rstrip()), *_MARKS[mark][1:]
            )
            for mark, place in own
        ]
    if not text:
        return text, Result(None, None, None, "empty")
    verdict = opinions[-1].label if opinions else "neutral"
    score = {"positive": 0.9, "neutral": 0.0, "negative": -0.9}[verdict]
    return text, Result(verdict, score, "", "ok", None, Details(0.9, (), tuple(opinions)))


def embedded(marked):
    """Return texts and their results, as a scorer for a report gives them."""
    texts, results = zip(*map(review_of, marked), strict=True)
    return texts, with_embeddings(texts, results)


def report_of(
    marked, themes=None, *, period=None, by=None, compare=None, name="reviews.csv", **columns
):
    """Other columns are used as they are guessed. Rows are numbered from 2, as below a header."""
    texts, results = embedded(marked)
    rows = [list(row) for row in zip(texts, *columns.values(), strict=True)]
    numbers = range(2, len(rows) + 2)
    sheet = Sheet(
        Table(name, ("text", *columns), lambda: iter(rows), len(rows), row_numbers=numbers)
    )
    choices = sheet.choose(0, None, None, period, None, by, compare)
    return Report.of(ScoredFile.of(sheet, [0], results, "by-hand", Lexicon()), choices, themes)


def by_terms(*terms):
    """Return themes that the encoder has no part in."""
    return Themes((term.capitalize(), [term]) for term in terms)


def counts(report):
    return {t.name: (t.negative, t.positive) for t in report.themes if not t.general}
