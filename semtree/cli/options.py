"""Options that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from semtree.tables import reading
from semtree.util.errors import SemtreeError
from semtree.util.files import format_by_suffix
from semtree.util.paths import DEFAULT_MODEL as DEFAULT_MODEL


def choice(name: str, values: Sequence[str], help: str) -> Any:
    """Return an option that takes one of some values, which the shell can complete."""

    def checked(value: str | None) -> str | None:
        if value is not None and value not in values:
            raise typer.BadParameter(f"invalid choice {value!r}; choose from {', '.join(values)}")
        return value

    return typer.Option(
        name,
        metavar="|".join(values),
        callback=checked,
        autocompletion=lambda: list(values),
        help=help,
    )


def output_format(
    output: Path | None, given: str | None, formats: Sequence[str], default: str
) -> str:
    """Return the format that is given, or else the output's suffix, or with no output `default`."""
    format = given or (format_by_suffix(output) if output else default)
    if format not in formats:
        known = ", ".join(formats)
        raise SemtreeError(f"cannot tell the format of {output}; add --format with one of {known}")
    if not output and format in ("xlsx", "parquet"):
        raise SemtreeError(f"the format {format} needs a file; add -o FILE")
    return format


def _shipped_models() -> list[str]:
    from semtree import store

    return list(store.shipped())


Model = Annotated[
    str,
    typer.Option(
        "--model",
        metavar="MODEL",
        autocompletion=_shipped_models,
        help="A name from `semtree models`, or a model folder.",
    ),
]
Device = Annotated[
    str,
    typer.Option(
        "--device", metavar="DEVICE", help="Where the model runs: auto, cpu, cuda, cuda:N or mps."
    ),
]
Base = Annotated[
    str | None,
    typer.Option(
        "--base",
        metavar="FOLDER",
        help="Read the pretrained encoder from here, and download nothing.",
    ),
]
NoInt8 = Annotated[
    bool, typer.Option("--no-int8", help="Run a transformer in floats on any processor.")
]
LexiconFile = Annotated[
    Path | None,
    typer.Option(
        "--lexicon", metavar="FILE", help="Your own words and their roles, in CSV, TSV or JSON."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
OutputFile = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", metavar="FILE", help="The file to write. Default: standard output."
    ),
]

TableFile = Annotated[
    str, typer.Argument(metavar="FILE", help="A table or a text file; - is standard input.")
]
Column = Annotated[
    str | None,
    typer.Option(
        "--column",
        metavar="COLUMN",
        help="The column of texts: a name, or a number from 1. Default: a guess.",
    ),
]
Sheet = Annotated[
    str | None,
    typer.Option(
        "--sheet", metavar="SHEET", help="A workbook's sheet: a name, or a number from 1."
    ),
]
Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header", help="Whether the file has a header row. Default: a guess."
    ),
]
Delimiter = Annotated[
    str | None,
    typer.Option(
        "--delimiter",
        metavar="CHARACTER",
        help=r"What parts the cells, such as ; or \t. Default: a guess.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The file's encoding, such as shift_jis. Default: a guess.",
    ),
]
InputFormat = Annotated[
    str | None, choice("--input-format", reading.FORMATS, "The file's format. Default: a guess.")
]
