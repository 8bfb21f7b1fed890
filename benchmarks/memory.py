"""The peak memory of `semtree predict` on ten times the rows, as a ratio in one run."""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from semtree.util import paths

SAMPLE = paths.ROOT / "semtree" / "web" / "sample_reviews.csv"


def write_reviews(path: Path, rows: int) -> None:
    """Every row gets a word of its own, so that no cache can hide growth."""
    with SAMPLE.open(encoding="utf-8") as sample:
        texts = [row["review"] for row in csv.DictReader(sample)]
    rng = random.Random(1)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("id", "review"))
        writer.writerows((n, f"#{n:07} {rng.choice(texts)}") for n in range(rows))


def measure(folder: Path, rows: int, format: str) -> tuple[int, float]:
    """Return the peak resident size, in the system's unit, and the seconds."""
    write_reviews(source := folder / f"{rows}.csv", rows)
    command = [sys.executable, "-m", "semtree", "predict", str(source)]
    start = time.perf_counter()
    run = subprocess.Popen(
        [*command, "-o", str(folder / f"out.{format}")], stderr=subprocess.DEVNULL
    )
    _, run.returncode, usage = os.wait4(run.pid, 0)
    if run.returncode:
        raise SystemExit(f"{' '.join(command)} failed")
    return usage.ru_maxrss, time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000, help="in the smaller file")
    parser.add_argument("--format", default="csv", help="of the output")
    parser.add_argument("--quick", action="store_true", help="1,000 rows in the smaller file")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    rows = 1_000 if args.quick else args.rows
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder), 10, args.format)  # compiles the kernels, if they are not cached
        small, large = (measure(Path(folder), n * rows, args.format) for n in (1, 10))
    ratios = {"peak_memory": large[0] / small[0], "time": large[1] / small[1]}
    lines = (f"{name}: {ratio:.2f}× at ten times the rows" for name, ratio in ratios.items())
    print(json.dumps(ratios) if args.json else "\n".join(lines))


if __name__ == "__main__":
    main()
