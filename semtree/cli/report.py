"""`semtree report`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from semtree.cli import options
from semtree.cli.files import announced, layout_of, opened_table, read_lexicon
from semtree.cli.messages import say
from semtree.reviews.formats import FORMATS
from semtree.reviews.report import PERIODS
from semtree.util.errors import SemtreeError
from semtree.util.files import opened_output
from semtree.util.overwriting import check_output

_ORDERS = ("day-first", "month-first", "year-first")
_OR_NONE = "Default: a guess; '' is none."


def report(
    file: options.TableFile,
    output: options.OutputFile = None,
    format: Annotated[
        str | None, options.choice("--format", FORMATS, "Default: by the output's suffix, or json.")
    ] = None,
    themes: Annotated[
        Path | None, Option("--themes", metavar="FILE", help="Count by this codebook.")
    ] = None,
    save_themes: Annotated[
        Path | None, Option("--save-themes", metavar="FILE", help="Also save the themes, to edit.")
    ] = None,
    date: Annotated[
        str | None, Option("--date", metavar="COLUMN", help=f"The column of dates. {_OR_NONE}")
    ] = None,
    date_order: Annotated[
        str | None, options.choice("--date-order", _ORDERS, "For dates such as 01/02/03.")
    ] = None,
    period: Annotated[
        str | None, options.choice("--period", PERIODS, "Default: one that suits the dates.")
    ] = None,
    rating: Annotated[
        str | None, Option("--rating", metavar="COLUMN", help=f"The column of ratings. {_OR_NONE}")
    ] = None,
    by: Annotated[
        list[str] | None,
        Option("--by", metavar="COLUMN", help=f"Compare its groups; may be repeated. {_OR_NONE}"),
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        Option("--compare", metavar="A B", help="Two periods, such as 2025-Q1, or two groups."),
    ] = None,
    lexicon: options.LexiconFile = None,
    model: options.Model = options.DEFAULT_MODEL,
    device: options.Device = "auto",
    base: options.Base = None,
    no_int8: options.NoInt8 = False,
    scheduler: options.Scheduler = None,
    column: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="COLUMN",
            help="The column of texts; repeat it for each open question. Default: a guess.",
        ),
    ] = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
) -> None:
    """Report what a file's reviews complain of, praise and ask for, and what changed."""
    from semtree.reviews.report.sheet import Sheet
    from semtree.reviews.scoring.pipeline import Scorer
    from semtree.reviews.scoring.predicting import scoring_for
    from semtree.reviews.scoring.workers import StoredModel
    from semtree.reviews.themes.codebook import Themes

    format = options.output_format(output, format, FORMATS, "json")
    check_output(output, file, lexicon, themes)
    in_place = bool(themes and save_themes and themes.resolve() == save_themes.resolve())
    check_output(save_themes, file, lexicon, updates="themes" if in_place else None)
    if output and save_themes and output.resolve() == save_themes.resolve():
        raise SemtreeError("the report and the themes need a file each")
    saved = Themes.read(themes) if themes else None
    entries, stored = read_lexicon(lexicon), StoredModel.find(model, device, base, int8=not no_int8)
    scorer = Scorer.for_report(stored, entries, scheduler)
    layout = layout_of(input_format, sheet, header, delimiter, encoding)
    with opened_table(file, layout, column[0] if column else None) as table:
        cached = Sheet(table)
    questions = cached.text_columns(column or ())
    for question in () if column else questions:
        announced(cached.table, question, "Text", "--column")
    choices = cached.choose(questions[0], date, date_order, period, rating, by or None, compare)
    guesses = [("Date", date, choices.date), ("Rating", rating, choices.rating)]
    for what, given, at in [*guesses, *(("By", by or None, at) for at in choices.by)]:
        if given is None and at is not None:
            announced(cached.table, at, what, f"--{what.lower()}")
    if format == "xlsx" and cached.workbook_fault:
        raise cached.workbook_fault

    from semtree.reviews.library import Report

    # All questions are scored as one column, so that one journal resumes them.
    total = len(questions) * cached.table.length
    with scoring_for(output, scorer, cached.stacked(questions), total) as score:
        results = score(cached.stacked(questions))
        found = Report.of_results(cached, questions, results, scorer, choices, saved)
        if save_themes:
            found.definitions.save(save_themes, edited=in_place)
        with opened_output(output) as stream:
            found.write(stream, format)
    for own in found.questions:
        heading = [own.title] if len(questions) > 1 else []
        for line in (*heading, *own.notes, *(finding.text for finding in own.findings)):
            say(line)
    if output:
        say(f"Wrote {output}: {len(found.themes):,} themes")
