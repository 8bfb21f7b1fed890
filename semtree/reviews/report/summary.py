"""What the reviews of a file say together: themes, their figures, and findings."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.report import findings
from semtree.reviews.report.breakdowns import Breakdown
from semtree.reviews.report.counting import Theme
from semtree.reviews.report.findings import Finding, Selection
from semtree.reviews.report.ratings import Agreement, agreement
from semtree.reviews.report.sheet import Choices
from semtree.reviews.report.statistics import Estimate, effects_on
from semtree.reviews.report.suggestions import Suggestion
from semtree.reviews.report.survey import Survey
from semtree.reviews.themes.definitions import Definition, Themes
from semtree.tables.ratings import Rating
from semtree.util.errors import SemtreeError

_FEWEST_RATED = 10  # reviews, for a complaint or a praise to enter the regression
_MOST_REGRESSED, _ROWS_A_TERM = 80, 10
_STATUSES = {
    "empty": "with no text",
    "too long": "too long to read",
    "not English": "probably not in English, which is the only language that the model reads",
}


class Summary:
    """The figures of a report. Rows are counted from 0, and each figure is worked out once."""

    def __init__(
        self, survey: Survey, choices: Choices, saved_themes: Themes | None = None
    ) -> None:
        self.survey, self.choices, self.saved_themes = survey, choices, saved_themes or Themes()
        self.suggestions: Sequence[Suggestion] | None = None  # None until they are looked for
        self.all_themes = survey.theme_counter.count(self.saved_themes)  # with the hidden ones
        self.themes = [theme for theme in self.all_themes if not theme.hidden]

    @property
    def title(self) -> str:
        sheet = self.survey.sheet
        column = f": {sheet.titles[self.survey.column]}" if len(sheet.titles) > 1 else ""
        return Path(sheet.table.name).name + column

    @cached_property
    def definitions(self) -> Themes:
        """All themes, saved or found, to edit or to count another file with."""
        return Themes(Definition(t.name, t.terms, t.hidden, t.general) for t in self.all_themes)

    def theme(self, name: str) -> Theme:
        if not (found := [theme for theme in self.all_themes if theme.name == name]):
            raise SemtreeError(f"there is no theme {name!r}")
        return found[0]

    @property
    def periods(self) -> Breakdown | None:
        date, order, period = self.choices.date, self.choices.date_order, self.choices.period
        return None if date is None else self.survey.sheet.periods(date, order, period)

    @property
    def groupings(self) -> dict[int, Breakdown]:
        return {column: self.survey.sheet.groups(column) for column in self.choices.by}

    @property
    def rating(self) -> Rating | None:
        column = self.choices.rating
        return None if column is None else self.survey.sheet.rating(column)

    @cached_property
    def agreement(self) -> Agreement | None:
        return agreement(self.survey.results, self.rating.classes) if self.rating else None

    @cached_property
    def rating_effects(self) -> dict[str, Estimate]:
        """By theme: how the rating differs where it is criticised, other themes held equal."""
        if not self.rating:
            return {}
        ratings = np.full(len(self.survey.results), np.nan)
        ratings[self.survey.counted] = self.rating.numbers[self.survey.counted]
        rated = ~np.isnan(ratings)
        sizes = {
            (theme, label): int(rated[rows].sum())
            for theme in self.themes
            for label, rows in theme.rows.items()
        }
        frequent = [term for term in sizes if sizes[term] >= _FEWEST_RATED]
        most = min(_MOST_REGRESSED, int(rated.sum()) // _ROWS_A_TERM)
        terms = sorted(frequent, key=sizes.__getitem__, reverse=True)[:most]
        effects = effects_on(ratings, [theme.rows[label] for theme, label in terms])
        return {
            theme.name: effect
            for (theme, label), effect in zip(terms, effects, strict=True)
            if effect and label == "negative"
        }

    @cached_property
    def findings(self) -> list[Finding]:
        found = list(findings.largest(self.survey, [t for t in self.themes if not t.general]))
        if self.rating:
            found += findings.lowest_rated(self.rating_effects, self.rating)
        if self.periods:
            found += findings.rising(self.survey, self.themes, self.periods)
        for column, groups in self.groupings.items():
            found += findings.differences(self.survey, self.themes, groups, column)
        return found

    def rows(self, selection: Selection) -> NDArray[np.intp]:
        """Return the reviews of a selection, in the file's order."""
        name, label, column, groups, given = selection
        if given:
            return np.array(given, np.intp)
        if name is None:
            rows = self.survey.by_verdict[label] if label else self.survey.counted
        else:
            rows = self.theme(name).rows[label] if label else self.theme(name).all_rows
        if not groups:
            return rows
        breakdown = self.periods if column is None else self.survey.sheet.groups(column)
        if breakdown is None:
            return rows[:0]
        wanted = [at for at, group in enumerate(breakdown.names) if group in groups]
        return rows[np.isin(breakdown.group_of[rows], wanted)]

    @property
    def left_out_note(self) -> str | None:
        """Says which rows no figure counts, and why."""
        parts = [f"{n:,} {_STATUSES[status]}" for status, n in self.survey.left_out.items()]
        return f"Rows that are not counted: {'; '.join(parts)}." if parts else None

    @property
    def date_notes(self) -> list[str]:
        """Say how the dates were read, and which rows have none."""
        sheet, column, periods = self.survey.sheet, self.choices.date, self.periods
        if column is None or periods is None:
            return []
        notes, dates = [], sheet.dates_in_order(column, self.choices.date_order)
        if len(sheet.dates(column)) > 1:
            notes.append(
                f"The dates in “{periods.title}” can be read in several ways. "
                f"They are taken as {dates.order}."
            )
        if undated := int((periods.group_of[self.survey.counted] < 0).sum()):
            unread = "".join(
                f" For example, {sheet.values(column)[row][:40]!r} in row "
                f"{self.survey.row_number(row)} is not a date."
                for row in dates.unread[:1]
            )
            notes.append(
                f"The figures over time leave out {findings.reviews(undated)} without a date in "
                f"“{periods.title}”.{unread}"
            )
        return notes

    @property
    def notes(self) -> list[str]:
        """All that a reader should know about what was left out or assumed."""
        left_out = [self.left_out_note] if self.left_out_note else []
        left_out += self.survey.sheet.unused_notes(self.survey.column, self.choices)
        return [*left_out, *self.date_notes, *(self.rating.notes if self.rating else ())]
