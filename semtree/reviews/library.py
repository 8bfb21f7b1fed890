"""The library's report on many reviews, and its three formats."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self

from semtree import store
from semtree.lexicon import Lexicon
from semtree.reviews.formats import report_data, report_page
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.report.suggestions import Rescore, suggest
from semtree.reviews.report.summary import Summary
from semtree.reviews.report.survey import Survey
from semtree.reviews.scoring.pipeline import results_of
from semtree.reviews.scoring.results import score
from semtree.reviews.themes.definitions import Themes
from semtree.tables import columns, writing
from semtree.tables.reading import open_table
from semtree.tables.table import Layout, Table
from semtree.util.errors import SemtreeError
from semtree.util.files import replacing
from semtree.util.overwriting import check_output

if TYPE_CHECKING:
    import pandas as pd

    from semtree.models.semantic.model import Model

FORMATS = ("html", "xlsx", "json")


class Report(Summary):
    """What many reviews praise and criticise. Get one from `semtree.report`."""

    def __repr__(self) -> str:
        return (
            f"<semtree.Report on {len(self.survey.counted):,} reviews: {len(self.themes)} themes>"
        )

    def with_themes(self, themes: Themes) -> Self:
        """Count the same opinions by other themes. The model does not run again."""
        counted = type(self)(self.survey, self.choices, themes)
        counted.suggestions = self.suggestions
        return counted

    def look_for_suggestions(self, rescore: Rescore) -> None:
        """Fill `suggestions`, which needs a rating and scores a few hundred reviews again."""
        self.suggestions = suggest(self.survey, self.rating, rescore) if self.rating else []

    def opinions(self) -> "pd.DataFrame":
        """Return a row for each opinion and theme, as in the workbook."""
        import pandas as pd

        header, *rows = report_data.opinion_rows(self)
        return pd.DataFrame(rows, columns=header)

    def to_dict(self) -> dict[str, Any]:
        return report_data.to_dict(self)

    def to_html(self) -> str:
        """Return a page that needs no other file and runs no script."""
        return report_page.to_html(self)

    def write(self, file: IO[bytes], format: str) -> None:
        """Write one of `FORMATS` to a binary stream."""
        if format not in FORMATS:
            raise SemtreeError(f"a report is written as {', '.join(FORMATS)}, not as {format!r}")
        if format == "xlsx":
            writing.write_sheets(file, report_data.to_sheets(self))
            return
        as_json = partial(json.dumps, ensure_ascii=False, allow_nan=False)
        text = self.to_html() if format == "html" else as_json(self.to_dict())
        file.write(text.encode(errors="backslashreplace") + b"\n")

    def save(self, path: str | Path) -> None:
        """Write an HTML, XLSX or JSON file, as the path's suffix says."""
        check_output(path, self.survey.sheet.table.path)
        with replacing(Path(path)) as file:
            self.write(file, Path(path).suffix.lower().lstrip("."))


def report(
    reviews: "str | Path | pd.DataFrame | Iterable[str]",
    model: "Model | str | Path" = store.DEFAULT_MODEL,
    *,
    column: str | None = None,
    sheet: str | None = None,
    lexicon: Mapping[str, str] | None = None,
    themes: Themes | str | Path | None = None,
    date: str | None = None,
    date_order: str | None = None,
    period: str | None = None,
    rating: str | None = None,
    by: str | Sequence[str] | None = None,
) -> Report:
    """Find the themes of a file, a data frame or a list of texts.

    A column that is not named is guessed; "" leaves out the date, the rating or the groups.
    """
    from semtree.models.semantic.model import Model

    saved = Themes.read(themes) if isinstance(themes, str | Path) else themes
    table = Sheet(_as_table(reviews, sheet))
    text_column = columns.find_column(table.table, column) if column else table.columns.text()
    groupings = [by] if isinstance(by, str) else by
    choices = table.choose(text_column, date, date_order, period, rating, groupings)
    loaded = Model.load(model) if isinstance(model, str | Path) else model
    if not isinstance(loaded, Model):
        raise SemtreeError(f"{loaded!r} gives no opinions; only a semantic-tree model does")
    entries = lexicon if isinstance(lexicon, Lexicon) else Lexicon(lexicon, loaded.grammar)
    scorer = partial(score, loaded, details=True)
    results = list(results_of(table.values(text_column), partial(scorer, lexicon=entries)))
    found = Report(Survey(table, text_column, results, loaded.name, entries), choices, saved)
    found.look_for_suggestions(scorer)
    return found


def _as_table(reviews: Any, sheet: str | None) -> Table:
    if isinstance(reviews, str | Path):
        return open_table(Path(reviews), Layout(sheet=sheet))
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
