"""Raw review sentences a second, against transformers' DistilBERT pipeline."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

import timing

import semtree

WARM_UP = 100
CONTENDERS = ("pipeline", "bilstm_verdicts", "bilstm_trees", "bert_verdicts", "roberta_verdicts")


def seconds(contender: str, texts: list[str]) -> float:
    if contender == "pipeline":
        peer = timing.pipeline()

        def work(sentences: list[str]) -> object:
            return peer(sorted(sentences, key=len), batch_size=32, truncation=True)
    else:
        model = semtree.load(contender.partition("_")[0], "cpu")

        def work(sentences: list[str]) -> object:
            return (model.explain_many if "trees" in contender else model.predict_many)(sentences)

    work(texts[:WARM_UP])
    start = time.perf_counter()
    work(texts[WARM_UP:])
    return time.perf_counter() - start


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=3))
    parser.add_argument("--sentences", type=int, default=2_000)
    args = parser.parse_args()
    texts = timing.review_sentences(args.data, WARM_UP + (200 if args.quick else args.sentences))
    # Each timing has a new process, so that no cache has seen the sentences.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rounds = [
            [pool.submit(seconds, name, texts).result() for name in CONTENDERS]
            for _ in range(timing.repeats(args))
        ]
    found = dict(zip(CONTENDERS, map(median, zip(*rounds, strict=True)), strict=True))
    print(*(f"{name}: {value:.2f} s" for name, value in found.items()), sep="\n", file=sys.stderr)
    theirs = found.pop("pipeline")
    timing.report({name: theirs / ours for name, ours in found.items()}, as_json=args.json)


if __name__ == "__main__":
    main()
