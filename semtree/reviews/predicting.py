"""`semtree predict`: a file in, and the same file out with a verdict on each row."""

import hashlib
import os
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

from tqdm import tqdm

import semtree
from semtree.errors import SemtreeError
from semtree.files import replacing
from semtree.reviews.journal import journal_for
from semtree.reviews.output import write_results
from semtree.reviews.scoring import OK, Result, chunks
from semtree.reviews.workers import Scorer, on_cluster
from semtree.tables import writing
from semtree.tables.reading import suffix_format
from semtree.tables.table import Table, as_text


@dataclass(frozen=True)
class Job:
    table: Table
    column: int
    scorer: Scorer
    format: str
    raw: bool = False
    scheduler: str | None = None

    def texts(self) -> Iterator[str]:
        return (as_text(row[self.column]) for row in self.table.rows())

    def identity(self) -> str:
        """The results depend on the texts and the scorer alone."""
        digest = hashlib.sha256(ascii((semtree.__version__, self.scorer)).encode())
        for text in self.texts():
            digest.update(ascii(text).encode())
        return digest.hexdigest()

    def scored(self, start: int = 0) -> Iterator[list[Result]]:
        work = chunks(islice(self.texts(), start, None))
        found = (
            on_cluster(self.scorer, work, self.scheduler)
            if self.scheduler
            else map(self.scorer, work)
        )
        with tqdm(total=self.table.length, initial=start, unit=" rows", mininterval=0.5) as bar:
            for results in found:
                bar.update(len(results))
                yield results


def output_format(output: Path | None, given: str | None, *, trees: bool) -> str:
    format = given or (suffix_format(output.name) if output else "jsonl" if trees else "csv")
    if format not in writing.FORMATS:
        known = ", ".join(writing.FORMATS)
        raise SemtreeError(f"cannot tell the format of {output}; add --format with one of {known}")
    if trees and format != "jsonl":
        raise SemtreeError("--trees needs JSON Lines; end the output's name in .jsonl")
    if not output and format in ("xlsx", "parquet"):
        raise SemtreeError(f"the format {format} needs a file; add -o FILE")
    return format


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_dir():
        raise SemtreeError(f"{output} is a folder; name a file")
    if not output.parent.is_dir():
        raise SemtreeError(f"cannot write {output}: there is no folder {output.parent}")
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise SemtreeError(f"{output} is an input; choose another output")


def predict(job: Job, output: Path | None) -> Counter[str]:
    """Write to a file, resuming if a run was cut off, or else to standard output.

    Return how many rows got each verdict, or each status other than ok.
    """
    counts: Counter[str] = Counter()

    def counted(results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            counts[result.sentiment or "" if result.status == OK else result.status] += 1
            yield result

    write = partial(write_results, trees=job.scorer.trees, raw=job.raw)
    if job.format == "xlsx":
        writing.check_fits_workbook(job.table.rows())
    if output is None or (output.exists() and not output.is_file()):
        scored = job.scored()
        first = next(scored)  # so that a model that cannot load leaves no output
        results = counted(chain(first, chain.from_iterable(scored)))
        with output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
            write(stream, job.format, job.table, results, mark=_is_file(stream))
        return counts
    with journal_for(output, job.identity()) as journal:
        if journal.done:
            print(f"Resuming after row {journal.done:,}.", file=sys.stderr)
        for chunk in job.scored(journal.done):
            journal.add(chunk)
        with replacing(output) as file:
            write(file, job.format, job.table, counted(journal.results()))
    return counts


def _is_file(stream: IO[bytes]) -> bool:
    """A pipe's reader would trip over the byte-order mark that Excel needs in a file."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False
