"""A table in, and the same table out with a verdict on each row."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, tee
from pathlib import Path
from typing import IO

from tqdm import tqdm

from semtree.reviews.scoring.journal import Journal, journal_beside
from semtree.reviews.scoring.output import ScoredRows, write_opinions, write_results
from semtree.reviews.scoring.pipeline import Scorer
from semtree.reviews.scoring.results import Result
from semtree.tables import writing
from semtree.tables.table import Row, Table, texts_in
from semtree.util.files import is_device, opened_output

Score = Callable[[Iterable[str]], Iterator[Result]]


@contextmanager
def scoring_for(
    output: Path | None, scorer: Scorer, texts: Iterable[str], total: int
) -> Iterator[Score]:
    """Yield the function that gives the results for an output, from the same `total` texts.

    For a file, `texts` are all scored first, and a run that was cut off resumes. Standard output,
    which None stands for, and devices get the results as they come, and `texts` is not read.
    """

    def with_progress(
        texts: Iterable[str], journal: Journal | None = None
    ) -> Generator[Result, None, None]:
        with tqdm(total=total, unit=" rows", mininterval=0.5, miniters=1) as bar:
            for result in scorer.results(texts, journal):
                bar.update()
                yield result

    def streamed(texts: Iterable[str]) -> Iterator[Result]:
        results = stack.enter_context(closing(with_progress(texts)))
        return chain([next(results)], results)  # a model that cannot load leaves no output

    if output is None or is_device(output):
        with ExitStack() as stack:  # the bar ends before any error is shown
            yield streamed
        return
    with journal_beside(output, scorer.identity) as journal:
        if done := len(journal):
            print(f"Resuming after row {done:,}.", file=sys.stderr)
        for _ in with_progress(texts, journal):
            pass
        yield partial(replace(scorer, scheduler=None).results, journal=journal)


def predict(
    table: Table,
    column: int,
    scorer: Scorer,
    output: Path | None,
    format: str,
    *,
    raw: bool = False,
) -> Counter[str]:
    """Write the table with its results or, if the scorer gives details, the table of its opinions.

    Return how many rows got each verdict, or each status other than ok.
    """
    counts: Counter[str] = Counter()

    def counted(scored_rows: Iterable[tuple[Row, Result]]) -> ScoredRows:
        for row, result in scored_rows:
            counts[result.outcome] += 1
            yield row, result

    if format == "xlsx":
        writing.check_fits_workbook(table.rows())
    with scoring_for(output, scorer, texts_in(table.rows(), column), table.length) as score:
        # Rows and results come from one reading, so they cannot part if the file changes.
        own, ahead = tee(table.rows())
        rows = counted(zip(own, score(texts_in(ahead, column)), strict=True))
        with opened_output(output) as file:
            mark = _is_file(file)
            if scorer.details:
                write_opinions(file, format, table, column, rows, raw=raw, mark=mark)
            else:
                write_results(file, format, table, rows, trees=scorer.trees, raw=raw, mark=mark)
    return counts


def _is_file(stream: IO[bytes]) -> bool:
    """A pipe's reader would trip over the byte-order mark that Excel needs in a file."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False
