"""Training examples: sentences, with whatever is known about their trees."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.core.grammar.definition import Grammar
from semtree.core.matches import Match
from semtree.core.parse import Span
from semtree.models.semantic.edits import Pin, crossing
from semtree.text import Word, segment
from semtree.util.errors import SemtreeError


class KnownOpinion(NamedTuple):
    """The positions of an opinion's words that are not neutral, and what is known of it."""

    words: tuple[int, ...]
    target: tuple[int, ...] | None  # empty if it has none
    strength: float | None = None  # before its operators scale it


class Group(NamedTuple):
    """An opinion or an aside with its operators, and the class that they make together."""

    start: int
    end: int
    polarity: str | None = None


def moved_inside(spans: Iterable[Span], start: int, end: int) -> dict[Span, Span]:
    """Map the spans within some words to their places once those words stand alone."""
    return {(i, j): (i - start, j - start) for i, j in spans if start <= i < j <= end}


@cache
def run_pins(words: Span, role: str, grammar: Grammar) -> tuple[Pin, ...]:
    """Return the pins for words that all have one role, and join before they meet any other."""
    start, end = words
    if end == start + 1:
        alone = (r.parent for r in grammar.unary if r.role == role and role in grammar.parts)
        return (Pin(start, end, tuple(dict.fromkeys((role, *alone)))),)
    made = {r.parent for r in grammar.binary if r.left == r.right == role} - {role}
    return Pin(start, end, tuple(made) or (role,)), *(Pin(i, i + 1, (role,)) for i in range(*words))


@dataclass(frozen=True)
class Sentence:
    forms: tuple[str, ...]
    brackets: frozenset[Span] = frozenset()  # constituents that its tree should not cross
    phrases: dict[Span, int] = field(default_factory=dict)  # the class of a word or phrase
    pins: tuple[Pin, ...] = ()  # nodes that its tree should have
    matches: tuple[Match, ...] = ()  # lexicon entries to apply before the chart
    annotated: bool = False  # its pins tell most of its tree, and do not only guide it
    groups: tuple[Group, ...] = ()  # in order
    opinions: tuple[KnownOpinion, ...] = ()

    @cached_property
    def crossing(self) -> NDArray[np.bool_]:
        """Which spans [first, last] cross one of the brackets."""
        return crossing(self.brackets, len(self.forms))


def words_by_sentence(text: str) -> tuple[tuple[Word, ...], ...]:
    """Split a text. One that no model can read, such as bare markup, has no sentences."""
    try:
        return segment(text).sentences
    except SemtreeError:
        return ()


def sentences_of(text: str) -> tuple[Sentence, ...]:
    return tuple(Sentence(tuple(word.form for word in words)) for words in words_by_sentence(text))


@dataclass(frozen=True)
class Example:
    sentences: tuple[Sentence, ...]
    label: int | None  # a position in CLASSES
    maybe_neutral: bool = False  # the label only tells positive from negative
    shares: tuple[float, ...] | None = None  # a probability for each class, in place of a label

    @property
    def forms(self) -> tuple[tuple[str, ...], ...]:
        return tuple(sentence.forms for sentence in self.sentences)

    @property
    def words(self) -> int:
        return sum(len(sentence.forms) for sentence in self.sentences)


# One text, split into words in one or more ways. Each pass over the data draws one of them.
Variants = tuple[Example, ...]
