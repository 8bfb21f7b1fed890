"""How the verdicts agree with a column of ratings."""

from typing import NamedTuple

import numpy as np

from semtree.core.grammar.definition import CLASSES
from semtree.core.results.verdicts import leaning
from semtree.reviews.scoring.scored import Positions, ScoredTexts
from semtree.tables.ratings import Rating

_NEUTRAL = CLASSES.index("neutral")


class Agreement(NamedTuple):
    """How the verdicts compare with the classes of a rating."""

    accuracy: float  # a share of the rows that have both
    two_way: bool  # no rating is neutral, so a neutral verdict counts by the way it leans
    confusion: dict[str, dict[str, int]]  # by the rating's class, then by verdict
    mistakes: Positions  # rows, the most confident first


def agrees(rating: Rating, row: int, verdict: str | None, score: float | None) -> bool:
    """Whether a verdict is a row's rating. If no rating is neutral, neutral is the way it leans."""
    leans = rating.two_way and verdict == "neutral"
    return rating.classes[row] == (leaning(score or 0) if leans else verdict)


def agreement(scored: ScoredTexts, rating: Rating) -> Agreement | None:
    """Return None if no row has both a verdict and a rating."""
    rows = np.array([row for row in scored.counted if rating.classes[row]], np.intp)
    if not rows.size:
        return None
    records = scored.verdicts[rows]
    rated = np.array([CLASSES.index(rating.classes[row] or "") for row in rows])
    verdicts = records["verdict"]
    confusion: dict[str, dict[str, int]] = {}
    for at in np.unique(rated):
        counts = np.bincount(verdicts[rated == at], minlength=len(CLASSES)).tolist()
        confusion[CLASSES[at]] = dict(zip(CLASSES, counts, strict=True))
    judged = zip(rows.tolist(), verdicts.tolist(), records["score"].tolist(), strict=True)
    wrong = np.flatnonzero([not agrees(rating, row, CLASSES[v], score) for row, v, score in judged])
    # Opposite polarities come before a disagreement about neutral.
    about_neutral = (verdicts[wrong] == _NEUTRAL) | (rated[wrong] == _NEUTRAL)
    order = np.lexsort((-records["confidence"][wrong], about_neutral))
    return Agreement(1 - len(wrong) / len(rows), rating.two_way, confusion, rows[wrong[order]])
