"""How the verdicts agree with a column of ratings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semtree.core.grammar.definition import CLASSES
from semtree.reviews.scoring.results import Result
from semtree.reviews.scoring.scored import Positions, ScoredTexts

_NEGATIVE, _NEUTRAL, _POSITIVE = map(CLASSES.index, ("negative", "neutral", "positive"))


class Agreement(NamedTuple):
    """How the verdicts compare with the classes of a rating."""

    accuracy: float  # a share of the rows that have both
    two_way: bool  # no rating is neutral, so a neutral verdict counts by the way it leans
    confusion: dict[str, dict[str, int]]  # by the rating's class, then by verdict
    mistakes: Positions  # rows, the most confident first


def class_of(result: Result, *, two_way: bool) -> str | None:
    if two_way and result.sentiment == "neutral":
        return "positive" if (result.score or 0) > 0 else "negative"
    return result.sentiment


def agreement(scored: ScoredTexts, classes: Sequence[str | None]) -> Agreement | None:
    """Return None if no row has both a verdict and a rating."""
    rows = np.array([row for row in scored.counted if classes[row]], np.intp)
    if not rows.size:
        return None
    records = scored.verdicts[rows]
    rated = np.array([CLASSES.index(classes[row] or "") for row in rows])
    verdicts, two_way = records["verdict"], "neutral" not in classes
    confusion: dict[str, dict[str, int]] = {}
    for at in np.unique(rated):
        counts = np.bincount(verdicts[rated == at], minlength=len(CLASSES)).tolist()
        confusion[CLASSES[at]] = dict(zip(CLASSES, counts, strict=True))
    leaning = np.where(records["score"] > 0, _POSITIVE, _NEGATIVE)
    wrong = np.flatnonzero(np.where(two_way & (verdicts == _NEUTRAL), leaning, verdicts) != rated)
    # Opposite polarities come before a disagreement about neutral.
    about_neutral = (verdicts[wrong] == _NEUTRAL) | (rated[wrong] == _NEUTRAL)
    order = np.lexsort((-records["confidence"][wrong], about_neutral))
    return Agreement(1 - len(wrong) / len(rows), two_way, confusion, rows[wrong[order]])
