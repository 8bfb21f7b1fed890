"""Everything that a report says of one column of texts. The page and the formats only draw it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from semtree.reviews.report.agreement import Agreement
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.checking import Precision
from semtree.reviews.report.comparing import Comparison
from semtree.reviews.report.counting import Issue, ScoredFile, Theme
from semtree.reviews.report.findings import Finding
from semtree.reviews.report.selection import Selection
from semtree.reviews.report.sheet import Choices
from semtree.reviews.report.statistics import Estimate
from semtree.reviews.report.suggestions import Suggestion
from semtree.reviews.scoring.scored import Positions, ScoredTexts
from semtree.reviews.themes.codebook import Themes
from semtree.tables.ratings import Rating
from semtree.util.errors import SemtreeError


@dataclass(frozen=True, eq=False, repr=False)
class ReportValue:
    """Rows are counted from 0, and every count is of reviews."""

    # What it was built from.
    file: ScoredFile
    column: int
    choices: Choices
    given_themes: Themes

    title: str
    verdicts: dict[str, Positions]  # the rows of each
    notes: list[str]  # what was left out or assumed

    definitions: Themes  # all themes, given or found, to edit or to count another file with
    all_themes: list[Theme]  # with the hidden ones and the rivals
    themes: list[Theme]  # the most criticised first, and the general ones last
    rivals: list[Theme]
    unplaced: Theme  # the opinions that fit no theme

    complaints: list[Issue]  # what to fix first comes first
    praise: list[Issue]  # the largest first
    requests: list[Issue]  # the largest first
    findings: list[Finding]

    periods: Breakdown | None
    groupings: dict[int, Breakdown]  # by column
    change: Comparison | None  # of the latest periods with the earlier ones
    comparison: Comparison | None  # of the two periods or groups that were asked for

    rating: Rating | None
    agreement: Agreement | None
    rating_effects: dict[str, Estimate]  # by theme: how the rating differs where it is criticised
    issue_effects: dict[Issue, Estimate]  # the same, by issue

    # By column, so that the reports on a survey's other questions have theirs.
    checked: Mapping[int, Precision | None] = field(default_factory=dict)
    suggested: Mapping[int, Sequence[Suggestion]] = field(default_factory=dict)

    @property
    def precision(self) -> Precision | None:
        """Of the placements, if a reader has checked a sample."""
        return self.checked.get(self.column)

    @property
    def suggestions(self) -> Sequence[Suggestion] | None:
        """Lexicon entries, or None until they are looked for."""
        return self.suggested.get(self.column)

    @property
    def scored(self) -> ScoredTexts:
        return self.file.columns[self.column]

    @property
    def reviews(self) -> int:
        """How many reviews are counted."""
        return len(self.scored.counted)

    @property
    def comparisons(self) -> list[Comparison]:
        """Those that were made, with the one that was asked for first."""
        return [found for found in (self.comparison, self.change) if found]

    def row_number(self, row: int) -> int:
        """Return the number that a spreadsheet shows beside a row."""
        return self.file.sheet.table.row_numbers[row]

    def theme(self, name: str) -> Theme:
        if not (found := [t for t in (*self.all_themes, self.unplaced) if t.name == name]):
            raise SemtreeError(f"there is no theme {name!r}")
        return found[0]

    def counted_opinions(self, selection: Selection) -> Positions:
        """Return the opinions of a selection's theme or issue, in any group."""
        if selection.theme is None:
            return np.zeros(0, np.intp)
        theme = self.theme(selection.theme)
        for issue in (*theme.issues, *theme.requests):
            if (issue.name, issue.label) == (selection.issue, selection.label):
                return issue.opinions
        if selection.issue is not None:
            raise SemtreeError(f"there is no issue {selection.issue!r}")
        return theme.opinions[selection.label] if selection.label else theme.all_opinions

    def rows(self, selection: Selection) -> Positions:
        """Return the reviews of a selection, in the file's order."""
        if selection.rows:
            return np.array(selection.rows, np.intp)
        if selection.theme is not None:
            rows = self.scored.rows_of(self.counted_opinions(selection))
        else:
            rows = self.verdicts[selection.label] if selection.label else self.scored.counted
        if not selection.groups:
            return rows
        breakdown = self.file.sheet.breakdown_with(selection.groups, selection.column, self.choices)
        if not breakdown:  # the periods have changed since
            return rows[:0]
        return rows[breakdown.holds(selection.groups)[rows]]
