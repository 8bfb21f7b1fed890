"""Raw review sentences a second, against transformers' DistilBERT pipeline."""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

import timing

import semtree
from semtree import store

WARM_UP = 100
CONTENDERS = ("bilstm_verdicts", "bilstm_trees", "default_trees", "roberta_verdicts", "report")


def work_of(contender: str) -> Callable[[list[str]], object]:
    if contender == "pipeline":
        os.environ.pop("OMP_WAIT_POLICY")  # the peer runs as it does without semtree
        peer = timing.pipeline()
        return lambda texts: peer(sorted(texts, key=len), batch_size=32, truncation=True)
    name, _, task = contender.partition("_")
    model = semtree.Model.load(
        store.DEFAULT_MODEL if name in ("default", "report") else name, "cpu"
    )
    if name == "report":
        return lambda texts: semtree.report(texts, model).to_html()
    if task == "trees":
        return lambda texts: [found.opinions for found in model.explain_many(texts)]
    return model.predict_many


def seconds(contender: str, texts: list[str]) -> float:
    work = work_of(contender)
    work(texts[:WARM_UP])
    start = time.perf_counter()
    work(texts[WARM_UP:])
    return time.perf_counter() - start


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=3))
    parser.add_argument("--sentences", type=int, default=2_000)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=CONTENDERS)
    args = parser.parse_args()
    texts = timing.review_sentences(args.data, WARM_UP + (200 if args.quick else args.sentences))
    names = ("pipeline", *args.only)
    # Each timing has a new process, so that no cache has seen the sentences.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rounds = [
            [pool.submit(seconds, name, texts).result() for name in names]
            for _ in range(timing.repeats(args))
        ]
    found = dict(zip(names, map(median, zip(*rounds, strict=True)), strict=True))
    print(*(f"{name}: {value:.2f} s" for name, value in found.items()), sep="\n", file=sys.stderr)
    theirs = found.pop("pipeline")
    timing.report({name: theirs / ours for name, ours in found.items()}, as_json=args.json)


if __name__ == "__main__":
    main()
