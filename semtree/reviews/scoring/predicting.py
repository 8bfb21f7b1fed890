"""A table in, and the same table out with a verdict on each row."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain, tee
from pathlib import Path
from typing import IO

from tqdm import tqdm

from semtree.reviews.scoring.journal import Journal, journal_beside
from semtree.reviews.scoring.output import ScoredRows, write_opinions, write_results
from semtree.reviews.scoring.pipeline import Scorer
from semtree.tables import writing
from semtree.tables.table import Table, as_text
from semtree.util.files import replacing


@dataclass(frozen=True)
class Job:
    """The texts in a column of a table, and their scorer."""

    table: Table
    column: int
    scorer: Scorer

    def scored_rows(self, journal: Journal | None = None) -> ScoredRows:
        """Pair each row with its result. Both come from one reading, so they cannot part."""
        rows, ahead = tee(self.table.rows())
        texts = (as_text(row[self.column]) for row in ahead)
        return zip(rows, self.scorer.results(texts, journal), strict=True)

    def with_progress(self, journal: Journal | None = None) -> ScoredRows:
        """The same, with a progress bar on standard error."""
        with tqdm(total=self.table.length, unit=" rows", mininterval=0.5, miniters=1) as bar:
            for scored_row in self.scored_rows(journal):
                bar.update()
                yield scored_row


@contextmanager
def scoring_for(job: Job, output: Path | None) -> Iterator[ScoredRows]:
    """Yield the scored rows from which to write an output.

    For a file, all rows are scored first, and a run that was cut off resumes. Standard output,
    which None stands for, and devices get the rows as they come.
    """
    if output is None or _is_device(output):
        scored = job.with_progress()
        yield chain([next(scored)], scored)  # so that a model that cannot load leaves no output
        return
    with journal_beside(output, job.scorer.identity) as journal:
        if done := len(journal):
            print(f"Resuming after row {done:,}.", file=sys.stderr)
        for _ in job.with_progress(journal):
            pass
        yield replace(job, scorer=replace(job.scorer, scheduler=None)).scored_rows(journal)


def opened_output(output: Path | None) -> AbstractContextManager[IO[bytes]]:
    """Open standard output, a device, or a file that appears only when it is whole."""
    if output is None:
        return nullcontext(sys.stdout.buffer)
    return output.open("wb") if _is_device(output) else replacing(output)


def predict(job: Job, output: Path | None, format: str, *, raw: bool = False) -> Counter[str]:
    """Write the table with its results or, if the scorer gives details, the table of its opinions.

    Return how many rows got each verdict, or each status other than ok.
    """
    counts: Counter[str] = Counter()

    def counted(scored_rows: ScoredRows) -> ScoredRows:
        for row, result in scored_rows:
            counts[result.outcome] += 1
            yield row, result

    table, scorer = job.table, job.scorer
    if format == "xlsx":
        writing.check_fits_workbook(table.rows())
    with scoring_for(job, output) as scored_rows, opened_output(output) as file:
        rows, mark = counted(scored_rows), _is_file(file)
        if scorer.details:
            write_opinions(file, format, table, job.column, rows, raw=raw, mark=mark)
        else:
            write_results(file, format, table, rows, trees=scorer.trees, raw=raw, mark=mark)
    return counts


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _is_file(stream: IO[bytes]) -> bool:
    """A pipe's reader would trip over the byte-order mark that Excel needs in a file."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False
