"""How the verdicts agree with a column of ratings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semtree.core.grammar.definition import CLASSES
from semtree.reviews.scoring.scored import Positions, ScoredTexts

_NEUTRAL = CLASSES.index("neutral")


class Agreement(NamedTuple):
    """How the verdicts compare with the classes of a rating."""

    accuracy: float  # a share of the rows that have both
    two_way: bool  # no rating is neutral, so a neutral verdict counts by the way it leans
    confusion: dict[str, dict[str, int]]  # by the rating's class, then by verdict
    mistakes: Positions  # rows, the most confident first


def class_of(verdict: str | None, score: float | None, *, two_way: bool) -> str | None:
    """Return the class to compare with a rating's: with `two_way`, neutral is the way it leans."""
    if two_way and verdict == "neutral":
        return "positive" if (score or 0) > 0 else "negative"
    return verdict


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
    pairs = zip(verdicts.tolist(), records["score"].tolist(), strict=True)
    said = (class_of(CLASSES[verdict], score, two_way=two_way) for verdict, score in pairs)
    wrong = np.flatnonzero([own != classes[row] for own, row in zip(said, rows, strict=True)])
    # Opposite polarities come before a disagreement about neutral.
    about_neutral = (verdicts[wrong] == _NEUTRAL) | (rated[wrong] == _NEUTRAL)
    order = np.lexsort((-records["confidence"][wrong], about_neutral))
    return Agreement(1 - len(wrong) / len(rows), two_way, confusion, rows[wrong[order]])
