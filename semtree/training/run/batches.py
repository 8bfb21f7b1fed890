"""Which examples make each step's batch. It depends on the seed alone, so a run can resume."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from semtree.training.data.examples import Example, Variants
from semtree.training.data.sources import per_epoch
from semtree.training.recipe import Recipe, Schedule

_POOL = 6  # batches' worth of examples that are sorted by length together

Batch = list[Example]
T = TypeVar("T")


def plan(sources: Mapping[str, Sequence[Variants]], recipe: Recipe) -> list[list[Batch]]:
    """Return the batches of each epoch."""
    rng = random.Random(recipe.seed)
    streams = {name: _endless(items, rng) for name, items in sources.items()}
    epochs = []
    for passes in recipe.passes_by_epoch():
        examples = [
            example
            for name, count in passes.items()
            for example in islice(streams[name], per_epoch(count, name, len(sources[name])))
        ]
        batches = batched(examples, recipe.batch_size, mean_length, rng)
        epochs.append([sorted(batch, key=lambda e: -e.words) for batch in batches])
    return epochs


def batched(
    examples: Sequence[T], size: int, length: Callable[[T], float], rng: random.Random
) -> list[list[T]]:
    """Return one epoch's batches in random order, each of examples of similar length."""
    shuffled = list(examples)
    rng.shuffle(shuffled)
    batches = [
        batch
        for pool in _chunks(shuffled, _POOL * size)
        for batch in _chunks(sorted(pool, key=length), size)
    ]
    rng.shuffle(batches)
    return batches


def rate_factors(schedule: Schedule, total: int, restart: int) -> list[float]:
    """Return each step's share of the peak learning rate, which rises again at step `restart`."""
    return [
        peak * rate_factor(step, steps, schedule.warm_up, schedule.cosine_cycles)
        for peak, steps in ((1.0, restart), (schedule.restart, total - restart))
        for step in range(steps)
    ]


def rate_factor(step: int, steps: int, warm_up: float, cosine_cycles: int = 0) -> float:
    """Rise in a straight line, then fall to zero: in a line too, or in several half cosines."""
    rise = max(1.0, warm_up * steps)
    if cosine_cycles and step >= rise:
        return (1 + math.cos(math.pi * (cosine_cycles * (step - rise) / (steps - rise) % 1))) / 2
    return min((step + 1) / rise, (steps - step) / max(1.0, steps - rise), 1.0)


def _endless(items: Sequence[Variants], rng: random.Random) -> Iterator[Example]:
    while items:
        for variants in rng.sample(items, len(items)):
            yield rng.choice(variants)


def _chunks(examples: list[T], size: int) -> Iterator[list[T]]:
    return (examples[at : at + size] for at in range(0, len(examples), size))


def mean_length(example: Example) -> float:
    return example.words / len(example.sentences)
