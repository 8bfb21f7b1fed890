"""How the verdicts agree with a column of ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from semtree.core.grammar import CLASSES
from semtree.reviews.scoring.results import OK, Result


class Agreement(NamedTuple):
    """How the verdicts compare with the classes of a rating."""

    accuracy: float  # a share of the rows that have both
    two_way: bool  # no rating is neutral, so a neutral verdict counts by the way it leans
    confusion: dict[str, dict[str, int]]  # by the rating's class, then by verdict
    mistakes: list[int]  # the most confident first


def class_of(result: Result, *, two_way: bool) -> str | None:
    if two_way and result.sentiment == "neutral":
        return "positive" if (result.score or 0) > 0 else "negative"
    return result.sentiment


def agreement(results: Sequence[Result], classes: Sequence[str | None]) -> Agreement | None:
    """Return None if no row has both a verdict and a rating."""
    rated = {row: c for row, r in enumerate(results) if (c := classes[row]) and r.status == OK}
    if not rated:
        return None
    two_way = "neutral" not in classes
    confusion = {name: dict.fromkeys(CLASSES, 0) for name in CLASSES if name in rated.values()}
    for row, name in rated.items():
        confusion[name][results[row].sentiment] += 1  # type: ignore[index]

    def sureness(row: int) -> tuple[bool, float]:
        """Opposite polarities come before a disagreement about neutral."""
        details = results[row].details
        opposite = "neutral" not in (rated[row], results[row].sentiment)
        return opposite, details.confidence if details else 0.0

    wrong = [row for row, name in rated.items() if class_of(results[row], two_way=two_way) != name]
    wrong.sort(key=sureness, reverse=True)
    return Agreement(1 - len(wrong) / len(rated), two_way, dict(confusion), wrong)  # type: ignore[arg-type]
