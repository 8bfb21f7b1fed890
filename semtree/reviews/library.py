"""The library's report on many reviews."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

import numpy as np

from semtree import store
from semtree.reviews.formats import FORMATS, json_object, page, workbook
from semtree.reviews.report.building import build
from semtree.reviews.report.counting import ScoredFile
from semtree.reviews.report.selection import Selection
from semtree.reviews.report.sheet import Choices, Sheet
from semtree.reviews.report.suggestions import Rescore, suggest
from semtree.reviews.report.value import ReportValue
from semtree.reviews.scoring.pipeline import Scorer, check_gives_opinions
from semtree.reviews.scoring.results import Result
from semtree.reviews.themes.codebook import Themes
from semtree.reviews.themes.quotes import Quote, quote_of
from semtree.tables import writing
from semtree.tables.reading import open_table
from semtree.tables.table import Layout, Table
from semtree.util.errors import SemtreeError
from semtree.util.files import format_by_suffix, replacing
from semtree.util.overwriting import check_output

if TYPE_CHECKING:
    import pandas as pd

    from semtree.models.semantic.model import Model


class Report(ReportValue):
    """What many reviews complain of, praise and ask for. Get one from `semtree.report`."""

    @classmethod
    def of(
        cls,
        file: ScoredFile,
        choices: Choices,
        themes: Themes | None = None,
        column: int | None = None,
    ) -> Self:
        """Report on a column of a scored file, by default its first."""
        column = next(iter(file.columns)) if column is None else column
        return cls(**vars(build(file, column, choices, themes or Themes())))

    @classmethod
    def of_results(
        cls,
        sheet: Sheet,
        columns: Sequence[int],
        results: Iterable[Result],
        scorer: Scorer,
        choices: Choices,
        themes: Themes | None,
    ) -> Self:
        """Report on what a scorer made of `sheet.stacked(columns)`, with suggested entries."""
        file = ScoredFile.of(sheet, columns, results, scorer.model.name, scorer.lexicon)
        return cls.of(file, choices, themes).with_suggestions(scorer.rescore)

    def __repr__(self) -> str:
        return f"<semtree.Report on {self.reviews:,} reviews: {len(self.themes)} themes>"

    @cached_property
    def questions(self) -> list[Self]:
        """A report for each open question of a survey; for a file of reviews, just this one."""
        return [self if at == self.column else self._question(at) for at in self.file.columns]

    def _question(self, column: int) -> Self:
        built = self.of(self.file, self.choices, self.given_themes, column)
        return replace(built, checked=self.checked, suggested=self.suggested)

    def with_themes(self, themes: Themes) -> Self:
        """Count the same opinions by other themes. The model does not run again."""
        counted = self.of(self.file, self.choices, themes, self.column)
        return replace(counted, suggested=self.suggested)

    def with_suggestions(self, rescore: Rescore) -> Self:
        """Look for lexicon entries, which needs a rating and scores a few hundred reviews again."""
        found = {
            column: suggest(scored, self.file.lexicon, self.rating, rescore) if self.rating else []
            for column, scored in self.file.columns.items()
        }
        return replace(self, suggested=found)

    def quotes(self, theme: str, label: str | None = None, issue: str | None = None) -> list[Quote]:
        """Return every opinion that counts under a theme, one side of it, or an issue there."""
        counted = self.counted_opinions(Selection(theme, label, issue=issue))
        return [quote_of(self.scored, at) for at in counted]

    def move(self, quote: Quote, theme: str) -> tuple[Self, list[Quote]]:
        """Count a quote's opinion, and those like it, under another theme.

        Return the new report, whose `definitions` keep the move, and the opinions that moved.
        """
        if quote.opinion is None:
            raise SemtreeError("the quote is of a whole review; take one from `quotes`")
        example = quote.opinion.passage(self.scored[quote.row][0])
        moved = self.with_themes(self.definitions.with_moved(theme, example))
        after = moved.counted_opinions(Selection(theme))
        if quote.position not in after:
            raise SemtreeError(
                "a term of another theme holds this opinion, and a term always wins; "
                f"give the term to {theme!r}"
            )
        had = any(own.name == theme for own in self.all_themes)
        arrived = np.setdiff1d(after, self.counted_opinions(Selection(theme))) if had else after
        return moved, [quote_of(self.scored, at) for at in arrived]

    def opinions(self) -> "pd.DataFrame":
        """Return a row for each opinion and theme, as in the workbook."""
        import pandas as pd

        header, *rows = workbook.opinion_rows(self)
        return pd.DataFrame(rows, columns=header)

    def to_dict(self) -> dict[str, Any]:
        return json_object.to_dict(self, self.questions)

    def to_html(self) -> str:
        """Return a page that needs no other file and runs no script."""
        return page.to_html(self.questions)

    def write(self, file: IO[bytes], format: str) -> None:
        """Write one of `FORMATS` to a binary stream."""
        if format not in FORMATS:
            raise SemtreeError(f"a report is written as {', '.join(FORMATS)}, not as {format!r}")
        if format == "xlsx":
            writing.write_sheets(file, workbook.to_sheets(self.questions))
            return
        as_json = partial(json.dumps, ensure_ascii=False, allow_nan=False)
        text = self.to_html() if format == "html" else as_json(self.to_dict())
        file.write(text.encode(errors="backslashreplace") + b"\n")

    def save(self, path: str | Path) -> None:
        """Write an HTML, XLSX or JSON file, as the path's suffix says."""
        check_output(path, self.file.sheet.table.path)
        with replacing(Path(path)) as file:
            self.write(file, format_by_suffix(path))


