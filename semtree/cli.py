"""The command line. Heavy imports wait until a command needs them."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import semtree
from semtree import render, storage
from semtree.errors import SemtreeError
from semtree.files import decode_text, write_atomically
from semtree.limits import MAX_CHARACTERS, checked_text
from semtree.quoting import printable


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SemtreeError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        args = _parser().parse_args(arguments)
        args.run(args)
        sys.stdout.flush()
    except SemtreeError as error:
        print("semtree:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="semtree", description="See why a text is positive or negative.")
    parser.add_argument("--version", action="version", version=f"semtree {semtree.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    running = _Parser(add_help=False)
    running.add_argument("--device", default="auto", help="auto (the default), cpu or cuda")
    running.add_argument("--base", metavar="FOLDER", help="BERT's encoder, instead of a download")
    modelled = _Parser(add_help=False, parents=[running])
    modelled.add_argument(
        "--model", default=storage.DEFAULT_MODEL, help="a name or a folder (default: %(default)s)"
    )
    corpora = _Parser(add_help=False)
    corpora.add_argument(
        "--data", type=Path, required=True, metavar="FOLDER", help="the folder of corpora"
    )

    app = commands.add_parser("app", help="open the web app")
    app.add_argument("--port", type=int, help="default: the first free one from 8501")
    app.add_argument("--no-browser", action="store_true", help="only print the address")
    app.add_argument(
        "--model",
        type=Path,
        action="append",
        default=[],
        metavar="FOLDER",
        help="also offer this model",
    )
    app.add_argument("--data", type=Path, metavar="FOLDER", help="corpora, to browse SST")
    app.set_defaults(run=_app)

    explain = commands.add_parser("explain", parents=[modelled], help="explain one text")
    explain.add_argument("text", metavar="TEXT", help="the text, or - to read standard input")
    explain.add_argument("--lexicon", type=Path, metavar="FILE", help="entries in CSV, TSV or JSON")
    explain.add_argument(
        "--format", choices=render.FORMATS, help="default: by the output's suffix, or else text"
    )
    explain.add_argument("--full", action="store_true", help="draw every node, folding none")
    explain.add_argument("-o", "--output", type=Path, metavar="FILE")
    explain.set_defaults(run=_explain)

    models = commands.add_parser("models", help="list the shipped models")
    models.set_defaults(run=_models)

    train = commands.add_parser(
        "train", parents=[running, corpora], help="train a model; run it again to resume"
    )
    train.add_argument(
        "recipe", metavar="RECIPE", help="a settings file, or a shipped model's name"
    )
    train.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: runs/NAME")
    train.set_defaults(run=_train)

    evaluate = commands.add_parser(
        "evaluate", parents=[modelled, corpora], help="measure a model's verdicts and trees"
    )
    evaluate.add_argument("--split", choices=("dev", "test"), default="dev", help="SST's part")
    evaluate.add_argument(
        "--only", nargs="+", metavar="SUITE", help="sst, skeleton, composition, entries or domains"
    )
    evaluate.add_argument("--json", action="store_true", help="print one JSON object")
    evaluate.set_defaults(run=_evaluate)
    return parser


def _app(args: argparse.Namespace) -> None:
    from semtree.web.server import serve

    serve(args.port, args.model, args.data, browser=not args.no_browser)


def _explain(args: argparse.Namespace) -> None:
    suffix = args.output.suffix.lower().lstrip(".") if args.output else ""
    format = args.format or ("text" if suffix in ("", "txt") else suffix)
    if format not in render.FORMATS:
        raise SemtreeError(f"cannot tell the format from the name {args.output}; add --format")
    if format == "png" and not args.output and sys.stdout.isatty():
        raise SemtreeError("a PNG cannot be shown in a terminal; add -o FILE")
    lexicon = semtree.Lexicon.read(args.lexicon) if args.lexicon else None
    text = checked_text(_standard_input() if args.text == "-" else args.text)
    explanation = semtree.load(args.model, args.device, base=args.base).explain(text, lexicon)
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


def _models(_: argparse.Namespace) -> None:
    for name, folder in storage.shipped().items():
        default = " (the default)" if name == storage.DEFAULT_MODEL else ""
        print(f"{name:14}{storage.read_manifest(folder, storage.Manifest).description}{default}")


def _train(args: argparse.Namespace) -> None:
    from semtree.training.recipe import ParserRecipe, read_recipe

    recipe = read_recipe(args.recipe)
    output = args.output or Path("runs", recipe.name)
    from semtree.training import parsing, semantic

    if isinstance(recipe, ParserRecipe):
        manifest: storage.Header = parsing.train_parser(recipe, args.data, output, args.device)
    else:
        manifest = semantic.train(recipe, args.data, output, args.device, args.base)
    best = max(manifest.training["dev_accuracy"])
    print(f"Saved {recipe.name} in {output}. Development accuracy: {best:.1f}")


def _evaluate(args: argparse.Namespace) -> None:
    from semtree.evaluation.suites import SUITES
    from semtree.training.corpora import Corpora

    if unknown := set(args.only or ()) - set(SUITES):
        raise SemtreeError(f"no suite {min(unknown)!r}: choose from {', '.join(SUITES)}")
    model = semtree.load(args.model, args.device, base=args.base)
    figures = {}
    for suite in args.only or SUITES:
        for name, value in SUITES[suite](model, Corpora(args.data), args.split).items():
            figures[name] = value
            if not args.json:
                print(f"{name:36}{value:6.1f}", flush=True)
    if args.json:
        print(json.dumps(figures, indent=1))
