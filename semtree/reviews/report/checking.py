"""A reader's check of a random sample of placements, and the precision that it measures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semtree.reviews.report.counting import Theme, subjects
from semtree.reviews.report.statistics import Estimate, proportion
from semtree.reviews.scoring.scored import ScoredTexts

SAMPLE_SIZE = 50


class Placement(NamedTuple):
    """An opinion under a theme. It is found again by its row and its start in the text."""

    row: int
    start: int
    label: str
    theme: str
    is_right: bool | None = None  # None until the reader has judged it


class Precision(NamedTuple):
    checked: int
    right: int
    share: Estimate


def draw_sample(scored: ScoredTexts, themes: Sequence[Theme]) -> list[Placement]:
    """Draw from the opinions that count under a subject, each with the same chance."""
    sides = [(t.name, own) for t in subjects(themes) for own in t.opinions.values()]
    opinions = np.concatenate([np.zeros(0, np.intp), *(own for _, own in sides)])
    owners = np.repeat(np.arange(len(sides)), [len(own) for _, own in sides])
    drawn = np.random.default_rng().permutation(len(opinions))[:SAMPLE_SIZE]
    return [
        Placement(int(scored.opinions["row"][opinions[at]]), o.start, o.label, sides[owners[at]][0])
        for at, (_, o) in zip(drawn, scored.read(opinions[drawn]), strict=True)
    ]


def precision(sample: Sequence[Placement]) -> Precision | None:
    """Return None if nothing has been judged."""
    judged = [placement.is_right for placement in sample if placement.is_right is not None]
    checked, right = len(judged), sum(judged)
    return Precision(checked, right, proportion(right, checked)) if checked else None
