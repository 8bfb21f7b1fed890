"""What the benchmarks share: the peer, the clock and the output."""

import argparse
import json
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from semtree.util import paths

PEER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def arguments(description: str | None, repeats: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--repeats", type=int, default=repeats)
    parser.add_argument("--quick", action="store_true", help="less work, and noisier figures")
    parser.add_argument("--json", action="store_true", help="print the figures as one object")
    return parser


def repeats(args: argparse.Namespace) -> int:
    return 1 if args.quick else args.repeats


def with_data(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--data", type=Path, default=paths.corpora(), help="the folder of corpora")
    return parser


def review_sentences(data: Path, count: int) -> list[str]:
    """Return distinct sentences of Amazon reviews, as they were written, in a fixed order."""
    import random

    from semtree.corpora.reading import AMAZON_DOMAINS, Corpora
    from semtree.text import segment

    reviews = [text for domain in AMAZON_DOMAINS for text in Corpora(data).reviews(domain)]
    random.Random(1).shuffle(reviews)
    found: dict[str, None] = {}
    for text in reviews:
        found |= {text[words[0].start : words[-1].end]: None for words in segment(text).sentences}
        if len(found) >= count:
            return list(found)[:count]
    raise SystemExit(f"{data} has only {len(found):,} review sentences")


def pipeline(**options: Any) -> Any:
    import transformers

    return transformers.pipeline("text-classification", PEER, device="cpu", **options)


def seconds(
    work: Mapping[str, Callable[[Any], object]], warm_up: Any, inputs: Sequence[Any]
) -> dict[str, float]:
    """Return each contender's median. They take turns, so that a busy moment slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in work}
    for given in (warm_up, *inputs):
        for name, call in work.items():
            start = time.perf_counter()
            call(given)
            times[name].append(time.perf_counter() - start)
    medians = {name: median(found[1:]) for name, found in times.items()}
    print(
        *(f"{name}: {1000 * value:,.1f} ms" for name, value in medians.items()),
        sep="\n",
        file=sys.stderr,
    )
    return medians


def report(figures: Mapping[str, float], *, as_json: bool) -> None:
    print(f"on {_processor()}, with {os.cpu_count()} cores", file=sys.stderr)
    lines = (f"{name:28}{value:10.2f}" for name, value in figures.items())
    print(json.dumps(figures) if as_json else "\n".join(lines))


def _processor() -> str:
    details = Path("/proc/cpuinfo")  # on Linux, `platform` gives no more than the architecture
    name = details.exists() and re.search(r"model name\s*: (.+)", details.read_text())
    return name[1] if name else platform.processor()
