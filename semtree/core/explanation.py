"""Results: plain, immutable values that hold no tensors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from semtree.core.grammar import Grammar
from semtree.core.grammar_files import to_reference
from semtree.core.opinions import Aside, Opinion, overall_strength, read_asides, read_opinions
from semtree.core.target_rules import targets_by_rule
from semtree.core.tree import Branching as Branching
from semtree.core.tree import Node as Node
from semtree.core.whatif import Edit

FORMAT = 1
NOT_ENGLISH = "The text is probably not English, so the verdict means little."


@dataclass(frozen=True)
class Verdict:
    label: str  # "negative", "neutral" or "positive"
    probabilities: dict[str, float]

    @property
    def score(self) -> float:
        """p(positive) − p(negative)."""
        return self.probabilities["positive"] - self.probabilities["negative"]

    @property
    def runner_up(self) -> str:
        """The likeliest other label."""
        others = (label for label in self.probabilities if label != self.label)
        return max(others, key=self.probabilities.__getitem__)

    @property
    def opposite(self) -> str:
        """The other polarity; for a neutral verdict, the likelier one."""
        return {"positive": "negative", "negative": "positive"}.get(self.label, self.runner_up)

    def to_dict(self) -> dict[str, Any]:
        return {"label": self.label, "score": self.score, "probabilities": dict(self.probabilities)}


N = TypeVar("N", bound=Branching)


@dataclass(frozen=True)
class SentenceResult(Verdict, Generic[N]):
    """A sentence's own verdict, its tree, and its share in the verdict on the whole text."""

    weight: float
    tree: N

    @property
    def start(self) -> int:
        return self.tree.start

    @property
    def end(self) -> int:
        return self.tree.end

    def to_dict(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "weight": self.weight}
        return place | super().to_dict() | {"tree": self.tree.to_dict()}


S = TypeVar("S", bound=SentenceResult[Any])


@dataclass(frozen=True)
class TextResult(Verdict, Generic[S]):
    """The verdict of any kind of model on a text, with the result for each sentence."""

    model: str
    text: str
    sentences: tuple[S, ...]
    warnings: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        """Undo `to_dict`, of any release. A syntax model's form gives a `SyntaxExplanation`."""
        from semtree.core.stored_results import read_result

        return read_result(content)  # type: ignore[return-value]

    def _repr_html_(self) -> str:
        """Draw the result in a notebook."""
        from semtree.render.formats import to_html_fragment  # which imports this module

        return to_html_fragment(self)  # type: ignore[arg-type]

    @property
    def leading_sentence(self) -> S:
        """Of the sentences that share the verdict, the one with the most weight.

        If none does, it is the one that gives the verdict the most weighted probability.
        """
        if sharing := [s for s in self.sentences if s.label == self.label]:
            return max(sharing, key=lambda s: s.weight)
        return max(self.sentences, key=lambda s: s.weight * s.probabilities[self.label])

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "model": self.model,
            "text": self.text,
            **super().to_dict(),
            "warnings": list(self.warnings),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
        }


@dataclass(frozen=True)
class SentenceExplanation(SentenceResult[Node]):
    """A sentence's own verdict, with its best semantic tree."""

    rival: Node | None = None  # the runner-up's best tree, if that verdict is nearly as likely
    # The opinions with the targets that the model found, if it has a head for them.
    found_opinions: tuple[Opinion, ...] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def opinions(self) -> tuple[Opinion, ...]:
        """Its praise and complaints, in the order of their words."""
        if self.found_opinions is None:
            return read_opinions(self.tree, targets_by_rule)
        return self.found_opinions

    @cached_property
    def asides(self) -> tuple[Aside, ...]:
        """Its polar words that are not the writer's view."""
        return read_asides(self.tree)

    @property
    def strength(self) -> float:
        """From −3 to 3: how strongly it is put, however sure the model is."""
        return overall_strength(self.label, self.opinions)

    def to_dict(self) -> dict[str, Any]:
        rival = {"rival": self.rival.to_dict()} if self.rival else {}
        return super().to_dict() | {"strength": self.strength} | rival


@dataclass(frozen=True)
class Explanation(TextResult[SentenceExplanation]):
    """The verdict on a text, with a semantic tree for each sentence."""

    edits: tuple[Edit, ...] = ()  # the what-ifs under which it holds

    @property
    def grammar(self) -> Grammar:
        """The grammar that says what the trees' labels and rules mean."""
        return self.sentences[0].tree.grammar

    @property
    def opinions(self) -> tuple[Opinion, ...]:
        """The praise and complaints of all sentences, each with its target if it has one."""
        return tuple(opinion for sentence in self.sentences for opinion in sentence.opinions)

    @property
    def asides(self) -> tuple[Aside, ...]:
        """The polar words that are not the writer's view, such as hearsay, each with the reason."""
        return tuple(aside for sentence in self.sentences for aside in sentence.asides)

    @property
    def strength(self) -> float:
        """From −3 to 3: how strongly the text is put, however sure the model is."""
        return overall_strength(self.label, self.opinions)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "grammar": to_reference(self.grammar),
            "edits": [edit.to_dict() for edit in self.edits],
            "opinions": [opinion.to_dict() for opinion in self.opinions],
            "asides": [aside.to_dict() for aside in self.asides],
            "strength": self.strength,
        }
