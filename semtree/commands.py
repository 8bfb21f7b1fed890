"""What each command does. Heavy imports wait until a command needs them."""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import semtree
from semtree import render, storage
from semtree.errors import SemtreeError
from semtree.files import decode_text, replacing, write_atomically
from semtree.limits import MAX_CHARACTERS, checked_text
from semtree.quoting import printable
from semtree.tables import columns
from semtree.tables.reading import open_table
from semtree.tables.table import Layout, Table, as_text


def app(args: argparse.Namespace) -> None:
    from semtree.web.server import serve

    serve(args.port, args.model, args.data, browser=not args.no_browser)


def explain(args: argparse.Namespace) -> None:
    suffix = args.output.suffix.lower().lstrip(".") if args.output else ""
    format = args.format or ("text" if suffix in ("", "txt") else suffix)
    if format not in render.FORMATS:
        raise SemtreeError(f"cannot tell the format from the name {args.output}; add --format")
    if format == "png" and not args.output and sys.stdout.isatty():
        raise SemtreeError("a PNG cannot be shown in a terminal; add -o FILE")
    lexicon = semtree.Lexicon.read(args.lexicon) if args.lexicon else None
    text = checked_text(_standard_input() if args.text == "-" else args.text)
    explanation = semtree.load(args.model, args.device, base=args.base, int8=args.int8).explain(
        text, lexicon
    )
    content = render.export(explanation, format, full=args.full)
    for warning in explanation.warnings:
        print(f"semtree: warning: {printable(warning)}", file=sys.stderr)
    if args.output:
        write_atomically(args.output, content)
    else:
        sys.stdout.buffer.write(content)


def _standard_input() -> str:
    content = sys.stdin.buffer.read(4 * MAX_CHARACTERS + 4)
    if len(content) > 4 * MAX_CHARACTERS + 3:
        raise SemtreeError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")
    return decode_text(content, "standard input")


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def _table(args: argparse.Namespace) -> Iterator[tuple[Table, int]]:
    """Open the file that the arguments name, and say what was guessed about it."""
    delimiter = {r"\t": "\t", "tab": "\t"}.get(args.delimiter, args.delimiter)
    layout = Layout(args.input_format, args.sheet, args.header, delimiter, args.encoding)
    path, name = Path(args.file), "standard input" if args.file == "-" else args.file
    with tempfile.TemporaryDirectory() as folder:
        if args.file == "-" or path.is_fifo():  # a table is read more than once
            with (
                nullcontext(sys.stdin.buffer) if args.file == "-" else path.open("rb") as stream,
                replacing(path := Path(folder, "input")) as copy,
            ):
                shutil.copyfileobj(stream, copy)
        table = open_table(path, layout, name=name)
        if args.column and args.header is None and columns.names_first_row(table, args.column):
            table = open_table(path, replace(layout, header=True), name=name)
        _say(f"{name}: {', '.join((f'{table.length:,} rows', *table.notes))}")
        if args.column:
            yield table, columns.find_column(table, args.column)
        else:
            yield table, _guessed(table, columns.text_columns(table), "Text", "--column")


def _guessed(table: Table, likeliest: list[int], what: str, flag: str) -> int:
    first, *others = (f"{at + 1} “{table.columns[at].strip()}”" for at in likeliest)
    if len(table.columns) > 1:
        rivals = f"; it could also be {', '.join(others)}" if others else ""
        _say(f"{what} column: {first} (a guess{rivals}; {flag} chooses)")
    return likeliest[0]


def predict(args: argparse.Namespace) -> None:
    from semtree.reviews import predicting
    from semtree.reviews.workers import Scorer

    format = predicting.output_format(args.output, args.format, trees=args.trees)
    if args.output:
        source = Path("/dev/stdin" if args.file == "-" else args.file)
        predicting.check_output(args.output, [source, *filter(None, [args.lexicon])])
    entries = tuple(semtree.Lexicon.read(args.lexicon).items()) if args.lexicon else ()
    folder = storage.locate(args.model)
    model = args.model if args.model in storage.shipped() else str(folder.resolve())
    scorer = Scorer(
        model, storage.fingerprint(folder), args.device, args.base, args.int8, entries, args.trees
    )
    with _table(args) as (table, column):
        job = predicting.Job(table, column, scorer, format, args.raw, args.scheduler)
        counts = predicting.predict(job, args.output)
    summary = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
    _say(f"Wrote {args.output}: {summary}" if args.output else summary)


def models(_: argparse.Namespace) -> None:
    for name, folder in storage.shipped().items():
        default = " (the default)" if name == storage.DEFAULT_MODEL else ""
        print(f"{name:14}{storage.description(folder)}{default}")


