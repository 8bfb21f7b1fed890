"""Open the table and the lexicon that a command is given."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

from semtree.cli.messages import say, warn
from semtree.lexicon import Lexicon
from semtree.reviews.scoring.watching import FileWatch
from semtree.tables.reading import open_table
from semtree.tables.table import Layout, Table
from semtree.util.files import replacing


def read_lexicon(path: Path | None) -> Lexicon:
    """Read the lexicon that a command is given, if any, and show its warnings."""
    lexicon = Lexicon.read(path) if path else Lexicon()
    for warning in lexicon.warnings:
        warn(warning)
    return lexicon


def layout_of(
    format: str | None,
    sheet: str | None,
    header: bool | None,
    delimiter: str | None,
    encoding: str | None,
) -> Layout:
    delimiter = "\t" if delimiter in (r"\t", "tab") else delimiter
    return Layout(format, sheet, header, delimiter, encoding)


@contextmanager
def opened_table(file: str, layout: Layout, column: str | None) -> Iterator[Table]:
    """Yield a table, and say what was guessed of it. Reading it is an error once it has changed."""
    path, name = Path(file), "standard input" if file == "-" else file
    with ExitStack() as cleanup:
        if file == "-" or path.is_fifo():  # a table is read more than once
            folder = cleanup.enter_context(tempfile.TemporaryDirectory())
            with (
                nullcontext(sys.stdin.buffer) if file == "-" else path.open("rb") as stream,
                replacing(path := Path(folder, "input")) as copy,
            ):
                shutil.copyfileobj(stream, copy)
        watch = FileWatch(path, name)
        table = watch.guarded(open_table(path, layout, name=name, column=column))
        say(f"{name}: {', '.join((f'{table.length:,} rows', *table.notes))}")
        yield table


def column_of_texts(table: Table, column: str | None) -> int:
    """Return the named column, or else the one that is guessed to hold the texts, and say so."""
    from semtree.tables.columns import Columns, find_column  # imports NumPy

    if column:
        return find_column(table, column)
    return announced(table, Columns(table).text(), "Text", "--column")


def announced(table: Table, column: int, what: str, flag: str) -> int:
    """Say which column was guessed, unless it is the only one, and return it."""
    if len(table.columns) > 1:
        name = table.columns[column].strip()
        say(f"{what} column: {column + 1} “{name}” (a guess; {flag} chooses)")
    return column
