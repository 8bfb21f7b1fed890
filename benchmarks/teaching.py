"""What a model gains from corrections, on sentences of the corrected kind and on all others."""

import argparse
import os
from pathlib import Path

os.environ.setdefault("TQDM_DISABLE", "1")

import torch

from semtree import SemtreeError, store
from semtree.corpora.reading import Corpora
from semtree.study.teaching import Bench, measure
from semtree.study.teaching_results import STORED, Run
from semtree.util import paths


def show(run: Run) -> None:
    figures = ", ".join(f"{name} {value:.1f}" for name, value in run.figures.items())
    print(f"{run.help}, seed {run.seed}: {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=store.DEFAULT_MODEL)
    parser.add_argument("--data", type=Path, default=paths.corpora(), help="the corpora's folder")
    parser.add_argument(
        "--domain",
        choices=("tyres", "social_app"),
        default="tyres",
        help="the reviews to correct and to measure on; choose settings on social_app",
    )
    parser.add_argument("--count", type=int, default=30, help="corrections in each run")
    parser.add_argument("--seeds", type=int, default=5, help="runs of each kind of help")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--quick", action="store_true", help="a few sentences, to see that it runs")
    kind.add_argument(
        "--save", action="store_true", help=f"replace {STORED.name}, which the Study page shows"
    )
    args = parser.parse_args()
    if args.seeds < 2 or args.count < 1:
        parser.error("it takes at least two seeds and one correction")
    torch.set_num_threads(1)
    count, seeds, most = (2, 2, 40) if args.quick else (args.count, args.seeds, None)
    try:
        bench = Bench(args.model, Corpora(args.data), args.domain, most)
        results = measure(bench, count, range(1, seeds + 1), show)
    except SemtreeError as error:
        parser.exit(2, f"{error}\n")
    print(results.markdown())
    print(results.summary())
    if args.save:
        results.save()


if __name__ == "__main__":
    main()