def train(args: argparse.Namespace) -> None:
    if bool(args.start) == bool(args.data):
        raise SemtreeError("give a recipe and --data FOLDER, or --from MODEL and a labelled file")
    (_adapt if args.start else _train_recipe)(args)


def _adapt(args: argparse.Namespace) -> None:
    storage.locate(args.start)
    with _table(args) as (table, text):
        if args.label:
            label = columns.find_column(table, args.label)
        elif likeliest := columns.label_columns(table, text)[0]:
            label = _guessed(table, likeliest, "Label", "--label")
        else:
            raise SemtreeError(
                f"no column of {table.name} seems to hold labels; name it with --label"
            )
        pairs = [(as_text(row[text]), as_text(row[label])) for row in table.rows()]
    labels = columns.read_labels([value for _, value in pairs])
    rows = [(text, found) for (text, _), found in zip(pairs, labels, strict=True) if found]
    output = args.output or Path("runs", f"{Path(args.start).name}-{Path(table.name).stem}")
    from semtree.training.adapting import adapt

    outcome = adapt(args.start, rows, output, args.epochs or 3, args.device, args.base)
    print(
        f"Saved {output}, trained on {outcome.trained_on:,} texts.\n"
        f"Accuracy on {outcome.held_out:,} held-out texts: "
        f"{outcome.before:.1f} before, {outcome.after:.1f} after."
    )


def _train_recipe(args: argparse.Namespace) -> None:
    from semtree.study.experiments import recipe_of
    from semtree.training.recipe import ParserRecipe, SyntaxRecipe, read_recipe

    recipe = recipe_of(args.file) or read_recipe(args.file)
    recipe = recipe.model_copy(update={"epochs": args.epochs or recipe.epochs})
    output = args.output or Path("runs", recipe.name)
    from semtree.training import parsing, semantic, syntax

    if isinstance(recipe, ParserRecipe):
        manifest: storage.Header = parsing.train_parser(recipe, args.data, output, args.device)
    elif isinstance(recipe, SyntaxRecipe):
        manifest = syntax.train_syntax(recipe, args.data, output, args.device)
    else:
        manifest = semantic.train(recipe, args.data, output, args.device, args.base)
    best = max(manifest.training["dev_accuracy"])
    print(f"Saved {recipe.name} in {output}. Development accuracy: {best:.1f}")


def evaluate(args: argparse.Namespace) -> None:
    from semtree.evaluation.suites import suites_for
    from semtree.training.corpora import Corpora

    model = semtree.load(args.model, args.device, base=args.base, int8=args.int8)
    suites, figures = suites_for(model), {}
    if unknown := set(args.only or ()) - set(suites):
        raise SemtreeError(
            f"no suite {min(unknown)!r} for {model.name}: choose from {', '.join(suites)}"
        )
    for suite in args.only or suites:
        for name, value in suites[suite](model, Corpora(args.data), args.split).items():
            figures[name] = value
            if not args.json:
                print(f"{name:36}{value:6.1f}", flush=True)
    if args.json:
        print(json.dumps(figures, indent=1))


def study(args: argparse.Namespace) -> None:
    from semtree.study import experiments, runner
    from semtree.training.corpora import Corpora

    if args.report:
        from semtree.study import report
        from semtree.study.evidence import Evidence

        write_atomically(args.report, report.markdown(Evidence.read(args.results)).encode())
        return
    runs = experiments.matching(experiments.declared(args.seeds, args.folds), args.patterns)
    if args.list:
        for run in runs:
            print(
                f"{run.name:48}{'finished' if runner.is_finished(run, args.results) else 'to do'}"
            )
        return
    if not args.data:
        raise SemtreeError("name the folder of corpora with --data; semtree data fetches them")
    worker = runner.Runner(Corpora(args.data), args.results, args.work, args.device, args.base)
    failures = 0
    for outcome in worker.carry_out(runs):
        if isinstance(outcome, SemtreeError):
            _say(f"Skipped {outcome}")
            failures += 1
        else:
            print(f"Finished {outcome.name}, with {outcome.seconds:.0f} s of work", flush=True)
    left = sum(not runner.is_finished(run, args.results) for run in runs)
    print(f"{len(runs) - left} of {len(runs)} runs are finished, in {args.results}")
    if failures:
        raise SemtreeError(f"{failures} of the runs could not be made; the causes are above")


def data(args: argparse.Namespace) -> None:
    from semtree.training import fetching

    if not args.check:
        for name in fetching.fetch(args.folder, args.source):
            _say(f"Fetched {name}")
    bad = 0
    for name, usable, remark in fetching.check(args.folder):
        print(f"{name:28}  {printable(remark)}", flush=True)
        bad += not usable
    if bad:
        raise SemtreeError(
            f"{bad} of the files cannot be used; delete any that are there, and fetch them"
        )
