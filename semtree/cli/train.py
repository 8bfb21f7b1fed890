"""`semtree train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semtree.cli import options
from semtree.cli.files import announced, column_of_texts, layout_of, opened_table
from semtree.cli.messages import warn
from semtree.core.correction_files import holds_corrections, read_corrections
from semtree.core.corrections import Correction
from semtree.core.grammar.changes import changes, unreachable
from semtree.core.grammar.definition import Grammar
from semtree.tables.table import Table, as_text
from semtree.util.errors import SemtreeError
from semtree.util.quoting import shortened

if TYPE_CHECKING:
    from semtree.training.teaching.adapting import Outcome

_MOST_SHOWN = 20  # changed verdicts, unless the user gives texts to compare


def train(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...",
            help="A recipe, a shipped model's name or a study run's; with --from, files of "
            "labelled texts or of corrections.",
            show_default=False,
        ),
    ] = None,
    data: Annotated[
        Path | None, Option("--data", metavar="FOLDER", help="The corpora that a recipe names.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Adapt this model to FILE.")
    ] = None,
    grammar: Annotated[
        str | None,
        Option("--grammar", metavar="FILE", help="With --from: move the model to this grammar."),
    ] = None,
    label: Annotated[
        str | None,
        Option("--label", metavar="COLUMN", help="With --from: words, 0 and 1, or stars."),
    ] = None,
    compare: Annotated[
        str | None,
        Option(
            "--compare",
            metavar="FILE",
            help="With --from: show which verdicts change among this file's texts too.",
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        Option(
            "--epochs",
            metavar="N",
            min=1,
            help="Default: the recipe's; with --from, 3 for labelled texts.",
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FOLDER", help="Default: runs/NAME.")
    ] = None,
    device: options.Device = "auto",
    base: options.Base = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    delimiter: options.Delimiter = None,
    encoding: options.Encoding = None,
    input_format: options.InputFormat = None,
) -> None:
    """Train or adapt a model. Run it again to resume."""
    from semtree import read_grammar, store

    files = files or []
    if data and len(files) == 1 and not (start or grammar or compare):
        _train_recipe(files[0], data, output, epochs, device, base)
        return
    if data or not start or not (files or grammar):
        raise SemtreeError(
            "give one recipe and --data FOLDER, or --from MODEL with a labelled file, "
            "corrections or --grammar"
        )
    folder = store.locate(start)
    new_grammar = read_grammar(grammar) if grammar else None
    layout = layout_of(input_format, sheet, header, delimiter, encoding)
    rows: list[tuple[str, str]] | None = None
    corrections: list[Correction] = []
    for file in files:
        if holds_corrections(Path(file)):
            corrections += _corrections(file)
        else:
            with opened_table(file, layout, column) as table:
                text_column = column_of_texts(table, column)
                rows = (rows or []) + _labelled_texts(table, text_column, label)
    texts: list[str] = []
    if compare:
        with opened_table(compare, layout, column) as table:
            text_column = column_of_texts(table, column)
            texts = [as_text(row[text_column]) for row in table.rows()]
    source = Path(files[0] if files else str(grammar)).stem
    name = f"{Path(start).name}-{'standard input' if source == '-' else source}"
    output = output or Path("runs", name)
    from semtree.training.teaching.adapting import teach

    outcome = teach(
        start,
        corrections,
        output,
        rows=rows,
        grammar=new_grammar,
        epochs=epochs,
        device=device,
        base=base,
        texts=texts,
        trial=True,
        on_skip=_warn_of_skip,
    )
    if new_grammar:
        _report_grammar(store.read_manifest(folder, store.Manifest).grammar, new_grammar)
    _report_changes(outcome, every=bool(compare))
    _report(outcome, output)


def _warn_of_skip(message: str) -> None:
    warn(f"skipped {message}")


def _corrections(file: str) -> list[Correction]:
    corrections, skipped = read_corrections(file)
    for message in skipped:
        _warn_of_skip(message)
    return corrections


def _labelled_texts(table: Table, text_column: int, label: str | None) -> list[tuple[str, str]]:
    from semtree.tables.columns import Columns, find_column  # imports NumPy
    from semtree.tables.ratings import read_rating

    if label:
        at = find_column(table, label)
    else:
        guess = Columns(table).rating(text_column, labels_first=True)
        if guess.column is None:
            if guess.note:
                warn(guess.note)
            cause = f"no one column of {table.name} seems to hold labels"
            raise SemtreeError(cause, hint="name it with --label")
        at = announced(table, guess.column, "Label", "--label")
    pairs = [(as_text(row[text_column]), as_text(row[at])) for row in table.rows()]
    ratings = read_rating(table.titles[at], [value for _, value in pairs], table.row_numbers)
    for note in ratings.notes if ratings.scale else filter(None, [ratings.left_out]):
        warn(note)
    return [(text, found) for (text, _), found in zip(pairs, ratings.classes, strict=True) if found]


def _report_grammar(old: Grammar, new: Grammar) -> None:
    for line in changes(old, new):
        print(line)
    for line in unreachable(new):
        warn(line)


def _report_changes(outcome: "Outcome", *, every: bool) -> None:
    changed = outcome.changed
    print(f"Other texts whose verdict changes: {len(changed):,} of {outcome.compared:,}.")
    shown = changed if every else changed[:_MOST_SHOWN]
    for text, before, after in shown:
        print(f"  {before} -> {after}: {shortened(text, 160)}")
    if len(shown) < len(changed):
        print(f"  and {len(changed) - len(shown):,} more")


def _report(outcome: "Outcome", output: Path) -> None:
    from semtree.training.teaching.adapting import FEWEST_FOR_TRIAL

    trained = f", trained on {outcome.trained_on:,} texts" if outcome.trained_on else ""
    print(f"Saved {output}{trained}.")
    if gain := outcome.accuracy:
        print(f"Accuracy on {gain.held_out:,} held-out texts: {gain}.")
        if gain.doubt:
            warn(f"on held-out texts, {gain.doubt}")
    if outcome.taught:
        print(
            f"Corrections that come out as corrected: {outcome.held_before:,} of "
            f"{outcome.taught:,} before, {outcome.held_after:,} after."
        )
    for text in outcome.missed:
        warn(f"does not come out as corrected: {shortened(text, 160)}")
    if gain := outcome.unseen:
        print(f"Of {gain.held_out:,} held out of a trial run, the percentage that do: {gain}.")
        if gain.doubt:
            warn(f"on held-out corrections, {gain.doubt}")
    elif outcome.taught:
        print(f"The gain on unseen sentences is measured from {FEWEST_FOR_TRIAL} corrections up.")
        if outcome.held_after <= outcome.held_before:
            warn("on its corrections, the new model is no better than the old one")


def _train_recipe(
    name: str, data: Path, output: Path | None, epochs: int | None, device: str, base: str | None
) -> None:
    from semtree import store
    from semtree.study.experiments import recipe_of
    from semtree.training.recipe import ParserRecipe, SyntaxRecipe, read_recipe

    recipe = recipe_of(name) or read_recipe(name)
    recipe = recipe.model_copy(update={"epochs": epochs or recipe.epochs})
    output = output or Path("runs", recipe.name)
    from semtree.training.run import semantic
    from semtree.training.syntax import models as syntax
    from semtree.training.syntax import parsing

    if isinstance(recipe, ParserRecipe):
        manifest: store.Header = parsing.train_parser(recipe, data, output, device)
    elif isinstance(recipe, SyntaxRecipe):
        manifest = syntax.train_syntax(recipe, data, output, device)
    else:
        manifest = semantic.train(recipe, data, output, device, base)
    best = max(manifest.training["dev_accuracy"])
    print(f"Saved {recipe.name} in {output}. Development accuracy: {best:.1f}")
