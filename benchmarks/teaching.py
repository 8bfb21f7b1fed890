"""What a model learns from corrected trees, beside verdict labels and lexicon entries."""

import argparse
import os
from pathlib import Path

os.environ.setdefault("TQDM_DISABLE", "1")

import torch

from semtree import SemtreeError
from semtree.corpora.reading import Corpora
from semtree.study.teaching import Bench, measure
from semtree.study.teaching_results import STORED, Point
from semtree.util import paths


def show(point: Point) -> None:
    figures = ", ".join(f"{name} {value:.1f}" for name, value in point.figures.items())
    print(f"{point.help}, {point.size}, seed {point.seed}: {figures}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="bilstm")
    parser.add_argument("--data", type=Path, default=paths.corpora(), help="the corpora's folder")
    parser.add_argument("--seeds", type=int, default=2, help="runs of each kind and size")
    parser.add_argument(
        "--held-back",
        action="store_true",
        help="measure on training sentences that are never taught, to choose settings",
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--quick", action="store_true", help="a few sentences, to see that it runs")
    kind.add_argument(
        "--save", action="store_true", help=f"replace {STORED.name}, which the Study page shows"
    )
    args = parser.parse_args()
    if args.seeds < 1 or (args.save and args.held_back):
        parser.error("it takes at least one seed, and saves only figures on the development part")
    torch.set_num_threads(1)
    sizes, seeds = ((4,), (1,)) if args.quick else ((20, 50, 200), range(1, args.seeds + 1))
    try:
        most = 40 if args.quick else None
        bench = Bench(args.model, Corpora(args.data), held_back=args.held_back, most=most)
        curves = measure(bench, sizes, seeds, show)
    except SemtreeError as error:
        parser.exit(2, f"{error}\n")
    print(curves.markdown())
    print(curves.summary())
    if args.save:
        curves.save()


if __name__ == "__main__":
    main()
