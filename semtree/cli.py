"""The command line's arguments."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import semtree
from semtree import commands, paths, render, storage
from semtree.errors import SemtreeError
from semtree.tables import reading, writing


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


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="semtree", description="See why a text is positive or negative.")
    parser.add_argument("--version", action="version", version=f"semtree {semtree.__version__}")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    running = _Parser(add_help=False)
    running.add_argument("--device", default="auto", help="auto (the default), cpu or cuda")
    running.add_argument("--base", metavar="FOLDER", help="BERT's encoder, instead of a download")
    modelled = _Parser(add_help=False, parents=[running])
    modelled.add_argument(
        "--model", default=storage.DEFAULT_MODEL, help="a name or a folder (default: %(default)s)"
    )
    modelled.add_argument(
        "--no-int8", dest="int8", action="store_false", help="run BERT in floats on any processor"
    )
    tabular = _Parser(add_help=False)
    layout = tabular.add_argument_group("reading a file", "Whatever is not given is guessed.")
    layout.add_argument("--column", help="the column of texts: a name, or a number from 1")
    layout.add_argument("--sheet", help="a workbook's sheet: a name, or a number from 1")
    layout.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether it has one"
    )
    layout.add_argument("--delimiter", metavar="CHARACTER", help=r"such as ; or \t")
    layout.add_argument("--encoding", help="such as shift_jis")
    layout.add_argument("--input-format", choices=reading.FORMATS)

    app = subcommands.add_parser("app", help="open the web app")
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
    app.set_defaults(run=commands.app)

    explain = subcommands.add_parser("explain", parents=[modelled], help="explain one text")
    explain.add_argument("text", metavar="TEXT", help="the text, or - to read standard input")
    explain.add_argument("--lexicon", type=Path, metavar="FILE", help="entries in CSV, TSV or JSON")
    explain.add_argument(
        "--format", choices=render.FORMATS, help="default: by the output's suffix, or else text"
    )
    explain.add_argument("--full", action="store_true", help="draw every node, folding none")
    explain.add_argument("-o", "--output", type=Path, metavar="FILE")
    explain.set_defaults(run=commands.explain)

    predict = subcommands.add_parser(
        "predict", parents=[modelled, tabular], help="explain every row of a file"
    )
    predict.add_argument("file", metavar="FILE", help="a table or a text file; - is standard input")
    predict.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    predict.add_argument(
        "--format", choices=writing.FORMATS, help="default: by the output's suffix, or else csv"
    )
    predict.add_argument("--lexicon", type=Path, metavar="FILE", help="entries in CSV, TSV or JSON")
    predict.add_argument("--trees", action="store_true", help="add explanations, in JSON Lines")
    predict.add_argument("--raw", action="store_true", help="do not defuse formulas in CSV or TSV")
    predict.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    predict.set_defaults(run=commands.predict)

    models = subcommands.add_parser("models", help="list the shipped models")
    models.set_defaults(run=commands.models)

    train = subcommands.add_parser(
        "train", parents=[running, tabular], help="train or adapt a model; run it again to resume"
    )
    train.add_argument(
        "file",
        metavar="FILE",
        help="a recipe, a shipped model's name or a study run's; with --from, labelled texts",
    )
    train.add_argument(
        "--data", type=Path, metavar="FOLDER", help="the corpora that a recipe names"
    )
    train.add_argument("--from", dest="start", metavar="MODEL", help="adapt this model to FILE")
    train.add_argument("--label", metavar="COLUMN", help="with --from: words, 0 and 1, or stars")
    train.add_argument("--epochs", type=_count, help="default: the recipe's, or 3 with --from")
    train.add_argument("-o", "--output", type=Path, metavar="FOLDER", help="default: runs/NAME")
    train.set_defaults(run=commands.train)

    evaluate = subcommands.add_parser(
        "evaluate", parents=[modelled], help="measure a model's verdicts and trees"
    )
    evaluate.add_argument(
        "--data", type=Path, required=True, metavar="FOLDER", help="the folder of corpora"
    )
    evaluate.add_argument("--split", choices=("dev", "test"), default="dev", help="SST's part")
    evaluate.add_argument(
        "--only", nargs="+", metavar="SUITE", help="sst, skeleton, composition, entries or domains"
    )
    evaluate.add_argument("--json", action="store_true", help="print one JSON object")
    evaluate.set_defaults(run=commands.evaluate)

    study = subcommands.add_parser(
        "study", parents=[running], help="run the papers' experiments; run it again to resume"
    )
    study.add_argument(
        "patterns",
        nargs="*",
        metavar="RUN",
        help="a name, its start, a pattern with *, semantic or syntax (default: all)",
    )
    study.add_argument("--data", type=Path, metavar="FOLDER", help="the folder of corpora")
    study.add_argument(
        "--report", type=Path, metavar="FILE", help="only write the results as Markdown"
    )
    study.add_argument("--list", action="store_true", help="only say which runs are finished")
    study.add_argument(
        "--seeds", type=_count, default=1, metavar="N", help="at least N of each run"
    )
    study.add_argument(
        "--folds",
        type=int,
        choices=range(1, 11),
        default=1,
        metavar="N",
        help="at least N of MR's ten",
    )
    study.add_argument(
        "--results",
        type=Path,
        default=paths.STUDY,
        metavar="FOLDER",
        help="default: the shipped results",
    )
    study.add_argument(
        "--work",
        type=Path,
        default=Path("runs/study"),
        metavar="FOLDER",
        help="for checkpoints (default: %(default)s)",
    )
    study.set_defaults(run=commands.study)

    data = subcommands.add_parser("data", help="fetch the study's corpora, and check them")
    data.add_argument("folder", type=Path, metavar="FOLDER", help="files that it has are kept")
    origin = data.add_mutually_exclusive_group()
    origin.add_argument(
        "--from", dest="source", metavar="PLACE", help="a folder or a mirror with the makers' files"
    )
    origin.add_argument("--check", action="store_true", help="fetch nothing")
    data.set_defaults(run=commands.data)
    return parser
