"""How a report's time and peak memory grow from one file to another ten times as long.

The model and the theme encoder take the same time for each row, and keep nothing. So they read a
pool of reviews once, and the files repeat those: the times are of everything else.
"""

import csv
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from multiprocessing import get_context
from pathlib import Path

import timing

import semtree
from semtree.reviews.report.counting import ScoredFile
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.scoring.pipeline import Scorer
from semtree.tables.reading import open_table

POOL = 500  # reviews of two real sentences each


def write_export(path: Path, pool: list[str], count: int) -> None:
    """Write a CSV file of reviews with made-up dates, stars and shops."""
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["review", "date", "stars", "shop"])
        for _ in range(count):
            day = date(2024, 1, 1) + timedelta(rng.randrange(730))
            writer.writerow([rng.choice(pool), day, rng.randint(1, 5), f"Shop {rng.randrange(25)}"])


def measure(path: Path, pool: list[str]) -> tuple[float, int]:
    """Return the processor's seconds from a file to its HTML report, and the peak memory."""
    model, lexicon = semtree.load(), semtree.Lexicon()
    results = Scorer.for_report(model, lexicon).results(pool)
    known = dict(zip(pool, results, strict=True))
    start = time.process_time()
    sheet = Sheet(open_table(path))
    replayed = (known[text] for text in sheet.stacked([0]))
    file = ScoredFile.of(sheet, [0], replayed, model.name, lexicon)
    semtree.Report.of(file, sheet.guess(0)).save(path.with_suffix(".html"))
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    args = timing.with_data(timing.arguments(__doc__, repeats=1)).parse_args()
    sentences = [" ".join(s.split()) for s in timing.review_sentences(args.data, 2 * POOL)]
    pool = [" ".join(sentences[2 * at : 2 * at + 2]) for at in range(POOL)]
    found, smaller = [], 2_000 if args.quick else 20_000
    for count in (smaller, 10 * smaller):
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn")) as fresh,
        ):
            write_export(path := Path(folder, "reviews.csv"), pool, count)
            found.append(fresh.submit(measure, path, pool).result())
        print(f"{count:,} reviews: {found[-1][0]:.1f} s, peak {found[-1][1]:,}", file=sys.stderr)
    (short_time, short_peak), (long_time, long_peak) = found
    figures = {"time_growth": long_time / short_time, "memory_growth": long_peak / short_peak}
    timing.report(figures, as_json=args.json)


if __name__ == "__main__":
    main()
