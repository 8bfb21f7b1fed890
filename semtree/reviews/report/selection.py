"""How a figure points to the reviews behind it, and how numbers of reviews are worded."""

from typing import NamedTuple

from semtree.reviews.report.counting import Issue


class Selection(NamedTuple):
    """Some reviews, described so that they can be found again after the results change."""

    theme: str | None = None
    label: str | None = None  # of their opinion of the theme; with no theme, their verdict
    column: int | None = None  # of the groups; None for periods
    groups: tuple[str, ...] = ()  # none means any
    rows: tuple[int, ...] = ()  # if given, just these
    issue: str | None = None  # of the theme

    @classmethod
    def of(cls, issue: Issue) -> "Selection":
        return cls(issue.theme, issue.label, issue=issue.name)


def share(count: int, total: int) -> str:
    part = count / total if total else 0
    return f"{part:.1%}" if 0 < part < 0.0995 else f"{part:.0%}"


def reviews(count: int) -> str:
    return f"{count:,} review{'' if count == 1 else 's'}"
