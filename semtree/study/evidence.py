"""Results put together over seeds and folds, with their uncertainty and the published figures."""

import math
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semtree.study.experiments import declared
from semtree.study.results import Result, read_results
from semtree.util.errors import SemtreeError

PUBLISHED: dict[str, Any] = tomllib.loads(
    (files("semtree.study") / "published.toml").read_text("utf-8")
)
Z = 1.96  # standard errors in half of a 95% interval


class Group(NamedTuple):
    """The runs that differ only in seed, or in MR's fold. A figure of no runs is NaN."""

    key: str
    runs: list[Result]
    test: str = "test"

    def values(self, figure: str, part: str = "test") -> list[float]:
        return [getattr(run, part)[figure] for run in self.runs if figure in getattr(run, part)]

    def mean(self, figure: str, part: str = "test") -> float:
        return fmean(self.values(figure, part) or [math.nan])

    def spread(self, figure: str) -> float:
        """The standard deviation over runs."""
        return stdev(values) if len(values := self.values(figure)) > 1 else math.nan

    def published(self, figure: str = "accuracy") -> float:
        name = figure if self.test != "sst2" else f"sst2_{figure}"
        return PUBLISHED[name].get(self.key, math.nan)

    def hits(self) -> dict[str, NDArray]:
        """For each fold, the share of seeds that get each example right."""
        found = defaultdict(list)
        for run in self.runs:
            if self.test in run.answers:
                found[run.dataset].append(run.answers[self.test].hits)
        if any(len(set(map(len, seeds))) > 1 for seeds in found.values()):
            raise SemtreeError(f"the runs of {self.key} were tested on different data")
        return {dataset: np.mean(seeds, axis=0) for dataset, seeds in found.items()}

    def accuracy(self) -> tuple[float, float]:
        """Return the mean, and half of its 95% interval over the choice of test examples."""
        if not (hits := list(self.hits().values())):
            return math.nan, math.nan
        joined = 100 * np.concatenate(hits)
        return float(joined.mean()), float(Z * joined.std() / math.sqrt(len(joined)))


def paired(pairs: Iterable[tuple[Group, Group]]) -> tuple[float, float]:
    """Return the first groups' gain in points, and its p-value."""
    gaps = []
    for first, second in pairs:
        theirs = second.hits()
        shared = ((own, theirs[fold]) for fold, own in first.hits().items() if fold in theirs)
        gaps += [own - other for own, other in shared if len(own) == len(other)]
    if not gaps:
        return math.nan, math.nan
    joined = np.concatenate(gaps)
    return 100 * float(joined.mean()), sign_flip_test(joined)


def sign_flip_test(gaps: NDArray) -> float:
    """The two-sided p-value of paired differences, in the normal approximation.

    Where each is -1, 0 or 1, this is McNemar's test.
    """
    return math.erfc(abs(gaps.sum()) / (math.sqrt(2 * gaps @ gaps) or 1))


class Evidence:
    def __init__(self, results: Iterable[Result]) -> None:
        self.results = list(results)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Leave out what was made with other settings than the declared ones."""
        found = read_results(folder)
        runs = {run.name: run for run in declared(len({r.seed for r in found}), folds=10)}
        results = [r for r in found if r.name in runs and runs[r.name].made(r.settings)]
        if not results:
            raise SemtreeError(
                f"{folder} holds no results of today's runs; semtree study makes them"
            )
        return cls(results)

    def group(self, model: str, dataset: str, variant: str = "full", test: str = "test") -> Group:
        """The dataset "mr" stands for all of its folds."""
        runs = [
            run
            for run in self.results
            if (run.model, run.variant) == (model, variant)
            and dataset == ("mr" if run.dataset.startswith("mr-") else run.dataset)
        ]
        return Group(f"{model}.{dataset}.{variant}", runs, test)

    def variants(self, model: str, dataset: str) -> list[str]:
        return sorted({r.variant for r in self.results if (r.model, r.dataset) == (model, dataset)})