def report(
    reviews: "str | Path | pd.DataFrame | Iterable[str]",
    model: "Model | str | Path" = store.DEFAULT_MODEL,
    *,
    column: str | Sequence[str] | None = None,
    sheet: str | None = None,
    lexicon: Mapping[str, str] | None = None,
    themes: Themes | str | Path | None = None,
    date: str | None = None,
    date_order: str | None = None,
    period: str | None = None,
    rating: str | None = None,
    by: str | Sequence[str] | None = None,
    compare: Sequence[str] | None = None,
) -> Report:
    """Find the themes and issues of a file, a data frame or a list of texts.

    A column that is not named is guessed; "" leaves out the date, the rating or the groups.
    `column` may name several open questions, and `compare` names two periods or two groups.
    """
    from semtree.models.semantic.model import Model
    from semtree.models.semantic.prediction import checked_lexicon

    saved = Themes.read(themes) if isinstance(themes, str | Path) else themes
    named = [column] if column and isinstance(column, str) else column or ()
    table = Sheet(_as_table(reviews, sheet, named[0] if named else None))
    columns = table.text_columns(named)
    groupings = [by] if isinstance(by, str) else by
    choices = table.choose(columns[0], date, date_order, period, rating, groupings, compare)
    loaded = Model.load(model) if isinstance(model, str | Path) else model
    check_gives_opinions(loaded)
    scorer = Scorer.for_report(loaded, checked_lexicon(lexicon, loaded.grammar, loaded.name))
    results = scorer.results(table.stacked(columns))
    return Report.of_results(table, columns, results, scorer, choices, saved)


def _as_table(reviews: Any, sheet: str | None, column: str | None) -> Table:
    if isinstance(reviews, str | Path):
        return open_table(Path(reviews), Layout(sheet=sheet), column=column)
    if hasattr(reviews, "columns"):
        names = tuple(map(str, reviews.columns))
        rows = reviews.astype(object).where(reviews.notna(), None).to_numpy().tolist()
    elif isinstance(reviews, Iterable) and not isinstance(reviews, Mapping | bytes):
        names, rows = ("text",), [[text] for text in reviews]
        if any(isinstance(text, Mapping | list | tuple) for (text,) in rows):
            raise SemtreeError("expected texts; for rows with several fields, pass a data frame")
    else:
        raise SemtreeError("expected a file's path, a data frame or a list of texts")
    if not rows or not names:
        raise SemtreeError("there are no reviews")
    return Table("Reviews", names, lambda: iter(rows), len(rows))
