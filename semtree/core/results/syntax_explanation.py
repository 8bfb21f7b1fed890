"""A syntax model's results: plain, immutable values that hold no tensors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

from semtree.core.grammar.definition import CLASSES
from semtree.core.results.schema import keyed_by
from semtree.core.results.tree import Branching
from semtree.core.results.verdicts import SentenceResult, TextResult, Verdict

FIVE_CLASSES = ("very negative", "negative", "neutral", "positive", "very positive")
CLASS_NAMES = {2: ("negative", "positive"), 5: FIVE_CLASSES}

Classes = Annotated[dict[str, float], keyed_by(*CLASS_NAMES.values())]


def named(probabilities: Sequence[float]) -> Classes:
    return dict(zip(CLASS_NAMES[len(probabilities)], probabilities, strict=True))


def likeliest(classes: Classes) -> str:
    return max(classes, key=classes.__getitem__)


def three_way(classes: Classes) -> dict[str, float]:
    return {name: classes.get(name, 0.0) + classes.get(f"very {name}", 0.0) for name in CLASSES}


@dataclass(frozen=True)
class SyntaxVerdict(Verdict):
    """A verdict with the classes that the model was trained on."""

    classes: Classes  # the model's own five, or two; `probabilities` sums them into three

    @classmethod
    def of(cls, classes: Classes, *more: Any) -> Self:
        probabilities = three_way(classes)
        return cls(likeliest(probabilities), probabilities, classes, *more)


@dataclass(frozen=True)
class SyntaxNode(Branching):
    """A word or phrase. `text` is `original[start:end]`.

    A sequential model's sentence has its words as children, and no tags. A word's `classes` are
    then those of the reader from the right, once it has read that word.
    """

    tag: str
    start: int
    end: int
    text: str
    classes: Classes
    children: tuple["SyntaxNode", ...] = ()
    gate: float | None = None  # in a tree LSTM, the share of its memory that its parent keeps
    from_left: Classes | None = None  # in a Bi-LSTM, the other reader's


@dataclass(frozen=True)
class SyntaxSentence(SentenceResult[SyntaxNode], SyntaxVerdict):
    """A sentence's own classes, with those of its words and phrases."""

    tree: SyntaxNode


@dataclass(frozen=True)
class SyntaxExplanation(TextResult[SyntaxSentence], SyntaxVerdict):
    """The verdict on a text, with the sentiment of each sentence's words and phrases."""

    sentences: tuple[SyntaxSentence, ...]

    kind = "syntax"
    EXTRA_KEYS = ["kind"]
