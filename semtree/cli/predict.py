"""`semtree predict`"""

from typing import Annotated

from typer import Option

from semtree.cli import options
from semtree.cli.files import column_of_texts, layout_of, opened_table, read_lexicon
from semtree.cli.messages import say
from semtree.tables import writing
from semtree.util.errors import SemtreeError
from semtree.util.overwriting import check_output


def predict(
    file: options.TableFile,
    output: options.OutputFile = None,
    format: Annotated[
        str | None,
        options.choice("--format", writing.FORMATS, "Default: by the output's suffix, or csv."),
    ] = None,
    trees: Annotated[
        bool, Option("--trees", help="Add explanations, in JSON or JSON Lines.")
    ] = False,
    opinions: Annotated[
        bool, Option("--opinions", help="Write a row for each opinion, with its target.")
    ] = False,
    raw: Annotated[bool, Option("--raw", help="Do not defuse formulas in CSV or TSV.")] = False,
    lexicon: options.LexiconFile = None,
    model: options.Model = options.DEFAULT_MODEL,
    device: options.Device = "auto",
    base: options.Base = None,
    no_int8: options.NoInt8 = False,
    scheduler: options.Scheduler = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
) -> None:
    """Explain every row of a file. Run it again to resume."""
    from semtree.reviews.scoring import predicting
    from semtree.reviews.scoring.output import FORMATS_ARE_LOST, loses_formats
    from semtree.reviews.scoring.pipeline import Scorer
    from semtree.reviews.scoring.workers import StoredModel

    if trees and opinions:
        raise SemtreeError("--trees holds the opinions already; give it or --opinions")
    format = options.output_format(output, format, writing.FORMATS, "jsonl" if trees else "csv")
    if trees and format not in ("json", "jsonl"):
        raise SemtreeError("--trees needs JSON or JSON Lines; end the output's name in .jsonl")
    check_output(output, file, lexicon)
    entries, stored = read_lexicon(lexicon), StoredModel.find(model, device, base, int8=not no_int8)
    scorer = Scorer(stored, entries, scheduler, trees=trees, details=opinions)
    layout = layout_of(input_format, sheet, header, delimiter, encoding)
    with opened_table(file, layout, column) as table:
        text_column = column_of_texts(table, column)
        if format == "xlsx" and loses_formats(table):
            say(FORMATS_ARE_LOST)
        counts = predicting.predict(table, text_column, scorer, output, format, raw=raw)
    summary = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
    say(f"Wrote {output}: {summary}" if output else summary)
