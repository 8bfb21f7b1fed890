"""Training examples: sentences, with whatever is known about their trees."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.core.matches import Match
from semtree.core.parse import Span
from semtree.models.semantic.edits import Pin, crossing
from semtree.text import segment


class OpinionTarget(NamedTuple):
    """The positions of an opinion's words, and of its target's. It may have no target."""

    words: tuple[int, ...]
    target: tuple[int, ...]


@dataclass(frozen=True)
class Sentence:
    forms: tuple[str, ...]
    brackets: frozenset[Span] = frozenset()  # constituents that its tree should not cross
    phrases: dict[Span, int] = field(default_factory=dict)  # the class of a word or phrase
    pins: tuple[Pin, ...] = ()  # nodes that its tree should have
    matches: tuple[Match, ...] = ()  # lexicon entries to apply before the chart
    annotated: bool = False  # the pins are learned by the `trees` loss, and not as guidance
    groups: tuple[Span, ...] = ()  # the opinions in order, each with its operators
    targets: tuple[OpinionTarget, ...] = ()

    @cached_property
    def crossing(self) -> NDArray[np.bool_]:
        """Which spans [first, last] cross one of the brackets."""
        return crossing(self.brackets, len(self.forms))


def sentences_of(text: str) -> tuple[Sentence, ...]:
    return tuple(Sentence(tuple(word.form for word in words)) for words in segment(text).sentences)


@dataclass(frozen=True)
class Example:
    sentences: tuple[Sentence, ...]
    label: int | None  # a position in CLASSES
    maybe_neutral: bool = False  # the label only tells positive from negative
    shares: tuple[float, ...] | None = None  # a probability for each class, in place of a label

    @property
    def words(self) -> int:
        return sum(len(sentence.forms) for sentence in self.sentences)


# One text, split into words in one or more ways. Each pass over the data draws one of them.
Variants = tuple[Example, ...]
