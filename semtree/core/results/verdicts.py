"""What the results of every kind of model share. All are immutable, and hold no tensors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import Field

from semtree.core.grammar.definition import CLASSES
from semtree.core.results.schema import SOURCE, Stored, check_words, keyed_by, validated
from semtree.core.results.tree import Branching
from semtree.util.errors import SemtreeError

FORMAT = 1


@dataclass(frozen=True)
class Verdict(Stored):
    """Whether a text is negative, neutral or positive, with the probability of each."""

    label: Annotated[str, Field(pattern=f"^({'|'.join(CLASSES)})$")]
    probabilities: Annotated[dict[str, float], keyed_by(CLASSES)]

    EXTRA_KEYS = ["score"]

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


def leaning(score: float) -> str:
    """Return the class of a verdict with this score, if neutral is not on offer."""
    return "positive" if score > 0 else "negative"


N = TypeVar("N", bound=Branching)


@dataclass(frozen=True)
class SentenceResult(Verdict, Generic[N]):
    """A sentence's own verdict, its tree, and its share in the verdict on the whole text."""

    weight: float
    tree: N

    EXTRA_KEYS = ["start", "end"]

    @property
    def start(self) -> int:
        return self.tree.start

    @property
    def end(self) -> int:
        return self.tree.end


S = TypeVar("S", bound=SentenceResult[Any])


@dataclass(frozen=True)
class TextResult(Verdict, Generic[S]):
    """The verdict of any kind of model on a text, with the result for each sentence."""

    model: str
    text: str
    sentences: tuple[S, ...]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, which `from_dict` reads."""
        return {"format": FORMAT} | super().to_dict()

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        """Undo `to_dict`, of any release. This needs no model."""
        if not isinstance(content, Mapping):
            raise SemtreeError(
                "expected a dictionary from to_dict; read JSON with json.loads first"
            )
        if "format" not in content and "explanation" in content:
            raise SemtreeError('this is a row of a file; pass its "explanation"')
        if "text" not in content or not content.get("sentences"):
            raise SemtreeError("this is not a stored explanation: it lacks a text or sentences")
        if (version := content.get("format")) != FORMAT:
            raise SemtreeError(f"{SOURCE} has the unknown format {version!r}; upgrade semtree")
        result = validated(cls, dict(content))
        check_words(result.text, *(n for s in result.sentences for n in s.tree.walk()))
        return result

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
